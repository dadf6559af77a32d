//! Sharing work among threads that live for one call.

use crate::error::Result;
use crate::kernel::tile::Pieces;
use crate::plan::{MAX_THREADS, YIELDS_BEFORE_NAP};
use crate::{platform, rules::Debt, workspace::Scratch};
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::*};
use core::{cell::UnsafeCell, marker::PhantomData, mem::forget, slice};

/// Calls `work` for each of `items`, which are handed out in order to up to `crew` threads. Stops
/// at the first error, and returns it. Each thread has an equal share of `room` for its work.
pub fn share<I: Iterator + Send>(
    crew: usize,
    items: I,
    room: Scratch,
    work: impl Fn(I::Item, Scratch) -> Result + Sync,
) -> Result {
    let shares = Lock::new(room.chunks_exact_mut((room.len() / crew).max(1)));
    let queue = Lock::new((items, Ok(())));
    platform::together::<MAX_THREADS>(crew, &|| {
        let (room, mut last) = (shares.with(Iterator::next).unwrap_or_default(), Ok(()));
        while let Some(item) = queue.with(|(items, outcome)| {
            *outcome = outcome.and(last);
            outcome.ok().and_then(|()| items.next())
        }) {
            last = work(item, room);
        }
    });
    queue.value.into_inner().1
}

/// Calls `work` for each of `passes`, as `share` does. Each pass gets a baton, which lends
/// it `edge` a `piece` at a time, and each piece only after the pass before has let go of it.
pub fn relay<I: Iterator + Send>(
    crew: usize,
    passes: I,
    edge: &mut [Debt],
    piece: usize,
    room: Scratch,
    work: impl Fn(I::Item, Scratch, &mut Baton) -> Result + Sync,
) -> Result {
    let pieces = edge.len().div_ceil(piece);
    // A side has at most 2^31 cells, and `Tiling` cuts such a one into far fewer pieces.
    assert!(pieces < (1 << 31) / MAX_THREADS);
    let race = Race {
        edge: edge.as_mut_ptr(),
        len: edge.len(),
        borrow: PhantomData,
        piece,
        pieces,
        released: [const { AtomicU32::new(0) }; MAX_THREADS],
        failed: AtomicBool::new(false),
    };
    share(crew, passes.enumerate(), room, |(pass, item), room| {
        let failure = OnExit(|| race.failed.store(true, Relaxed));
        work(item, room, &mut Baton { race: &race, pass, taken: 0 })?;
        forget(failure);
        if race.wait(pass, race.pieces) {
            // A pass that ends early must not hand on pieces that the one before it still holds.
            race.release(pass, race.pieces);
        }
        Ok(())
    })
}

/// One pass's access to the edge.
pub struct Baton<'a> {
    race: &'a Race<'a>,
    pass: usize,
    taken: usize,
}

impl Pieces for Baton<'_> {
    /// It waits until the pass before has let go of that piece.
    fn next_piece(&mut self) -> Option<&mut [Debt]> {
        let race = self.race;
        race.release(self.pass, self.taken);
        if self.taken == race.pieces || !race.wait(self.pass, self.taken + 1) {
            return None;
        }
        let end = race.len - self.taken * race.piece;
        let start = end.saturating_sub(race.piece);
        self.taken += 1;
        // SAFETY: the piece is inside the edge, and earlier passes have let go of it. Later ones
        // wait until this pass does, which takes `&mut self` and so ends the borrow.
        Some(unsafe { slice::from_raw_parts_mut(race.edge.add(start), end - start) })
    }
}

struct Race<'a> {
    edge: *mut Debt,
    len: usize,
    borrow: PhantomData<&'a mut [Debt]>,
    piece: usize,
    pieces: usize,
    /// Slot `pass % MAX_THREADS` holds `pass * pieces` plus the pieces that pass has let go of.
    /// Passes end in order, so a slot is reused only after its last user has ended. After a failure they
    /// do not, and then no slot is written. The count wraps, but no two that are compared are 2^31 apart.
    released: [AtomicU32; MAX_THREADS],
    failed: AtomicBool,
}

// SAFETY: a baton gives each piece of the edge to one thread at a time.
unsafe impl Sync for Race<'_> {}

impl Race<'_> {
    fn mark(&self, pass: usize, pieces: usize) -> (&AtomicU32, u32) {
        let mark = pass.wrapping_mul(self.pieces).wrapping_add(pieces);
        (&self.released[pass % MAX_THREADS], mark as u32)
    }

    fn release(&self, pass: usize, pieces: usize) {
        if !self.failed.load(Relaxed) {
            let (slot, mark) = self.mark(pass, pieces);
            slot.store(mark, Release);
        }
    }

    /// Waits until the pass before `pass` has let go of so many pieces. False if it never will.
    #[inline(never)]
    fn wait(&self, pass: usize, pieces: usize) -> bool {
        let Some(before) = pass.checked_sub(1) else { return true };
        let (slot, mark) = self.mark(before, pieces);
        let is_released = || slot.load(Acquire).wrapping_sub(mark) as i32 >= 0;
        wait_until(|| is_released() || self.failed.load(Relaxed));
        is_released()
    }
}

