//! What the host provides: memory, threads and a way to stop, or none of them.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "bare.rs")]
mod host;
#[cfg(not(any(feature = "std", panic = "unwind")))]
mod panic;

pub use host::{allocate, cpus, nap, release, yield_now};

/// False on bare metal, where flash and stack count for more than speed.
pub const HOSTED: bool = cfg!(any(unix, windows, target_family = "wasm"));

pub const THREADS: bool = cfg!(any(unix, windows));

/// What each thread of a call runs.
#[cfg(any(unix, windows))]
type Work<'a> = &'a (dyn Fn() + Sync);

/// Runs `work` on this thread and on as many of `threads - 1` others as can be started, and
/// returns when all have finished.
#[cfg(any(unix, windows))]
pub fn together<const MAX: usize>(threads: usize, work: Work) {
    let mut others = [const { None }; MAX];
    for other in others.iter_mut().take(threads - 1) {
        // SAFETY: dropping a thread joins it, and `others` is dropped before `work` goes away.
        *other = unsafe { host::Thread::start(&work) };
    }
    work();
}
