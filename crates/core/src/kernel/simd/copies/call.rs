//! What every copy of the kernel does around its turns.

use super::{Strip, holding::Hold};
use crate::hints::{align_frame, inlined, seldom, unrolled};
use crate::kernel::simd::step::{ALL, Step};
use crate::kernel::simd::strip::{Ends, Trace, Turns};
use crate::kernel::simd::{edge::Edge, lanes::Lanes, shape::Shape, vector::Simd};

/// The turns of a `strip` from `first` down to `last`. As each copy takes only a pointer to this, a choice among them is short.
pub struct Call<'c, 'a, S: Simd> {
    simd: S,
    strip: &'c mut Strip<'a, S>,
    /// Column 0 of an edge that is borrowed like the strip, and has margins for it.
    edge: *mut S::Lane,
    pub first: isize,
    last: isize,
    pub trace: Trace<S::Lane>,
}

impl<'c, 'a, S: Simd> Call<'c, 'a, S> {
    /// It has no trace.
    #[inline(always)]
    pub fn new(
        simd: S,
        strip: &'c mut Strip<'a, S>,
        edge: &'c mut Edge<S::Lane>,
        first: isize,
        last: isize,
    ) -> Self {
        Self { simd, edge: edge.start(strip.shape), strip, first, last, trace: Trace::NOWHERE }
    }

    /// A floorless step may leave some turns, and sets `first` to the first of them.
    ///
    /// # Safety
    /// As for `Turns::take`. If the copy `has_pairs`, the number of turns is even.
    #[inline(always)]
    pub unsafe fn take<K: Step, const TRACED: bool, const D: usize>(&mut self) {
        run!(self.simd, {
            align_frame::<S::V>();
            let Self { simd, ref mut strip, edge, first, last, trace } = *self;
            let is_top = D == 1 && S::LANES < 8 || (1..ALL).contains(&K::FILLED);
            let mut turns = Turns::<S, K, TRACED, D, 4>::new(
                simd,
                *strip.window,
                strip.shape,
                strip.lanes,
                Ends { below: Some(edge), above: (!is_top).then_some(edge) },
            );
            turns.trace = trace;
            // SAFETY: as promised by the caller.
            let rest = unsafe {
                match const { Strip::<S>::LEADS && !K::RULED } {
                    true => strip.take_leading(simd, &mut turns, first, last),
                    false => strip.take_turns(simd, &mut turns, first, last),
                }
            };
            if K::FLOORLESS {
                self.first = rest;
            }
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
    ) -> isize {
        let asks = Self::ASKS && !K::RULED && !TRACED && K::CELL_BYTES == 4 && !K::MIRRORED;
        // For all that the compiler knows, a store to the edge may change the strip. The shortest turn gains a twentieth
        // by not reading it again each time. A deep one lacks the registers.
        let is_fast = D <= 2 && K::FILLED == ALL && K::CELL_BYTES == 4;
        // A flat one is given only quiet strips.
        let is_quiet = is_fast && (D == 1 || self.is_quiet());
        let even = self.source.without_offsets();
        let (shape, keeps_left) = (self.shape, self.keeps_left);
        let mut hold = Hold::new(simd, turns.lanes, shape, keeps_left);
        let take = inlined!(|strip: &mut Self,
                             turns: &mut Turns<S, K, TRACED, D, 4>,
                             [mut first, last]: [isize; 2]| {
            let source = if is_fast { &even } else { &strip.source };
            let mut before = inlined!(|lanes: &mut Lanes<S>, col: isize| {
                if !is_quiet {
                    // A quiet turn then has one jump less.
                    if is_fast {
                        seldom();
                    }
                    let rows = if K::FILLED == ALL { D * S::LANES } else { strip.shape.rows };
                    match asks && !strip.near.is_idle() {
                        true => source.ask_rows::<D>(simd, &strip.near, rows, col),
                        false => strip.prefetch.tick(simd),
                    }
                }
                if Shape::can_lag_far::<S, K>(D)
                    && let Some(waiting) = &mut strip.waiting
                {
                    let waiting = &mut waiting[col as usize / 4 % D];
                    // `mem::swap` would move them in pieces.
                    unrolled!(4, |j: usize| (lanes.tops[j], waiting[j]) =
                        (waiting[j], lanes.tops[j]));
                }
            });
            if const { !Self::holds::<K>(D) } {
                // SAFETY: as promised by the caller. A step that fills all lanes needs no offsets.
                return unsafe { turns.take(source, first, last, keeps_left, before) };
            }
            loop {
                let end = hold.run_from(first).max(last);
                let before = inlined!(|lanes: &mut Lanes<S>, col: isize| before(lanes, col));
                // SAFETY: likewise, and these are some of those turns.
                unsafe { turns.take(source, first, end, keeps_left, before) };
                hold.restore(simd, &mut turns.lanes, end);
                first = end - 4;
                if first < last {
                    break;
                }
            }
        });
        // SAFETY: as promised by the caller.
        unsafe { self.in_stretches(simd, turns, [first, last], take) }
    }
}
