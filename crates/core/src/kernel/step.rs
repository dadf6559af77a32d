//! One scalar step of the recurrence, in a copy for each set of rules that is worth one.

use crate::cell::Cell;
use crate::error::{Error, Result, ensure};
use crate::hints::{apart, lesser};
use crate::map::Map;
use crate::rules::{Debt, MOST_GAIN, Rules};
use core::hint::select_unpredictable;

pub trait Step: Copy {
    /// The debt beyond the map, where it has no exit.
    const OUTSIDE: Debt = Debt::DEAD;
    /// Whether it tests both for a wall and for the cap.
    const IS_LONG: bool = false;
    /// Whether it can make a live debt dead.
    const KILLS: bool = false;

    #[inline(always)]
    fn lesser(a: Debt, b: Debt) -> Debt {
        a.min(b)
    }

    /// The usual form of a debt that it has given.
    #[inline(always)]
    fn result(debt: Debt) -> Debt {
        debt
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

/// Walls, and no cap. It may be for a `WHOLE` map that it `takes`, whose exit is a `Goal`'s.
///
/// A route there moves a debt by less than 2^60, so live ones stay below 5 * 2^60. Dead ones start at 7 * 2^60 and drift. All
/// then have the same sign, and compare as fast as with `Live`.
#[derive(Clone, Copy)]
pub struct Walled<const WHOLE: bool = false>;

impl<const WHOLE: bool> Walled<WHOLE> {
    #[inline(always)]
    pub fn takes(map: &Map) -> bool {
        const { assert!(MOST_GAIN <= 4 << 60) };
        !WHOLE || map.rows() | map.cols() < 1 << 28
    }
}

impl<const WHOLE: bool> Step for Walled<WHOLE> {
    const OUTSIDE: Debt = if WHOLE { Debt::of(7 << 60) } else { Debt::DEAD };
    const KILLS: bool = true;

    #[inline(always)]
    fn lesser(a: Debt, b: Debt) -> Debt {
        if WHOLE { Live::lesser(a, b) } else { a.min(b) }
    }

    #[inline(always)]
    fn result(debt: Debt) -> Debt {
        if WHOLE && apart(debt >= Debt::of(6 << 60)) { Debt::DEAD } else { debt }
    }

    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let is_wall = cell.into() == T::WALL.into();
        seen.note::<T>(select_unpredictable(is_wall, 0, cell.into()));
        select_unpredictable(is_wall, Self::OUTSIDE, next.before(cell.into()))
    }
}

/// Any rules. It may be for a `WHOLE` map, whose exit is a `Goal`'s.
///
/// No debt of such a map comes within 2^32 of `Debt::HIGHEST`. That leaves room for a dead one of the same sign, so that
/// they compare as fast as with `Live`. Any cell leaves that one above the cap.
#[derive(Clone, Copy)]
pub struct Ruled<const WHOLE: bool = false> {
    cap: Debt,
    /// Without walls, a value that no cell has. There is none for 64-bit cells. For them it is a number whose subtraction
    /// overflows only at a wall.
    wall: i64,
}

impl<const WHOLE: bool> Ruled<WHOLE> {
    #[inline(always)]
    pub fn new<T: Cell>(rules: Rules) -> Self {
        const LARGEST: Debt = Debt::of(i64::MAX - (1 << 32));
        const { assert!(Debt::of(MOST_GAIN + (i32::MAX as i64) * (1 << 31)).0 <= LARGEST.0) };
        let cap = if WHOLE { rules.cap().min(LARGEST) } else { rules.cap() };
        let wall = if rules.walls { T::WALL.into() } else { i64::MAX };
        Self { cap, wall: if size_of::<T>() == 8 { rules.walls.into() } else { wall } }
    }
}

impl<const WHOLE: bool> Step for Ruled<WHOLE> {
    const OUTSIDE: Debt = if WHOLE { Debt::of(i64::MAX - (1 << 31)) } else { Debt::DEAD };
    const IS_LONG: bool = true;
    const KILLS: bool = true;

    #[inline(always)]
    fn lesser(a: Debt, b: Debt) -> Debt {
        if WHOLE { Live::lesser(a, b) } else { a.min(b) }
    }

    #[inline(always)]
    fn result(debt: Debt) -> Debt {
        if apart(debt == Self::OUTSIDE) { Debt::DEAD } else { debt }
    }

    #[inline(always)]
    fn enter<T: Cell>(self, next: Debt, cell: T, seen: &mut Seen) -> Debt {
        let is_wall = match size_of::<T>() {
            8 => i64::overflowing_sub(cell.into(), self.wall).1,
            _ => cell.into() == self.wall,
        };
        // Any valid cell can stand in for a wall, and this one is in a register.
        seen.note::<T>(select_unpredictable(is_wall, self.wall, cell.into()));
        let debt = next.before(cell.into());
        // A wall of up to 32 bits leaves some debt, so a cap of none kills there, and the next step need not wait for that choice.
        let (debt, cap) = match size_of::<T>() {
            8 => (select_unpredictable(is_wall, Self::OUTSIDE, debt), self.cap),
            _ => (debt, select_unpredictable(is_wall, Debt::ZERO, self.cap)),
        };
        let is_over = if WHOLE { cap.0.wrapping_sub(debt.0) < 0 } else { debt > cap };
        select_unpredictable(is_over, Self::OUTSIDE, debt)
    }
}
