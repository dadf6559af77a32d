//! Firmware, or a WebAssembly module, with a panic handler of its own.

#![cfg(not(any(unix, windows)))]
#![no_std]
#![no_main]

mod calls;

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    calls::failures()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
