//! Which maps of a batch go side by side in lanes, in which pieces, and how many are read ahead.

use super::{L2_BYTES, L3_CELLS, LEAN, is_plain_and_adjacent};
use crate::arch::is_newest_amd;
use crate::{batch::Batch, kernel::simd::vector::MAX_LANES, map::Map, rules::Rules};

/// A piece of a batch has a vector for each cell, which at 64 bytes fills `STAGE_BYTES`. Its staged cells take as much
/// again, and its edges a little over half. With shorter vectors, it has up to twice as many cells, rows and columns.
pub const BATCH_PIECE: usize = 128;
pub const BATCH_ROWS: usize = 16;
pub const BATCH_COLS: usize = 64;
/// The fewest maps that can go side by side, which is a quad of lanes.
pub const BATCH_FEWEST: usize = 4;

/// How many of `count` maps should go side by side in lanes.
pub fn batch_lanes(map: &Map, rules: Rules, count: usize) -> usize {
    // A last, partly empty group costs as much as a full one.
    let len = map.len().min(1024);
    let (rest, fewest) = (count % MAX_LANES, BATCH_FEWEST + len / 128);
    // The lanes' set-up takes as long as so many cells one by one, where each map counts for eight more.
    let repays =
        count >= MAX_LANES || count * (len + 8) >= if rules.is_plain() { 136 } else { 100 };
    if !repays || !goes_side_by_side(map, rules) {
        0
    } else if rest < fewest {
        count - rest
    } else {
        count
    }
}

/// How many maps pass the 32-bit lanes by, now that those have `solved` so many after the `last` such detour, and then given up.
/// It doubles while they give up at once, so that a batch of large cells loses few attempts.
#[inline(always)]
pub fn batch_detour(map: &Map, last: usize, solved: usize) -> usize {
    let least = MAX_LANES * batch_groups(map);
    if solved < least { (2 * last).max(least).min(32 * least) } else { least }
}

/// A map that is both high and wide fills the lanes by itself, and one nearly does from 32 x 32, or with no rules from 50 x 50.
/// A low, wide one that is packed has so little set-up that it is the faster by itself from eleven rows. To stage rows that are
/// shorter than a vector would take up to ten times as long as one map after another, and the pieces of a wide map have short rows.
/// Rows with gaps repay their staging only under rules, or where a map is so low that the scalar kernel waits for its own steps.
#[inline(never)]
fn goes_side_by_side(map: &Map, rules: Rules) -> bool {
    let (rows, cols) = (map.rows(), map.cols());
    match cols {
        _ if map.has_gaps() && rows > 2 && (rules.is_plain() || map.cell_size() == 8) => false,
        ..FEWEST_STAGED => !stages_rows(map, rules),
        FEWEST_STAGED..=40 => true,
        41..=BATCH_COLS if rules.is_plain() && !stages_rows(map, rules) => {
            map.len() <= 40 * BATCH_COLS
        }
        41..=BATCH_COLS => rows <= BATCH_ROWS,
        _ if stages_rows(map, rules) => rows <= BATCH_PIECE / MAX_LANES,
        _ => rows <= if map.is_packed() { 10 } else { BATCH_ROWS },
    }
}

/// AVX2 stages fewer cells one by one.
const FEWEST_STAGED: usize = 8;

/// Whether a piece has several rows, each of which is staged by itself.
#[inline(always)]
fn stages_rows(map: &Map, rules: Rules) -> bool {
    let is_in_place = is_plain_and_adjacent(map, rules);
    !is_in_place && map.rows() > 1 && (map.cols() > BATCH_COLS || !map.is_packed())
}

/// How many maps to read through in order before they are solved, if any. Lanes take a few cells from each of many short
/// rows, which no hardware prefetcher follows, so from memory they would have as little as a third of the speed. If the
/// L3 cache holds the batch after all, this costs about a seventh.
#[inline(always)]
pub fn batch_stretch(maps: &Batch, rules: Rules) -> Option<usize> {
    #[inline(never)]
    fn of_many(maps: &Batch, rules: Rules) -> Option<usize> {
        let (map, bytes) =
            (maps.first(), maps.first().len().saturating_mul(maps.first().cell_size()));
        let total = bytes.min(maps.stride().unsigned_abs()).saturating_mul(maps.count());
        // The smallest maps are read in order anyway, and the kernels prefetch the large ones.
        let sizes = 100..=if is_newest_amd() { L2_BYTES } else { L2_BYTES / 3 };
        let group = if goes_side_by_side(map, rules) { MAX_LANES } else { 1 };
        (total > 4 * L3_CELLS && map.is_packed() && sizes.contains(&bytes))
            .then(|| (STRETCH_BYTES / (bytes * group)).max(1) * group)
    }
    let is_many = !LEAN && maps.first().len().wrapping_mul(maps.count()) > L3_CELLS / 2;
    if is_many { of_many(maps, rules) } else { None }
}

/// Such a read is long enough for memory to reach its full speed, and fits any L2 cache.
const STRETCH_BYTES: usize = 128 << 10;

/// The rows and columns of a piece of such a map. Only one side is cut, into fours where they fit.
#[inline(always)]
pub fn batch_piece(rows: usize, cols: usize, vector_bytes: usize) -> (usize, usize) {
    let (scale, is_tall) = (if vector_bytes <= 32 { 2 } else { 1 }, cols <= BATCH_COLS);
    let whole_side = (if is_tall { cols } else { rows } as u32).max(1);
    let fitting = ((scale * BATCH_PIECE) as u32 / whole_side) as usize;
    let cut = if fitting < 4 { 2 } else { fitting & !3 };
    match is_tall {
        true => (cut.min(scale * BATCH_ROWS).min(rows), cols),
        false => (rows, cut.min(scale * BATCH_COLS)),
    }
}

/// How many groups of such maps the lanes take at a time. There are several only if each map is one piece, and one run.
#[inline(always)]
pub fn batch_groups(map: &Map) -> usize {
    let is_tiny = map.is_packed() && map.rows() <= BATCH_ROWS && map.len() <= BATCH_PIECE / 2;
    if is_tiny { (BATCH_PIECE as u8 / (map.len() as u8).max(1)).into() } else { 1 }
}

/// The maps that a thread takes at a time: whole groups of lanes, and eight shares for each thread so
/// that they end together.
#[cfg(any(unix, windows))]
pub fn batch_share(count: usize, crew: usize) -> usize {
    let share = count.div_ceil(8 * crew);
    if share > MAX_LANES { share.next_multiple_of(MAX_LANES) } else { share }
}
