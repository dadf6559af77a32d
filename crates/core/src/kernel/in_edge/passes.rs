//! The loop that takes a band through its edge, a few rows in each pass.

use super::lone_step::LoneStep;
use crate::hints::{align_loop_after_set_up, apart, hidden, opaque, seldom, unrolled};
use crate::kernel::step::Seen;
use crate::kernel::value_step::{CappedHp, CappedNeeds, Hp, Needs, WALL};
use crate::{cell::Cell, error::Result, layout::Layout, map::Map};
use core::hint::{assert_unchecked, select_unpredictable};

/// The rules, as the steps test them.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The value of a wall, or if there are none, one that no valid cell has.
    pub wall: i64,
    /// What `CappedNeeds` or `CappedHp` holds.
    pub cap: i64,
}

/// A copy of `passes`.
pub type Kernel = unsafe fn(&Map, &mut [i64], Limits) -> Result;

/// A step that has such copies.
pub trait BandStep: LoneStep {
    const HAS_RULES: bool;
    fn new(cap: i64) -> Self;
}

macro_rules! band_steps {
    ($($step:ty: $has_rules:literal, $new:expr;)*) => {$(
        impl BandStep for $step {
            const HAS_RULES: bool = $has_rules;
            #[inline(always)]
            fn new(cap: i64) -> Self {
                $new(cap)
            }
        }
    )*};
}
band_steps! {
    Needs: false, |_| Needs;
    Hp: false, |_| Hp;
    CappedNeeds: true, |cap| CappedNeeds(cap as u64);
    CappedHp: true, CappedHp;
}

/// Turns `edge` from the values before `band` into those of its last row.
///
/// For needs, the edge may be longer than the rows, if there are two. They then lie *side by side*: the top one has the start of
/// the edge, the other has its end, and neither leads to the other.
///
/// # Safety
/// The cells are `T`, and the edge has as many values as that says.
#[inline(never)]
pub unsafe fn passes<T: Cell, S: BandStep>(band: &Map, edge: &mut [i64], limits: Limits) -> Result {
    let (mut cells, mut left, mut gap) = (band.layout(), band.rows(), 0);
    if !S::IS_REACH {
        (cells, gap) = (cells.reversed(left, band.cols()), hidden(edge.len() - band.cols()));
    }
    let seen = &mut Seen::default();
    // SAFETY: so many rows are left from `cells` on, and they have that type. Only two have a gap, which is within the edge.
    unsafe {
        assert_unchecked(gap < edge.len());
        // A step with rules is too long to gain much by a third row. Four rows are better taken as two pairs.
        while !S::HAS_RULES && apart(left > 2) && hidden(left) != 4 {
            pass::<T, S, 3>(cells, edge, 0, limits, seen);
            (cells.origin, left) = (cells.at(3, 0), left - 3);
        }
        while left >= 2 {
            pass::<T, S, 2>(cells, edge, gap, limits, seen);
            (cells.origin, left) = (cells.at(2, 0), left - 2);
        }
        if left == 1 {
            if S::IS_REACH && !S::HAS_RULES {
                align_loop_after_set_up();
            }
            pass::<T, S, 1>(cells, edge, 0, limits, seen);
        }
    }
    seen.check()
}

/// Rows that lie side by side have their values so wide a `gap` apart.
///
/// # Safety
/// `cells` has `N` rows of readable `T`, in the order in which they are solved. Each is as long as `edge` less the gap.
#[inline(always)]
unsafe fn pass<T: Cell, S: BandStep, const N: usize>(
    mut cells: Layout,
    edge: &mut [i64],
    gap: usize,
    limits: Limits,
    seen: &mut Seen,
) {
    let (step, wall) = (S::new(limits.cap), S::HAS_RULES.then_some(limits.wall));
    let (mut states, mut lone) = ([S::state::<false>(S::FAR); N], (S::DEAD, S::DEAD));
    let (mut cols, edge) = (0..edge.len() - gap, edge.as_mut_ptr());
    while let Some(col) = if S::IS_REACH { cols.next() } else { cols.next_back() } {
        // SAFETY: as promised by the caller.
        unsafe {
            let (first, last) = (edge.add(gap).add(col), edge.add(col));
            let (mut state, mut value) = (S::state::<false>(*first), 0);
            unrolled!(N, |row: usize| {
                // A loop of its own would be little faster, and the copies of that would take much room.
                if row > 0 && gap > 0 {
                    seldom();
                    (*first, state) = (value, S::state::<false>(*last));
                }
                let cell = read::<T>(cells.at(row, 0));
                let is_wall = Some(cell) == wall;
                seen.note::<T>(select_unpredictable(is_wall, wall.unwrap_or(0) & i64::MAX, cell));
                // A cell beyond 32 bits fails the call, but must not overflow the step before then. Those of needs wrap.
                let cell = if S::IS_REACH { (cell as i32).into() } else { cell };
                let cell = select_unpredictable(is_wall, WALL, cell);
                if N == 1 {
                    lone = step.enter_alone(lone, *first, cell);
                    value = lone.1;
                } else {
                    (state, value) = step.enter::<false>(S::better(states[row], state), cell);
                    states[row] = state;
                }
            });
            (*last, cells.origin) = (value, opaque(cells.at(0, 1)));
        }
    }
}

/// # Safety
/// There is a readable `T` at that `address`.
#[inline(always)]
pub unsafe fn read<T: Cell>(address: *const u8) -> i64 {
    // SAFETY: as promised by the caller.
    unsafe { address.cast::<T>().read() }.into()
}
