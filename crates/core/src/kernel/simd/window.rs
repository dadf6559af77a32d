//! The debts that lanes stand for, chosen anew for each tile. `strip.rs` derives why both kinds of
//! window are exact.

use super::shift::Shift;
use super::vector::{Lane, Simd};
use crate::rules::{Debt, NO_WAY, Rules, Scale};
use crate::{cell::Cell, hints::inlined, map::Map};
use core::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct Window<L> {
    /// Whether lanes can be dead. If not, the window is *plain*, and has 32-bit lanes.
    pub ruled: bool,
    pub walls: bool,
    pub scale: Scale,
    /// The debt that a lane at `floor` stands for.
    base: Debt,
    /// The lowest and the highest lane that are alive.
    pub floor: i64,
    top: i64,
    /// Cells must be in `-limit - 1..=limit`, or walls. In 64-bit lanes that is every `i32`.
    pub limit: i64,
    lane: PhantomData<L>,
}

/// What a window must hold: the lesser debt beside a tile's corner, and the least and the largest
/// that are alive on its edges.
#[derive(Clone, Copy)]
pub struct Spread {
    pub corner: Debt,
    pub low: Debt,
    pub high: Debt,
}

impl Spread {
    #[inline(always)]
    pub fn of_exit(exit: Debt) -> Self {
        Self { corner: exit, low: exit, high: exit }
    }

    /// An empty edge is dead.
    #[inline(never)]
    pub fn of_edges(simd: impl Simd, bottom: &[Debt], right: &[Debt]) -> Self {
        let ends = inlined!(|edge: &[Debt]| run!(simd, {
            let (mut low, mut high) = (Debt::DEAD.0, Debt::ZERO.0);
            for debt in edge {
                low = low.min(debt.0);
                high = high.max(if debt.is_alive() { debt.0 } else { Debt::ZERO.0 });
            }
            (low, high)
        }));
        let (below, beside) = (ends(bottom), ends(right));
        let (low, high) = (below.0.min(beside.0), below.1.max(beside.1));
        let last = |edge: &[Debt]| edge.last().copied().unwrap_or(Debt::DEAD);
        let corner = last(bottom).min(last(right));
        Self { corner, low: Debt(low.min(high)), high: Debt(high) }
    }
}

impl<L: Lane> Window<L> {
    /// An eighth of the positive lane values.
    const UNIT: i64 = 1 << (L::BITS - 4);
    /// The most that a ruled window holds above its floor.
    const SPAN: i64 = 3 * Self::UNIT;
    /// In 32-bit lanes the sign then tells the live from the dead. In 64-bit lanes every value stays in
    /// the range that `Simd::min` takes.
    pub const RULED_TOP: i64 = if L::BITS == 64 { (1 << 56) + Self::SPAN } else { -1 };
    pub const DEAD: i64 =
        Self::RULED_TOP + 1 + if L::BITS == 64 { Self::UNIT } else { 4 * Self::UNIT };
    /// The cell that stands for a wall in 32-bit lanes.
    pub const WALL: i64 = -Self::SPAN - 1;
    const PLAIN_TOP: i64 = i32::MAX as i64;
    /// In fewer steps, no cells carry a dead 64-bit lane half of the way to the top.
    const OPEN_STEPS: usize = 1 << 28;

    /// Whether `new` ever gives a plain window under these rules. Reach is faster in a ruled one, as only that has a
    /// mirrored step.
    #[inline(always)]
    pub fn can_be_plain(rules: Rules) -> bool {
        L::BITS == 32 && !rules.walls && !rules.is_reach && rules.cap() >= Debt::of(Self::PLAIN_TOP)
    }

    /// A window for a tile whose routes have at most `steps` cells, if there is one.
    #[inline(always)]
    pub fn new(rules: Rules, spread: Spread, steps: usize) -> Option<Self> {
        let amount = |debt: Debt| debt.0 ^ i64::MIN;
        let (low, high, cap) = (amount(spread.low), amount(spread.high), amount(rules.cap()));
        let window = |ruled, base, floor, top, limit| Self {
            ruled,
            walls: rules.walls,
            scale: rules.scale(),
            base: Debt::of(base),
            floor,
            top,
            limit,
            lane: PhantomData,
        };

        if Self::can_be_plain(rules) && spread.corner.is_alive() {
            let base = (amount(spread.corner) - (1 << 30)).max(0);
            if cap - base >= Self::PLAIN_TOP {
                return (low >= base)
                    .then(|| window(false, base, 0, Self::PLAIN_TOP, i32::MAX.into()));
            }
        }

        let base = (low + (high - low) / 2 - Self::SPAN / 2).max(0);
        let base = if cap <= Self::SPAN { 0 } else { base };
        let below = if base == 0 { i64::MAX } else { low - base };
        let above = if cap - base < Self::SPAN { i64::MAX } else { Self::SPAN - (high - base) };
        let limit = (below.min(above) >> (usize::BITS - (steps | 1).leading_zeros()))
            .min(Self::UNIT)
            .min(1 << 31)
            - 1;
        let floor = Self::RULED_TOP - (cap - base).min(Self::SPAN);
        let is_enough = match L::BITS {
            64 => limit >= i32::MAX.into() && steps < Self::OPEN_STEPS,
            _ => limit >= 0,
        };
        is_enough.then(|| window(true, base, floor, Self::RULED_TOP, limit))
    }

