//! Sharing work among threads that live for one call.

use crate::error::{Error, Result};
use crate::platform;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use core::{marker::PhantomData, ops::Range, slice};

const MAX_THREADS: usize = if platform::THREADS { 64 } else { 1 };

/// A thread must have this many cells to solve before it repays its start.
const CELLS_PER_THREAD: usize = 1 << 20;

/// How many of the `wanted` threads are worth having for `cells` cells. At least 1.
#[inline]
pub fn worth_starting(wanted: usize, cells: usize) -> usize {
    match wanted.min(cells / CELLS_PER_THREAD).min(MAX_THREADS) {
        0 | 1 => 1,
        // Threads wait for each other, so more of them than CPUs would only take turns.
        useful => useful.min(platform::cpus()),
    }
}

/// Calls `work` with the start and the contents of each piece of `items`, on up to `crew` threads.
pub fn split<T: Send>(
    crew: usize,
    items: &mut [T],
    piece: usize,
    work: impl Fn(usize, &mut [T]) -> Result + Sync,
) -> Result {
    let (len, items) = (items.len(), Shared::new(items));
    share(crew, len.div_ceil(piece), &AtomicBool::new(false), &|index| {
        let start = index * piece;
        // SAFETY: each index is handed out once, and the pieces are disjoint.
        work(start, unsafe { items.get(start..len.min(start + piece)) })
    })
}

/// Calls `work` for each of `passes` passes over `edge`, on up to `crew` threads. A pass must take
/// every piece of the edge from its baton, which gives each only after the pass before has let go.
#[inline(always)]
pub fn relay(
    crew: usize,
    passes: usize,
    edge: &mut [i64],
    piece: usize,
    work: impl Fn(usize, &mut Baton) -> Result + Sync,
) -> Result {
    let edge = Shared::new(edge);
    let run = |pass, race| work(pass, &mut Baton { edge: &edge, piece, pass, taken: 0, race });
    if crew == 1 || !platform::THREADS {
        return (0..passes).try_for_each(|pass| run(pass, None));
    }
    let pieces = edge.len.div_ceil(piece);
    let race = Race {
        pieces,
        released: [const { AtomicUsize::new(0) }; MAX_THREADS],
        failed: AtomicBool::new(false),
    };
    share(crew, passes, &race.failed, &|pass| {
        run(pass, Some(&race)).map(|()| race.release(pass, pieces))
    })
}

/// One pass's access to the edge.
pub struct Baton<'a> {
    edge: &'a Shared<'a, i64>,
    piece: usize,
    pass: usize,
    taken: usize,
    race: Option<&'a Race>,
}

impl Baton<'_> {
    /// Lets go of the current piece and waits for the next, counting from the edge's end.
    /// Fails if another pass has failed.
    pub fn next(&mut self) -> Result<&mut [i64]> {
        if let Some(race) = self.race {
            race.release(self.pass, self.taken);
            race.wait(self.pass, self.taken + 1)?;
        }
        let end = self.edge.len - self.taken * self.piece;
        self.taken += 1;
        // SAFETY: earlier passes have let go of this piece. Later ones wait until this pass does,
        // which takes `&mut self` and so ends the borrow.
        Ok(unsafe { self.edge.get(end.saturating_sub(self.piece)..end) })
    }
}

struct Race {
    pieces: usize,
    /// Slot `pass % MAX_THREADS` holds `pass * pieces` plus the pieces that pass has let go of.
    /// Passes end in order, so a slot is reused only after its last user has ended.
    released: [AtomicUsize; MAX_THREADS],
    failed: AtomicBool,
}

impl Race {
    fn mark(&self, pass: usize, pieces: usize) -> (&AtomicUsize, usize) {
        (&self.released[pass % MAX_THREADS], pass.wrapping_mul(self.pieces).wrapping_add(pieces))
    }

    fn release(&self, pass: usize, pieces: usize) {
        let (slot, mark) = self.mark(pass, pieces);
        slot.store(mark, Release);
    }

    fn wait(&self, pass: usize, pieces: usize) -> Result {
        let Some(before) = pass.checked_sub(1) else { return Ok(()) };
        let (slot, mark) = self.mark(before, pieces);
        let mut tries = 0u32;
        while (slot.load(Acquire).wrapping_sub(mark) as isize) < 0 {
            if self.failed.load(Relaxed) {
                // A 64-bit cell out of range is the one way for a tile to fail.
                return Err(Error::Overflow);
            }
            // A wait is normally shorter than a tile. A longer one means the other thread has
            // lost its CPU, and may need ours.
            tries = tries.saturating_add(1);
            if tries < 500 { platform::yield_now() } else { platform::nap() }
        }
        Ok(())
    }
}

/// Hands out the indices below `count` in order, until `work` fails for one.
#[cfg(any(unix, windows))]
fn share(
    crew: usize,
    count: usize,
    failed: &AtomicBool,
    work: &(dyn Fn(usize) -> Result + Sync),
) -> Result {
    let next = AtomicUsize::new(0);
    let overflowed = AtomicBool::new(false);
    let worker = || {
        while !failed.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            if index >= count {
                break;
            }
            if let Err(error) = work(index) {
                overflowed.fetch_or(error == Error::Overflow, Relaxed);
                failed.store(true, Relaxed);
            }
        }
    };
    platform::together::<MAX_THREADS>(crew, &worker);
    // Nothing else can go wrong once the arguments have been checked.
    match (failed.load(Relaxed), overflowed.load(Relaxed)) {
        (false, _) => Ok(()),
        (true, true) => Err(Error::Overflow),
        (true, false) => Err(Error::OutOfMemory),
    }
}

/// Targets without threads may also lack the atomic instructions above.
#[cfg(not(any(unix, windows)))]
fn share(_: usize, count: usize, _: &AtomicBool, work: &dyn Fn(usize) -> Result) -> Result {
    (0..count).try_for_each(work)
}

/// A slice whose parts are lent to different threads.
struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: `get` gives each item to one thread at a time.
unsafe impl<T: Send> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// Nothing else uses `range` while the result is in use.
    unsafe fn get(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is inside the slice, and the caller has it alone.
        unsafe { slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// More threads than the C interface would start, and more passes than there are slots.
    #[test]
    fn passes_reach_every_piece_in_order() {
        for crew in [1, 2, 7, MAX_THREADS] {
            let mut edge = [0; 23];
            let pass = |pass, baton: &mut Baton| {
                for _ in 0..5 {
                    for value in baton.next()? {
                        assert_eq!(*value, pass as i64);
                        *value += 1;
                    }
                }
                Ok(())
            };
            assert_eq!(relay(crew, 300, &mut edge, 5, pass), Ok(()));
            assert_eq!(edge, [300; 23]);
        }
    }
}
