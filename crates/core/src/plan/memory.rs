//! The choices that depend on the caches: what to ask for ahead, and how many rows to read at once.

use super::{TALL_PACKED_COLS, TILE_COLS, TILE_ROWS};
use crate::arch::{
    has_vast_cache, is_early_amd, is_known_newest_amd, is_known_recent_amd, is_known_zen_3,
    is_newest_amd, is_recent_amd, is_recent_intel, is_zen_3,
};
use crate::kernel::{simd::vector::MAX_LANES, tile::Next};
use crate::{area::Area, layout::Layout, map::Map};
use core::ops::RangeInclusive;

/// No larger map is expected to be in the L2 cache.
pub(super) const L2_BYTES: usize = 1 << 20;
pub(super) const L2_CELLS: usize = L2_BYTES / size_of::<i32>();
/// Nor one of more `i32` in the L3 cache, which other programs share.
pub const L3_CELLS: usize = 5 << 19;
/// Of a larger one, a Zen 5's L3 cache holds too little to matter.
pub const VAST_CELLS: usize = 8 * L3_CELLS;

/// Rows this short are read so nearly in order that the hardware prefetches them, at least from the L3 cache. Asking
/// anyway costs a Zen 5 next to nothing, and gains up to a half if the map is not there.
const SELF_FETCHING_COLS: usize = 16;

/// From this length on, a hardware prefetcher follows the rows of a shallow strip.
pub(super) const STREAMED_COLS: usize = 768;

/// Longer rows of `i32` span more than two pages.
pub(super) const LONG_COLS: usize = 2048;

/// Whether to read `tile` as if the L3 cache held its map. Where rows are long and no load straddles two lines, a Zen 2 gains
/// up to a third if that is so, and loses at most a sixth if it is not. So there it is assumed of larger maps. An Ice Lake
/// gains about a tenth by it up to four million cells. With a vast cache, rows of a page or more gain up to a fifth as far
/// as 40 MiB, and lose up to a sixth if the map is not there. Shorter ones would gain less and lose more.
#[inline(never)]
pub(super) fn is_cached(tile: &Map, next: Next) -> bool {
    let Layout { origin, row_stride, .. } = tile.layout();
    let is_long = tile.cols() > TILE_COLS && row_stride > 4 * LONG_COLS as isize;
    let is_aligned = (origin.addr() | row_stride as usize).is_multiple_of(16);
    let halves = match is_long && is_aligned && is_early_amd() {
        true => 4,
        false if row_stride >= 4096 && has_vast_cache() => 8,
        false => 2 + usize::from(is_recent_intel()),
    };
    next.cells <= halves * (L3_CELLS / 2)
}

/// Whether `distance` is a multiple of `period`, which is a power of two, plus a number in `excess`.
#[inline(always)]
pub(super) fn is_near_multiple(
    distance: usize,
    period: usize,
    excess: RangeInclusive<isize>,
) -> bool {
    distance.wrapping_add_signed(-excess.start()) % period <= excess.end().abs_diff(*excess.start())
}

/// Whether rows are about a multiple of `bytes` apart. They then compete for the same sets of the L1 cache,
/// which repeat every 4 KiB and may have only 8 ways.
#[inline(always)]
fn collides(stride: usize, bytes: usize) -> bool {
    stride > 2000 && is_near_multiple(stride, bytes, -8..=12)
}

/// Whether lanes of this `depth` are about a multiple of 4 KiB apart, as each trails the last by 16 bytes. Sixteen of
/// them then overflow one set. Sides of 2^k + 1 and 2^k + 2 do that, and would run at as little as a third of the speed.
#[inline(always)]
fn crowds(map: &Map, depth: usize) -> bool {
    is_near_multiple(map.layout().row_stride.unsigned_abs().wrapping_mul(depth), 4096, 8..=24)
}

/// Whether sixteen shallow lanes would stay in a few sets on rows so far apart, and lose a quarter. Deep ones do not.
#[inline(always)]
pub(super) fn crowds_shallow(stride: usize) -> bool {
    is_near_multiple(stride, 4096, 16..=20)
}

/// Whether sixteen plain lanes should have one row each and trail far, in a map of so many `cells`. With two rows each, they
/// would crowd a few sets of the L1 cache, or from memory would leave no room there for the lines that come early, or half of
/// them would have no rows.
#[inline(never)]
pub fn prefers_flat(map: &Map, cells: usize) -> bool {
    let stride = map.layout().row_stride.unsigned_abs();
    let leaves_no_room =
        cells > L3_CELLS && stride > 2000 && is_near_multiple(stride, 2048, -8..=20);
    crowds(map, 2) || leaves_no_room || map.rows() <= MAX_LANES
}

