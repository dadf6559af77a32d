//! What every copy of the kernel does around its turns.

use super::Strip;
use crate::hints::{align_frame, inlined, unrolled};
use crate::kernel::simd::step::{ALL, Step};
use crate::kernel::simd::strip::{Ends, Trace, Turns};
use crate::kernel::simd::{edge::Edge, lanes::Lanes, shape::Shape, vector::Simd};

/// The turns of a `strip` from `first` down to `last`. As each copy takes only a pointer to this, a choice among them is short.
pub struct Call<'c, 'a, 'e, S: Simd> {
    pub simd: S,
    pub strip: &'c mut Strip<'a, S>,
    pub edge: &'c mut Edge<'e, S::Lane>,
    pub first: isize,
    pub last: isize,
    pub trace: Trace<S::Lane>,
}

impl<S: Simd> Call<'_, '_, '_, S> {
    /// # Safety
    /// As for `Turns::take`. If the copy `has_pairs`, the number of turns is even.
    #[inline(always)]
    pub unsafe fn take<K: Step, const TRACED: bool, const D: usize>(&mut self) {
        run!(self.simd, {
            align_frame::<S::V>();
            let Self { simd, first, last, trace, .. } = *self;
            let (strip, edge) = (&mut *self.strip, &mut *self.edge);
            let ends = edge.ends(strip.shape);
            let is_top = D == 1 && !Strip::<S>::LEADS || (1..ALL).contains(&K::FILLED);
            let mut turns = Turns::<S, K, TRACED, D, 4>::new(
                simd,
                *strip.window,
                strip.shape,
                strip.lanes,
                if is_top { Ends { above: None, ..ends } } else { ends },
            );
            turns.trace = trace;
            // SAFETY: as promised by the caller.
            unsafe {
                match const { Strip::<S>::LEADS && !K::RULED } {
                    true => strip.take_leading(simd, &mut turns, first, last),
                    false => strip.take_turns(simd, &mut turns, first, last),
                }
            };
            unrolled!(D, |k: usize| strip.lanes.debts[k] = turns.lanes.debts[k]);
            strip.lanes.tops = turns.lanes.tops;
            strip.lanes.least = turns.lanes.least;
        })
    }
}

impl<S: Simd> Strip<'_, S> {
    /// # Safety
    /// As for `Call::take`. The `turns` are the strip's own.
    #[inline(always)]
    unsafe fn take_turns<K: Step, const TRACED: bool, const D: usize>(
        &mut self,
        simd: S,
        turns: &mut Turns<S, K, TRACED, D, 4>,
        first: isize,
        last: isize,
    ) {
        let asks = Self::ASKS && !K::RULED && !TRACED && K::CELL_BYTES == 4 && !K::MIRRORED;
        // For all that the compiler knows, a store to the edge may change the strip. The shortest turn gains a twentieth
        // by not reading it again each time. A deep one lacks the registers.
        let is_fast = D == 2 && K::FILLED == ALL && K::CELL_BYTES == 4;
        let is_quiet = is_fast && self.near.is_idle() && self.prefetch.is_idle();
        let even = self.source.without_offsets();
        let source = if is_fast { &even } else { &self.source };
        let before = inlined!(|lanes: &mut Lanes<S>, col: isize| {
            if !is_quiet {
                let rows = if K::FILLED == ALL { D * S::LANES } else { self.shape.rows };
                match asks && !self.near.is_idle() {
                    true => source.ask_rows::<D>(simd, &self.near, rows, col),
                    false => self.prefetch.tick(simd),
                }
            }
            if Shape::can_lag_far::<S, K>(D)
                && let Some(waiting) = &mut self.waiting
            {
                let waiting = &mut waiting[col as usize / 4 % D];
                // `mem::swap` would move them in pieces.
                unrolled!(4, |j: usize| (lanes.tops[j], waiting[j]) = (waiting[j], lanes.tops[j]));
            }
        });
        // SAFETY: as promised by the caller. A step that fills all lanes needs no offsets.
        unsafe { turns.take(source, first, last, self.keeps_left, before) }
    }
}
