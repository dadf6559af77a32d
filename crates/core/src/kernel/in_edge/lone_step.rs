//! The steps of `value_step.rs` for a row that has no other to hide their latency.
//!
//! The row hands on a *draft*, which is a value not yet tested for death. The next cell takes it only if it beats a bar that
//! its other neighbour sets, and no dead draft does. So that test is no part of the chain of dependent steps.

use crate::hints::{greater, hidden_value};
use crate::kernel::value_step::{CappedHp, CappedNeeds, Hp, Needs, Step};
use crate::rules::{NO_WAY, need_before};
use core::hint::select_unpredictable;

pub trait LoneStep: Step {
    /// The draft and the value of `cell`. It follows the draft `last`, which at first is `DEAD`, and a value on an `edge` that is valid
    /// and within the cap.
    fn enter_alone(self, last: i64, edge: i64, cell: i64) -> (i64, i64);
}

impl LoneStep for Needs {
    /// It steps from both neighbours, and so need not wait for the choice.
    #[inline(always)]
    fn enter_alone(self, last: i64, edge: i64, cell: i64) -> (i64, i64) {
        let [along, across] = [need_before(last, cell), hidden_value(need_before(edge, cell))];
        let need = select_unpredictable((last as u64) < edge as u64, along, across);
        (need, need)
    }
}

impl LoneStep for CappedNeeds {
    #[inline(always)]
    fn enter_alone(self, last: i64, edge: i64, cell: i64) -> (i64, i64) {
        let bar = select_unpredictable(edge as u64 >= self.0, self.0, edge as u64);
        let draft = need_before(select_unpredictable((last as u64) < bar, last, edge), cell);
        (draft, select_unpredictable(draft as u64 >= self.0, NO_WAY, draft))
    }
}

impl LoneStep for Hp {
    /// Likewise from both. A dead draft is never chosen, so its sum may wrap.
    #[inline(always)]
    fn enter_alone(self, last: i64, edge: i64, cell: i64) -> (i64, i64) {
        let [along, across] =
            [last.wrapping_add(cell), hidden_value(Self::state::<true>(edge) + cell)];
        // With no walls this difference fits, and a move that reads only its sign is the faster.
        let draft = select_unpredictable(edge.wrapping_sub(last) < 0, along, across);
        (draft, greater(draft, 0))
    }
}

impl LoneStep for CappedHp {
    #[inline(always)]
    fn enter_alone(self, last: i64, edge: i64, cell: i64) -> (i64, i64) {
        let sum = select_unpredictable(last > edge, last, Self::state::<true>(edge)) + cell;
        let draft = select_unpredictable(sum > self.0, self.0, sum);
        (draft, greater(draft, 0))
    }
}
