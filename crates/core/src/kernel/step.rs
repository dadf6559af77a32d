//! One scalar step of the recurrence, in a copy for each set of rules that is worth one.

use crate::cell::Cell;
use crate::error::{Error, Result, ensure};
use crate::hints::lesser;
use crate::rules::{Debt, Rules};
use core::hint::select_unpredictable;

pub trait Step: Copy {
    /// The debt beyond the map, where it has no exit.
    const OUTSIDE: Debt = Debt::DEAD;

    #[inline(always)]
    fn lesser(a: Debt, b: Debt) -> Debt {
        a.min(b)
    }

    /// The debt on entering `cell`, given the lesser debt of the next two cells.
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt;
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

/// No rules, on a whole map. Every cell there has a live neighbour, so no debt need be dead, and they compare faster.
#[derive(Clone, Copy)]
pub struct Live;

impl Step for Live {
    const OUTSIDE: Debt = Debt::HIGHEST;

    #[inline(always)]
    fn lesser(a: Debt, b: Debt) -> Debt {
        Debt(lesser(a.0, b.0))
    }

    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        Plain.enter(next, cell, seen)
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
}

impl Ruled {
    #[inline(always)]
    pub fn new<T: Cell>(rules: Rules) -> Self {
        Self { cap: rules.cap(), wall: if rules.walls { T::WALL.into() } else { i64::MAX } }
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
}
