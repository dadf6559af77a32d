//! Asks memory for a strip's own rows, some lines ahead of its loads. `plan::lead` says how far.
//!
//! Four turns use up a line of each row, so each turn asks for a quarter of the rows. Where an instruction moves between rows,
//! a Zen 5 gets less from memory. So a flat strip of sixteen lanes asks for all its rows at once, and so does a shallow one that
//! `plan::asks_twice`.

use super::prefetch::rows_from;
use super::{shape::Shape, vector::Simd};
use crate::hints::{inlined, prefetch, unrolled};
use crate::{map::Map, plan};
use core::hint::select_unpredictable;

/// Towards the end of a strip, it asks for the start of the next.
#[derive(Clone, Copy)]
pub struct Near {
    /// What `ahead` gives in the turns from `wraps_at` on, and in those on their left.
    within: isize,
    beyond: isize,
    wraps_at: isize,
    /// 2 if pairs of turns alternate between the halves of the rows, and 0 if each asks for both.
    swing: usize,
}

impl Near {
    /// It asks for the lines that are being read.
    pub const IDLE: Self = Self { within: 0, beyond: 0, wraps_at: 0, swing: 2 };

    /// For the only strip of a map, with a `lead` of so many columns.
    #[inline(always)]
    pub const fn only(lead: isize) -> Self {
        Self { within: -4 * lead, wraps_at: isize::MIN, ..Self::IDLE }
    }

    /// For the strip above the row `end` of `tile`, with a `lead` of so many columns. After the tile comes `next`.
    #[inline(never)]
    pub fn new(tile: &Map, end: usize, shape: Shape, next: &Map, lead: isize) -> Self {
        let (map, bottom) = match end - shape.rows {
            0 => (next, next.rows()),
            // The rows of a low top strip are not all that is asked for. The others should be the map's too.
            top => (tile, top.max(shape.rows)),
        };
        let (this, then) = (tile.layout().at(end - 1, 0), map.layout().at(bottom - 1, map.cols()));
        let wraps_at = shape.last() + lead;
        let beyond = then.addr().wrapping_sub(this.addr()).wrapping_add_signed(-4 * wraps_at);
        Self { within: -4 * lead, beyond: beyond as isize, wraps_at, ..Self::IDLE }
    }

    /// For sixteen lanes, if `plan::asks_twice`.
    #[inline(always)]
    pub fn ask_twice(&mut self) {
        self.swing = 0;
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.within == 0
    }

    /// The bytes from a lane's cell in the turn `col` to the one that it asks for.
    #[inline(always)]
    pub fn ahead(&self, col: isize) -> isize {
        select_unpredictable(col < self.wraps_at, self.beyond, self.within)
    }

    /// Which quarter of the rows the turn `col` asks for: 0, 1, 3 or 2. In plain order, one instruction would move by the same
    /// distance three times running. A Zen 5 then guesses at more, and reads rows below the strip. If those are not in the cache,
    /// that can halve the speed.
    #[inline(always)]
    pub fn quarter(col: isize) -> usize {
        let turn = col as usize / 4 % 4;
        turn ^ (turn >> 1)
    }

    /// The first of the two quarters that the pair of turns from `col` on asks for.
    #[inline(always)]
    pub fn half(&self, col: isize) -> usize {
        (col as usize / 4) & self.swing
    }

    /// Whether it asks for every row in every two turns. The `half` is then always the first.
    #[inline(always)]
    pub fn asks_twice(&self) -> bool {
        self.swing == 0
    }

    /// Whether to ask for all rows in the turn `col`. That is one turn in two if it `asks_twice`, and else one in four.
    #[inline(always)]
    pub fn is_due(&self, col: isize) -> bool {
        col as usize & (4 * (self.swing + 1)) == 0
    }

    /// For eight lanes of this depth on so many `rows`, in the turn `col`. The bottom row is then `at` this cell, and the
    /// next one is so many bytes `up`.
    #[inline(always)]
    pub fn ask_rows<const D: usize>(
        &self,
        simd: impl Simd,
        at: *const i32,
        up: isize,
        rows: usize,
        col: isize,
    ) {
        // After a low strip comes a full one.
        let (rows, each) = (if col < self.wraps_at { 8 * D.max(2) } else { rows }, 2 * D.max(2));
        let row = (Self::quarter(col) * each).min(rows.saturating_sub(each));
        let first =
            at.wrapping_byte_offset(self.ahead(col).wrapping_add(up.wrapping_mul(row as isize)));
        let lines = rows_from(first.cast(), up);
        if D < 4 && self.within > -4 * plan::FAR_LEAD {
            return lines.into_iter().for_each(prefetch);
        }
        unrolled!(D.div_ceil(2), |half: usize| lines.into_iter().for_each(inlined!(
            |line: *const u8| {
                simd.prefetch_far(line.wrapping_offset(up.wrapping_mul(4 * half as isize)))
            }
        )));
    }

    /// For sixteen lanes of this depth. A flat strip's rows share sets of the L1 cache, and a deep one's are too many, so their
    /// lines stay out of that.
    #[inline(always)]
    pub fn ask<const D: usize>(simd: impl Simd, line: *const u8) {
        if D == 2 { prefetch(line) } else { simd.prefetch_far(line) }
    }

    /// `ask` for every `STEP`th of sixteen `offsets` from `base`.
    ///
    /// # Safety
    /// Those `offsets` can be read.
    #[inline(always)]
    pub unsafe fn ask_each<S: Simd, const D: usize, const STEP: usize>(
        simd: S,
        base: *const i32,
        offsets: *const S::Lane,
    ) {
        // SAFETY: as promised by the caller.
        unsafe {
            match D {
                2 => simd.prefetch_each::<STEP, false>(base, offsets),
                _ => simd.prefetch_each::<STEP, true>(base, offsets),
            }
        }
    }
}
