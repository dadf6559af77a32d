//! One scalar step of the recurrence, in a copy for each set of rules that is worth one.

use crate::cell::Cell;
use crate::error::{Error, Result, ensure};
use crate::rules::{Debt, Rules, Scale};
use core::hint::select_unpredictable;

pub trait Step: Copy {
    /// Whether `value` changes nothing, so that a row of the table can serve as an edge.
    const IS_VALUE: bool = false;

    /// The debt on entering `cell`, given the lesser debt of the next two cells.
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt;

    /// What a table holds for `debt`.
    #[inline(always)]
    fn value(self, debt: Debt) -> i64 {
        debt.need()
    }
}

/// Notes whether all cells but the walls have fitted in 32 bits.
#[derive(Default)]
pub struct Seen(u64);

impl Seen {
    #[inline(always)]
    pub fn note<T>(&mut self, cell: i64) {
        if size_of::<T>() == 8 {
            self.0 |= cell.wrapping_sub(i32::MIN.into()) as u64;
        }
    }

    #[inline(always)]
    pub fn check(&self) -> Result {
        ensure(self.0 >> 32 == 0, Error::Overflow)
    }
}

/// No rules.
#[derive(Clone, Copy)]
pub struct Plain;

impl Step for Plain {
    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let debt = next.before(cell.into());
        seen.note::<T>(cell.into());
        debt
    }
}

/// No rules, on needs in place of debts, which spares a table their conversion. It is for a whole
/// map, where every cell is alive and no need is as high as `Debt::DEAD`.
#[derive(Clone, Copy)]
pub struct Needs;

impl Step for Needs {
    const IS_VALUE: bool = true;

    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let cell = cell.into();
        seen.note::<T>(cell);
        Debt(select_unpredictable(next.0 > cell, next.0.wrapping_sub(cell), 1))
    }

    #[inline(always)]
    fn value(self, need: Debt) -> i64 {
        need.0
    }
}

/// Reach with no rules, on HP negated in place of debts, so that the lesser is still the better.
#[derive(Clone, Copy)]
pub struct Hp;

impl Step for Hp {
    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let debt = Debt(next.0.wrapping_sub(cell.into()));
        seen.note::<T>(cell.into());
        select_unpredictable(debt.is_alive(), debt, Debt::DEAD)
    }

    #[inline(always)]
    fn value(self, debt: Debt) -> i64 {
        debt.0.wrapping_neg().max(0)
    }
}

/// Walls, and no cap.
#[derive(Clone, Copy)]
pub struct Walled;

impl Step for Walled {
    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let is_wall = cell.into() == T::WALL.into();
        seen.note::<T>(select_unpredictable(is_wall, 0, cell.into()));
        select_unpredictable(is_wall, Debt::DEAD, next.before(cell.into()))
    }
}

/// Any rules.
#[derive(Clone, Copy)]
pub struct Ruled {
    cap: Debt,
    /// Without walls, a value that no valid cell has.
    wall: i64,
    scale: Scale,
}

impl Ruled {
    #[inline(always)]
    pub fn new<T: Cell>(rules: Rules) -> Self {
        Self {
            cap: rules.cap(),
            wall: if rules.walls { T::WALL.into() } else { i64::MAX },
            scale: rules.scale(),
        }
    }
}

impl Step for Ruled {
    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let is_wall = cell.into() == self.wall;
        // That is 0 for a real wall.
        seen.note::<T>(select_unpredictable(is_wall, self.wall & i64::MAX, cell.into()));
        select_unpredictable(is_wall, Debt::DEAD, next.before(cell.into())).within(self.cap)
    }

    #[inline(always)]
    fn value(self, debt: Debt) -> i64 {
        self.scale.of(debt)
    }
}