fn wait_until(is_ready: impl Fn() -> bool) {
    let mut tries = 0u32;
    while !is_ready() {
        tries = tries.saturating_add(1);
        if tries < YIELDS_BEFORE_NAP { platform::yield_now() } else { platform::nap() }
    }
}

/// It runs even if a panic unwinds. The caller then joins the other threads, so none may be left to wait for it.
struct OnExit<F: Fn()>(F);

impl<F: Fn()> Drop for OnExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// A mutex for values that are held only for a moment.
struct Lock<T> {
    held: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: `with` gives the value to one thread at a time.
unsafe impl<T: Send> Sync for Lock<T> {}

impl<T> Lock<T> {
    fn new(value: T) -> Self {
        Self { held: AtomicBool::new(false), value: UnsafeCell::new(value) }
    }

    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        acquire(&self.held);
        let _release = OnExit(|| self.held.store(false, Release));
        // SAFETY: this thread has set `held`, so no other is here.
        work(unsafe { &mut *self.value.get() })
    }
}

/// One copy serves the locks of all types.
#[inline(never)]
fn acquire(held: &AtomicBool) {
    wait_until(|| !held.swap(true, Acquire));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use std::thread::{self, sleep};
    use std::{sync::mpsc, time::Duration};

    /// More threads than a call would start, and more passes than there are slots.
    #[test]
    fn passes_reach_every_piece_in_order() {
        for crew in [1, 2, 7, MAX_THREADS] {
            let mut edge = [Debt(0); 23];
            let pass = |pass, _: Scratch, baton: &mut Baton| {
                while let Some(piece) = baton.next_piece() {
                    for value in piece {
                        assert_eq!(value.0, pass);
                        value.0 += 1;
                    }
                }
                Ok(())
            };
            assert_eq!(relay(crew, 0..300, &mut edge, 5, &mut [], pass), Ok(()));
            assert_eq!(edge, [Debt(300); 23]);
        }
    }

    #[test]
    fn a_pass_that_ends_early_hands_on_nothing_that_is_still_held() {
        let (mut edge, held) = ([Debt(0); 4], AtomicBool::new(true));
        let pass = |pass, _: Scratch, baton: &mut Baton| {
            if pass == 0 {
                baton.next_piece();
                sleep(Duration::from_millis(50));
                held.store(false, SeqCst);
            } else if pass == 2 && baton.next_piece().is_some() && held.load(SeqCst) {
                return Err(Error::InvalidArgument);
            }
            Ok(())
        };
        assert_eq!(relay(3, 0..3, &mut edge, 2, &mut [], pass), Ok(()));
    }

    /// The caller panics in a pass, or as it takes one from the queue.
    #[test]
    #[cfg(panic = "unwind")]
    fn a_panic_leaves_no_thread_waiting() {
        for is_in_queue in [false, true] {
            let (sender, ended) = mpsc::channel::<()>();
            let caller = thread::spawn(move || {
                let (_sender, caller) = (sender, thread::current().id());
                let has_panicked = AtomicBool::new(false);
                let is_caller = || thread::current().id() == caller;
                let panic_if = |is_due: bool| {
                    if is_due && is_caller() {
                        has_panicked.store(true, SeqCst);
                        panic!("as the test asks");
                    }
                };
                let pass = |_, _: Scratch, baton: &mut Baton| {
                    panic_if(!is_in_queue);
                    wait_until(|| has_panicked.load(SeqCst));
                    while baton.next_piece().is_some() {}
                    Ok(())
                };
                let passes = (0..9).inspect(|_| panic_if(is_in_queue));
                relay(3, passes, &mut [Debt(0); 4], 2, &mut [], pass)
            });
            let end = ended.recv_timeout(Duration::from_secs(60));
            assert_eq!(end, Err(mpsc::RecvTimeoutError::Disconnected));
            assert!(caller.join().is_err());
        }
    }

    #[test]
    fn an_error_comes_back_as_itself() {
        for error in (1..).map_while(Error::from_code) {
            let pass = |pass, _: Scratch, baton: &mut Baton| {
                while baton.next_piece().is_some() {
                    crate::error::ensure(pass != 5, error)?;
                }
                Ok(())
            };
            assert_eq!(relay(4, 0..40, &mut [Debt(0); 9], 2, &mut [], pass), Err(error));
        }
    }
}
