//! Which bands go to `in_edge`, and not to a sweep.

use super::SCALAR_ROWS;
use crate::{hints::apart, map::Map, rules::Rules};

/// A shorter edge is checked a value at a time.
pub const FEWEST_CHECKED_IN_LANES: usize = 16;

/// Lanes must repay the conversion of the edges, masked ramps and the trace of a low strip, which takes about so many rows,
/// columns and other cells. They do so sooner where the scalar step has rules. A sweep's scalar passes of four rows also
/// repay the conversion, on a long band that has no rows left over or is tall, but not against the short step of plain reach.
#[inline(always)]
pub fn is_scalar_band(band: &Map, rules: Rules) -> bool {
    let (rows, cols) = (band.rows(), band.cols());
    // The rest would say the same of these, but on a tiny band it takes a tenth of the time.
    if apart(rows < SCALAR_ROWS) || apart(rows | cols < 16) {
        return true;
    }
    let is_plain_reach = rules.is_plain_reach() && band.cell_size() == 4;
    let [low, narrow, few] =
        if rules.is_plain() || is_plain_reach { [5, 12, 320] } else { [3, 8, 256] };
    let is_long = cols >= SCALAR_ROWS && if rows == SCALAR_ROWS { cols } else { rows } >= 200;
    rows.saturating_sub(low).saturating_mul(cols.saturating_sub(narrow)) < few
        && (is_plain_reach || !is_long)
}

/// On a shorter row, `halves` gain less than they cost to set up, and to mend with a branch that is hard to predict.
pub const HALVED_COLS: usize = 32;

/// Whether to ask for all cells of a band first, in the order of memory. The hardware cannot follow short rows, or halves of one,
/// that are read together. It does follow longer rows, and the smallest bands are like one stream to it. Lanes that read `i32`
/// in place would gain the least by it, and lose the most where the cells are cached.
#[inline(always)]
pub fn prefetches_band(band: &Map) -> bool {
    apart(band.cols() >= HALVED_COLS)
        && apart(band.rows() < 8 || band.cell_size() != 4)
        && (768..=24 << 10).contains(&band.len().saturating_mul(band.cell_size()))
        && band.is_packed()
}
