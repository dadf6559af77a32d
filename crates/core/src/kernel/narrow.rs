//! The scalar kernel for packed cells where one side is a few cells long, mostly for `i32` under the plain rules.
//!
//! It keeps a whole line in registers and has nothing to set up. Most such lengths have a copy of their own.

use super::step::{Live, Seen, Step};
use crate::error::{Error, Result, ensure};
use crate::hints::{apart, branch, hidden, inlined, opaque, unrolled};
use crate::rules::{Debt, Goal, NO_WAY, need_before};
use crate::{cell::Cell, plan, workspace::Scratch};
use core::ops::Range;

/// The longest lines of `debt`, `debt_by_columns` and `table`. x86-64 has no registers for more.
pub const COLS: usize = 11;
pub const ROWS: usize = 8;
pub const TABLE_COLS: usize = 8;
/// Those of `any_debt`.
pub const THIN_COLS: usize = 6;
/// For every type of cell and set of rules, it has a copy for each width up to this, and one for all the others. Beyond
/// `THIN_COLS`, the passes of `scalar.rs` are as fast under a cap.
pub const FEW_COLS: usize = 3;

/// The copy of `$function` for `$len`, which is among these lengths from 1 to `$most`.
macro_rules! copy_for {
    ($len:expr, $function:ident: $type:ty, $most:ident, $($length:literal)*) => {{
        // Each crate that inlines this would have its own copy of a constant.
        static COPIES: [$type; $most] = [$($function::<$length>),*];
        COPIES[$len - 1]
    }};
}

/// The debt of the first cell, for rows of at most `COLS` cells.
#[inline(always)]
pub fn debt(cells: &[i32], cols: usize, goal: Goal) -> Debt {
    fn debt<const N: usize>(cells: &[i32], exit: i64) -> Debt {
        let rows = rows::<_, N>(cells)
            .map(|row| move |col: usize, next: Debt| next.before(row[col].into()));
        lines::<N>(Debt::of(exit), Debt::HIGHEST, rows)
    }
    copy_for!(cols, debt: fn(&[i32], i64) -> Debt, COLS, 1 2 3 4 5 6 7 8 9 10 11)(
        cells,
        goal.exit_amount(),
    )
}

/// The same, for at most `ROWS` rows.
#[inline(always)]
pub fn debt_by_columns(cells: &[i32], rows: usize, cols: usize, goal: Goal) -> Debt {
    /// # Safety
    /// There are `N * cols` cells.
    unsafe fn debt<const N: usize>(cells: *const i32, cols: usize, exit: i64) -> Debt {
        let columns = (0..cols).rev().map(|col| {
            let top = opaque(cells.wrapping_add(col));
            // SAFETY: `lines` asks for rows below `N`, so this is among the first `N * cols` cells.
            move |row: usize, next: Debt| next.before(unsafe { top.add(row * cols).read() }.into())
        });
        lines::<N>(Debt::of(exit), Debt::HIGHEST, columns)
    }
    let copy =
        copy_for!(rows, debt: unsafe fn(*const i32, usize, i64) -> Debt, ROWS, 1 2 3 4 5 6 7 8);
    assert!(rows.checked_mul(cols) == Some(cells.len()));
    // SAFETY: as just asserted.
    unsafe { copy(cells.as_ptr(), cols, goal.exit_amount()) }
}

/// The debt of the first cell for the least HP, with any cells and rules, for rows of at most `THIN_COLS` cells.
#[inline(always)]
pub fn any_debt<T: Cell, S: Step>(cells: &[T], cols: usize, step: S) -> Result<Debt> {
    match cols {
        _ if apart(cols == 1) => debt_within::<T, S, 1, 1>(cells, cols, step),
        2 => debt_within::<T, S, 2, 2>(cells, cols, step),
        FEW_COLS => debt_within::<T, S, FEW_COLS, FEW_COLS>(cells, cols, step),
        _ => debt_within::<T, S, { FEW_COLS + 1 }, THIN_COLS>(cells, cols, step),
    }
}

/// `any_debt` for rows of `FEWEST..=N` cells. A row's last cell has the last register, and the steps for which it has no cell are
/// left out.
#[inline(always)]
fn debt_within<T: Cell, S: Step, const FEWEST: usize, const N: usize>(
    mut cells: &[T],
    cols: usize,
    step: S,
) -> Result<Debt> {
    ensure((FEWEST..=N).contains(&cols), Error::Unsupported)?;
    let (mut debts, mut first, seen) = ([S::OUTSIDE; N], S::OUTSIDE, &mut Seen::default());
    debts[N - 1] = Debt::ZERO;
    loop {
        // These keep the loop from being unrolled, or copied for each width. One test then serves the first `FEWEST` steps.
        branch();
        let cols = if FEWEST == N { N } else { hidden(cols) };
        let Some(start) = cells.len().checked_sub(cols).filter(|_| apart(cols >= FEWEST)) else {
            break;
        };
        let row;
        (cells, row) = cells.split_at(start);
        backwards(
            0..N,
            inlined!(|index: usize| {
                if apart(N - index <= row.len()) {
                    first =
                        step.enter(next::<S>(&debts, index), row[row.len() - (N - index)], seen);
                    debts[index] = first;
                }
            }),
        );
    }
    seen.check().map(|()| S::result(first))
}

