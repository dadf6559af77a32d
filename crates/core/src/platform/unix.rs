//! The C library and POSIX threads.

use super::Work;
use core::ffi::c_void;
use core::mem::{MaybeUninit, zeroed};
use core::ptr::{self, NonNull};

/// A block aligned for `i64`.
pub fn allocate(bytes: usize) -> Option<NonNull<c_void>> {
    // SAFETY: `malloc` takes any size.
    NonNull::new(unsafe { libc::malloc(bytes) })
}

/// # Safety
/// `block` came from `allocate` and is not used again.
pub unsafe fn release(block: *mut c_void) {
    // SAFETY: as promised by the caller.
    unsafe { libc::free(block) }
}

/// The CPUs that this thread may run on, or that the process has the time of. At least 1.
#[inline(never)]
pub fn cpus() -> usize {
    let cpus = allowed_cpus();
    #[cfg(target_os = "linux")]
    let cpus = super::cgroup::cpus(read, cpus);
    cpus
}

/// Reads the start of a file of the kernel's, which comes in one piece. The `path` must end in NUL.
#[cfg(target_os = "linux")]
fn read(path: &[u8], buffer: &mut [u8]) -> Option<usize> {
    path.ends_with(&[0]).then_some(())?;
    // SAFETY: the path ends in NUL, the buffer has its length, and the file is closed only here.
    unsafe {
        let file = libc::open(path.as_ptr().cast(), libc::O_RDONLY | libc::O_CLOEXEC);
        if file < 0 {
            return None;
        }
        let len = libc::read(file, buffer.as_mut_ptr().cast(), buffer.len());
        libc::close(file);
        len.try_into().ok()
    }
}

#[inline(never)]
fn allowed_cpus() -> usize {
    #[cfg(target_os = "linux")]
    // SAFETY: the set is plain bits, and its true size is passed.
    unsafe {
        let mut set: libc::cpu_set_t = zeroed();
        if libc::sched_getaffinity(0, size_of_val(&set), &mut set) == 0 {
            // `CPU_COUNT`, or this with no `branch`, would be compiled into long vector code.
            let cpus = (0..8 * size_of_val(&set)).inspect(|_| crate::hints::branch());
            return cpus.filter(|&cpu| libc::CPU_ISSET(cpu, &set)).count().max(1);
        }
    }
    // SAFETY: `sysconf` takes any name.
    unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }.max(1) as usize
}

pub fn yield_now() {
    // SAFETY: it has no preconditions.
    unsafe { libc::sched_yield() };
}

pub fn nap() {
    // SAFETY: it has no preconditions, and waking early does no harm.
    unsafe { libc::usleep(50) };
}

/// The nanoseconds for which this thread has run, which wrap, or 0 if the system will not say. It is a system call. The
/// cheaper clocks use `rdtsc`, which kills a process that has forbidden it.
#[cfg(target_feature = "sse2")]
#[inline(never)]
pub fn ticks() -> u32 {
    // SAFETY: the time is plain bits, and the pointer is to a live local.
    unsafe {
        let mut time: libc::timespec = zeroed();
        libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
        (time.tv_sec as u32).wrapping_mul(1_000_000_000).wrapping_add(time.tv_nsec as u32)
    }
}

pub struct Thread(libc::pthread_t);

impl Thread {
    /// Its frame is apart, as the caller's own share of the work needs that stack.
    ///
    /// # Safety
    /// The thread is dropped before `work` is.
    #[inline(never)]
    pub unsafe fn start(work: &Work) -> Option<Self> {
        extern "C" fn run(work: *mut c_void) -> *mut c_void {
            // SAFETY: this is the pointer made below, which outlives the thread.
            unsafe { (*work.cast::<Work>()).run() };
            ptr::null_mut()
        }
        let mut thread = MaybeUninit::uninit();
        // SAFETY: every pointer is to a live local, and `thread` is read only once it is set.
        unsafe {
            // The new thread inherits this mask. The host's signals must go to the host's threads,
            // except for faults, which it may handle for a memory-mapped map.
            let (mut blocked, mut before) = (zeroed(), zeroed());
            libc::sigfillset(&mut blocked);
            libc::sigdelset(&mut blocked, libc::SIGSEGV);
            libc::sigdelset(&mut blocked, libc::SIGBUS);
            libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
            let work = ptr::from_ref(work).cast_mut().cast();
            let status = libc::pthread_create(thread.as_mut_ptr(), ptr::null(), run, work);
            libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
            (status == 0).then(|| Self(thread.assume_init()))
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: the thread was started, and is joined only here.
        unsafe { libc::pthread_join(self.0, ptr::null_mut()) };
    }
}
