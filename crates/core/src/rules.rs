//! The values that the recurrence works on, and the rules that can block a cell.

use crate::error::{Error, Result};

/// The need of a cell from which the exit cannot be reached.
pub const NO_WAY: i64 = i64::MAX;

/// The largest finite need, or HP, that a caller may put on an edge.
pub const MAX_EDGE: i64 = 1 << 62;

/// Whether `value` is `dead`, or from 1 to the `highest`, which is at least 1. A caller may put it on an edge if that is `MAX_EDGE`.
#[inline(always)]
pub const fn is_valid_on_edge(value: i64, dead: i64, highest: i64) -> bool {
    (value.wrapping_sub(1) as u64) < highest as u64 || value == dead
}

/// The most that a route can gain, as it has fewer than 2^31 cells.
pub const MOST_GAIN: i64 = (i32::MAX as i64).pow(2);

/// The need on entering `cell`, if `next` is the lesser need of the next two cells. Beyond `i64::MAX` it wraps.
#[inline(always)]
pub fn need_before(next: i64, cell: i64) -> i64 {
    core::hint::select_unpredictable(next > cell, next.wrapping_sub(cell), 1)
}

/// A need minus one, so that its floor is 0, or the fact that there is no way on.
///
/// It is stored 2^63 too low. The floor is then `i64::MIN`, where a subtraction's overflow flag
/// finds it for free, and the values from 0 up are left to mean *dead*.
///
/// A route has fewer than 2^31 cells of at most 2^31 each, so it moves a value by less than 2^62.
/// A debt that starts at 2^62 or less therefore stays alive. `DEAD` can drift with the cells like
/// any other value, and neither comes alive nor overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Debt(pub i64);

impl Debt {
    pub const ZERO: Self = Self::of(0);
    pub const HIGHEST: Self = Self::of(i64::MAX);
    pub const DEAD: Self = Self(1 << 62);

    /// `amount` is not negative.
    #[inline(always)]
    pub const fn of(amount: i64) -> Self {
        Self(amount ^ i64::MIN)
    }

    #[inline(always)]
    pub const fn amount(self) -> Option<i64> {
        if self.is_alive() { Some(self.0 ^ i64::MIN) } else { None }
    }

    #[inline(always)]
    pub const fn is_alive(self) -> bool {
        self.0 < 0
    }

    /// The debt on entering `cell`, if this is the lesser debt of the next two cells.
    #[inline(always)]
    pub fn before(self, cell: i64) -> Self {
        let (debt, floored) = self.0.overflowing_sub(cell);
        core::hint::select_unpredictable(floored, Self::ZERO, Self(debt))
    }

    /// This debt, or `DEAD` if it is above `cap`.
    #[inline(always)]
    pub fn within(self, cap: Self) -> Self {
        core::hint::select_unpredictable(self > cap, Self::DEAD, self)
    }

    /// The need of the first cell, as a call reports it.
    #[inline(always)]
    pub const fn least_hp(self) -> Result<i64> {
        if self.is_alive() { Ok(self.live_need()) } else { Err(Error::NoRoute) }
    }

    /// The need of a debt that is alive.
    #[inline(always)]
    pub const fn live_need(self) -> i64 {
        self.0.wrapping_sub(i64::MAX)
    }

    #[inline(always)]
    pub fn need(self) -> i64 {
        Scale::NEEDS.of(self)
    }

    /// The same memory, as debts.
    #[inline(always)]
    pub fn shared_slice(values: &[i64]) -> &[Self] {
        // SAFETY: a `Debt` is an `i64`, and any bits are valid for both.
        unsafe { &*(core::ptr::from_ref(values) as *const [Self]) }
    }

    /// The same memory, as debts.
    #[inline(always)]
    pub fn slice(values: &mut [i64]) -> &mut [Self] {
        // SAFETY: a `Debt` is an `i64`, and any bits are valid for both.
        unsafe { &mut *(core::ptr::from_mut(values) as *mut [Self]) }
    }

    /// The other way.
    #[inline(always)]
    pub fn values(debts: &mut [Self]) -> &mut [i64] {
        // SAFETY: likewise.
        unsafe { &mut *(core::ptr::from_mut(debts) as *mut [i64]) }
    }
}

/// What the debt of a whole map's first cell is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Need,
    Gain,
}