/// Whether such strips repay their long ramps on this `part`. Else eight lanes are faster. Those also take sixteen rows in one
/// strip, and unless they must trail far, are then up to a half faster on a Zen 5.
#[inline(always)]
pub fn repays_flat(part: &Map) -> bool {
    part.cols() > if crowds(part, 2) { 1000 } else { 1500 }
        && (part.rows() > MAX_LANES || part.rows() == MAX_LANES && lags_far(part))
}

/// Whether every third row of a deep strip is in one set, as at a width of 1366. Each row trails by a cell on average.
/// Eight lanes then have eleven rows in a set, and lose up to a quarter of their speed.
#[inline(always)]
fn crowds_thirds(map: &Map) -> bool {
    is_near_multiple(map.layout().row_stride.unsigned_abs().wrapping_mul(3), 4096, 4..=20)
}

/// Whether eight lanes should trail so far that about four rows are in a set.
/// Rows that are two cells short of colliding drift apart enough by themselves.
#[inline(never)]
pub fn lags_far(map: &Map) -> bool {
    let stride = map.layout().row_stride.unsigned_abs();
    // A narrow part does not repay the long ramps, unless the usual lag would leave all its rows in one set.
    let repays = map.cols() > 512 || map.cell_size() < 4 || is_near_multiple(stride, 4096, 1..=12);
    collides(stride, 4096) && stride % 4096 != 4088 && repays
}

/// Whether eight plain lanes that prefetch nothing should have one row each, in a map of so many `cells`. The ways of one set
/// then hold all their rows, with no long ramps. A Zen 3 gains about a twentieth by that in its caches, and a tenth to a fifth from
/// memory. There it gains at more widths, unless rows are short. No other CPU has been timed.
#[inline(always)]
pub fn flattens_eight(map: &Map, cells: usize) -> bool {
    let stride = map.layout().row_stride.unsigned_abs();
    let excess = if cells > 4 * L3_CELLS && stride > 6000 { -24..=40 } else { -12..=20 };
    stride > 2000 && is_near_multiple(stride, 4096, excess) && is_zen_3()
}

/// How many bytes further on an edge at this address should lie, for a strip with such a `row`. If they are about a multiple of
/// 4 KiB apart, they compete for the same sets. Flat lanes on a Zen 3 then lose an eighth to two fifths.
#[inline(always)]
pub fn edge_shift(edge: usize, row: usize) -> usize {
    const NEAR: isize = 640;
    2 * NEAR as usize * usize::from(is_near_multiple(edge.wrapping_sub(row), 4096, -NEAR..=NEAR))
}

/// Whether rows are so little longer than a multiple of 4 KiB that shallow lanes on such cells stay in one set, though
/// they trail. Read in place, they would have as little as three fifths of the speed of staged ones.
#[inline(always)]
pub fn undoes_lag(map: &Map) -> bool {
    let (stride, size) = (map.layout().row_stride.unsigned_abs(), map.cell_size() as isize);
    stride > 2000 && is_near_multiple(stride, 4096, (6 * (size - 1)).min(16)..=16)
}

/// Whether so many lanes that trail by two cells have sixteen rows in one set. Repacking, or fewer lanes, are then
/// the faster.
#[inline(always)]
pub fn crowds_short_lag(map: &Map, lanes: usize) -> bool {
    let stride = map.layout().row_stride.unsigned_abs();
    collides(stride, 4096) || lanes > 8 && is_near_multiple(stride, 2048, 1..=4)
}

