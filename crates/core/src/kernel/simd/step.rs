//! One step of the recurrence in lanes, in a copy for each case that is worth one. `strip.rs` derives
//! why each is exact.

use super::vector::{Lane, Simd};
use super::window::Window;
use crate::{cell::Cell, hints::hidden};

pub trait Step {
    /// Whether it is for ruled windows.
    const RULED: bool;
    /// Whether it leaves out the floor of a plain window, and so may have to be taken back.
    const FLOORLESS: bool = false;
    /// Whether it has loads and blends in place of some shuffles. On a Zen 3, flat strips gain a twelfth by that, and others lose.
    const BLENDS: bool = false;
    /// Whether it reads rows from high addresses to low, in place.
    const MIRRORED: bool = false;
    /// Whether a ruled step in 32-bit lanes lets the dead drift in all rows, and not only in the odd ones.
    const DRIFTS: bool = false;
    /// How many quarters of the lanes, from the lowest, its strips must fill. If any, they are not staged, so those
    /// lanes' rows are evenly spaced.
    const FILLED: usize = 0;
    /// The size of the cells that it reads.
    const CELL_BYTES: usize = 4;
    /// Whether the kernel notes the better way on from each cell, for `route.rs`.
    const NOTES: bool = false;
    /// Whether its copy in `small.rs` can take a strip in pieces.
    const PAUSES: bool = Self::NOTES;
    /// Whether the lanes take what lies below them from a relay, for `relay.rs`. They must be eight.
    const RELAYS: bool = false;

    /// What staging would have made of `cell`. A ruled step that reads `i32` in place keeps the largest magnitude in `seen`.
    #[inline(always)]
    fn admit<S: Simd>(_: S, _: &Window<S::Lane>, cell: S::V, _seen: &mut S::V) -> S::V {
        cell
    }

    /// The debts on entering `cell`, given the lesser debts of the next two cells.
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V;
}

/// Values of `Step::FILLED`.
pub const HALF: usize = 2;
pub const MOST: usize = 3;
pub const ALL: usize = 4;

/// For any plain window.
pub struct Plain<const FILLED: usize = 0, const RELAYS: bool = false>;
/// The same, with a relay.
pub type Relaying = Plain<HALF, true>;

impl<const FILLED: usize, const RELAYS: bool> Step for Plain<FILLED, RELAYS> {
    const RULED: bool = false;
    const FILLED: usize = FILLED;
    const RELAYS: bool = RELAYS;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, _: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        // Unlike max(next - cell, 0), this turns negative exactly when it overflows.
        simd.sub(simd.max(next, cell), cell)
    }
}

/// `Plain`, on cells that other steps would need staged. They are of another type than `i32`, or run backwards.
pub struct Unstaged<T, const MIRRORED: bool = false, const FILLED: usize = ALL>(T);

impl<T, const MIRRORED: bool, const FILLED: usize> Step for Unstaged<T, MIRRORED, FILLED> {
    const RULED: bool = false;
    const MIRRORED: bool = MIRRORED;
    const FILLED: usize = FILLED;
    const CELL_BYTES: usize = size_of::<T>();

    #[inline(always)]
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        <Plain>::enter(simd, window, next, cell)
    }
}

/// The step `K`, with notes.
pub struct Noting<K>(K);

impl<K: Step> Step for Noting<K> {
    const RULED: bool = K::RULED;
    const NOTES: bool = true;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        K::enter(simd, window, next, cell)
    }
}

/// For a plain window. It is a sixth faster, and raises the alarm if a debt falls through the floor.
pub struct Floorless<const FILLED: usize = ALL, const BLENDS: bool = false>;
/// The same, for eight flat lanes.
pub type Blending = Floorless<ALL, true>;

impl<const FILLED: usize, const BLENDS: bool> Step for Floorless<FILLED, BLENDS> {
    const RULED: bool = false;
    const FLOORLESS: bool = true;
    const BLENDS: bool = BLENDS;
    const FILLED: usize = FILLED;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, _: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        simd.sub(next, cell)
    }
}

/// For any ruled window. In 64-bit lanes it finds the walls itself, so that it can read `i32` in place.
pub struct Ruled;

