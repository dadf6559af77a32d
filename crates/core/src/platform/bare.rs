//! No operating system: no heap and no threads. Bare metal and WebAssembly.

use core::{ffi::c_void, ptr::NonNull};

pub fn allocate(_bytes: usize) -> Option<NonNull<c_void>> {
    None
}

/// # Safety
/// There are no blocks, so this is never called.
pub unsafe fn release(_block: *mut c_void) {}
