//! One cheap route along a straight line, taken backwards.
//!
//! It has a *landing* on the line in each row. Between two landings that are a column apart, it takes
//! the better of the two cells. So no address depends on a cell, and the loads overlap.

use super::step::{Plain, Ruled, Seen, Step};
use crate::cell::{Cell, with_cell_type};
use crate::{map::Map, rules::Debt, rules::Rules};

/// Where a walk has got.
pub enum Walk {
    /// To the first cell, with this debt after it.
    Arrived(Debt),
    /// Not so far. It had no debt after the landing in this row, and it got through that cell.
    Stopped(usize),
}

/// The column of the landing in `row`, on a map that is no wider than it is high.
#[inline(never)]
pub fn landing(map: &Map, row: usize) -> usize {
    (row as u64 * (map.cols() as u64 - 1) / (map.rows() as u64 - 1).max(1)) as usize
}

/// Walks such a map from the debt `exit` after its last cell, and stops at a debt above `limit`. It
/// does not check that 8-byte cells fit.
#[inline(never)]
pub fn climb(rules: Rules, map: &Map, exit: Debt, limit: Debt) -> Walk {
    // Cells of 8 bytes must all be checked later, so a plain copy would gain them nothing.
    with_cell_type!(map, T => match size_of::<T>() < 8 && rules.is_plain() {
        true => steps::<T>(Plain, map, exit, limit),
        false => steps::<T>(<Ruled>::new::<T>(rules), map, exit, limit),
    })
}

#[inline(never)]
fn steps<T: Cell>(step: impl Step, map: &Map, mut debt: Debt, limit: Debt) -> Walk {
    assert!(size_of::<T>() == map.cell_size() && map.cols() <= map.rows());
    let (rise, run) = (map.rows() as isize - 1, map.cols() as isize - 1);
    let mut ahead = map.layout().reversed(map.rows(), map.cols());
    let (mut calm, mut lead, seen) = (rise, 0, &mut Seen::default());
    for row in (1..rise + 1).rev() {
        // SAFETY: there is a row above, and as `landing` never falls below 0, a column to the left
        // whenever the line moves left.
        let cell = |up, left| unsafe { ahead.at(up, left).cast::<T>().read() };
        let is_calm = debt == Debt::ZERO;
        debt = step.enter(debt, cell(0, 0), seen);
        lead -= run;
        if lead < 0 {
            let (above, beside) = (cell(1, 0), cell(0, 1));
            debt =
                step.enter(debt, if above.into() > beside.into() { above } else { beside }, seen);
            (ahead.origin, lead) = (ahead.at(0, 1), lead + rise);
        }
        if debt > limit {
            return Walk::Stopped(calm as usize);
        }
        calm = core::hint::select_unpredictable(is_calm, row, calm);
        ahead.origin = ahead.at(1, 0);
    }
    Walk::Arrived(debt)
}
