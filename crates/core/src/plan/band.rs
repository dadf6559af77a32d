//! Which bands go to `in_edge`, and which rows of the others go to lanes whole, and not to a sweep.

use super::{
    SCALAR_ROWS, SINGLE_ROWS, STAGED_COLS, STAGED_TRACED_COLS, broad_on_stack, fills_many,
    staged_cols, suits_watching,
};
use crate::kernel::simd::{small::DEPTH, vector::MAX_LANES, window::Window};
use crate::{arch::Width, area::Area, kernel::tile::Job};
use crate::{hints::apart, map::Map, rules::Rules};

/// A shorter edge is checked a value at a time.
pub const FEWEST_CHECKED_IN_LANES: usize = 16;

/// Up to so many cells, the rows that lanes have left of a band are not worth a sweep.
pub const SCALAR_BAND_CELLS: usize = 512;

/// Lanes must repay the conversion of the edges and their ramps, which take about so many rows, columns and other cells. They do
/// so sooner where the scalar step has rules, or where they have a full strip. The four rows of a scalar tile also repay the
/// conversion, on a long band with a side of four, but not against the short step of plain reach.
#[inline(always)]
pub fn is_scalar_band(band: &Map, rules: Rules) -> bool {
    let (rows, cols) = (band.rows(), band.cols());
    // The rest would say the same of these, but on a tiny band it takes a tenth of the time.
    if apart(rows < SCALAR_ROWS) || apart(rows | cols < 15) {
        return true;
    }
    let [low, narrow, few]: [u16; 3] = match (rules.is_plain(), rows >= SINGLE_ROWS) {
        _ if has_mirrored_step(band, rules) => [5, 12, 320],
        _ if rows.min(cols) == SCALAR_ROWS => [0, 0, 400],
        (true, false) => [5, 12, 320],
        (true, true) => [12, 7, 100],
        (false, false) => [3, 3, 140],
        (false, true) => [4, 4, 96],
    };
    rows.saturating_sub(low.into()).saturating_mul(cols.saturating_sub(narrow.into())) < few.into()
}

/// Whether it is reach with no rules on `i32`, which has a short step both in `in_edge` and in tiles.
#[inline(always)]
fn has_mirrored_step(band: &Map, rules: Rules) -> bool {
    rules.is_plain_reach() && band.cell_size() == 4
}

/// The lanes that should try the last rows of a band whole, and how many rows those are. They are all that fill strips. Fewer
/// rows are one strip, which must be traced to find its top edge.
#[inline(never)]
pub fn band_strips(job: &Job, area: &Area) -> Option<(Width, usize)> {
    let (map, rules, rows, cols) = (area.map(), job.rules, area.map().rows(), area.map().cols());
    (!map.has_gaps() && !has_mirrored_step(map, rules)).then_some(())?;
    let is_plain = Window::<i32>::can_be_plain(rules);
    // The scalar step is faster with no rules, and short rows that are not one run are slow to stage.
    let (low, narrowest) = match is_plain {
        true => (7, if map.is_one_run() { 8 } else { 28 }),
        false => (4, if map.is_one_run() { 6 } else { 12 }),
    };
    // On wider bands tiles are as fast. They read plain `i32` in place, and need no room for whole rows.
    let widest = match is_plain && map.cell_size() == 4 {
        true => 48,
        false if suits_watching(map, rules) && map.is_packed() => STAGED_COLS,
        false => staged_cols(MAX_LANES),
    };
    let width = match cols {
        _ if cols < narrowest => return None,
        _ if cols > widest => broad_on_stack(job, area, 0)?.width,
        _ if is_plain || !fills_many(rows, cols) => Width::Few,
        _ => Width::Many,
    };
    let width = if rows < 2 * MAX_LANES { Width::Few } else { width };
    match rows & (DEPTH * job.backend.lanes(width)).wrapping_neg() {
        0 => {
            // Its steps take as long as if it were full.
            let repays = rows.saturating_sub(low).saturating_mul(cols.saturating_sub(8)) >= 56;
            (repays && cols <= STAGED_TRACED_COLS).then_some((width, rows))
        }
        full => Some((width, full)),
    }
}

/// On a shorter row, `halves` gain less than they cost to set up, and to mend with a branch that is hard to predict.
pub const HALVED_COLS: usize = 32;

/// Whether to ask for all cells of a band first, in the order of memory. The hardware cannot follow short rows, or halves of one,
/// that are read together. It does follow longer rows, and to it a narrow band that `is_scalar` is like one stream. Lanes that read `i32`
/// in place would gain the least by it, and lose the most where the cells are cached.
#[inline(always)]
pub fn prefetches_band(band: &Map, is_scalar: bool) -> bool {
    apart(band.cols() >= HALVED_COLS || !is_scalar)
        && apart(band.rows() < 8 || band.cell_size() != 4)
        && (768..=24 << 10).contains(&band.len().saturating_mul(band.cell_size()))
        && band.is_packed()
}
