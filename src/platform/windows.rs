//! The Windows process heap and threads.

use super::Work;
use core::ffi::c_void;
use core::ptr::{self, NonNull};

type Handle = *mut c_void;
type Entry = extern "system" fn(*mut c_void) -> u32;

const ALL_PROCESSOR_GROUPS: u16 = 0xffff;
const INFINITE: u32 = u32::MAX;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetProcessHeap() -> Handle;
    fn HeapAlloc(heap: Handle, flags: u32, bytes: usize) -> *mut c_void;
    fn HeapFree(heap: Handle, flags: u32, block: *mut c_void) -> i32;
    safe fn GetActiveProcessorCount(group: u16) -> u32;
    safe fn SwitchToThread() -> i32;
    safe fn Sleep(milliseconds: u32);
    fn CreateThread(
        security: *const c_void,
        stack: usize,
        entry: Entry,
        argument: *mut c_void,
        flags: u32,
        id: *mut u32,
    ) -> Handle;
    fn WaitForSingleObject(object: Handle, milliseconds: u32) -> u32;
    fn CloseHandle(object: Handle) -> i32;
}

/// A block aligned for `i64`.
pub fn allocate(bytes: usize) -> Option<NonNull<c_void>> {
    // SAFETY: the process heap always exists, and takes any size.
    NonNull::new(unsafe { HeapAlloc(GetProcessHeap(), 0, bytes) })
}

/// # Safety
/// `block` came from `allocate` and is not used again.
pub unsafe fn release(block: *mut c_void) {
    // SAFETY: as promised by the caller.
    unsafe { HeapFree(GetProcessHeap(), 0, block) };
}

/// At least 1.
pub fn cpus() -> usize {
    GetActiveProcessorCount(ALL_PROCESSOR_GROUPS).max(1) as usize
}

pub fn yield_now() {
    SwitchToThread();
}

pub fn nap() {
    Sleep(1);
}

pub struct Thread(Handle);

impl Thread {
    /// # Safety
    /// The thread is dropped before `work` is.
    pub unsafe fn start(work: &Work) -> Option<Self> {
        extern "system" fn run(work: *mut c_void) -> u32 {
            // SAFETY: this is the pointer made below, which outlives the thread.
            unsafe { (*work.cast::<Work>())() };
            0
        }
        let work = ptr::from_ref(work).cast_mut().cast();
        // SAFETY: the null pointers ask for default security and for no thread id.
        let handle = unsafe { CreateThread(ptr::null(), 0, run, work, 0, ptr::null_mut()) };
        (!handle.is_null()).then(|| Self(handle))
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is closed only here.
        unsafe {
            WaitForSingleObject(self.0, INFINITE);
            CloseHandle(self.0);
        }
    }
}
