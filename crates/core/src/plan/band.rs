//! Which bands go to `in_edge`, and not to a sweep.

use crate::{map::Map, rules::Rules};

/// A shorter edge is checked a value at a time.
pub const FEWEST_CHECKED_IN_LANES: usize = 16;

/// Lanes must repay the conversion of the edges, masked ramps and the trace of a low strip, which takes about so many rows,
/// columns and other cells. On a long, thin band of needs, a sweep's scalar passes of four rows are up to a half faster.
#[inline(always)]
pub fn is_scalar_band(band: &Map, rules: Rules) -> bool {
    let (rows, cols) = (band.rows(), band.cols());
    let is_long = rows.max(cols) >= 200 && rows.min(cols) >= super::SCALAR_ROWS;
    rows.saturating_sub(6).saturating_mul(cols.saturating_sub(12)) < 320
        && (rules.is_reach || !is_long)
}