/// Whether each of so many lanes should take four rows, and not two. That halves the moves between
/// lanes. They may read the map `in_place`, and be able to `lag_far` at that depth.
#[inline(never)]
pub fn is_deep(map: &Map, lanes: usize, in_place: bool, lag_far: bool, next: Option<Next>) -> bool {
    let stride = map.layout().row_stride.unsigned_abs();
    // Slightly longer rows would undo the lag.
    let is_spread = lag_far && is_near_multiple(stride, 4096, -4..=0);
    // Else four lanes at a time are in one set. With rows three cells short, all enter a new line at once, and lose a tenth.
    let collides = in_place
        && !is_spread
        && (collides(stride, 2048)
            || lanes == 8 && (crowds_thirds(map) || stride % 4096 == 4084)
            || lanes == 16 && crowds(map, 4));
    // Beyond the L2 cache, 64 rows at once are slower than 32, and a hardware prefetcher follows only 16. So many long rows
    // and those that are prefetched for the next strip also fill the L2 cache.
    !collides
        && next.is_none_or(|next| match lanes {
            ..=4 => true,
            16 => next.cells <= L3_CELLS && crowds_shallow(stride),
            // At odd widths, a Zen 3 would gain a twentieth from its L3 cache, and lose a third from memory.
            _ if in_place && !stride.is_multiple_of(8) && is_zen_3() => false,
            _ if is_cached(map, next) => true,
            _ if !in_place => true,
            // On a Zen 2, so many pieces of rows are up to a sixth slower even if they are prefetched.
            _ if is_early_amd() && map.cols() >= STREAMED_COLS && !map.is_packed() => false,
            // Its L2 cache has only 512 KiB. From memory, strips that nearly fill it lose up to a quarter.
            _ if is_early_amd() && map.cols() > 3 * LONG_COLS / 4 && next.cells > 2 * L3_CELLS => {
                false
            }
            _ => map.cols() <= LONG_COLS && !streams(map, lanes, next),
        })
}

/// Whether to try the floorless step. Its checks hold up the hardware's streams. If those are long and come
/// from memory, that can cost more than the step gains. So does the change of step after the ramp, if rows are short.
/// A Zen 3 loses nothing from memory, and gains a tenth if its L3 cache holds the map after all.
#[inline(always)]
pub fn tries_floorless(map: &Map, next: Option<Next>) -> bool {
    let is_fed = |next: Next| {
        next.cells <= 2 * L3_CELLS
            || is_zen_3()
            || is_cached(map, next)
            || prefetches_long_rows(map, next)
    };
    map.cols() > 80 && (map.cols() <= LONG_COLS || next.is_none_or(is_fed))
}

/// Whether strips should be offered the `Next` cells to prefetch. A Zen 5 does that on smaller maps too. It loses up to a
/// fifth if its L2 cache does hold them, and is up to three times as fast if no cache does.
#[inline(never)]
pub fn prefetches(map: &Map) -> bool {
    let bytes = map.len().saturating_mul(map.cell_size());
    bytes > L2_BYTES / 3 && (bytes > L2_BYTES || is_newest_amd())
}

/// A prefetch into the L2 cache must come so much earlier, or it only disturbs the hardware's own.
pub const FAR_BYTES: usize = 8192;

/// Whether to use such prefetches. On Zen 4 they read a packed map up to twice as fast. They are slower on a tile's pieces
/// of rows, on cells that are small, and on long rows, which a `lead` or the hardware serves better. On Zen 5 they read
/// any panel up to twice as fast as the hardware alone.
#[inline(never)]
pub fn prefetches_far(tile: &Map) -> bool {
    if tile.cols() > TILE_COLS && is_newest_amd() {
        return true;
    }
    let collides = collides(tile.layout().row_stride.unsigned_abs(), 4096);
    let is_long = tile.cols() > LONG_COLS && !(tile.cols() <= 4096 && collides);
    is_recent_amd() && tile.is_packed() && tile.cell_size() >= 4 && !is_long
}

/// Whether to ask even for rows that other CPUs fetch by themselves. Going down in memory, a Zen 2 loses up to two fifths
/// of its speed if loads straddle cache lines, as they do unless the width is a multiple of 4. With prefetches it is about
/// as fast at every width. It is faster without them on a reversed map, which is read upwards.
#[inline(never)]
pub fn prefetches_long_rows(tile: &Map, next: Next) -> bool {
    prefetches_far(tile) || !is_cached(tile, next) && tile.has_adjacent_cells() && is_early_amd()
}

/// Whether so many lanes that only read `tile`, in place, and have no `lead`, are better left to the hardware prefetcher.
/// Up to eight keep up with the L3 cache by themselves, and so do sixteen on Zen 4. Asking ahead slows them by a
/// fifth. On a map that may not all be there, they must be few, and need long rows. A Zen 5 always asks. That costs it
/// up to a sixth if the cache holds the map, but without it a map that is not there has a half or a third of the speed.
#[inline(never)]
pub fn streams(tile: &Map, lanes: usize, next: Next) -> bool {
    match next.cells <= L3_CELLS / 2 {
        _ if is_newest_amd() => false,
        true => lanes < 16 || is_recent_amd(),
        false => {
            lanes < 16
                && tile.cell_size() == 4
                && tile.cols() >= STREAMED_COLS
                && !prefetches_long_rows(tile, next)
        }
    }
}

