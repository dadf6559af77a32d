//! The values that the recurrence works on, and the rules that can block a cell.

/// The need of a cell from which the exit cannot be reached.
pub const NO_WAY: i64 = i64::MAX;

/// The largest finite need that a caller may put on an edge.
pub const MAX_EDGE: i64 = 1 << 62;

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

    /// The need of a debt that is alive.
    #[inline(always)]
    pub const fn live_need(self) -> i64 {
        self.0.wrapping_sub(i64::MAX)
    }

    #[inline(always)]
    pub fn need(self) -> i64 {
        core::hint::select_unpredictable(self.is_alive(), self.live_need(), NO_WAY)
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

    #[inline(always)]
    pub fn cap(self) -> Debt {
        self.cap
    }

    #[inline(always)]
    pub fn has_cap(self) -> bool {
        self.cap != Debt::HIGHEST
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self == Self::PLAIN
    }
}
