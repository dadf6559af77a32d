//! Which maps under rules go to `broad.rs`, whole or in panels, and how it takes their rows.

use super::{L3_CELLS, SINGLE_ROWS, STACK_SCRATCH, STAGED_COLS, TILE_COLS, Tiling, UNSTAGED_COLS};
use super::{crew, crowds_short_lag, has_tile_crew, shared_suits_lanes, suits_watching, watches};
use crate::kernel::simd::{
    side, small::lent_len, source::PITCH_LIMIT, vector::MAX_LANES, window::Window,
};
use crate::{arch::Width, area::Area, kernel::tile::Job, map::Map};
use core::ops::Range;

/// The widest map whose edge leaves room on the stack for repacked rows. It takes in the widths just above 2048.
pub const REPACKED_COLS: usize = 2064;

/// A bottom strip looks whether the rest of it is dead after so many columns, which are whole turns.
pub const FIRST_PAUSE: usize = 64;
/// A strip that is read in place then looks again after so many. Each look takes about as long as four columns.
pub const PAUSE_COLS: usize = 192;

/// The rows and the cells that repay a thread on panels. It starts a strip after the one on its right, and is as fast as plain lanes
/// on a large map. Two have more rows than `ruled::low` takes, as the stack has no room for both that and the frames of threads.
const THREAD_ROWS: usize = STACK_SCRATCH / 2 + 1;
const THREAD_CELLS: usize = 4 * super::THREAD_CELLS;

/// How lanes are to take long rows under rules. They are then up to twice as fast as tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Broad {
    pub width: Width,
    /// The threads for panels, or 0 for whole rows.
    pub crew: usize,
}

/// For what needs only the stack: whole rows that are not too long, and the panels of a low map. It leaves a map to `broad_in_scratch`
/// if that does better with so many values of `scratch`. A band has none, and no panels.
#[inline(always)]
pub fn broad_on_stack(job: &Job, area: &Area, scratch: usize) -> Option<Broad> {
    if area.map().cols() > STAGED_COLS { of_wide(job, area, scratch, false) } else { None }
}

/// For the other maps, once the call has that `scratch`. Whole rows then have their edge there. That leaves more of the stack to
/// repacked cells, which are up to a quarter faster than in panels.
#[inline(always)]
pub fn broad_in_scratch(job: &Job, area: &Area, scratch: usize) -> Option<Broad> {
    of_wide(job, area, scratch, true)
}

#[inline(never)]
fn of_wide(job: &Job, area: &Area, scratch: usize, is_lent: bool) -> Option<Broad> {
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    (!area.has_table() && suits_watching(map, job.rules)).then_some(())?;
    // Eight lanes that read `i32` in place are as fast as sixteen that repack it.
    let is_few =
        rows <= SINGLE_ROWS || map.cell_size() == 4 && repacks(map, MAX_LANES) != repacks(map, 8);
    let width = if is_few { Width::Few } else { Width::Many };
    let lanes = job.backend.lanes(width);
    (watches(lanes, 32) && shared_suits_lanes(area, job.rules)).then_some(())?;

    let is_repacked = repacks(map, lanes);
    let is_on_stack = cols <= stack_cols(is_repacked);
    let drifts_too_far = map.cell_size() == 2 && cols >= Window::<i32>::watched_cols(2);
    let fits_scratch = !is_on_stack && scratch >= lent_len(cols) && !drifts_too_far;
    let threads =
        job.threads.min(cols / TILE_COLS).min(rows / THREAD_ROWS).min(map.len() / THREAD_CELLS);
    let is_low = rows <= STACK_SCRATCH;
    let has_side =
        if is_low { scratch > 0 && job.threads > 0 } else { side::len(rows, lanes) <= scratch };
    let has_panels =
        has_side && cols < PITCH_LIMIT && (threads > 1 || !is_on_stack && !fits_scratch);
    // From memory, tiles take short rows of `i32` up to a tenth faster than repacking does.
    let repays = !(is_repacked && map.cell_size() == 4 && map.len() > 2 * L3_CELLS);
    match is_lent {
        _ if has_panels => is_lent != is_low,
        true => fits_scratch,
        false => is_on_stack && repays,
    }
    .then_some(())?;

    // The threads come last, as that may count the CPUs.
    let crew = if has_panels { crew(threads, map.len()) } else { 0 };
    // Two threads on tiles have only 0.6 to 1.3 of the speed of one that reads short rows in place. On longer ones
    // they are the faster, except against panels, or sixteen lanes on small cells.
    let fewest_threads = match is_repacked {
        _ if has_panels => 2 * crew + 1,
        true => 2,
        false if is_on_stack => 4,
        false => 2 + usize::from(lanes > 8 && map.cell_size() < 4),
    };
    (!has_tile_crew(map, job.threads, fewest_threads)).then_some(Broad { width, crew })
}

/// The widest rows whose edge fits the stack.
#[inline(always)]
const fn stack_cols(is_repacked: bool) -> usize {
    if is_repacked { REPACKED_COLS } else { UNSTAGED_COLS }
}

/// For panels under rules, in so many `lanes`. The side has a slot for each strip. There is room for what `ruled_pass_cols` and the
/// side add to a panel.
#[inline(always)]
pub fn ruled_tiling(map: &Map, crew: usize, lanes: usize) -> Tiling {
    let widest = stack_cols(repacks(map, lanes)) - STAGED_COLS - side::shared_cols(MAX_LANES);
    Tiling {
        width: side::slot_len(lanes),
        ..Tiling::of_panels(map.cols(), crew, [widest, 0], false)
    }
}

/// The columns of the pass that this tiling puts at these `cols`, if any. A remnant that is too narrow to go in pieces is left to
/// the pass before.
#[inline(always)]
pub fn ruled_pass_cols(cols: Range<usize>) -> Option<Range<usize>> {
    let start = if cols.start > STAGED_COLS { cols.start } else { 0 };
    (cols.end > STAGED_COLS).then_some(start..cols.end)
}

/// Whether so many lanes must take a map of adjacent cells by way of `repack.rs`, or are the faster for it.
#[inline(never)]
pub fn repacks(map: &Map, lanes: usize) -> bool {
    map.cols() > STAGED_COLS
        && map.has_adjacent_cells()
        && (!map.has_rows_in_order() || crowds_short_lag(map, lanes))
}