/// Whether to prefetch the next tile during this one, and not each strip during the one before. That
/// keeps memory busy during a short last strip, but two tiles must fit the L2 cache.
#[inline(always)]
pub fn prefetches_by_tiles(tile: &Map) -> bool {
    tile.len() * tile.cell_size() <= 208 << 10
}

/// Whether to prefetch a strip's own rows, a stretch ahead. Two whole strips of so many columns would crowd the L2 cache,
/// which costs a Zen 5 up to a quarter of its speed. A Zen 2 is faster with whole strips while its L3 cache holds them.
/// Only panels are so wide, and their lanes have 32 `bits`.
#[inline(always)]
pub fn prefetches_along(cols: usize, bits: u32) -> bool {
    bits == 32 && cols > 2 * LONG_COLS && (cols > 16 * LONG_COLS || !is_early_amd())
}

/// The columns that it then asks for at a time. Widths just above a power of two leave no remnant.
pub const ALONG_COLS: usize = TILE_COLS + 16;

/// Whether `small::solve` should prefetch.
#[inline(always)]
pub fn prefetches_narrow(area: &Area) -> bool {
    #[inline(never)]
    fn is_far(area: &Area) -> bool {
        let (map, value_size) = (area.map(), 8 * usize::from(area.has_table()));
        let most = if is_newest_amd() || is_recent_intel() { L2_BYTES } else { 4 * L3_CELLS };
        prefetches(map) && map.cols() > SELF_FETCHING_COLS
            || map.is_one_run() && map.len().saturating_mul(map.cell_size() + value_size) > most
    }
    area.map().rows() > TILE_ROWS && is_far(area)
}

/// Whether it should ask for strips of this `height` as one stream. On Zen 3, four streams with less than a page
/// each have as little as half the speed. On Zen 4 that is so only if all four share a page.
#[inline(always)]
pub fn prefetches_in_order(map: &Map, height: usize) -> bool {
    let pages = if prefetches_far(map) { 1 } else { 4 };
    map.is_one_run() && height * map.cols() * map.cell_size() <= pages * 4096
}

/// Such a strip is over too soon for memory to answer, so the stream leads by so much more.
pub const IN_ORDER_BYTES: usize = 4096;

/// Whether `Packed` should ask for each strip during the one before. On longer rows in the L2 cache, the hardware does.
#[inline(always)]
pub fn prefetches_packed(cells: usize, cols: usize) -> bool {
    cells > if cols <= TALL_PACKED_COLS { L2_CELLS / 3 } else { L2_CELLS }
}

/// How many bytes ahead of a strip of this `height` it should then ask, or else 0.
#[inline(always)]
pub fn packed_lead(cells: usize, cols: usize, height: usize) -> usize {
    // From memory, a Zen 3 is a sixth faster on long rows without it.
    if !prefetches_packed(cells, cols) || cols >= STREAMED_COLS && is_known_zen_3() {
        0
    } else if !is_known_recent_amd() {
        4 * height * cols + IN_ORDER_BYTES / 2
    } else if cols > SELF_FETCHING_COLS || cells > L3_CELLS && is_known_newest_amd() {
        4 * height * cols + FAR_BYTES
    } else {
        0
    }
}

/// Whether the table of `tile` should go past the caches. On short rows, too many lines are not whole. A Zen 5 is
/// up to a half faster with prefetches.
#[inline(always)]
pub fn streams_table(tile: &Map, next: Next) -> bool {
    next.cells > L3_CELLS / 2 && tile.cols() >= 140 && !is_newest_amd()
}

/// How many columns a route's walk in this `row` should read ahead at a time, if any. That is more than a slab, and two
/// such stretches stay in the L2 cache. It only slows higher maps, and those that the L3 cache holds.
#[inline(always)]
pub fn route_lead(map: &Map, row: usize) -> Option<usize> {
    let is_far = map.len() > L3_CELLS && map.cell_size() >= 4 && map.has_adjacent_cells();
    (is_far && map.rows() <= 128).then(|| 24_000 / map.rows().saturating_sub(row).max(16))
}
