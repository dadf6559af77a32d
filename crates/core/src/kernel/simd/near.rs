//! Asks memory for a strip's own rows, a few lines ahead of its loads.
//!
//! Four turns use up a line of each row, so each turn asks for a quarter of the rows.

use super::prefetch::rows_from;
use super::{shape::Shape, vector::Simd};
use crate::hints::prefetch;
use crate::{map::Map, plan};
use core::hint::select_unpredictable;

/// For a strip of eight lanes and so many `rows`, which are at most 16, in the turn `col`. The bottom row is then `at` this
/// cell, and the next one is so many bytes `up`.
#[inline(always)]
pub fn ask_near(at: *const i32, up: isize, rows: usize, col: isize) {
    let row = (col as usize & 12).min(rows.saturating_sub(4));
    let first =
        at.wrapping_byte_sub(plan::NEAR_BYTES).wrapping_byte_offset(up.wrapping_mul(row as isize));
    rows_from(first.cast(), up).into_iter().for_each(prefetch);
}

/// For sixteen lanes. Towards the end of a strip, they ask for the start of the next.
#[derive(Clone, Copy)]
pub struct Near {
    /// What `ahead` gives in the turns from `wraps_at` on, and in those on their left.
    within: isize,
    beyond: isize,
    wraps_at: isize,
}

impl Near {
    /// It asks for the lines that are being read.
    pub const IDLE: Self = Self { within: 0, beyond: 0, wraps_at: 0 };

    /// For the strip above the row `end` of `tile`, with a `lead` of so many columns. After the tile comes `next`.
    #[inline(always)]
    pub fn new(tile: &Map, end: usize, shape: Shape, next: &Map, lead: isize) -> Self {
        let (map, bottom) = match end - shape.rows {
            0 => (next, next.rows()),
            top => (tile, top),
        };
        let (this, then) = (tile.layout().at(end - 1, 0), map.layout().at(bottom - 1, map.cols()));
        let wraps_at = shape.last() + lead;
        let beyond = then.addr().wrapping_sub(this.addr()).wrapping_add_signed(-4 * wraps_at);
        Self { within: -4 * lead, beyond: beyond as isize, wraps_at }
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

    /// For a strip of this depth. A flat one has rows that share sets of the L1 cache, so its lines stay out of that.
    #[inline(always)]
    pub fn ask<const D: usize>(simd: impl Simd, line: *const u8) {
        if D == 1 { simd.prefetch_far(line) } else { prefetch(line) }
    }
}