impl Step for Ruled {
    const RULED: bool = true;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        let (debt, dead) = (simd.sub(next, cell), simd.constant(Window::<S::Lane>::DEAD));
        let live = simd.max(debt, simd.constant(window.floor));
        if S::Lane::BITS == 32 {
            return simd.select_by_sign(debt, live, dead);
        }
        // All lanes are positive, so at a wall any is above the top.
        let is_wall = simd.equal(cell, simd.constant(window.wall_in_place::<i32>()));
        let top = simd.except(is_wall, simd.constant(Window::<S::Lane>::RULED_TOP));
        simd.select(simd.greater(debt, top), dead, live)
    }
}

/// `Ruled` in 32-bit lanes, with no comparison and no blend, as it lets the dead drift. It serves a lane's odd rows, which
/// always have a result of `Ruled` below them.
#[inline(always)]
pub fn enter_drifting<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
    let debt = simd.max(simd.sub(next, cell), simd.constant(window.floor));
    simd.max_unsigned(debt, simd.constant(Window::<S::Lane>::DEAD))
}

/// `Ruled` in 32-bit lanes, on cells that are read in place, if the window `can_watch` them.
pub struct Watchful<T>(T);

impl<T: Cell> Step for Watchful<T> {
    const RULED: bool = true;
    const DRIFTS: bool = size_of::<T>() < 4;
    const PAUSES: bool = true;
    const CELL_BYTES: usize = size_of::<T>();

    #[inline(always)]
    fn admit<S: Simd>(simd: S, _: &Window<S::Lane>, cell: S::V, seen: &mut S::V) -> S::V {
        if Self::DRIFTS {
            return cell;
        }
        // A wall's magnitude is negative, and so is not seen.
        *seen = simd.max(*seen, simd.abs(cell));
        simd.max(cell, simd.constant(Window::<S::Lane>::WALL))
    }

    #[inline(always)]
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        if !Self::DRIFTS {
            return Ruled::enter(simd, window, next, cell);
        }
        let wall = window.wall_in_place::<T>();
        // If it knew that the value is small, the compiler would compare narrow cells, and then widen the mask too.
        let is_wall = simd.equal(cell, simd.constant(hidden(wall as usize) as i64));
        let (debt, floor) = (simd.sub(next, cell), simd.constant(window.floor));
        let debt = simd.max_or_raise(is_wall, debt, floor, simd.constant(0));
        simd.max_unsigned(debt, simd.constant(Window::<S::Lane>::DEAD))
    }
}

/// For a ruled window that `only_caps`, on a reversed map. That is how reach without rules comes here.
pub struct Mirrored;

impl Step for Mirrored {
    const RULED: bool = true;
    const MIRRORED: bool = true;
    const DRIFTS: bool = true;

    #[inline(always)]
    fn admit<S: Simd>(simd: S, _: &Window<S::Lane>, cell: S::V, seen: &mut S::V) -> S::V {
        *seen = simd.max_unsigned(*seen, simd.abs(cell));
        cell
    }

    #[inline(always)]
    fn enter<S: Simd>(simd: S, _: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        debug_assert!(S::Lane::BITS == 32);
        simd.max_unsigned(simd.sub(next, cell), simd.constant(Window::<S::Lane>::DEAD))
    }
}

/// For a window of 64-bit lanes that `is_open`. It is a fifth to two fifths faster than `Ruled`.
pub struct Open;

impl Step for Open {
    const RULED: bool = true;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, window: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        let is_wall = simd.equal(cell, simd.constant(window.wall_in_place::<i32>()));
        let (floor, dead) = (simd.constant(window.floor), simd.constant(Window::<S::Lane>::DEAD));
        simd.max_or_raise(is_wall, simd.sub(next, cell), floor, dead)
    }
}

/// For an open window that has no walls either, and a floor that is never met. The gain comes here.
pub struct Free;

impl Step for Free {
    const RULED: bool = true;

    #[inline(always)]
    fn enter<S: Simd>(simd: S, _: &Window<S::Lane>, next: S::V, cell: S::V) -> S::V {
        simd.sub(next, cell)
    }
}
