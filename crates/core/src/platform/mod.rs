//! What the host provides: memory, threads and a clock, or none of them.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "bare.rs")]
mod host;

pub use host::{allocate, release};
#[cfg(any(unix, windows))]
pub use host::{cpus, nap, yield_now};

#[cfg(all(any(unix, windows), target_feature = "sse2"))]
pub use host::ticks;

/// Only threads on x86 time themselves.
#[cfg(not(all(any(unix, windows), target_feature = "sse2")))]
pub fn ticks() -> u32 {
    0
}

/// What each thread of a call runs. `dyn Fn` would also keep two other ways to call it, which take room.
#[cfg(any(unix, windows))]
pub trait Run: Sync {
    fn run(&self);
}

#[cfg(any(unix, windows))]
impl<F: Fn() + Sync> Run for F {
    fn run(&self) {
        self();
    }
}

#[cfg(any(unix, windows))]
type Work<'a> = &'a dyn Run;

/// Runs `work` on this thread and on as many of `threads - 1` others as can be started, and
/// returns when all have finished.
#[cfg(any(unix, windows))]
pub fn together<const MAX: usize>(threads: usize, work: Work) {
    /// An `Option` for each thread would take twice the stack.
    struct Others<const MAX: usize> {
        threads: [core::mem::MaybeUninit<host::Thread>; MAX],
        started: usize,
    }
    impl<const MAX: usize> Drop for Others<MAX> {
        fn drop(&mut self) {
            for thread in &mut self.threads[..self.started] {
                // SAFETY: so many have been written.
                unsafe { thread.assume_init_drop() };
            }
        }
    }
    let mut others =
        Others { threads: [const { core::mem::MaybeUninit::uninit() }; MAX], started: 0 };
    for _ in 1..threads.min(MAX) {
        // SAFETY: dropping a thread joins it, and `others` is dropped before `work` goes away.
        if let Some(thread) = unsafe { host::Thread::start(&work) } {
            others.threads[others.started].write(thread);
            others.started += 1;
        }
    }
    work.run();
}
