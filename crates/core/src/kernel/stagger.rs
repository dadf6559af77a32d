//! The order in which a scalar pass takes the cells of its `N` rows, which count from the bottom.
//!
//! Along a row each step waits for the last. So a *pass* keeps a value for each of a few rows in registers, and takes
//! those rows together, a column at a time, which lets the CPU overlap their steps. Four rows are more than a CPU's
//! scheduler overlaps by itself, so then each trails the one below it by a column.

use crate::{hints::unrolled, layout::Layout};
use core::ops::Range;

/// The columns by which each of so many `rows` trails the one below it.
#[inline(always)]
pub const fn lag(rows: usize) -> usize {
    (rows == 4) as usize
}

/// The layout whose columns are the cells that are taken together.
#[inline(always)]
pub fn skewed<const N: usize>(rows: Layout) -> Layout {
    let row_stride = rows.row_stride.wrapping_sub(rows.col_stride.wrapping_mul(lag(N) as isize));
    Layout { row_stride, ..rows }
}

/// Gives `advance` the rows that have a cell in each such column, if the rows are `cols` long.
#[inline(always)]
pub fn across<const N: usize>(cols: usize, mut advance: impl FnMut(Range<usize>)) {
    assert!(N * lag(N) <= cols);
    unrolled!((N - 1) * lag(N), |started: usize| advance(0..started + 1));
    for _ in (N - 1) * lag(N)..cols {
        advance(0..N);
    }
    unrolled!((N - 1) * lag(N), |ended: usize| advance(ended + 1..N));
}

/// Calls `step` for each of these `rows`, when the last value of the row below it is that of the cell below.
#[inline(always)]
pub fn each<const N: usize>(rows: &Range<usize>, mut step: impl FnMut(usize)) {
    unrolled!(N, |index: usize| {
        let row = if lag(N) == 0 { index } else { N - 1 - index };
        if rows.contains(&row) {
            step(row);
        }
    });
}
