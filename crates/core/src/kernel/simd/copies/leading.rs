//! The copies for sixteen plain lanes, which *lead*: they ask memory for their own rows.
//!
//! On a core that another thread shares, these are bound by their count of instructions even beyond the caches. So they
//! keep in registers what other copies read from the strip, and the floorless ones take turns in pairs.
//!
//! A deep strip is for maps in the L2 cache, and for a few widths in the L3 cache. A flat one is for rows that compete for the sets
//! of the L1 cache, and always has the `far_lag`. Its tops wait in its spare `debts`, which are thus the last four of each row.

use super::Strip;
use crate::hints::{hidden, inlined, unrolled};
use crate::kernel::simd::step::{ALL, Step};
use crate::kernel::simd::{lanes::Lanes, near::Near, strip::Turns, vector::Simd};

impl<S: Simd> Strip<'_, S> {
    /// Whether its plain copies are these.
    pub const LEADS: bool = S::LANES == 16;

    /// Whether the copy for this step and `depth` takes pairs. That gains up to a tenth. A flat one would gain nothing,
    /// and a deep one lacks the registers.
    #[inline(always)]
    pub(super) const fn has_pairs<K: Step>(depth: usize) -> bool {
        Self::LEADS && K::FILLED == ALL && depth == 2
    }

    /// # Safety
    /// As for `Call::take`. The strip `LEADS`, and the `turns` are its own.
    #[inline(always)]
    pub(super) unsafe fn take_leading<K: Step, const TRACED: bool, const D: usize>(
        &mut self,
        simd: S,
        turns: &mut Turns<S, K, TRACED, D, 4>,
        first: isize,
        last: isize,
    ) -> isize {
        let (even, near) = (self.source.without_offsets(), self.near);
        let take = inlined!(|strip: &mut Self,
                             turns: &mut Turns<S, K, TRACED, D, 4>,
                             [first, last]: [isize; 2]| {
            let source = if K::FILLED == ALL { &even } else { &strip.source };
            let ask = inlined!(|col: isize, lane: usize| {
                // SAFETY: the source serves the turns, as the caller promises. Each use below gives one of the first four lanes.
                unsafe { source.ask::<K, D, 4>(simd, &near, col, lane) }
            });
            if const { Self::has_pairs::<K>(D) } {
                let before = inlined!(|col: isize, taken: usize| {
                    ask(col, hidden(near.half(col) + taken));
                    if taken == 1 && near.asks_twice() {
                        unrolled!(2, |lane: usize| ask(col, 2 + lane));
                    }
                });
                // SAFETY: as promised by the caller. Such a step needs no offsets.
                return unsafe { turns.take_pairs(&even, first, last, before) };
            }
            let (mut due, backwards) =
                (turns.lanes.tops, inlined!(|[a, b, c, d]: [S::V; 4]| [d, c, b, a]));
            if D == 1 {
                turns.lanes.tops = backwards(turns.lanes.debts);
            }
            let before = inlined!(|lanes: &mut Lanes<S>, col: isize| {
                if D == 1 || D == 2 && near.asks_twice() {
                    if near.is_due(col) {
                        // SAFETY: as for `ask`.
                        unsafe { source.ask::<K, D, 1>(simd, &near, col, 0) };
                    }
                } else if !near.is_idle() {
                    ask(col, hidden(Near::quarter(col)));
                } else if D == 2 {
                    strip.prefetch.tick(simd);
                }
                if D == 1 {
                    (lanes.tops, due) = (due, lanes.tops);
                }
            });
            // SAFETY: likewise.
            unsafe { turns.take(source, first, last, strip.keeps_left, before) };
            if D == 1 {
                (turns.lanes.debts, turns.lanes.tops) = (backwards(turns.lanes.tops), due);
            }
        });
        // SAFETY: as promised by the caller.
        unsafe { self.in_stretches(simd, turns, [first, last], take) }
    }
}
