//! The floorless step in the ramps of a strip whose sides matter. Its lanes are *held*, and not masked.
//!
//! The lag is whole turns, and the last turn ends with the strip. So lanes leave it between turns, and if its width is whole
//! turns, they also reach it so. A turn of a ramp can then run freely, if each lane that was off the strip gets back
//! its debts and its least value afterwards. The tops that such a lane leaves go only to lanes that are off the strip too.
//! A masked copy can go on from the middle of such a ramp, as tops enter only a lane's lower row, whose `next` raises no alarm.

use super::{Below, Strip};
use crate::hints::{inlined, unrolled};
use crate::kernel::simd::step::Step;
use crate::kernel::simd::vector::{Lane, Simd};
use crate::kernel::simd::{lanes::Lanes, shape::Shape};

/// What the lanes get back during one call of a copy.
pub struct Hold<S: Simd> {
    kept: Lanes<S>,
    /// Lane 0 is held left of this column.
    start: isize,
    /// From there, so many columns are free of ramps.
    free: usize,
    /// The columns from there to the right end of the strip.
    cols: S::V,
    /// By how many columns each lane is left of lane 0.
    leads: S::V,
}

impl<S: Simd> Strip<'_, S> {
    /// Whether the copy for this step and `depth` holds. Flat ones would gain nothing, and only eight lanes have been timed.
    #[inline(always)]
    pub(super) const fn holds<K: Step>(depth: usize) -> bool {
        let is_floorless = K::FILLED > 0 && K::CELL_BYTES == 4 && !K::MIRRORED;
        S::LANES == 8 && S::Lane::BITS == 32 && depth == 2 && is_floorless
    }

    /// Whether it can do so in the first ramp too, if its turns in place have this `end`, and is likely to gain by it. With no
    /// live side, and no strip below that is clear of the floor, the stretch would often be taken back.
    #[inline(always)]
    pub(super) fn holds_first_ramp(&self, end: isize) -> bool {
        let has_side = S::lanes(&self.lanes.debts)[0] != self.window.dead();
        end == self.shape.cols as isize && (self.below == Below::ClearOfFloor || has_side)
    }
}

impl<S: Simd> Hold<S> {
    /// For these `lanes`. If the width is not whole turns, their first ramp is left free, for `opening.rs`.
    #[inline(always)]
    pub fn new(simd: S, lanes: Lanes<S>, shape: Shape, keeps_left: bool) -> Self {
        // The compiler does not know the depth.
        let shape = Shape { depth: 2, ..shape };
        let start = if keeps_left { 0 } else { shape.last() };
        let ramp = if shape.cols.is_multiple_of(4) { shape.ramp() } else { 0 };
        let cols = shape.cols as isize - start;
        let lanes_down = simd.build(inlined!(|lane| -(lane as i64)));
        Self {
            kept: lanes,
            start,
            free: (cols - ramp).max(0) as usize,
            cols: simd.constant(cols as i64),
            leads: simd.mul(lanes_down, simd.constant(shape.lag as i64)),
        }
    }

    /// The last turn of those from `first` that can be taken before `restore`.
    #[inline(always)]
    pub fn run_from(&self, first: isize) -> isize {
        if ((first - self.start) as usize) < self.free { self.start } else { first }
    }

    /// Comes after the turn `col`.
    #[inline(always)]
    pub fn restore(&mut self, simd: S, lanes: &mut Lanes<S>, col: isize) {
        let cols = simd.sub(simd.constant((col - self.start) as i64), self.leads);
        let is_off = simd.equal(simd.max_unsigned(cols, self.cols), cols);
        let restore = inlined!(|now: &mut S::V, kept: &mut S::V| {
            *kept = simd.select(is_off, *kept, *now);
            *now = *kept;
        });
        unrolled!(2, |k: usize| restore(&mut lanes.debts[k], &mut self.kept.debts[k]));
        restore(&mut lanes.least, &mut self.kept.least);
    }
}
