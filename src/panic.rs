//! What `std` would otherwise supply. No input leads here: a panic is a bug in this library.

#[cfg(any(unix, windows))]
#[cfg_attr(unix, link(name = "c"))]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    #[cfg(any(unix, windows))]
    abort();
    #[cfg(all(target_arch = "wasm32", not(unix)))]
    core::arch::wasm32::unreachable();
    #[cfg(not(any(unix, windows, target_arch = "wasm32")))]
    loop {
        core::hint::spin_loop();
    }
}

// The precompiled `core` names this symbol, and without LTO the reference survives. Nothing
// unwinds, so it is never called. Where sealing cannot make it local, it is local from the start.
#[cfg(all(unix, not(any(target_vendor = "apple", target_family = "wasm"))))]
core::arch::global_asm!(
    ".pushsection .text.rust_eh_personality,\"ax\",%progbits",
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality: .long 0",
    ".popsection",
);
#[cfg(all(target_vendor = "apple", not(sealed)))]
core::arch::global_asm!(
    ".globl _rust_eh_personality",
    ".weak_definition _rust_eh_personality",
    ".private_extern _rust_eh_personality",
    ".p2align 2",
    "_rust_eh_personality: .long 0",
);
#[cfg(all(target_vendor = "apple", sealed))]
core::arch::global_asm!(".p2align 2", "_rust_eh_personality: .long 0");
#[cfg(all(windows, target_env = "gnu", not(target_arch = "x86"), not(sealed)))]
core::arch::global_asm!(".weak rust_eh_personality", "rust_eh_personality: .long 0");
#[cfg(all(windows, target_env = "gnu", not(target_arch = "x86"), sealed))]
core::arch::global_asm!("rust_eh_personality: .long 0");
