//! Which strips ask memory for their own rows, and how far ahead.

use super::{
    L3_CELLS, LONG_COLS, STREAMED_COLS, TILE_COLS, VAST_CELLS, crowds_shallow, is_cached,
    is_near_multiple, prefers_flat, prefetches_far,
};
use crate::arch::{is_early_amd, is_newest_amd, is_recent_amd, is_recent_intel, is_zen_3};
use crate::kernel::{simd::vector::MAX_LANES, tile::Next};
use crate::map::Map;

/// The lead of eight lanes, in columns. From memory on a Zen 2, one of 32 or 192 is up to a tenth slower, and one of 400 a third.
pub const NEAR_LEAD: isize = 56;
/// That of a Zen 3. One of 40 is up to a tenth slower, and one of 104 a little.
const ZEN_3_LEAD: isize = 72;
/// That of an Ice Lake, on which any from 128 to 192 will do. On maps of several panels, the `FAR_LEAD` is up to a tenth slower.
const INTEL_LEAD: isize = 160;
/// That of a low top strip on a Zen 5, where any from 160 to 224 will do. The `NEAR_LEAD` is about a tenth slower.
const LOW_LEAD: isize = 192;
/// That of a Zen 4. Lines that are asked for so far ahead go only into the L2 cache. Half this lead is up to a sixth slower.
pub const FAR_LEAD: isize = 256;
/// That of a Zen 5's shallow sixteen lanes far beyond its L3 cache. They then keep the floor, as lanes that could go much faster than
/// memory get up to a sixth less from it. If another thread shares the core, the longer step can cost about as much.
pub const PACED_LEAD: isize = 112;

/// By how many columns eight or sixteen plain `lanes` should ask ahead on this `tile` of a map that is too large for the L2
/// cache. If they should not, this gives 0.
#[inline(never)]
pub fn lead(tile: &Map, lanes: usize, next: Next, is_flat: bool) -> isize {
    match lanes {
        16 => lead_of_sixteen(tile, next.cells, is_flat),
        _ if is_early_amd() && repays_near(tile, next) => NEAR_LEAD,
        _ if is_zen_3() && repays_on_zen_3(tile, next.cells) => ZEN_3_LEAD,
        _ if is_newest_amd() => LOW_LEAD * isize::from(is_left_over(tile, next.cells)),
        _ if is_recent_amd() && repays_far(tile, next.cells) => FAR_LEAD,
        _ if is_recent_intel() && repays_on_intel(tile, next) => INTEL_LEAD,
        _ => 0,
    }
}

/// On a Zen 5, asking so is up to a half faster than asking for the next strip. It is slower from memory if rows are short, or
/// if a strip that should be flat is not. There a Zen 4 and a Cascade Lake lose up to two fifths by it, unless the strip is flat.
#[inline(always)]
fn lead_of_sixteen(tile: &Map, cells: usize, is_flat: bool) -> isize {
    let stride = tile.layout().row_stride.unsigned_abs();
    if is_flat {
        224
    } else if cells > L3_CELLS
        && (!is_newest_amd() || tile.cols() < 256 || prefers_flat(tile, cells))
    {
        0
    } else if cells <= L3_CELLS && is_near_multiple(stride, 4096, -8..=24) {
        // Deep strips take those rows. From memory, they would have a tenth to a fifth less speed with the shorter lead.
        if crowds_shallow(stride) { 32 } else { 16 }
    } else if cells > VAST_CELLS {
        PACED_LEAD
    } else {
        72
    }
}

/// Whether sixteen lanes should ask for each line twice, unless they are deep. From memory, a Zen 5 gains up to a tenth by that, and
/// more where they keep the floor. In its caches it would lose about as much where rows share sets.
#[inline(always)]
pub fn asks_twice(next: Next) -> bool {
    next.cells > L3_CELLS
}

/// Whether `tile` is the top strip of a panel that has others. Sixteen lanes below it asked only for their own rows. If it
/// does not ask either, a low map from memory takes up to a fifth longer.
#[inline(always)]
fn is_left_over(tile: &Map, cells: usize) -> bool {
    let pitch = tile.layout().row_stride.unsigned_abs() / size_of::<i32>();
    tile.rows() <= MAX_LANES && tile.cols() > TILE_COLS && cells / MAX_LANES > pitch
}

/// On the panels of a Zen 2, it is up to a fifth faster. It is slower on short, whole rows from memory. Where rows are nearly
/// a multiple of 128 KiB apart, it has as little as half the speed, for no known reason.
#[inline(always)]
fn repays_near(tile: &Map, next: Next) -> bool {
    let stride = tile.layout().row_stride.unsigned_abs();
    let shortest = if next.cells <= 2 * L3_CELLS { LONG_COLS } else { 2 * LONG_COLS };
    let is_long = tile.cols() > TILE_COLS && (stride > 4 * shortest || !tile.is_packed());
    let is_spread = has_room_in_l1(tile) && !is_near_multiple(stride, 128 << 10, -2560..=2560);
    !is_cached(tile, next) && is_long && is_spread
}

/// Whether the L1 cache has room for early lines. It has none if rows are nearly a multiple of 4 KiB apart.
#[inline(always)]
fn has_room_in_l1(tile: &Map) -> bool {
    !is_near_multiple(tile.layout().row_stride.unsigned_abs(), 4096, -128..=128)
}

/// On a Zen 3, it is up to a tenth faster on short rows that are partly in the L3 cache. On long rows it is up to a twelfth slower.
#[inline(always)]
fn repays_on_zen_3(tile: &Map, cells: usize) -> bool {
    let is_short = (STREAMED_COLS..2 * STREAMED_COLS).contains(&tile.cols());
    is_short && (2 * L3_CELLS..6 * L3_CELLS).contains(&cells) && has_room_in_l1(tile)
}

/// On a Zen 4, it is up to a half faster than the hardware's own prefetches, or than asking for the next tile. From memory,
/// asking far ahead for a packed strip is up to a seventh faster still.
#[inline(always)]
fn repays_far(tile: &Map, cells: usize) -> bool {
    let is_packed_far = cells > 2 * L3_CELLS && prefetches_far(tile);
    cells > L3_CELLS / 2 && tile.cols() >= 2 * FAR_LEAD as usize && !is_packed_far
}

/// On an Ice Lake, it is a tenth to a fifth faster than the hardware's own prefetches. It is up to an eighth slower on maps
/// that the L3 cache holds. On short rows it is an eighth slower than asking for the next strip.
#[inline(always)]
fn repays_on_intel(tile: &Map, next: Next) -> bool {
    !is_cached(tile, next) && tile.cols() >= STREAMED_COLS
}

/// Whether a whole map in one strip should have the `NEAR_LEAD`. Up to twelve rows gain nothing by it.
#[inline(always)]
pub fn feeds_single(rows: usize, cols: usize) -> bool {
    rows > 12 && rows.saturating_mul(cols) > L3_CELLS && is_early_amd()
}
