//! Which kernel runs, on which pieces, and which way round, with the reason for every threshold.
//!
//! No choice here changes a result. The thresholds were found with `make bench`.

mod memory;
mod table;

pub use memory::*;
pub use table::*;

use crate::arch::{Backend, Width, is_recent_amd};
use crate::hints::apart;
use crate::kernel::{
    narrow, simd::route, simd::vector::MAX_LANES, simd::window::Window, tile::Job, tile::Next,
};
use crate::rules::{Debt, Rules};
use crate::{area::Area, cell::Cell, cell::with_cell_type, map::Map};

/// True on bare metal, where flash and stack count for more than speed. There `kernel::lean` does all
/// the work, and the rest of the plan is unused.
pub const LEAN: bool = !cfg!(any(unix, windows, target_family = "wasm"));

/// The values of scratch that come from the stack. The C header promises this.
pub const STACK_SCRATCH: usize = if LEAN { 64 } else { 256 };

// ---- Which way round. The recurrence is symmetric, so any map can be transposed to suit. ----

/// Whether cells lie closer together along a column than along a row. Lanes read along rows, so
/// they take such a map transposed.
#[inline(always)]
pub fn is_column_major(map: &Map) -> bool {
    map.layout().row_stride.unsigned_abs() < map.layout().col_stride.unsigned_abs()
}

/// A sweep keeps one row's debts, so its rows must be the short side.
#[inline(always)]
pub fn transposes_sweep(map: &Map) -> bool {
    map.rows() < map.cols() || (map.rows() == map.cols() && is_column_major(map))
}

/// Long rows spread the cost of starting a scalar pass, and a narrow tile stays in the cache however
/// it is crossed.
#[inline(always)]
pub fn transposes_scalar_tile(map: &Map) -> bool {
    map.cols() < map.rows().min(SCALAR_SIDE)
}

/// Likewise, unless the long side would need an edge longer than `SCALAR_SIDE`.
#[inline(always)]
pub fn transposes_scalar_whole(map: &Map) -> bool {
    let (rows, cols) = (map.rows(), map.cols());
    match apart(cols < rows) {
        true => rows <= SCALAR_SIDE || cols <= SCALAR_ROWS,
        false => apart(cols > SCALAR_SIDE) && rows > SCALAR_ROWS,
    }
}

/// As `is_column_major`, but the stride of a side of 1 means nothing.
pub fn transposes_batch(map: &Map) -> bool {
    map.cols() == 1 || (map.rows() > 1 && is_column_major(map))
}

// ---- The scalar kernel ----

/// The rows of a scalar pass. Four hide the latency of a step, and x86-64 has no registers for more.
pub const SCALAR_ROWS: usize = 4;
/// Those of a pass through a route's leaf under rules. Three of its long steps are as fast, and need no code for ramps.
pub const RULED_LEAF_ROWS: usize = 3;

/// From this length on, a CPU overlaps too few of the lines of `narrow.rs` by itself.
pub const HALVED_LINE: usize = 6;

/// The longest edge that the scalar kernel keeps for a whole map.
pub const SCALAR_SIDE: usize = 64;

/// Below so many cells, staging and ramps take longer than the scalar kernel.
const FEWEST_LANE_CELLS: usize = 200;
/// The same for 64-bit lanes.
const FEWEST_WIDE_CELLS: usize = 600;

/// Whether the scalar kernel has room for the edge of this whole map.
#[inline(always)]
pub fn fits_scalar_whole(map: &Map) -> bool {
    map.rows().min(map.cols()) <= SCALAR_SIDE
}

/// Whether it should take the map, by a test that is cheap enough for the smallest maps.
#[inline(always)]
pub fn prefers_scalar_whole(map: &Map) -> bool {
    let (rows, cols) = (map.rows(), map.cols());
    apart((rows | cols) < SCALAR_SIDE) && apart(rows * cols < FEWEST_LANE_CELLS)
        || rows.min(cols) <= SCALAR_ROWS
}

/// Whether it should take a map that lanes have not taken as one tile. If that map is long, a
/// sweep finds windows for its parts.
#[inline(always)]
pub fn falls_back_to_scalar_whole(area: &Area, rules: Rules) -> bool {
    is_narrow_table(area)
        || fits_scalar_whole(area.map()) && (!is_long(area.map()) || !suits_lanes(area, rules))
}

