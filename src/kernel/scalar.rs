//! The exact tile, in 64-bit integers.

use crate::area::Area;
use crate::error::{Error, Result, ensure};
use crate::map::{Cell, Map, with_cell_type};
use crate::platform::HOSTED;
use crate::rules::{NO_WAY, Rules, need};
use crate::workspace::Scratch;

/// Turns the bottom and right edges of `area` into its top and left edges.
#[inline(never)]
pub fn tile(rules: Rules, area: &Area, bottom: &mut [i64], right: &mut [i64]) -> Result {
    #[cfg(test)]
    crate::tile::tests::count_scalar_cells(bottom.len() * right.len());

    let map = area.map();
    if map.cell_size() == 8 {
        check_range(map, rules.walls)?;
    }
    if map.cols() < map.rows().min(16) {
        // Long rows spread the cost of starting one, and so narrow a tile stays in the cache.
        return along_rows(rules, &area.transposed(), right, bottom);
    }
    along_rows(rules, area, bottom, right)
}

#[inline(never)]
fn along_rows(rules: Rules, area: &Area, bottom: &mut [i64], right: &mut [i64]) -> Result {
    let map = area.map();
    // If the corner has a way out, then so has every cell, unless a rule blocks it.
    let open = bottom.last().min(right.last()) != Some(&NO_WAY);
    with_cell_type!(map.cell_size(), T => {
        if HOSTED && open && rules.is_plain() && !area.has_table() {
            rows::<T, _, 4>(Plain, map, bottom, right);
        } else {
            rows::<T, _, 1>(Ruled { rules, area: *area }, map, bottom, right);
        }
    });
    Ok(())
}

/// The debt of a whole `i32` map under `Rules::PLAIN`, in the fewest instructions. `slots` has
/// one for each column.
#[inline(always)]
pub fn rolling_row(map: &Map, slots: Scratch) -> i64 {
    let cols = slots.len();
    assert!(cols == map.cols() && map.cell_size() == 4);
    let enter = |next, row, col| {
        // SAFETY: rows and columns below stay within the map's, and the size is asserted above.
        Plain.enter::<i32>(next, unsafe { map.get_unchecked::<i32>(row, col) }, row, col)
    };
    let (last_row, mut debt) = (map.rows() - 1, Plain::BIAS);
    for col in (0..cols).rev() {
        debt = enter(debt, last_row, col);
        slots[col].write(debt);
    }
    for row in (0..last_row).rev() {
        debt = NO_WAY ^ Plain::BIAS;
        for col in (0..cols).rev() {
            // SAFETY: the last row has written every slot.
            let below = unsafe { slots[col].assume_init_mut() };
            debt = enter(Plain::lesser(debt, *below), row, col);
            *below = debt;
        }
    }
    debt ^ Plain::BIAS
}

/// The debt of a map of one column under `Rules::PLAIN`. There is no choice, so no edge is needed.
#[inline(always)]
pub fn corridor<T: Cell>(map: &Map) -> i64 {
    let enter = |next, row| Plain.enter::<T>(next, map.get::<T>(row, 0), row, 0);
    (0..map.rows()).rfold(Plain::BIAS, enter) ^ Plain::BIAS
}

fn check_range(map: &Map, walls: bool) -> Result {
    let fits = |cell| i32::try_from(cell).is_ok() || (walls && cell == i64::MIN);
    let row_fits = |row| (0..map.cols()).all(|col| fits(map.get::<i64>(row, col)));
    ensure((0..map.rows()).all(row_fits), Error::Overflow)
}

/// One step of the recurrence.
trait Step: Copy {
    /// `enter` takes and gives debts with these bits flipped, which must keep their order.
    const BIAS: i64;
    fn enter<T: Cell>(self, next: i64, cell: i64, row: usize, col: usize) -> i64;

    #[inline(always)]
    fn lesser(a: i64, b: i64) -> i64 {
        a.min(b)
    }
}

#[derive(Clone, Copy)]
struct Plain;

impl Step for Plain {
    /// With the floor at `i64::MIN`, the subtraction's overflow flag says when it is met.
    const BIAS: i64 = i64::MIN;

    #[inline(always)]
    fn enter<T: Cell>(self, next: i64, cell: i64, _: usize, _: usize) -> i64 {
        let (debt, floored) = next.overflowing_sub(cell);
        core::hint::select_unpredictable(floored, i64::MIN, debt)
    }

    /// All values have the same sign, and some CPUs select faster on an unsigned comparison.
    #[inline(always)]
    fn lesser(a: i64, b: i64) -> i64 {
        (a as u64).min(b as u64) as i64
    }
}

#[derive(Clone, Copy)]
struct Ruled<'a> {
    rules: Rules,
    area: Area<'a>,
}

impl Step for Ruled<'_> {
    const BIAS: i64 = 0;

    #[inline(always)]
    fn enter<T: Cell>(self, next: i64, cell: i64, row: usize, col: usize) -> i64 {
        let debt = self.rules.enter(next, cell, T::LOWEST);
        self.area.record(row, col, need(debt));
        debt
    }
}

#[inline(always)]
fn rows<T: Cell, S: Step, const N: usize>(
    step: S,
    map: &Map,
    bottom: &mut [i64],
    right: &mut [i64],
) {
    let mut end = map.rows();
    while N > 1 && end >= N && map.cols() >= N {
        end -= N;
        skewed::<T, S, N>(step, map, end, bottom, right);
    }
    for row in (0..end).rev() {
        skewed::<T, S, 1>(step, map, row, bottom, right);
    }
}

/// Solves `N` rows from `top` down. A row is one chain of dependent steps, so each row trails the
/// one below by a column, which gives the CPU `N` independent steps at a time.
#[inline(always)]
fn skewed<T: Cell, S: Step, const N: usize>(
    step: S,
    map: &Map,
    top: usize,
    bottom: &mut [i64],
    right: &mut [i64],
) {
    let cols = bottom.len();
    assert!(
        top + N <= map.rows()
            && N <= cols
            && cols == map.cols()
            && size_of::<T>() == map.cell_size()
    );
    let right = &mut right[top..top + N];
    let mut debts: [i64; N] = core::array::from_fn(|row| right[row] ^ S::BIAS);

    // Moves `rows` on, the first of them to `col` and each further one a column more to the left.
    let mut advance = inlined!(|rows: core::ops::Range<usize>, col: usize| {
        for row in rows.clone() {
            let col = col - (row - rows.start);
            // SAFETY: the three loops below keep `col` under `cols`, and the rest is asserted above.
            let (cell, edge) =
                unsafe { (map.get_unchecked::<T>(top + row, col), bottom.get_unchecked_mut(col)) };
            let below = if row + 1 < N { debts[row + 1] } else { *edge ^ S::BIAS };
            debts[row] = step.enter::<T>(S::lesser(below, debts[row]), cell, top + row, col);
            if row == 0 {
                *edge = debts[row] ^ S::BIAS;
            }
        }
    });
    for first in (1..N).rev() {
        advance(first..N, cols - 1);
    }
    for col in (N - 1..cols).rev() {
        advance(0..N, col);
    }
    for end in (1..N).rev() {
        advance(0..end, end - 1);
    }
    for (edge, debt) in right.iter_mut().zip(debts) {
        *edge = debt ^ S::BIAS;
    }
}
