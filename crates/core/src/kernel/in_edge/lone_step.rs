//! The steps of `value_step.rs` for a row that has no other to hide their latency.
//!
//! The row hands on a *draft*, which is a value not yet tested for death. The next cell takes it only if it beats a bar that
//! its other neighbour sets, and no dead draft does. So that test is no part of the chain of dependent steps.

use crate::hints::{hidden_value, lesser};
use crate::kernel::value_step::{CappedHp, CappedNeeds, Hp, Needs, Step};
use crate::rules::{NO_WAY, need_before};
use core::hint::select_unpredictable;

/// The draft and the value of a cell.
pub type Entered = (i64, i64);

pub trait LoneStep: Step {
    /// The `cell` follows the `last` one, which at first is `DEAD`, and a value on an `edge` that is valid and within the cap.
    fn enter_alone(self, last: Entered, edge: i64, cell: i64) -> Entered;
}

impl LoneStep for Needs {
    /// It steps from both neighbours, and so need not wait for the choice.
    #[inline(always)]
    fn enter_alone(self, (last, _): Entered, edge: i64, cell: i64) -> Entered {
        let [along, across] = [need_before(last, cell), hidden_value(need_before(edge, cell))];
        let need = select_unpredictable((last as u64) < edge as u64, along, across);
        (need, need)
    }
}

impl LoneStep for CappedNeeds {
    #[inline(always)]
    fn enter_alone(self, (last, _): Entered, edge: i64, cell: i64) -> Entered {
        let bar = select_unpredictable(edge as u64 >= self.0, self.0, edge as u64);
        let draft = need_before(select_unpredictable((last as u64) < bar, last, edge), cell);
        (draft, select_unpredictable(draft as u64 >= self.0, NO_WAY, draft))
    }
}

impl LoneStep for Hp {
    #[inline(always)]
    fn enter_alone(self, (last, _): Entered, edge: i64, cell: i64) -> Entered {
        let draft = better_hp((last, last), edge) + cell;
        (draft, floored(draft))
    }
}

impl LoneStep for CappedHp {
    /// Its draft is floored, as after a wall a difference would not fit. It is not yet capped, but then it beats any `edge` either way.
    #[inline(always)]
    fn enter_alone(self, last: Entered, edge: i64, cell: i64) -> Entered {
        let draft = floored(better_hp(last, edge) + cell);
        (draft, lesser(draft, self.0))
    }
}

/// The `value` if its `draft` beats the `edge`, and else the state of that. A move that reads only the sign of a difference is the faster.
#[inline(always)]
fn better_hp((draft, value): Entered, edge: i64) -> i64 {
    select_unpredictable(edge - draft < 0, value, Hp::state::<true>(edge))
}

/// It reads the sign that the sum has left. `greater` would compare again, which costs a capped row up to a fifth, and `max` can
/// become a branch.
#[inline(always)]
fn floored(hp: i64) -> i64 {
    select_unpredictable(hp < 0, hidden_value(0), hp)
}