/// There `in_table` is faster than a sweep or 64-bit lanes.
#[inline(always)]
fn is_narrow_table(area: &Area) -> bool {
    area.has_table() && area.map().cols() <= SCALAR_SIDE
}

/// `direct` in a few instructions, for the maps that cannot afford more. It knows only `narrow.rs`.
#[inline(always)]
pub fn direct_if_small(rows: usize, cols: usize) -> Option<Direct> {
    /// The widest such map of one row, of two, and so on.
    const WIDEST: [u8; 32] = {
        let (mut widest, mut rows) = ([32; 32], 1);
        while rows <= 32 {
            match direct(rows, widest[rows - 1] as usize) {
                Direct::ByRows | Direct::ByColumns => rows += 1,
                _ => widest[rows - 1] -= 1,
            }
        }
        widest
    };
    match rows.wrapping_sub(1) | cols.wrapping_sub(1) {
        ..8 => Some(Direct::ByRows),
        32.. => None,
        _ if cols > WIDEST[(rows - 1) % 32].into() => None,
        _ => Some(if rows > narrow::ROWS { Direct::ByRows } else { Direct::ByColumns }),
    }
}

/// The kernels with next to no set-up, for packed `i32` cells under the plain rules.
pub enum Direct {
    /// `narrow.rs`, with a row or a column in registers.
    ByRows,
    ByColumns,
    /// `packed::Single`
    Single,
    /// `packed::Packed`, which may refuse.
    Packed,
}

/// The sides may be any numbers. Unless it says `Packed`, their product fits 32 bits. The bounds are where
/// one strip overtakes the scalar kernel.
#[inline(always)]
pub const fn direct(rows: usize, cols: usize) -> Direct {
    if rows.wrapping_sub(1) | cols.wrapping_sub(1) >= 1 << 23 {
        Direct::Packed
    } else if cols <= 6 {
        Direct::ByRows
    } else if rows <= narrow::ROWS {
        if rows <= 3 || (rows - 2) * cols < 72 { Direct::ByColumns } else { Direct::Single }
    } else if rows <= SINGLE_ROWS {
        match rows * cols {
            ..128 if cols <= narrow::COLS => Direct::ByRows,
            _ if collides(4 * cols, 2048) => Direct::Packed,
            _ => Direct::Single,
        }
    } else if cols <= narrow::COLS && rows * cols <= 232 {
        // Its strips would be mostly ramps.
        Direct::ByRows
    } else {
        Direct::Packed
    }
}

/// Whether so many cells may be worth threads, which those kernels do not start.
#[inline(always)]
pub fn is_shared(job: &Job, cells: usize) -> bool {
    cells >= 2 * THREAD_CELLS && job.threads > 1
}

/// Whether any other cells should be staged, all at once, for `packed.rs`.
#[inline(always)]
pub fn stages_for_direct(area: &Area) -> bool {
    area.map().len() <= STAGE_BYTES / 4 && suits_lanes(area, Rules::PLAIN)
}

/// The width with which the table of packed `i32` cells under the plain rules goes to `narrow.rs`, if it
/// does. A long row has the same table as a column.
#[inline(always)]
pub fn table_cols_in_registers(map: &Map) -> Option<usize> {
    match map.cols() {
        cols if apart(cols <= narrow::TABLE_COLS) => Some(cols),
        _ => (map.rows() == 1).then_some(1),
    }
}

// ---- Lanes ----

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
const SINGLE_ROWS: usize = if cfg!(target_arch = "aarch64") { 8 } else { 16 };

/// The floorless step takes so many columns at a time, and keeps their edge on the stack to take it back.
pub const STRETCH_COLS: usize = TILE_COLS;
/// Where it may meet the floor, the usual step takes so many. The floor is often met only near the exit.
pub const FLOORED_COLS: usize = 256;
/// The widest panel whose edge is on the stack.
pub const PANEL_COLS: usize = 3072;
/// The widest map for `Packed`, whose edge then fills a page.
pub const PACKED_COLS: usize = 896;
/// It takes maps up to this wide at any height, as it asks for their rows ahead. Panels take the wider ones.
const TALL_PACKED_COLS: usize = 500;
/// The widest map that `small::solve` takes in any lanes.
const NARROW_COLS: usize = 64;
/// The widest whose rows it stages, in eight lanes. That takes the room of the trace too.
pub const STAGED_COLS: usize = 2 * STAGE_BYTES / 4 / 16;
/// The widest whose edge fits that room, if nothing is staged.
const UNSTAGED_COLS: usize = 2 * STAGE_BYTES / 4;
/// A row of a trace is so much longer than one of the map, for the ramp and the short turn.
const TRACE_MARGIN: usize = 16;