    /// `new`, in one copy for the callers that can spare the time.
    #[inline(never)]
    pub fn shared_new(rules: Rules, spread: Spread, steps: usize) -> Option<Self> {
        Self::new(rules, spread, steps)
    }

    /// What stands beside a cell that has no way on there.
    #[inline(always)]
    pub fn dead(self) -> L {
        L::wrap(if self.ruled { Self::DEAD } else { Self::PLAIN_TOP })
    }

    /// What a lane may start from before it reaches its strip. In a plain window, that is far enough from
    /// both ends that it seldom raises the alarm.
    #[inline(always)]
    pub fn idle(self) -> L {
        match self.ruled {
            true => self.dead(),
            false => L::wrap(if self.has_true_floor() { 1 << 24 } else { 1 << 30 }),
        }
    }

    #[inline(always)]
    pub fn lane(self, debt: Debt) -> L {
        let above_base = debt.0.wrapping_sub(self.base.0);
        let holds = debt.is_alive() & (above_base <= self.top - self.floor);
        if holds { L::wrap(above_base + self.floor) } else { self.dead() }
    }

    #[inline(always)]
    pub fn debt(self, lane: L) -> Debt {
        let live = Debt(lane.into().wrapping_add(self.base.0.wrapping_sub(self.floor)));
        if lane > L::wrap(self.top) { Debt::DEAD } else { live }
    }

    /// `lane`, in the form that vectors take. No window reaches above the cap, so every dead debt is above its top.
    #[inline(always)]
    pub fn to_lanes(self) -> Shift {
        let high = self.base.0 + (self.top - self.floor);
        Shift { high, by: self.base.0.wrapping_sub(self.floor), dead: self.dead().into() }
    }

    /// Likewise `debt`. If `lane` and `debt` went by way of these two, the code for small maps and batches would grow by 700 bytes.
    #[inline(always)]
    pub fn to_debts(self) -> Shift {
        Shift { high: self.top, by: self.floor.wrapping_sub(self.base.0), dead: Debt::DEAD.0 }
    }

    /// Likewise the need of that debt.
    #[inline(always)]
    pub fn to_needs(self) -> Shift {
        Shift { high: self.top, by: self.floor - self.base.need(), dead: NO_WAY }
    }

    /// What a table holds for a lane of 0, were that alive.
    #[inline(always)]
    pub fn value_of_zero(self) -> i64 {
        self.scale.of_live(Debt(self.base.0.wrapping_sub(self.floor)))
    }

    #[inline(always)]
    pub fn top(self) -> L {
        L::wrap(self.top)
    }

    /// Whether a debt can fall to the floor without raising the alarm.
    #[inline(always)]
    pub fn has_true_floor(self) -> bool {
        self.base == Debt::ZERO
    }

    /// Whether `i32` cells are as good as staged ones. In 32-bit lanes, rules need them checked.
    #[inline(always)]
    pub fn reads_in_place(self) -> bool {
        !self.ruled || L::BITS == 64
    }

    /// Whether it is ruled, and a `Watchful` step may read the cells of this map. Its limit must admit any small cell, and a row
    /// of such cells must raise a dead lane by less than `2 * UNIT`. The step takes the lowest `i32` for a wall, which without walls
    /// is right only if that cell is sure to exceed the cap.
    #[inline(always)]
    pub fn can_watch(self, map: &Map) -> bool {
        let kills = self.walls || self.floor > Self::RULED_TOP - Self::SPAN;
        self.ruled
            && match map.first::<i32>() {
                // A cell that does not fit seldom comes alone.
                Some(cell) => kills && i64::from(cell.wrapping_abs()) <= self.limit,
                None => {
                    let bits = 8 * map.cell_size() - 1;
                    map.cell_size() < 4
                        && map.cols() < Self::watched_cols(map.cell_size())
                        && (self.limit + 1) >> bits > 0
                }
            }
    }

    /// Rows of 1-byte or 2-byte cells must be shorter than this for that.
    #[inline(always)]
    pub const fn watched_cols(cell_size: usize) -> usize {
        ((2 * Self::UNIT) >> (8 * cell_size - 1)) as usize
    }

    /// Whether these are 32-bit lanes whose debts can meet nothing but the cap.
    #[inline(always)]
    pub fn only_caps(self) -> bool {
        L::BITS == 32 && self.ruled && !self.walls && !self.has_true_floor()
    }

    /// Whether these are 64-bit lanes whose debts cannot meet the cap.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        L::BITS == 64 && self.floor == Self::RULED_TOP - Self::SPAN
    }

    /// What a wall is in lanes that are wider than the cells `T`. Without walls, it is a value that no cell has.
    #[inline(always)]
    pub fn wall_in_place<T: Cell>(self) -> i64 {
        T::WALL.into() - i64::from(!self.walls)
    }

    /// Whether one of the first `lanes` lanes has left a plain window, given the least value of each.
    #[inline(always)]
    pub fn is_alarm<S: Simd<Lane = L>>(self, simd: S, least: S::V, lanes: usize) -> bool {
        // Lane value 0 is a false floor unless it stands for the debt 0.
        let lowest = simd.constant((!self.has_true_floor()).into());
        simd.bits(simd.greater(lowest, least)) & ((1 << lanes) - 1) != 0
    }
}
