//! What the host provides: memory and threads, or neither.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "bare.rs")]
mod host;

pub use host::{allocate, release};
#[cfg(any(unix, windows))]
pub use host::{cpus, nap, yield_now};

/// What each thread of a call runs.
#[cfg(any(unix, windows))]
type Work<'a> = &'a (dyn Fn() + Sync);

/// Runs `work` on this thread and on as many of `threads - 1` others as can be started, and
/// returns when all have finished.
#[cfg(any(unix, windows))]
pub fn together<const MAX: usize>(threads: usize, work: Work) {
    let mut others = [const { None }; MAX];
    for other in others.iter_mut().take(threads.clamp(1, MAX) - 1) {
        // SAFETY: dropping a thread joins it, and `others` is dropped before `work` goes away.
        *other = unsafe { host::Thread::start(&work) };
    }
    work();
}