#[inline(always)]
fn is_long(map: &Map) -> bool {
    map.rows().max(map.cols()) > TILE_ROWS
}

/// Whether the whole map goes to lanes with no sweep around it.
#[inline(always)]
pub fn is_one_tile(area: &Area, rules: Rules) -> bool {
    let map = area.map();
    is_narrow(map) || fits_tile(map) || takes_whole_rows(area, rules, 8)
}

#[inline(always)]
pub fn fits_tile(map: &Map) -> bool {
    map.rows() <= TILE_ROWS && map.cols() <= TILE_COLS
}

/// Whether a whole map seems to have cells that no lanes would take. With walls and no cap, 32-bit lanes take cells of
/// only a few million. Where the scalar kernel is next, their refusals would add up to a half to its time.
#[inline(always)]
pub fn is_beyond_lanes(map: &Map, rules: Rules) -> bool {
    /// About what such a window takes on small maps. Finding the exact limit would cost more than it saves.
    const LARGEST: u64 = 1 << 23;
    #[inline(never)]
    fn has_large_cell(map: &Map) -> bool {
        fn is_large<T: Cell>(cell: T) -> bool {
            let cell: i64 = cell.into();
            cell != T::WALL.into() && cell.unsigned_abs() > LARGEST
        }
        let count = 1 + map.len() / 512;
        with_cell_type!(map, T => map.row_backwards::<T>(0).take(count.min(16)).any(is_large))
    }
    rules.walls && !rules.has_cap() && !repays_wide_lanes(map) && has_large_cell(map)
}

