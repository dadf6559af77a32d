//! Which lanes take a map or a tile, and the room that they have.

use super::is_table_with_gaps;
use super::{FEWEST_LANE_CELLS, FEWEST_WIDE_CELLS, PIECE_ROWS, SCALAR_ROWS, SCALAR_SIDE};
use super::{
    L2_CELLS, L3_CELLS, VAST_CELLS, crowds_short_lag, prefers_flat, prefetches, prefetches_far,
    prefetches_packed, repays_flat, streams, undoes_lag,
};
use super::{
    STAGED_LOW_COLS, is_narrow_table, prefetches_long_rows, streams_table, table_cells_per_step,
};
use super::{crew, has_tile_crew, repaid_threads};
use crate::arch::{
    Backend, Width, is_known_newest_amd, is_newest_amd, is_recent_amd, is_recent_intel, is_zen_3,
};
use crate::kernel::simd::{vector::MAX_LANES, window::Window};
use crate::kernel::tile::{Job, Next};
use crate::{area::Area, map::Map, rules::Rules};

/// A tile's edges and its staged cells share the stack. With this much, the ramps of 16 lanes and the
/// conversion of the edges are under a tenth of the work.
pub const TILE_ROWS: usize = 256;
pub const TILE_COLS: usize = 1024;
/// The edges of 64-bit lanes must fit the same bytes.
pub const WIDE_TILE_COLS: usize = 320;
/// The room for a chunk of staged cells: what the C header's bound on the stack leaves.
pub const CHUNK_BYTES: usize = 6144;
/// The same with vectors of 64 bytes, whose own spills take the rest.
pub const SMALL_CHUNK_BYTES: usize = 5120;
/// The room for whole staged rows, where no sweep is on the stack.
pub const STAGE_BYTES: usize = 8192;

/// The rows of a shallow strip of `Width::Few`.
pub(super) const SINGLE_ROWS: usize = if cfg!(target_arch = "aarch64") { 8 } else { 16 };

/// The floorless step takes so many columns between checks, or a longer ramp and a turn. They are whole pairs of turns. On a
/// Zen 3, any from 48 to 128 do about as well.
pub const STRETCH_COLS: usize = 64;
/// In a bottom strip, the usual step takes so many after the ramp. Else a stretch would often be taken back, and no later strip
/// would leave out the floor. They must be whole turns, so a multiple of 4.
pub const TRIAL_COLS: usize = 96;

/// How far above the floor the top row of a packed strip must stay, for the next one to try the floorless step. The `lane`
/// at the top of the lowest strip's last column gives the scale of the cells. A failed try costs six times what a good one gains.
#[inline(always)]
pub fn clearance(lane: i64) -> i64 {
    lane >> 2
}

/// The widest panel whose edge is on the stack. Widths just above 4096 have the longest ramps, which a cut would double.
pub const PANEL_COLS: usize = 4112;
/// The same in the passes over a map whose scratch is there too. The frames of threads and of sixteen lanes take the rest.
pub const LOW_PANEL_COLS: usize = 3696;
/// Panels take only maps of fewer columns.
pub(super) const PANELLED_COLS: usize = 1 << 22;
/// The widest map for `Packed`, whose edge then fills a page.
pub const PACKED_COLS: usize = 896;
/// It can take maps up to this wide at any height, as it asks for their rows ahead. Panels take most of the wider ones.
pub(super) const TALL_PACKED_COLS: usize = 500;
/// The widest map that `small::solve` takes in any lanes.
const NARROW_COLS: usize = 64;
/// The widest whose rows it stages, in eight lanes. That takes the room of the trace too.
pub const STAGED_COLS: usize = 2 * STAGE_BYTES / 4 / 16;
/// The widest whose edge fits that room, if nothing is copied.
pub const UNSTAGED_COLS: usize = 2 * STAGE_BYTES / 4;
/// A row of a trace is so much longer than one of the map, for the ramp and the short turn.
const TRACE_MARGIN: usize = 16;
/// The widest rows that eight lanes have room both to stage and to trace.
pub(super) const STAGED_TRACED_COLS: usize = STAGED_COLS / 2 - TRACE_MARGIN;

#[inline(always)]
pub(super) fn is_long(map: &Map) -> bool {
    map.rows().max(map.cols()) > TILE_ROWS
}

/// Whether the whole map goes to lanes with no sweep around it.
#[inline(always)]
pub fn is_one_tile(area: &Area, rules: Rules) -> bool {
    is_narrow(area.map()) || fits_tile(area.map()) || takes_whole_rows(area, rules, 8)
}

