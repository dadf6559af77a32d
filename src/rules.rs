//! The recurrence in 64 bits, and the values it works on.
//!
//! Inside the library an edge holds *debts*. A debt is a need minus one, so its floor is 0.
//! Without the floor, a debt is the largest gain negated.
//!
//! No debt overflows: an edge brings at most 2^62, and a route adds fewer than 2^31 cells of at
//! most 2^31 each.

/// The need, and the debt, of a cell from which the exit is out of reach.
pub const NO_WAY: i64 = i64::MAX;

#[derive(Clone, Copy, PartialEq)]
pub struct Rules {
    /// Whether debts stop at 0.
    pub floor: bool,
    /// The largest debt that is not `NO_WAY`.
    pub cap: i64,
    /// Whether a cell that holds its type's lowest value is a wall.
    pub walls: bool,
}

impl Rules {
    pub const PLAIN: Self = Self { floor: true, cap: NO_WAY - 1, walls: false };

    pub fn is_plain(self) -> bool {
        self == Self::PLAIN
    }

    /// The debt on entering `cell`, given the lesser debt of the next two cells. `wall` is the
    /// lowest value of the cell's type.
    #[inline(always)]
    pub fn enter(self, next: i64, cell: i64, wall: i64) -> i64 {
        let debt = next.wrapping_sub(cell).max(if self.floor { 0 } else { i64::MIN });
        let blocked = (next == NO_WAY) | (self.walls & (cell == wall)) | (debt > self.cap);
        core::hint::select_unpredictable(blocked, NO_WAY, debt)
    }

    pub fn debt(self, need: i64) -> i64 {
        if need == NO_WAY || need - 1 > self.cap { NO_WAY } else { need - 1 }
    }
}

#[inline(always)]
pub fn need(debt: i64) -> i64 {
    debt + i64::from(debt != NO_WAY)
}
