//! Which maps under rules go to `broad.rs`, and how it takes their rows.

use super::{L3_CELLS, SINGLE_ROWS, STAGED_COLS, UNSTAGED_COLS};
use super::{crowds_short_lag, has_tile_crew, shared_suits_lanes, suits_watching, watches};
use crate::kernel::simd::{small::lent_len, vector::MAX_LANES};
use crate::{arch::Width, area::Area, kernel::tile::Job, map::Map};

/// The widest map whose edge leaves room on the stack for repacked rows. It takes in the widths just above 2048.
pub const REPACKED_COLS: usize = 2064;

/// A bottom strip looks whether the rest of it is dead after so many columns, which are whole turns.
pub const FIRST_PAUSE: usize = 64;
/// A strip that is read in place then looks again after so many. Each look takes about as long as four columns.
pub const PAUSE_COLS: usize = 192;

/// The lanes with which to try a whole map, if any. They are up to twice as fast as tiles. A map whose edge fits the stack is
/// tried where there is no `scratch`, and any other where that has enough values.
#[inline(always)]
pub fn broad_width(job: &Job, area: &Area, scratch: Option<usize>) -> Option<Width> {
    if area.map().cols() > STAGED_COLS { of_wide(job, area, scratch) } else { None }
}

#[inline(never)]
fn of_wide(job: &Job, area: &Area, scratch: Option<usize>) -> Option<Width> {
    let (map, cols) = (area.map(), area.map().cols());
    (!area.has_table() && suits_watching(map, job.rules)).then_some(())?;
    // Eight lanes that read `i32` in place are as fast as sixteen that repack it.
    let is_few = map.rows() <= SINGLE_ROWS
        || map.cell_size() == 4 && repacks(map, MAX_LANES) != repacks(map, 8);
    let width = if is_few { Width::Few } else { Width::Many };
    let lanes = job.backend.lanes(width);
    let is_repacked = repacks(map, lanes);
    let is_on_stack = cols <= if is_repacked { REPACKED_COLS } else { UNSTAGED_COLS };
    let has_room = scratch.map_or(is_on_stack, |len| !is_on_stack && len >= lent_len(cols));
    // Two threads on tiles have only 0.6 to 1.3 of the speed of one that reads such short rows in place. On longer ones
    // they are the faster, except against sixteen lanes on small cells.
    let fewest_threads = match is_repacked {
        true => 2,
        false if is_on_stack => 4,
        false => 2 + usize::from(lanes > 8 && map.cell_size() < 4),
    };
    // From memory, tiles take short rows of `i32` up to a tenth faster than repacking does.
    let repays = !(is_repacked && is_on_stack && map.cell_size() == 4 && map.len() > 2 * L3_CELLS);
    // The threads come last, as that may count the CPUs.
    (watches(lanes, 32) && has_room && repays && shared_suits_lanes(area, job.rules))
        .then_some(())?;
    (!has_tile_crew(map, job.threads, fewest_threads)).then_some(width)
}

/// Whether so many lanes must take a map of adjacent cells by way of `repack.rs`, or are the faster for it.
#[inline(never)]
pub fn repacks(map: &Map, lanes: usize) -> bool {
    map.cols() > STAGED_COLS
        && map.has_adjacent_cells()
        && (!map.is_packed() || crowds_short_lag(map, lanes))
}