#[inline(always)]
pub fn fits_tile(map: &Map) -> bool {
    map.rows() <= TILE_ROWS && map.cols() <= TILE_COLS
}

/// Whether no lanes should try a whole map, which may have such `large_cells`.
#[inline(always)]
pub fn is_beyond_lanes(job: &Job, area: &Area, large_cells: bool) -> bool {
    large_cells && !repays_wide_lanes(job.backend, area)
        || area.has_table() && is_table_with_gaps(area.map(), job.rules)
}

/// Whether 64-bit lanes are faster than the scalar kernel, where 32-bit ones would be. They do half the work in twice the
/// instructions, so they pay later. Any other map `fits_scalar_whole`.
#[inline(never)]
pub fn repays_wide_lanes(backend: Backend, area: &Area) -> bool {
    let (rows, cols, cells) = (area.map().rows(), area.map().cols(), area.map().len());
    // Eight of them are then a tenth to twice as fast on an Ice Lake. Tables get only four.
    let repays_eight = cells.saturating_sub(72) / 6 >= steps(rows, cols) && !area.has_table();
    rows >= 14 && cols >= 20 && cells >= FEWEST_WIDE_CELLS
        || repays_eight && backend.lanes(Width::Wide) == 8
}

/// Whether such a map goes to `small::solve` in so many lanes of so many bits.
#[inline(always)]
pub fn is_small(area: &Area, rules: Rules, lanes: usize, bits: u32) -> bool {
    (has_all_copies(lanes, bits) || !area.has_table())
        && (is_narrow(area.map()) || bits == 32 && takes_whole_rows(area, rules, lanes))
}

/// Whether that can fill a table, take notes, or use a plain window, and whether `record` has a copy for one. To keep
/// the library small, only `Width::Few` has such copies.
#[inline(always)]
pub const fn has_all_copies(lanes: usize, bits: u32) -> bool {
    lanes <= 8 && bits == 32
}

/// Whether to read cells of another type than `i32`, or reversed ones, in place between the ramps. That is
/// up to twice as fast, unless whole rows fit one chunk, or crowd the cache.
#[inline(always)]
pub fn repays_unstaged(map: &Map) -> bool {
    map.cols() > CHUNK_BYTES / 4 / 16 && !undoes_lag(map)
}

/// Whether vectors of so many `bytes` can trace, which a table needs, and so does the top edge of a strip that they do not
/// fill. The widest have room to trace so few columns at a time that others are up to a half faster.
#[inline(always)]
pub const fn traces(bytes: usize) -> bool {
    bytes <= 32
}

/// How many of the top rows of `area` so many of those widest lanes, of so many bits, should leave to half as many. Those
/// take what must be traced, and a last strip that they can hold, for which they need half the loads or a quarter. If the
/// widest are `flat`, they keep every strip that they fill.
#[inline(always)]
pub fn rows_for_fewer(area: &Area, keeps_top: bool, lanes: usize, bits: u32, flat: bool) -> usize {
    match area.map().rows() & ((lanes << u32::from(!flat)) - 1) {
        _ if area.has_table() => area.map().rows(),
        rest if keeps_top || bits == 32 && rest <= lanes => rest,
        _ => 0,
    }
}

/// Whether tiles would stage or trace the map in chunks, and a strip of so many lanes can take whole rows. Chunks would
/// take up to twice as long.
#[inline(never)]
fn takes_whole_rows(area: &Area, rules: Rules, lanes: usize) -> bool {
    let (map, widest) = (area.map(), staged_cols(lanes));
    if !area.has_table() {
        return match map.cols() <= widest {
            true => !is_plain_and_adjacent(map, rules),
            false if !map.is_packed() => false,
            false if rules.is_plain() => watches(lanes, 32) && is_low_and_unstaged(map),
            false => map.cols() <= STAGED_COLS && suits_watching(map, rules),
        };
    }
    // The trace shares the room with any staged cells.
    let widest = if is_plain_and_packed(map, rules) { widest } else { widest / 2 };
    map.cols() <= widest - TRACE_MARGIN
        && (!streams_table(map, Next { map, cells: map.len() }) || prefetches_far(map))
}

/// Whether eight lanes should read in place the long rows of a packed plain map. Tiles would stage its cells in a strip that is not
/// full, and at each cut, and on a Zen 5 take up to twice as long.
#[inline(always)]
fn is_low_and_unstaged(map: &Map) -> bool {
    let strips = if map.cols() > TILE_COLS { 2 } else { 1 };
    map.cell_size() != 4
        && (SINGLE_ROWS / 2 + 1..strips * SINGLE_ROWS).contains(&map.rows())
        && map.cols() <= UNSTAGED_COLS
        && !crowds_short_lag(map, 8)
}

