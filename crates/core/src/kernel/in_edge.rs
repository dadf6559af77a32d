//! The scalar kernel for bands, of needs or of HP. It works on the caller's edge as it is, and so has nothing to convert.

use super::value_step::{CappedHp, CappedNeeds, Hp, Needs, WALL};
use super::{lone_step::LoneStep, step::Seen};
use crate::cell::{Cell, with_cell_type};
use crate::hints::{opaque, unrolled};
use crate::layout::{Layout, MAX_SIDES};
use crate::rules::{NO_WAY, Rules};
use crate::{error::Result, map::Map};
use core::hint::{assert_unchecked, select_unpredictable};

/// Whether no need of such a band, from any valid edge, can come so near `NO_WAY` that the steps take it for dead.
#[inline(always)]
pub fn takes(band: &Map) -> bool {
    band.rows() + band.cols() < MAX_SIDES
}

/// Turns `edge` from the valid values before a `band` that it `takes` into those of its last row.
#[inline(always)]
pub fn solve(rules: Rules, band: &Map, edge: &mut [i64]) -> Result {
    #[cfg(test)]
    super::tests::count_scalar_cells(band.len());

    assert!(edge.len() == band.cols());
    let has_way = edge[edge.len() - 1] != NO_WAY;
    // SAFETY: the cells have that type, and the edge has their width.
    with_cell_type!(band, T => unsafe {
        let wall = if rules.walls { Into::<i64>::into(T::WALL) } else { i64::MAX };
        match rules.is_reach {
            false if rules.is_plain() && has_way => rows::<T, _, false>(band, edge, Needs, wall),
            false => rows::<T, _, true>(band, edge, CappedNeeds::new(rules), wall),
            // To keep the library small, only `i32` has this copy.
            true if size_of::<T>() == 4 && rules == Rules::PLAIN.for_reach() => rows::<T, _, false>(band, edge, Hp, wall),
            true => rows::<T, _, true>(band, edge, CappedHp(rules.cap().live_need()), wall),
        }
    })
}

/// If it has `WALLS`, they are the cells of this value. Two rows at a time hide most of a step's latency.
///
/// # Safety
/// The cells are `T`, and `edge` has a value for each column.
#[inline(never)]
unsafe fn rows<T: Cell, S: LoneStep, const WALLS: bool>(
    band: &Map,
    edge: &mut [i64],
    step: S,
    wall: i64,
) -> Result {
    let (mut cells, mut left) = (band.layout(), band.rows());
    if !S::IS_REACH {
        cells = cells.reversed(left, edge.len());
    }
    let (wall, seen) = (WALLS.then_some(wall), &mut Seen::default());
    // SAFETY: so many rows are left from `cells` on, and they have that type and length, which is never 0.
    unsafe {
        assert_unchecked(!edge.is_empty());
        while left >= 2 {
            pass::<T, S, 2>(cells, edge, step, wall, seen);
            (cells.origin, left) = (cells.at(2, 0), left - 2);
        }
        if left == 1 {
            pass::<T, S, 1>(cells, edge, step, wall, seen);
        }
    }
    seen.check()
}

/// # Safety
/// `cells` has `N` rows of readable `T`, in the order in which they are solved, and each is as long as `edge`.
#[inline(always)]
unsafe fn pass<T: Cell, S: LoneStep, const N: usize>(
    mut cells: Layout,
    edge: &mut [i64],
    step: S,
    wall: Option<i64>,
    seen: &mut Seen,
) {
    let (mut states, mut draft, mut slots) =
        ([S::state::<false>(S::DEAD); N], S::DEAD, edge.iter_mut());
    while let Some(slot) = if S::IS_REACH { slots.next() } else { slots.next_back() } {
        let (mut state, mut value) = (S::state::<false>(step.admit(*slot)), 0);
        unrolled!(N, |row: usize| {
            // SAFETY: as promised by the caller.
            let cell: i64 = unsafe { cells.at(row, 0).cast::<T>().read() }.into();
            let is_wall = Some(cell) == wall;
            // A cell beyond 32 bits fails the call, but must not overflow the step before then.
            seen.note::<T>(select_unpredictable(is_wall, wall.unwrap_or(0) & i64::MAX, cell));
            let cell = select_unpredictable(is_wall, WALL, (cell as i32).into());
            if N == 1 {
                (draft, value) = step.enter_alone(draft, *slot, cell);
            } else {
                (state, value) = step.enter::<false>(S::better(states[row], state), cell);
                states[row] = state;
            }
        });
        (*slot, cells.origin) = (value, opaque(cells.at(0, 1)));
    }
}
