//! The 2^31 debts that 32-bit lanes stand for, chosen anew for each tile.

use super::simd::Simd;
use crate::map::Map;
use crate::rules::{NO_WAY, Rules};

const TOP: i64 = i32::MAX as i64;
const MIDDLE: i64 = 1 << 30;
const DEAD: i64 = 3 << 29;

/// The forms of the recurrence in lanes. They are numbers so that they can be const parameters.
pub type Mode = u8;
/// No floor. A negative lane is an alarm: the debt overflowed, or fell out of the window.
pub const FREE: Mode = 0;
/// The floor is lane value 0. A negative lane is an alarm: the debt overflowed.
pub const FLOOR: Mode = 1;
/// The cap is lane value `i32::MAX`, so a negative lane is `NO_WAY`. A wall, as `i32::MIN`, always
/// leads there. There is no alarm.
pub const CAPPED: Mode = 2;
/// A lane at `DEAD` or above, unsigned, is `NO_WAY`. It starts at `i32::MAX` or more, and drifts with
/// the cells. The alarm is a cell so large that a value might cross `DEAD`, or leave the window.
pub const WALLED: Mode = 3;

#[derive(Clone, Copy)]
pub struct Window {
    pub mode: Mode,
    /// The debt that lane value 0 stands for.
    base: i64,
    /// For `CAPPED` the lane value of the floor; for `WALLED` the largest magnitude of a cell.
    pub limit: i32,
}

impl Window {
    /// The window for a tile with these edges, if one holds them. Routes through the tile have
    /// fewer than `steps` cells.
    #[inline(always)]
    pub fn new(
        simd: impl Simd,
        rules: Rules,
        bottom: &[i64],
        right: &[i64],
        steps: usize,
    ) -> Option<Self> {
        if rules.cap <= TOP {
            return Some(Self {
                mode: CAPPED,
                base: rules.cap - TOP,
                limit: (TOP - rules.cap) as i32,
            });
        }
        let starts_at_floor = |debt| rules.floor && debt <= MIDDLE;
        let base_for = |debt| if starts_at_floor(debt) { 0 } else { debt - MIDDLE };

        let corner = bottom[bottom.len() - 1].min(right[right.len() - 1]);
        if !rules.walls && corner <= rules.cap - TOP {
            let mode = if starts_at_floor(corner) { FLOOR } else { FREE };
            let base = base_for(corner);
            let holds = mode == FLOOR || extremes(simd, bottom, right).0 >= base;
            return holds.then_some(Self { mode, base, limit: 0 });
        }

        let (low, high) = match extremes(simd, bottom, right) {
            (NO_WAY, _) => (0, 0),
            finite => finite,
        };
        let base = base_for(low);
        let above = (base.saturating_add(DEAD - 1)).min(rules.cap).saturating_sub(high);
        let limit = u32::try_from(above.min(TOP - DEAD)).ok()? as i32 / steps as i32;
        Some(Self { mode: WALLED, base, limit })
    }

    /// Under `FREE` and `FLOOR`, a debt above the window becomes its top. That changes no result:
    /// the corner has a neighbour inside the window, so until an alarm every cell has one, and
    /// takes it.
    #[inline(always)]
    pub fn lane(self, debt: i64) -> i32 {
        let top = self.base.saturating_add(TOP);
        let above = if self.mode == CAPPED { -1 } else { i32::MAX };
        if debt > top || debt == NO_WAY {
            above
        } else {
            (debt as i32).wrapping_sub(self.base as i32)
        }
    }

    #[inline(always)]
    pub fn debt(self, lane: i32) -> i64 {
        if lane as u32 >= self.dead() { NO_WAY } else { self.base.wrapping_add(lane.into()) }
    }

    /// Whether a map's cells are adjacent and need no sorting out: `WALLED` takes every `i32::MIN`
    /// for a wall.
    pub fn reads_directly(self, map: &Map, walls: bool) -> bool {
        map.layout().col_stride == map.cell_size() as isize && (walls || self.mode != WALLED)
    }

    /// What `i32::MIN` must stand for in a `Reader`. Only the modes that can block care.
    pub fn walls(self, walls: bool) -> Option<bool> {
        (self.mode >= CAPPED).then_some(walls)
    }

    /// The low and high halves of `need(self.debt(lane))` for every lane.
    #[inline(always)]
    pub fn needs<S: Simd>(self, simd: S, lanes: S::V) -> (S::V, S::V) {
        let (first, dead) = (self.base.wrapping_add(1), simd.splat(self.dead() as i32));
        let is_dead = simd.eq(simd.min_unsigned(lanes, dead), dead);
        let low = simd.sub(lanes, simd.splat((first as i32).wrapping_neg()));
        let no_carry = simd.eq(simd.min_unsigned(lanes, low), lanes);
        let high = simd.sub(simd.splat(((first >> 32) as i32).wrapping_add(1)), simd.abs(no_carry));
        (simd.or(low, is_dead), simd.if_negative(is_dead, simd.splat(i32::MAX), high))
    }

    fn dead(self) -> u32 {
        if self.mode == WALLED { DEAD as u32 } else { 1 << 31 }
    }
}

/// The least debt on the edges, and the largest that is not `NO_WAY`.
#[inline(always)]
fn extremes(simd: impl Simd, bottom: &[i64], right: &[i64]) -> (i64, i64) {
    // Adding 1 wraps `NO_WAY` to the lowest value.
    let scan = |from, edge: &[i64]| {
        run!(simd, {
            edge.iter().fold(from, |(low, high): (i64, i64), &debt| {
                (low.min(debt), high.max(debt.wrapping_add(1)))
            })
        })
    };
    let (low, above_high) = scan(scan((NO_WAY, i64::MIN), bottom), right);
    (low, above_high.wrapping_sub(1))
}
