//! Another Rust static library, with a panic handler of its own.

#![no_std]

#[unsafe(no_mangle)]
pub extern "C" fn neighbour(total: u32, parts: u32) -> u32 {
    total / parts
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
