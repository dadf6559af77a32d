//! One scalar step on the values that the caller sees, in a table or on the edge of a band.
//!
//! A route has fewer than 2^31 cells. So no need of a table passes 2^62, and no HP passes 2^62 + (2^31 - 1)^2, which is below
//! 2^63 - 2^31.

use crate::hints::{apart, greater, lesser, seldom};
use crate::rules::{Debt, MAX_EDGE, NO_WAY, Rules, need_before};
use core::hint::select_unpredictable;

/// The cell that stands for a wall. It takes more than any HP, and adds more than `BEYOND` to a need.
pub const WALL: i64 = i64::MIN + (1 << 31);

/// No potion brings `NO_WAY` below this.
const BEYOND: i64 = NO_WAY - i32::MAX as i64;

/// The state of a cell with no HP. No potion brings it to 0, and a wall does not make it wrap.
const NO_HP: i64 = i32::MIN as i64;

/// With 1, the sign of a sum tells whether he lives. A lone line branches on that, and would only gain an instruction.
#[inline(always)]
fn bias(in_line: bool) -> i64 {
    (!in_line).into()
}

/// A step keeps a *state* for each row: a need as it is, and HP less the `bias`.
pub trait Step: Copy {
    /// Whether the values are HP, and not needs.
    const IS_REACH: bool;
    /// The value of a dead cell.
    const DEAD: i64 = if Self::IS_REACH { 0 } else { NO_WAY };
    /// What a band takes for the value beyond the end of a row. It is no better than any live one, and a step can start from it.
    const FAR: i64 = Self::DEAD;

    /// The state and the value of `cell`, given the better state of its two neighbours.
    fn enter<const IN_LINE: bool>(self, next: i64, cell: i64) -> (i64, i64);

    #[inline(always)]
    fn state<const IN_LINE: bool>(value: i64) -> i64 {
        if Self::IS_REACH {
            select_unpredictable(value == 0, NO_HP, value - bias(IN_LINE))
        } else {
            value
        }
    }

    #[inline(always)]
    fn better(a: i64, b: i64) -> i64 {
        if Self::IS_REACH { greater(a, b) } else { lesser(a, b) }
    }
}

/// Picks a state and a value. In a lone line, every cell after a dead one is dead. A branch on that is predicted, and
/// does not hold up the next step.
#[inline(always)]
fn if_dead<const IN_LINE: bool>(is_dead: bool, dead: (i64, i64), live: (i64, i64)) -> (i64, i64) {
    match IN_LINE {
        true if apart(is_dead) => {
            seldom();
            dead
        }
        true => live,
        false => (
            select_unpredictable(is_dead, dead.0, live.0),
            select_unpredictable(is_dead, dead.1, live.1),
        ),
    }
}

/// Needs with no rules, where the last cell has a live neighbour, and so every cell has one.
#[derive(Clone, Copy)]
pub struct Needs;

impl Step for Needs {
    const IS_REACH: bool = false;
    /// A band that `in_edge` takes adds less than 2^61 to a need, so neither this nor one from its edge can wrap.
    const FAR: i64 = MAX_EDGE + (1 << 61);

    #[inline(always)]
    fn enter<const IN_LINE: bool>(self, next: i64, cell: i64) -> (i64, i64) {
        let need = need_before(next, cell);
        (need, need)
    }
}

/// Needs under any rules. It holds the least that is dead, so one test finds walls, the cap and dead neighbours.
#[derive(Clone, Copy)]
pub struct CappedNeeds(pub u64);

impl CappedNeeds {
    #[inline(always)]
    pub fn new(rules: Rules) -> Self {
        Self(rules.cap().min(Debt::of(BEYOND - 2)).live_need() as u64 + 1)
    }
}

impl Step for CappedNeeds {
    const IS_REACH: bool = false;

    #[inline(always)]
    fn enter<const IN_LINE: bool>(self, next: i64, cell: i64) -> (i64, i64) {
        // It can pass 2^63, but not 2^64.
        let need = need_before(next, cell);
        if_dead::<IN_LINE>(need as u64 >= self.0, (NO_WAY, NO_WAY), (need, need))
    }
}

/// The state and the value of a cell that brings a state to `sum`, of which the cap leaves `kept`.
#[inline(always)]
fn with_hp<const IN_LINE: bool>(sum: i64, kept: i64) -> (i64, i64) {
    if_dead::<IN_LINE>(sum < 1 - bias(IN_LINE), (NO_HP, 0), (kept, kept + bias(IN_LINE)))
}

/// HP with no cap.
#[derive(Clone, Copy)]
pub struct Hp;

impl Step for Hp {
    const IS_REACH: bool = true;

    #[inline(always)]
    fn enter<const IN_LINE: bool>(self, next: i64, cell: i64) -> (i64, i64) {
        with_hp::<IN_LINE>(next + cell, next + cell)
    }
}

/// HP that is at most this.
#[derive(Clone, Copy)]
pub struct CappedHp(pub i64);

impl Step for CappedHp {
    const IS_REACH: bool = true;

    #[inline(always)]
    fn enter<const IN_LINE: bool>(self, next: i64, cell: i64) -> (i64, i64) {
        with_hp::<IN_LINE>(next + cell, lesser(next + cell, self.0 - bias(IN_LINE)))
    }
}
