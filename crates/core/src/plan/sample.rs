//! Whether a whole map seems to be too much for 32-bit lanes, whose attempt can double the time of a small one.
//!
//! Large cells seldom come alone, so these read only the last few of the top row. A wrong guess changes no result.

use crate::cell::{Cell, with_cell_type};
use crate::{hints::apart, map::Map, rules::Rules};

/// With walls and no cap, the lanes refuse any cell of more than a few million. No such window takes more than this if the sides add
/// up to 32. The tiles of a long map may take nearly as much.
const LARGE: i32 = 3 << 22;
const LARGE_SAMPLE: usize = 4;

/// Under other rules they mostly take any cell, and give up only when a debt outgrows them. Both cells of the sample must then be
/// above this, as a lone one may be a trap that routes avoid.
const HUGE: i32 = 1 << 27;
const HUGE_SAMPLE: usize = 2;
/// On a map of more cells, a wrong guess would lose more than a right one gains.
const HUGE_MAP_CELLS: usize = 640;

#[inline(always)]
pub fn has_large_cells(map: &Map, rules: Rules) -> bool {
    #[inline(always)]
    fn of<T: Cell>(map: &Map, rules: Rules) -> bool {
        let cells = map.row_backwards::<T>(0);
        match rules.walls && !rules.has_cap() {
            true => cells.take(LARGE_SAMPLE).map(magnitude).fold(0, i32::max) > LARGE,
            false => are_huge(cells, map.len()),
        }
    }
    map.cols() >= LARGE_SAMPLE
        && with_cell_type!(map, T => size_of::<T>() >= 4 && of::<T>(map, rules))
}

/// The same for packed `cells` under the plain rules.
#[inline(always)]
pub fn has_huge_cells<T: Cell>(cells: &[T], cols: usize) -> bool {
    let sample = cells.get(..cols).and_then(<[T]>::last_chunk::<HUGE_SAMPLE>);
    sample.is_some_and(|sample| are_huge(sample.iter().rev().copied(), cells.len()))
}

/// For the top row, `backwards`, of a map of `len` cells. An ordinary map costs one test.
#[inline(always)]
fn are_huge<T: Cell>(backwards: impl Iterator<Item = T>, len: usize) -> bool {
    backwards.take(HUGE_SAMPLE).all(|cell| apart(magnitude(cell) > HUGE)) && len <= HUGE_MAP_CELLS
}

/// As an `i32`, a wall has no positive magnitude. Nor need a cell beyond 32 bits, which is a fault.
#[inline(always)]
fn magnitude<T: Cell>(cell: T) -> i32 {
    (cell.into() as i32).wrapping_abs()
}
