//! When to try the shortcut, and when to give it up.

use crate::rules::{Debt, Rules};
use crate::{cell::may_go_unread, cell::with_cell_type, map::Map};

/// On a smaller map, even giving up at once would cost a twentieth of the kernel's time.
#[inline(always)]
pub fn is_large_for_shortcut(rows: usize, cols: usize) -> bool {
    rows.min(cols) >= 64
}

/// Cells of 8 bytes must all be checked. That is faster than solving them only in one run of memory,
/// with no walls to tell apart.
#[inline(always)]
pub fn tries_shortcut(map: &Map, rules: Rules) -> bool {
    is_large_for_shortcut(map.rows(), map.cols())
        && (may_go_unread(map.cell_size()) || !rules.walls && map.as_run::<i64>().is_some())
}

/// This corner settles nine in ten maps of the puzzle's own cells.
pub const FIRST_CORNER: usize = 8;
/// Its edges are on the stack.
pub const LARGEST_CORNER: usize = 96;

/// The side of the second corner, of a map that is no wider than it is high. Solving it twice costs a
/// few hundredths of the whole.
#[inline(always)]
pub fn last_corner(map: &Map) -> usize {
    (map.cols() / 16).clamp(FIRST_CORNER, LARGEST_CORNER)
}

/// The debt at which to give up: more than 16 of the best potion near the exit repay. Routes that gain
/// on average hardly ever get there, and those that lose are there within a few rows.
#[inline(always)]
pub fn hopeless_debt(map: &Map) -> Debt {
    // Known to the compiler, the count would cost 2 KB of unrolled loops.
    let count = core::hint::black_box(16);
    let best = with_cell_type!(map, T => {
        map.row_backwards::<T>(map.rows() - 1).take(count).fold(0, |best, cell| Into::<i64>::into(cell).max(best))
    });
    Debt::of(16 * best.min(i32::MAX.into()))
}

/// A tile of the corridor is a whole number of strips high. With this margin on each side of the line,
/// it gets past one wall in five cells.
pub const CORRIDOR_ROWS: usize = 32;
pub const CORRIDOR_MARGIN: usize = 8;

/// From this size on, a tile of the corridor that finds nothing costs a hundredth of the whole.
#[inline(always)]
pub fn tries_corridor(map: &Map) -> bool {
    map.cols() >= 512
}
