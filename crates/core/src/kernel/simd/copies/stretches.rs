//! The floorless step goes in short *stretches*, each of which can be taken back.
//!
//! Before a stretch, it keeps the tops that wait, and the part of the edge that will be overwritten. That part is short, as the
//! top lane writes a whole ramp behind where lane 0 reads. The strip gets its lanes only if the stretch has raised no alarm.

use super::{Strip, Waiting, opening::Opening};
use crate::hints::{hidden, inlined, seldom};
use crate::kernel::simd::step::{ALL, Step};
use crate::kernel::simd::vector::{Room, Simd};
use crate::kernel::simd::{shape::Shape, strip::Turns};
use crate::plan::STRETCH_COLS;
use core::mem::MaybeUninit;

impl<S: Simd> Strip<'_, S> {
    /// The lanes of the edge that are kept. Each lane but the first puts a store at least three columns behind lane 0.
    const KEPT: usize = (STRETCH_COLS - 3 * (S::LANES - 1)).next_multiple_of(S::LANES);

    /// Lets `take` have the turns from `first` down to `last`, and takes over their lanes. Gives the first turn that is left. Only
    /// a floorless step leaves any, and so only that is given them in stretches.
    ///
    /// # Safety
    /// As for `Call::take`. The `turns` are the strip's own.
    #[inline(always)]
    pub(super) unsafe fn in_stretches<K: Step, const TRACED: bool, const D: usize>(
        &mut self,
        simd: S,
        turns: &mut Turns<S, K, TRACED, D, 4>,
        [mut first, last]: [isize; 2],
        mut take: impl FnMut(&mut Self, &mut Turns<S, K, TRACED, D, 4>, [isize; 2]),
    ) -> isize {
        // The tops of a flat strip that leads wait in its spare debts.
        let rows = if Self::LEADS && D == 1 { 4 } else { D };
        if const { !K::FLOORLESS } {
            take(self, turns, [first, last]);
            self.lanes.update(&turns.lanes, rows);
            return last - 4;
        }
        let height = if K::FILLED == ALL { D * S::LANES } else { self.shape.rows };
        let (shape, window) = (Shape { rows: height, depth: D, ..self.shape }, *self.window);
        let (edge, can_wait) = (turns.ends.above, !Self::LEADS && Shape::can_lag_far::<S, K>(D));
        let mut opening = self.opening.filter(|_| Opening::suits::<S>() && K::FILLED == ALL);
        if let Some(opening) = opening {
            opening.begin(simd, &mut turns.lanes);
        }
        let (mut room, mut waited) =
            (Room::<{ 4 * STRETCH_COLS }>::new(), MaybeUninit::<Waiting<S>>::uninit());
        let (kept, waited) = (
            room.slots::<S::Lane>()[..Self::KEPT].as_mut_ptr(),
            waited.as_mut_ptr().cast::<[S::V; 4]>(),
        );
        // Every lane reaches the strip in its first stretch.
        let cols = (shape.ramp() + 4).max(STRETCH_COLS as isize);
        loop {
            let end = (first + 4 - cols).max(last);
            // No store reaches further left. What lies left of column 0 changes no result, but could raise a flat strip's alarm.
            let start = (first + 4 - Self::KEPT as isize).max(-(S::LANES as isize));
            // SAFETY: what is kept of the edge ends with this turn, or else is shorter than a margin. No more is put back than
            // was kept. A strip that opens has its source in place, on cells that run forwards.
            unsafe {
                if let Some(edge) = edge {
                    for at in (0..Self::KEPT).step_by(S::LANES) {
                        let lanes = edge
                            .wrapping_offset(start)
                            .add(at)
                            .cast::<MaybeUninit<S::V>>()
                            .read_unaligned();
                        kept.add(at).cast::<MaybeUninit<S::V>>().write(lanes);
                    }
                }
                if can_wait && let Some(waiting) = &self.waiting {
                    let mut turn = 0;
                    while turn < D {
                        waited.add(turn).write(waiting[turn % 4]);
                        turn = hidden(turn + 1);
                    }
                }
                take(self, turns, [first, end]);
                let is_harmed = inlined!(|(opening, edge): (Opening, *mut S::Lane)| {
                    !opening.was_harmless(self, edge.wrapping_add(shape.cols - 1).read())
                });
                if turns.lanes.is_alarm(simd, &window, shape)
                    || opening.take().zip(edge).is_some_and(is_harmed)
                {
                    seldom();
                    if let Some(edge) = edge {
                        // With a hidden length, this is a call.
                        edge.wrapping_offset(start)
                            .copy_from_nonoverlapping(kept.cast(), hidden(Self::KEPT));
                    }
                    if can_wait && let Some(waiting) = &mut self.waiting {
                        waiting.as_mut_ptr().copy_from_nonoverlapping(waited, hidden(D));
                    }
                    return first;
                }
            }
            self.lanes.update(&turns.lanes, rows);
            first = end - 4;
            if first < last {
                return first;
            }
        }
    }
}