/// The widest whole rows that so many lanes have room to stage.
#[inline(always)]
pub const fn staged_cols(lanes: usize) -> usize {
    if lanes > 8 { STAGED_COLS / 2 } else { STAGED_COLS }
}

/// Whether so many lanes of so many bits have `Watchful` copies for whole rows, and if they have plain ones, `Unstaged` too.
#[inline(always)]
pub const fn watches(lanes: usize, bits: u32) -> bool {
    lanes >= 8 && bits == 32
}

/// Whether the `Watchful` ones may serve a map, in place if it is packed, and else repacked.
#[inline(always)]
pub(super) fn suits_watching(map: &Map, rules: Rules) -> bool {
    !Window::<i32>::can_be_plain(rules) && map.has_adjacent_cells() && map.cell_size() < 8
}

/// Whether any lanes can load the rows of the map as they are.
#[inline(always)]
pub(super) fn is_plain_and_adjacent(map: &Map, rules: Rules) -> bool {
    rules.is_plain() && map.cell_size() == 4 && map.has_adjacent_cells()
}

/// Whether any strip can read the map in place, ramps and all.
#[inline(always)]
fn is_plain_and_packed(map: &Map, rules: Rules) -> bool {
    rules.is_plain() && map.as_slice::<i32>().is_some()
}

#[inline(always)]
fn is_narrow(map: &Map) -> bool {
    map.cols() <= NARROW_COLS
}

/// Whether packed `i32` cells under the plain rules go to `Packed`. That has only `Width::Few`, as the ramps of
/// sixteen lanes made it slower on every CPU that was timed. The sides may be any numbers.
#[inline(always)]
pub fn suits_packed(backend: Backend, rows: usize, cols: usize) -> bool {
    #[inline(never)]
    fn suits_large(backend: Backend, rows: usize, cols: usize) -> bool {
        let cells = rows.saturating_mul(cols);
        // Beyond the L2 cache, a Zen 3 takes up to twice as long in a sweep, and a quarter longer in a panel.
        if cells > L2_CELLS / 2 && rows >= SINGLE_ROWS && cols <= PACKED_COLS && is_zen_3() {
            return true;
        }
        // Elsewhere, its one stream of prefetches may be the best way only on short rows. On a Skylake Xeon
        // it is up to a half faster than a sweep. On Zen 4 it is twice as fast. On an Ice Lake it is a sixth slower. But
        // if another thread shares that core, a sweep loses as much on short rows, by its longer ramps.
        let is_near = rows < 2 * MAX_LANES || cols <= 32 || cells <= 2 * L3_CELLS;
        let is_fed_on_intel = cols <= 256 || !is_recent_intel();
        let is_fed =
            is_near || backend.is_auto_on_intel_avx512() && is_fed_on_intel || is_recent_amd();
        // Deep strips repay their set-up on large squares. With eight lanes they gain a twentieth or more only from
        // 641 columns and 25 rows on, but other vectors have steps of two cycles, which only they hide. Sixteen lanes take
        // 17 to 32 rows in one strip, which makes a Zen 5 up to twice as fast.
        let is_few = rows <= MAX_LANES || backend == Backend::Auto && cells > L3_CELLS;
        let width = if is_few { Width::Few } else { plain_width(backend, rows, cols, cells) };
        let lanes = backend.lanes(width);
        let has_eight = lanes == 8;
        let repays = match cols {
            ..=SHALLOW_COLS => lanes <= 8 || cols < sixteen_lanes_from(rows),
            _ if cols <= 256 && lanes > 8 => cells > L3_CELLS / 2,
            _ if cols <= 256 => has_eight || rows <= 48 || prefetches_packed(cells, cols),
            _ if cols <= TALL_PACKED_COLS => has_eight,
            // Far beyond a Zen 5's L3 cache, its one stream is up to a third faster than sixteen lanes.
            _ if cells > VAST_CELLS && is_newest_amd() => has_eight && cols <= PACKED_COLS,
            // From an Ice Lake's L3 cache, its one stream is up to a third faster than a panel.
            _ if (L2_CELLS + 1..=L3_CELLS).contains(&cells) && is_recent_intel() => {
                has_eight && cols <= PACKED_COLS
            }
            _ if cols <= 640 => has_eight && rows <= TILE_ROWS,
            _ => has_eight && cols <= PACKED_COLS && rows <= 24,
        };
        is_fed && repays
    }
    let widest = if is_known_newest_amd() { SIXTEEN_LANE_COLS - 1 } else { SHALLOW_COLS };
    cols <= widest && rows <= 2 * L3_CELLS / SHALLOW_COLS || suits_large(backend, rows, cols)
}