/// Fills `table`, which has a slot for each cell, for rows of at most `TABLE_COLS` cells. The copies give the result, so that a
/// caller can end by jumping to one.
#[inline(always)]
pub fn table(cells: &[i32], cols: usize, table: Scratch) -> Result {
    fn fill<const N: usize>(cells: &[i32], table: Scratch) -> Result {
        let mut table = table.get_mut(..cells.len()).ok_or(Error::BufferTooSmall)?;
        let rows = rows::<_, N>(cells).map_while(|row| {
            let slots;
            (table, slots) = core::mem::take(&mut table).split_last_chunk_mut::<N>()?;
            Some(move |col: usize, next: Debt| {
                Debt(*slots[col].write(need_before(next.0, row[col].into())))
            })
        });
        // Needs are ordered as debts are.
        lines::<N>(Debt(1), Debt(NO_WAY), rows);
        Ok(())
    }
    copy_for!(cols, fill: fn(&[i32], Scratch) -> Result, TABLE_COLS, 1 2 3 4 5 6 7 8)(cells, table)
}

/// The same, or for one row of any length. On a short one, the call of a copy would take a fifth of the time.
#[inline(always)]
pub fn table_of_row_or_rows(cells: &[i32], [rows, cols]: [usize; 2], table: Scratch) -> Result {
    if rows != 1 {
        return self::table(cells, cols, table);
    }
    let mut need = 1;
    for (slot, &cell) in table.iter_mut().zip(cells).rev() {
        // This keeps the loop from being unrolled.
        branch();
        need = *slot.write(need_before(need, cell.into()));
    }
    Ok(())
}

/// Likewise the gain of one row or column, which has only one route.
#[inline(always)]
pub fn gain_of_line(cells: &[i32]) -> i64 {
    /// The compiler takes this sum in vectors, which a short line would not repay.
    #[inline(never)]
    fn of_long_line(cells: &[i32]) -> i64 {
        cells.iter().map(|&cell| i64::from(cell)).sum()
    }
    if cells.len() > 32 {
        return of_long_line(cells);
    }
    cells.iter().rev().inspect(|_| branch()).map(|&cell| i64::from(cell)).sum()
}

/// From the bottom up, with no division to count them.
#[inline(always)]
fn rows<T, const N: usize>(mut cells: &[T]) -> impl Iterator<Item = &[T; N]> {
    core::iter::from_fn(move || {
        let row;
        (cells, row) = cells.split_last_chunk()?;
        Some(row)
    })
}

/// Takes `lines` from the exit on, and returns the debt of the first cell. Given the lesser debt after its cell
/// at an index, a line gives the debt of that cell. None is above `highest`, which stands for those beyond the map.
#[inline(always)]
fn lines<const N: usize>(
    exit: Debt,
    highest: Debt,
    mut lines: impl Iterator<Item = impl FnMut(usize, Debt) -> Debt>,
) -> Debt {
    let mut debts = [highest; N];
    debts[N - 1] = exit;
    let next = |debts: &[Debt; N], index: usize| next::<Live>(debts, index);
    if N < plan::HALVED_LINE {
        for mut line in lines {
            backwards(0..N, inlined!(|index| debts[index] = line(index, next(&debts, index))));
        }
        return debts[0];
    }
    // The first half of each line goes together with the second half of the next.
    let (Some(mut behind), mut beside) = (lines.next(), exit) else { return Debt::DEAD };
    backwards(
        N / 2..N,
        inlined!(|index| {
            beside = behind(index, beside);
            debts[index] = beside;
        }),
    );
    for mut line in lines {
        backwards(
            N / 2..N,
            inlined!(|index: usize| {
                if let Some(index) = index.checked_sub(N.div_ceil(2)) {
                    debts[index] = behind(index, next(&debts, index));
                }
                debts[index] = line(index, next(&debts, index));
            }),
        );
        behind = line;
    }
    backwards(0..N / 2, inlined!(|index| debts[index] = behind(index, next(&debts, index))));
    debts[0]
}

/// The lesser debt after the cell at `index`, once the later cells of its line are solved.
#[inline(always)]
fn next<S: Step>(debts: &[Debt], index: usize) -> Debt {
    match debts.get(index + 1) {
        Some(&beside) => S::lesser(debts[index], beside),
        None => debts[index],
    }
}

/// Calls `work` for each of at most six `indices`, the last first, and is certain to be unrolled.
#[inline(always)]
fn backwards(indices: Range<usize>, mut work: impl FnMut(usize)) {
    assert!(indices.len() <= 6);
    unrolled!(2, |group: usize| unrolled!(3, |index: usize| {
        if 3 * group + index < indices.len() {
            work(indices.end - 1 - 3 * group - index);
        }
    }));
}
