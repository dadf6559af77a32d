//! The order in which a scalar pass takes the cells of its `N` rows, which count from the bottom.
//!
//! Along a row each step waits for the last. So a *pass* keeps a value for each of a few rows in registers, and takes
//! those rows together, a column at a time, which lets the CPU overlap their steps. Four rows are more than a CPU's
//! scheduler overlaps by itself, so then each usually trails the one below it by a column.

use crate::{hints::unrolled, layout::Layout};
use core::ops::Range;

#[derive(Clone, Copy)]
pub struct Stagger<const N: usize> {
    /// The columns by which each row trails the one below it.
    lag: usize,
}

impl<const N: usize> Stagger<N> {
    pub const USUAL: Self = Self { lag: (N == 4) as usize };
    /// For steps that are too long to gain much by trailing. It has no ramps, which are most of a pass's code.
    pub const ABREAST: Self = Self { lag: 0 };

    /// The columns by which this `row` trails the lowest.
    #[inline(always)]
    pub fn lag(self, row: usize) -> usize {
        row * self.lag
    }

    /// The layout whose columns are the cells that are taken together.
    #[inline(always)]
    pub fn skewed(self, rows: Layout) -> Layout {
        let row_stride =
            rows.row_stride.wrapping_sub(rows.col_stride.wrapping_mul(self.lag as isize));
        Layout { row_stride, ..rows }
    }

    /// Gives `advance` the rows that have a cell in each such column, if the rows are `cols` long.
    #[inline(always)]
    pub fn across(self, cols: usize, mut advance: impl FnMut(Range<usize>)) {
        assert!(self.lag(N) <= cols);
        if self.lag > 0 {
            unrolled!((N - 1) * Self::USUAL.lag, |started: usize| advance(0..started + 1));
        }
        for _ in self.lag(N - 1)..cols {
            advance(0..N);
        }
        if self.lag > 0 {
            unrolled!((N - 1) * Self::USUAL.lag, |ended: usize| advance(ended + 1..N));
        }
    }

    /// Calls `step` for each of these `rows`, when the last value of the row below it is that of the cell below.
    #[inline(always)]
    pub fn each(self, rows: &Range<usize>, mut step: impl FnMut(usize)) {
        unrolled!(N, |index: usize| {
            let row = if self.lag == 0 { index } else { N - 1 - index };
            if rows.contains(&row) {
                step(row);
            }
        });
    }
}