/// 64-bit lanes do half the work in twice the instructions, so they pay later. Any other map `fits_scalar_whole`.
#[inline(always)]
fn repays_wide_lanes(map: &Map) -> bool {
    map.rows() >= 14 && map.cols() >= 20 && map.len() >= FEWEST_WIDE_CELLS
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

/// Whether so many lanes can fill a table at all. Sixteen have room to trace so few columns at a time that eight are up
/// to a half faster.
#[inline(always)]
pub const fn fills_tables(lanes: usize) -> bool {
    lanes <= 8
}

/// Whether the map must be staged or traced, and a strip of so many lanes has room for whole rows. In chunks,
/// it would take up to twice as long.
#[inline(always)]
fn takes_whole_rows(area: &Area, rules: Rules, lanes: usize) -> bool {
    let (map, widest) = (area.map(), STAGED_COLS * 8 / lanes.max(8));
    if !area.has_table() {
        return map.cols() <= widest
            && !(rules.is_plain() && map.cell_size() == 4 && map.has_adjacent_cells());
    }
    // The trace shares the room with any staged cells.
    let widest = if is_plain_and_packed(map, rules) { widest } else { widest / 2 };
    map.cols() <= widest - TRACE_MARGIN
        && (!streams_table(map, Next { map, cells: map.len() }) || prefetches_far(map))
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

/// Whether a top strip should have one row to a lane, which halves its loads. To keep the library small,
/// sixteen lanes have no such copies.
#[inline(always)]
pub fn is_flat(rows: usize, lanes: usize) -> bool {
    rows <= lanes && lanes <= 8
}

/// Whether such a strip should have a lag of 1. That halves its ramp, but each column waits for a move
/// between lanes.
#[inline(always)]
pub fn lags_least(cols: usize) -> bool {
    cols < 20
}

/// Whether packed `i32` cells under the plain rules go to `Packed`. That has only `Width::Few`, as the ramps of
/// sixteen lanes made it slower on every CPU that was timed. The sides may be any numbers.
#[inline(always)]
pub fn suits_packed(backend: Backend, rows: usize, cols: usize) -> bool {
    #[inline(never)]
    fn suits_large(backend: Backend, rows: usize, cols: usize) -> bool {
        let cells = rows.saturating_mul(cols);
        // Up to Zen 3, its one stream of prefetches is the best way only on short rows. On a Skylake Xeon
        // it is up to a half faster than a sweep. On Zen 4 it is twice as fast.
        let is_near = rows < 2 * MAX_LANES || cols <= 32 || cells <= 2 * L3_CELLS;
        let is_fed = is_near || backend.is_auto_on_intel_avx512() || is_recent_amd();
        // Deep strips repay their set-up on large squares. With eight lanes they gain little, but other vectors
        // have steps of two cycles, which only they hide.
        let width = if rows < 2 * MAX_LANES { Width::Few } else { plain_width(backend, cells) };
        let lanes = backend.lanes(width);
        let has_eight = lanes == 8;
        let repays = match cols {
            ..=SHALLOW_COLS => true,
            _ if cols <= 256 && lanes > 8 => rows <= 48 || cells > L3_CELLS / 2,
            _ if cols <= 256 => has_eight || rows <= 48 || prefetches_packed(cells, cols),
            _ if cols <= TALL_PACKED_COLS => has_eight,
            _ => has_eight && cols <= PACKED_COLS && rows <= TILE_ROWS && !collides(4 * cols, 2048),
        };
        is_fed && repays
    }
    cols <= SHALLOW_COLS && rows <= 2 * L3_CELLS / SHALLOW_COLS || suits_large(backend, rows, cols)
}

/// Up to this width, shallow strips are the faster with any vectors.
const SHALLOW_COLS: usize = 144;

/// Eight lanes take 16 rows at once. More lanes are idle on lower maps, and on narrow ones are idle
/// for most of their longer ramps.
#[inline(always)]
fn fills_many(rows: usize, cols: usize) -> bool {
    rows > 16 && cols >= 16
}

/// The lanes for a map of so many `cells` that fills many, under the plain rules. Intel's cores have three ports
/// for 256-bit vectors, but two for 512-bit ones, and only one of them takes a `min`. There only the longer steps of
/// other rules repay the ramps and the many rows of sixteen lanes. From memory, so many rows are slower on AMD's too.
#[inline(always)]
pub fn plain_width(backend: Backend, cells: usize) -> Width {
    let is_far = backend == Backend::Auto && cells > L3_CELLS;
    if is_far || backend.is_auto_on_intel_avx512() { Width::Few } else { Width::Many }
}

/// The 32-bit lanes to try on a tile, and then the 64-bit ones, unless the scalar kernel is faster.
/// The tile `is_whole` if it has no edges.
#[inline(always)]
pub fn widths(job: &Job, area: &Area, is_whole: bool) -> [Option<Width>; 2] {
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    if !suits_lanes(area, job.rules) {
        return [None, None];
    }
    // Eight lanes on whole rows are faster than sixteen on chunks.
    let takes_rows = is_whole && takes_whole_rows(area, job.rules, 8);
    let only_few_do = match Window::<i32>::can_be_plain(job.rules) {
        _ if area.has_table() => true,
        true => takes_rows || is_narrow(map),
        false => takes_rows && cols > STAGED_COLS / 2,
    };
    let narrow = if !fills_many(rows, cols) || only_few_do {
        Width::Few
    // In chunks of so few columns, ramps are nearly half of the work under any rules.
    } else if job.rules.is_plain() || !takes_rows && (NARROW_COLS + 1..=96).contains(&cols) {
        plain_width(job.backend, map.len())
    } else {
        Width::Many
    };
    let is_outrun = is_whole && is_narrow_table(area);
    [Some(narrow), (repays_wide_lanes(map) && !is_outrun).then_some(Width::Wide)]
}

/// Whether lanes are faster than the scalar kernel.
#[inline(always)]
fn suits_lanes(area: &Area, rules: Rules) -> bool {
    let (map, has_table) = (area.map(), area.has_table());
    let (rows, cols) = (map.rows(), map.cols());
    // Ramps are most of a narrow strip. Staging or a table adds a cost for each row, and the set-up weighs most
    // on few rows. The scalar step is slowest under a cap, except in a table.
    let is_direct = map.cell_size() == 4 && rules.is_plain() && !has_table;
    let fewest_cols = match (rules.has_cap() && !has_table, rows >= 32) {
        _ if is_direct => 8,
        (true, true) => 6,
        (true, false) | (false, true) => 9,
        (false, false) => 13,
    };
    if rows <= SCALAR_ROWS || cols < fewest_cols || map.len() < FEWEST_LANE_CELLS {
        return false;
    }
    // Ramps and a low last strip can leave most lanes idle. The faster the scalar kernel is at a call, the more
    // cells each of their steps must take.
    if (rules.is_plain() || has_table) && rows.min(cols) < SCALAR_SIDE {
        let steps = rows.div_ceil(16).saturating_mul(cols - 2).saturating_add(rows);
        let per_step = if has_table { table_cells_per_step(rules, map.cell_size()) } else { 6 };
        return map.len() >= steps.saturating_mul(per_step);
    }
    true
}

/// Whether to try a map in panels.
#[inline(always)]
pub fn tries_panels(job: &Job, area: &Area) -> bool {
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    // Up to this width, the last panel is not much narrower than the others.
    if !is_plain_and_packed(map, job.rules)
        || area.has_table()
        || !(TALL_PACKED_COLS + 1..1 << 22).contains(&cols)
        || !suits_lanes(area, job.rules)
    {
        return false;
    }
    // Threads need scratch for a whole side. Each must have two pieces of it, and the width of a tile.
    let crew = job.threads.min(map.len() / THREAD_CELLS);
    let is_shared = (2 * PIECE_ROWS * crew..=cols).contains(&rows) && cols >= crew * TILE_COLS;
    // Only a panel that is the whole map gains by asking ahead.
    let lanes = job.backend.lanes(plain_width(job.backend, map.len()));
    let is_fed = !prefetches(map)
        || prefetches_far(map)
        || streams(map, lanes, Next { map, cells: map.len() });
    lanes > 0 && (crew <= 1 || is_shared) && is_fed
}

// ---- Sweeps and threads ----

/// The most rows of a pass, whose side is on the stack. Lanes take a column-major tile transposed, so
/// this is their row length there.
pub const PASS_ROWS: usize = 512;

#[cfg(any(unix, windows))]
pub const MAX_THREADS: usize = 64;

/// The rows of a panel that a thread hands on at a time. All but one wait for the first piece, so it is
/// just the highest strip.
const PIECE_ROWS: usize = 4 * MAX_LANES;

/// The cells that repay the start of a thread.
const THREAD_CELLS: usize = 1 << 20;

/// A wait is normally shorter than a tile. A longer one means that the other thread has lost its CPU,
/// and may need this one's.
#[cfg(any(unix, windows))]
pub const YIELDS_BEFORE_NAP: u32 = 500;

/// How a sweep is cut and shared.
pub struct Tiling {
    pub height: usize,
    pub width: usize,
    /// The threads, at least 1.
    pub crew: usize,
}

impl Tiling {
    /// Tiles are longest in the direction of memory.
    #[inline]
    pub fn new(map: &Map, threads: usize) -> Self {
        let (height, width) = match is_column_major(map) {
            true => (PASS_ROWS, TILE_ROWS),
            false => (PASS_ROWS.min(TILE_ROWS), TILE_COLS),
        };
        // Threads follow one another along the edge, each on a pass of its own. With two stretches of
        // edge for each thread they seldom wait.
        let (height, narrowest) = (even_cut(map.rows(), height), width / 4);
        let crew = match threads {
            1 => 1,
            _ => crew(
                threads.min(map.rows().div_ceil(height)).min(map.cols() / narrowest),
                map.len(),
            ),
        };
        let width =
            if crew > 1 { (map.cols() / (2 * crew)).clamp(narrowest, width) } else { width };
        Self { height, width: even_cut(map.cols(), width), crew }
    }

    /// For the transposed map, where a pass is a panel. The widest are the fastest, so each thread has one
    /// if it `has_room` for its edge.
    #[inline]
    pub fn of_panels(cols: usize, crew: usize, has_room: bool) -> Self {
        let panels = if has_room { crew } else { cols.div_ceil(PANEL_COLS).next_multiple_of(crew) };
        Self {
            height: cols.div_ceil(panels),
            width: if crew > 1 { PIECE_ROWS } else { TILE_ROWS },
            crew,
        }
    }
}

/// The size that cuts `len` into nearly equal pieces of whole strips, and of at most `most`.
fn even_cut(len: usize, most: usize) -> usize {
    if len <= most {
        return len;
    }
    len.div_ceil(len.div_ceil(most)).next_multiple_of(32).min(most)
}

/// How many of the `wanted` threads are worth having for so many `cells`. At least 1.
#[inline]
#[cfg_attr(not(any(unix, windows)), allow(unused_variables))]
pub fn crew(wanted: usize, cells: usize) -> usize {
    // Threads wait for each other, so more of them than CPUs would only queue.
    #[cfg(any(unix, windows))]
    if let useful @ 2.. = wanted.min(cells / THREAD_CELLS).min(MAX_THREADS) {
        return useful.min(crate::platform::cpus());
    }
    1
}

// ---- The shortcut ----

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
        && (map.cell_size() < 8 || !rules.walls && map.as_run::<i64>().is_some())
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

// ---- Batches ----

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

// ---- Routes ----

/// A leaf takes a byte of stack for each cell. From about 64 x 64, it is faster to halve it in lanes.
pub const LEAF_CELLS: usize = 4096;
/// The longest edge of a leaf. A higher leaf is solved in bands.
pub const LEAF_SIDE: usize = 128;

/// On a map this narrow, a sweep before the leaves saves less than it costs. A byte for each of its
/// cells is also within the four values a row that the C header allows a route.
const ONE_LEAF_COLS: usize = 30;

/// The most rows of a leaf of so many columns on the stack.
pub fn leaf_rows(cols: usize) -> usize {
    if cols > LEAF_SIDE { 0 } else { LEAF_CELLS / cols }
}

/// Whether a route of packed `i32` cells under the plain rules is read from a table that `narrow.rs` fills.
#[inline(always)]
pub fn routes_from_registers(map: &Map) -> bool {
    map.cols() <= narrow::TABLE_COLS && map.rows() <= TABLE_ROUTE_ROWS
}
/// That table is on the stack.
pub const TABLE_ROUTE_ROWS: usize = 32;

/// The values of scratch with which lanes find the route in one pass, if they should, and if that is within
/// what the C header allows a route.
#[inline(always)]
pub fn routes_in_lanes(map: &Map, rules: Rules) -> Option<usize> {
    let (rows, cols) = (map.rows(), map.cols());
    (cols <= if is_plain_and_packed(map, rules) { UNSTAGED_COLS } else { STAGED_COLS }
        && suits_lanes(&Area::new(*map), rules)
        && !is_column_major(map))
    .then(|| route::words(rows, cols, SINGLE_ROWS).div_ceil(4))
    .filter(|&len| len / 4 < rows.max(cols))
}

/// Whether a whole map can be one leaf on the stack.
#[inline(always)]
pub fn is_whole_leaf(map: &Map) -> bool {
    map.rows().max(map.cols()) <= LEAF_SIDE && map.rows() * map.cols() <= LEAF_CELLS
}

/// Whether it should, by a test that is cheap enough for the smallest maps.
#[inline(always)]
pub fn prefers_whole_leaf(map: &Map) -> bool {
    let (rows, cols) = (map.rows(), map.cols());
    is_whole_leaf(map) && (rows * cols < FEWEST_LANE_CELLS || rows.min(cols) <= SCALAR_ROWS)
}

/// Whether a part is a leaf, perhaps in so many values of `scratch`.
pub fn is_leaf(rows: usize, cols: usize, scratch: usize) -> bool {
    rows <= leaf_rows(cols)
        || (cols <= ONE_LEAF_COLS && rows.div_ceil(8).saturating_mul(cols) <= scratch)
}

/// The values of scratch that a route takes from the heap: enough for one leaf, or else for an edge
/// under each square slab.
pub fn route_scratch(short: usize, long: usize) -> usize {
    let one_leaf =
        if short <= ONE_LEAF_COLS { (long.div_ceil(8) + 1).saturating_mul(short) } else { 0 };
    one_leaf.max(long.saturating_add(short.saturating_mul(3)))
}

/// The edges to keep when a part is cut into slabs, with room for `spare` more than halving takes.
/// Each level of cuts is another sweep, so there is one level if possible. Else half of the room is
/// left for the next.
pub fn slab_edges(rows: usize, cols: usize, spare: usize) -> usize {
    let wanted = (rows - 1) / leaf_rows(cols).max(cols);
    if wanted <= 1 + spare { wanted.max(1) } else { 1 + spare.div_ceil(2) }
}
