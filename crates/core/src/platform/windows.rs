//! The Windows process heap and threads.

use super::Work;
use core::ffi::c_void;
use core::ptr::{self, NonNull};

type Handle = *mut c_void;
type Entry = extern "system" fn(*mut c_void) -> u32;

const ALL_PROCESSOR_GROUPS: u16 = 0xffff;
const HIGH_RESOLUTION: u32 = 2;
const TIMER_ALL_ACCESS: u32 = 0x1f_0003;
const INFINITE: u32 = u32::MAX;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetProcessHeap() -> Handle;
    fn HeapAlloc(heap: Handle, flags: u32, bytes: usize) -> *mut c_void;
    fn HeapFree(heap: Handle, flags: u32, block: *mut c_void) -> i32;
    safe fn GetActiveProcessorCount(group: u16) -> u32;
    safe fn SwitchToThread() -> i32;
    safe fn Sleep(milliseconds: u32);
    #[cfg(target_feature = "sse2")]
    safe fn QueryPerformanceCounter(count: &mut i64) -> i32;
    safe fn GetCurrentProcess() -> Handle;
    fn GetProcessAffinityMask(process: Handle, allowed: *mut usize, present: *mut usize) -> i32;
    fn CreateWaitableTimerExW(
        security: *const c_void,
        name: *const u16,
        flags: u32,
        access: u32,
    ) -> Handle;
    fn SetWaitableTimer(
        timer: Handle,
        due: *const i64,
        period: i32,
        routine: *const c_void,
        argument: *const c_void,
        resume: i32,
    ) -> i32;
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

/// The CPUs that this process may run on. At least 1.
pub fn cpus() -> usize {
    let (mut allowed, mut present) = (0, 0);
    // SAFETY: both pointers are to live locals.
    let known =
        unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut allowed, &mut present) } != 0;
    // The masks tell of one group of up to 64 CPUs, and are 0 for a process that spans several.
    if known && allowed != 0 && allowed != present {
        return allowed.count_ones() as usize;
    }
    GetActiveProcessorCount(ALL_PROCESSOR_GROUPS).max(1) as usize
}

pub fn yield_now() {
    SwitchToThread();
}

/// `Sleep(1)` would last a whole timer tick of 15.6 ms. Before Windows 10 there is no finer timer, and
/// this only gives up the rest of its time slice.
pub fn nap() {
    // A negative time is from now, in units of 100 ns.
    let due = -500;
    // SAFETY: the null pointers ask for defaults. The timer is used only if open, and closed once.
    unsafe {
        let timer =
            CreateWaitableTimerExW(ptr::null(), ptr::null(), HIGH_RESOLUTION, TIMER_ALL_ACCESS);
        if timer.is_null() {
            return Sleep(0);
        }
        if SetWaitableTimer(timer, &due, 0, ptr::null(), ptr::null(), 0) != 0 {
            WaitForSingleObject(timer, INFINITE);
        }
        CloseHandle(timer);
    }
}

/// A count that rises with time, and wraps.
#[cfg(target_feature = "sse2")]
pub fn ticks() -> u32 {
    let mut count = 0;
    QueryPerformanceCounter(&mut count);
    count as u32
}

pub struct Thread(Handle);

impl Thread {
    /// # Safety
    /// The thread is dropped before `work` is.
    pub unsafe fn start(work: &Work) -> Option<Self> {
        extern "system" fn run(work: *mut c_void) -> u32 {
            // SAFETY: this is the pointer made below, which outlives the thread.
            unsafe { (*work.cast::<Work>()).run() };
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