/// Up to this width, shallow strips are the faster with up to eight lanes.
const SHALLOW_COLS: usize = 144;
/// From this width on, sixteen lanes in a tile can be the faster on a Zen 5. At 128 x 128 they gain nearly a half.
const SIXTEEN_LANE_COLS: usize = 80;

/// The width from which they are, at this height. It is greater if they leave the top to eight lanes, and so set up twice. In a
/// sweep they would gain up to a quarter in the cache, but lose a third from memory.
#[inline(always)]
fn sixteen_lanes_from(rows: usize) -> usize {
    match rows {
        33..=48 => 128,
        ..=TILE_ROWS if rows.wrapping_sub(1) & MAX_LANES == 0 => 100,
        ..=TILE_ROWS => SIXTEEN_LANE_COLS,
        _ => usize::MAX,
    }
}

/// Eight lanes take 16 rows at once. More lanes are idle on lower maps, and on narrow ones are idle
/// for most of their longer ramps. A Zen 5 waits for each step, however many lanes it has, and so gains by them sooner.
#[inline(always)]
pub(super) fn fills_many(rows: usize, cols: usize) -> bool {
    rows > 16 && (cols >= 16 || cols >= 12 && is_known_newest_amd())
}

/// The lanes for a part that fills many, of a map of so many `cells` under the plain rules. Intel's cores have three ports
/// for 256-bit vectors, but two for 512-bit ones, and only one of them takes a `min`. On an Ice Lake, sixteen lanes are
/// about a fifth faster on long rows in the L2 cache. On other maps they seldom repay their ramps and their many rows.
#[inline(always)]
fn plain_width(backend: Backend, rows: usize, cols: usize, cells: usize) -> Width {
    let repays_on_intel = cells <= L2_CELLS && rows >= 2 * MAX_LANES && cols > TALL_PACKED_COLS;
    match !backend.is_auto_on_intel_avx512() || repays_on_intel && is_recent_intel() {
        true => Width::Many,
        false => Width::Few,
    }
}

/// The same for any `part` of such a map of so many `cells`, whose edge may have room for a `far_lag`. Where sixteen lanes
/// would stage any cells, if only those of the ramps, eight are up to two thirds faster.
#[inline(never)]
pub fn width_for_part(backend: Backend, part: &Map, cells: usize, far_lag: bool) -> Width {
    let is_in_place = part.cell_size() == 4 && part.has_adjacent_cells() && part.is_dense();
    let repays = match prefers_flat(part, cells) {
        true => far_lag && repays_flat(part),
        false => fills_many(part.rows(), part.cols()),
    };
    match is_in_place && repays {
        true => plain_width(backend, part.rows(), part.cols(), cells),
        false => Width::Few,
    }
}

/// The 32-bit lanes to try on a tile, unless the scalar kernel is faster. The tile `is_whole` if it has no edges.
#[inline(always)]
pub fn narrow_width(job: &Job, area: &Area, is_whole: bool) -> Option<Width> {
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    // The masked ramps of a narrower tile would take up to twice as long as the scalar kernel.
    let suits = if is_whole { suits_lanes } else { shared_suits_lanes };
    if !suits(area, job.rules) || !is_whole && cols < 14 && !area.has_table() {
        return None;
    }
    let takes_rows =
        |lanes| is_whole && (is_narrow(map) || takes_whole_rows(area, job.rules, lanes));
    let only_few_do = match Window::<i32>::can_be_plain(job.rules) {
        _ if area.has_table() => true,
        true => is_narrow(map) || takes_rows(8),
        // Eight lanes on whole rows are faster than sixteen on chunks.
        false if takes_rows(8) => !takes_rows(MAX_LANES),
        // In chunks of so few columns, ramps are nearly half of the work. Reach with no rules needs no chunks.
        false => {
            (SMALL_CHUNK_BYTES / 4 / 32 + 1..=96).contains(&cols) && !job.rules.is_plain_reach()
        }
    };
    Some(if !fills_many(rows, cols) || only_few_do {
        Width::Few
    } else if job.rules.is_plain() {
        // A tile with edges is part of a map of unknown size, which is taken to fill the L3 cache.
        width_for_part(job.backend, map, if is_whole { map.len() } else { L3_CELLS }, false)
    } else {
        Width::Many
    })
}

