//! What `std` would otherwise supply. No input leads here: a panic is a bug in this library.

#[cfg(any(unix, windows))]
#[cfg_attr(unix, link(name = "c"))]
#[cfg_attr(target_env = "msvc", link(name = "msvcrt"))]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    #[cfg(any(unix, windows))]
    abort();
    #[cfg(target_arch = "wasm32")]
    core::arch::wasm32::unreachable();
    #[cfg(not(any(unix, windows, target_arch = "wasm32")))]
    loop {
        core::hint::spin_loop();
    }
}

// The precompiled `core` names this symbol, and without LTO the reference survives. Nothing
// unwinds, so it is never called.
#[cfg(all(unix, not(target_vendor = "apple")))]
core::arch::global_asm!(
    ".pushsection .text.rust_eh_personality,\"ax\",%progbits",
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality: .long 0",
    ".popsection",
);
#[cfg(target_vendor = "apple")]
core::arch::global_asm!(
    ".globl _rust_eh_personality",
    ".weak_definition _rust_eh_personality",
    ".private_extern _rust_eh_personality",
    ".p2align 2",
    "_rust_eh_personality: .long 0",
);
#[cfg(all(windows, target_env = "gnu", not(target_arch = "x86")))]
core::arch::global_asm!(".weak rust_eh_personality", "rust_eh_personality: .long 0");
