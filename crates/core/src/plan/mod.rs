//! Which kernel runs, on which pieces, and which way round, with the reason for every threshold.
//!
//! No choice here changes a result. The thresholds were found with `make bench`.

mod band;
mod batch;
mod broad;
mod direct;
mod lanes;
mod lead;
mod memory;
mod route;
mod sample;
mod shortcut;
mod sweep;
mod table;

pub use band::*;
pub use batch::*;
pub use broad::*;
pub use direct::*;
pub use lanes::*;
pub use lead::*;
pub use memory::*;
pub use route::*;
pub use sample::*;
pub use shortcut::*;
pub use sweep::*;
pub use table::*;

use crate::{area::Area, hints::apart, map::Map, rules::Rules};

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

/// From this length on, a CPU overlaps too few of the lines of `narrow.rs` by itself.
pub const HALVED_LINE: usize = 6;

/// The longest edge that the scalar kernel keeps for a whole map.
pub const SCALAR_SIDE: usize = 64;

/// Under rules, it looks whether all is dead after each stretch of a whole map's long side. That costs a Zen 5 up to 3%.
const SCALAR_STRETCH: usize = 64;

/// How many of these `cols` it takes before it looks. The rest are never too few for a pass, and rows with an edge are never cut.
#[inline(always)]
pub fn scalar_stretch(cols: usize) -> usize {
    const { assert!(SCALAR_STRETCH >= SCALAR_SIDE) };
    if cols < SCALAR_STRETCH + SCALAR_ROWS { cols } else { SCALAR_STRETCH }
}

/// Whether it looks when so many `rows` are left. With none left, that would be in vain.
#[inline(always)]
pub fn ends_scalar_stretch(rows: usize) -> bool {
    rows % SCALAR_STRETCH == SCALAR_STRETCH / 2
}

/// Below so many cells, staging and ramps take longer than the scalar kernel.
const FEWEST_LANE_CELLS: usize = 200;
/// The same for 64-bit lanes.
const FEWEST_WIDE_CELLS: usize = 600;
/// The narrowest map of few rows that repays staging and ramps.
const STAGED_LOW_COLS: usize = 13;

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
        || fits_scalar_whole(area.map())
            && (!is_long(area.map()) || !shared_suits_lanes(area, rules))
}

/// There `in_table` is faster than a sweep or 64-bit lanes.
#[inline(always)]
fn is_narrow_table(area: &Area) -> bool {
    area.has_table() && area.map().cols() <= SCALAR_SIDE
}

/// Whether any other cells should be staged, all at once, for `packed.rs`, unless the map `prefers_scalar_whole`. Its
/// flat strips repay that even where most lanes would be idle in others, so it is enough that the rows are not short.
/// The scalar kernel must check each 64-bit cell, so those repay it on shorter rows.
#[inline(always)]
pub fn stages_for_direct(area: &Area) -> bool {
    let map = area.map();
    map.len() <= STAGE_BYTES / 4
        && !map.has_gaps()
        && (map.cols() >= STAGED_LOW_COLS
            || map.cols() >= 9 && map.cell_size() == 8 && map.is_one_run()
            || suits_lanes(area, Rules::PLAIN))
        && !map.as_slice::<i64>().is_some_and(|cells| has_huge_cells(cells, map.cols()))
}