/// Whether 64-bit lanes should try a whole map that those have not solved.
#[inline(always)]
pub fn widens_whole(backend: Backend, area: &Area) -> bool {
    repays_wide_lanes(backend, area) && !is_narrow_table(area)
}

/// `suits_lanes`, in one copy for the maps that can spare the time.
#[inline(never)]
pub(super) fn shared_suits_lanes(area: &Area, rules: Rules) -> bool {
    suits_lanes(area, rules)
}

/// Whether lanes are faster than the scalar kernel.
#[inline(always)]
pub(super) fn suits_lanes(area: &Area, rules: Rules) -> bool {
    let (map, has_table) = (area.map(), area.has_table());
    let (rows, cols) = (map.rows(), map.cols());
    // Ramps are most of a narrow strip. Staging or a table adds a cost for each row, and the set-up weighs most
    // on few rows. The scalar step is slowest under a cap, or with walls in other cells than `i32`, except in a table.
    let is_direct = map.cell_size() == 4 && rules.is_plain() && !has_table;
    let is_slow = (rules.has_cap() || rules.walls && map.cell_size() != 4) && !has_table;
    let fewest_cols = match (is_slow, rows >= if is_slow { 48 } else { 32 }) {
        _ if is_direct && map.is_one_run() => 8,
        _ if rules.is_plain() && !map.is_one_run() => STAGED_LOW_COLS,
        (true, true) => 6,
        (true, false) | (false, true) => 9,
        (false, false) => STAGED_LOW_COLS,
    };
    if rows <= SCALAR_ROWS || cols < fewest_cols || map.len() < FEWEST_LANE_CELLS {
        return false;
    }
    if map.has_gaps() {
        // Whole tables are judged by `is_beyond_lanes`. A tile of one has no fast scalar kernel.
        return repays_gaps(map, rules, false);
    }
    // Ramps and a low last strip can leave most lanes idle. The faster the scalar kernel is at a call, the more
    // cells each of their steps must take.
    if (rules.is_plain() || has_table) && rows.min(cols) < SCALAR_SIDE {
        let per_step = if has_table { table_cells_per_step(rules, map.cell_size()) } else { 6 };
        return map.len() >= steps(rows, cols).saturating_mul(per_step);
    }
    true
}

/// About how many steps eight shallow lanes take over a map, ramps included.
#[inline(always)]
fn steps(rows: usize, cols: usize) -> usize {
    rows.div_ceil(16).saturating_mul(cols.saturating_sub(2)).saturating_add(rows)
}

/// `suits_lanes` for a map that `has_gaps`. Its cells are staged one by one, which takes about as long as a scalar step with no
/// rules, and longer for 64-bit cells.
#[inline(never)]
pub(super) fn repays_gaps(map: &Map, rules: Rules, has_table: bool) -> bool {
    let shortest = match rules.is_plain() || rules.is_plain_reach() {
        true if has_table => usize::MAX,
        true => 100,
        false => 32,
    };
    map.cell_size() < 8 && map.rows().min(map.cols()) >= shortest
}

/// The threads with which to try a map in panels, if any.
#[inline(always)]
pub fn panel_crew(job: &Job, area: &Area) -> Option<usize> {
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    // Up to this width, the last panel is not much narrower than the others.
    if !is_plain_and_packed(map, job.rules)
        || area.has_table()
        || !(TALL_PACKED_COLS + 1..PANELLED_COLS).contains(&cols)
        || !shared_suits_lanes(area, job.rules)
    {
        return None;
    }
    // Only a panel that is the whole map gains by asking ahead.
    let lanes = job.backend.lanes(width_for_part(job.backend, map, map.len(), true));
    let next = Next { map, cells: map.len() };
    let is_fed = !prefetches(map) || prefetches_long_rows(map, next) || streams(map, lanes, next);
    (lanes > 0 && is_fed).then_some(())?;
    // Threads need scratch for a whole side. Each must have two pieces of it, and the width of a tile.
    let shares = |crew| (2 * PIECE_ROWS * crew..=cols).contains(&rows) && cols >= crew * TILE_COLS;
    let threads = repaid_threads(job, area);
    if threads == 1 {
        return Some(1);
    } else if shares(2)
        && let crew = crew(threads, map.len())
        && (crew == 1 || shares(crew))
    {
        return Some(crew);
    }
    // Two threads on narrow tiles are slower than one on panels.
    (!has_tile_crew(map, threads, if cols < 2000 { 3 } else { 2 })).then_some(1)
}