impl Goal {
    /// The debt after the last cell.
    #[inline(always)]
    pub fn exit(self) -> Debt {
        Debt::of(self.exit_amount())
    }

    /// A kernel that takes this spares the least HP a 64-bit constant in its caller.
    #[inline(always)]
    pub fn exit_amount(self) -> i64 {
        match self {
            Self::Need => 0,
            // No route gains enough to bring this below the floor, so what is left of it tells the gain.
            Self::Gain => MOST_GAIN,
        }
    }
}

/// Turns debts into needs, or into HP.
#[derive(Clone, Copy)]
pub struct Scale {
    /// 0, or -1 if the value falls as the debt rises.
    flip: i64,
    offset: i64,
    pub dead: i64,
}

impl Scale {
    const NEEDS: Self = Self { flip: 0, offset: i64::MIN + 1, dead: NO_WAY };

    #[inline(always)]
    pub fn falls(self) -> bool {
        self.flip != 0
    }

    /// The value for a debt that is alive.
    #[inline(always)]
    pub fn of_live(self, debt: Debt) -> i64 {
        (debt.0 ^ self.flip).wrapping_add(self.offset)
    }

    #[inline(always)]
    pub fn of(self, debt: Debt) -> i64 {
        core::hint::select_unpredictable(debt.is_alive(), self.of_live(debt), self.dead)
    }
}

/// What can block a cell. Every kernel takes every combination.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The largest debt that is alive.
    cap: Debt,
    /// Whether a cell that holds its type's lowest value is a wall.
    pub walls: bool,
    /// Whether a debt stands for the HP that he lacks, on a reversed map. See `Rules::for_reach`.
    pub is_reach: bool,
}

impl Rules {
    pub const PLAIN: Self = Self { cap: Debt::HIGHEST, walls: false, is_reach: false };

    /// Nothing, if `max_hp` is below 1.
    #[inline(always)]
    pub fn new(walls: bool, max_hp: Option<i64>) -> Option<Self> {
        match max_hp {
            None => Some(Self { walls, ..Self::PLAIN }),
            Some(max_hp) => {
                (max_hp > 0).then(|| Self { cap: Debt::of(max_hp - 1), walls, ..Self::PLAIN })
            }
        }
    }

    /// The rules that give reach on the reversed map.
    ///
    /// Let a debt be what his HP lacks of the cap. A potion then lowers it to no less than 0, and he is
    /// dead once it is above `max_hp - 1`, which is the same recurrence. With no cap, one of `i64::MAX`
    /// will do, as he starts with at most 2^62 and no route gains as much again. Such debts are beyond
    /// what `Debt` lets drift, but under a cap nothing does.
    #[inline(always)]
    pub fn for_reach(self) -> Self {
        Self { is_reach: true, ..self.within(Debt::of(i64::MAX - 1)) }
    }

    /// The same, with no debt above `cap` either.
    #[inline(always)]
    pub fn within(self, cap: Debt) -> Self {
        Self { cap: self.cap.min(cap), ..self }
    }

    /// What the caller's arrays hold for a debt.
    #[inline(always)]
    pub fn scale(self) -> Scale {
        match self.is_reach {
            true => Scale { flip: -1, offset: self.cap.0.wrapping_add(2), dead: 0 },
            false => Scale::NEEDS,
        }
    }

    /// The debt for a value on a caller's edge.
    #[inline(always)]
    pub fn debt(self, value: i64) -> Debt {
        let Scale { flip, offset, dead } = self.scale();
        let value = if self.is_reach { value.min(self.cap.live_need()) } else { value };
        let debt = Debt(value.wrapping_sub(offset) ^ flip).within(self.cap);
        core::hint::select_unpredictable(value == dead, Debt::DEAD, debt)
    }

    #[inline(always)]
    pub fn cap(self) -> Debt {
        self.cap
    }

    /// The largest value on a caller's edge that is valid, and that the cap leaves as it is.
    #[inline(always)]
    pub fn highest_on_edge(self) -> i64 {
        self.cap.min(Debt::of(MAX_EDGE - 1)).live_need()
    }

    #[inline(always)]
    pub fn has_cap(self) -> bool {
        self.cap != Debt::HIGHEST
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self == Self::PLAIN
    }

    /// Whether they are for reach, with no walls and no cap.
    #[inline(always)]
    pub fn is_plain_reach(self) -> bool {
        self == Self::PLAIN.for_reach()
    }
}
