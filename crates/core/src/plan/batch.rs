//! Which maps of a batch go side by side in lanes, and in which pieces.

use crate::{kernel::simd::vector::MAX_LANES, map::Map};

/// A piece of a batch has a vector for each cell, which at 16 lanes fills `STAGE_BYTES`. Its edges,
/// and the cells that are staged at once, take as much again.
pub const BATCH_PIECE: usize = 128;
pub const BATCH_ROWS: usize = 16;
pub const BATCH_COLS: usize = 64;
pub const BATCH_STAGED: usize = 64;

/// How many of `count` maps should go side by side in lanes.
pub fn batch_lanes(map: &Map, count: usize) -> usize {
    // A map that is both high and wide fills the lanes by itself, and one nearly does from 32 x 32.
    let fits = map.rows() <= BATCH_ROWS || map.cols() <= 40;
    // A last, partly empty group costs as much as a full one.
    let (rest, fewest) = (count % MAX_LANES, 4 + map.len().min(1024) / 128);
    if !fits {
        0
    } else if rest < fewest {
        count - rest
    } else {
        count
    }
}

/// The rows and columns of a piece of such a map. Only one side is cut.
#[inline(always)]
pub fn batch_piece(rows: usize, cols: usize) -> (usize, usize) {
    if cols <= BATCH_COLS {
        (((BATCH_PIECE / cols) & !1).min(BATCH_ROWS).min(rows), cols)
    } else {
        (rows, ((BATCH_PIECE / rows) & !3).min(BATCH_COLS))
    }
}

/// The maps that a thread takes at a time: whole groups of lanes, and eight shares for each thread so
/// that they end together.
#[cfg(any(unix, windows))]
pub fn batch_share(count: usize, crew: usize) -> usize {
    let share = count.div_ceil(8 * crew);
    if share > MAX_LANES { share.next_multiple_of(MAX_LANES) } else { share }
}
