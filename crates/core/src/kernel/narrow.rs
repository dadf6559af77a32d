//! The scalar kernel for packed `i32` under the plain rules, where one side is a few cells long.
//!
//! There is a copy for each such length, which keeps a whole line in registers and has nothing to set up.

use crate::hints::{inlined, lesser, opaque, unrolled};
use crate::rules::{Debt, Goal, NO_WAY, need_before};
use crate::{plan, workspace::Scratch};
use core::ops::Range;

/// The longest lines of `debt`, `debt_by_columns` and `table`. x86-64 has no registers for more.
pub const COLS: usize = 11;
pub const ROWS: usize = 8;
pub const TABLE_COLS: usize = 8;

/// The copy of `$function` for `$len`, which is among these lengths from 1 to `$most`.
macro_rules! copy_for {
    ($len:expr, $function:ident: $type:ty, $most:ident, $($length:literal)*) => {{
        let copies: &[$type; $most] = &[$($function::<$length>),*];
        copies[$len - 1]
    }};
}

/// The debt of the first cell, for rows of at most `COLS` cells.
#[inline(always)]
pub fn debt(cells: &[i32], cols: usize, goal: Goal) -> Debt {
    fn debt<const N: usize>(cells: &[i32], exit: i64) -> Debt {
        let rows =
            rows::<N>(cells).map(|row| move |col: usize, next: Debt| next.before(row[col].into()));
        lines::<N>(Debt::of(exit), Debt::HIGHEST, rows)
    }
    copy_for!(cols, debt: fn(&[i32], i64) -> Debt, COLS, 1 2 3 4 5 6 7 8 9 10 11)(
        cells,
        goal.exit_amount(),
    )
}

/// The same, for at most `ROWS` rows.
#[inline(always)]
pub fn debt_by_columns(cells: &[i32], rows: usize, goal: Goal) -> Debt {
    fn debt<const N: usize>(cells: &[i32], exit: i64) -> Debt {
        let cols = cells.len() / N;
        let columns = (0..cols).rev().map(|col| {
            let top = opaque(cells.as_ptr().wrapping_add(col));
            // SAFETY: `lines` asks for rows below `N`, so this is among the first `N * cols` cells.
            move |row: usize, next: Debt| next.before(unsafe { top.add(row * cols).read() }.into())
        });
        lines::<N>(Debt::of(exit), Debt::HIGHEST, columns)
    }
    copy_for!(rows, debt: fn(&[i32], i64) -> Debt, ROWS, 1 2 3 4 5 6 7 8)(cells, goal.exit_amount())
}

/// Fills `table`, which has a slot for each cell, for rows of at most `TABLE_COLS` cells.
#[inline(always)]
pub fn table(cells: &[i32], cols: usize, table: Scratch) {
    fn fill<const N: usize>(cells: &[i32], table: Scratch) {
        let mut table = &mut table[..cells.len()];
        let rows = rows::<N>(cells).map_while(|row| {
            let slots;
            (table, slots) = core::mem::take(&mut table).split_last_chunk_mut::<N>()?;
            Some(move |col: usize, next: Debt| {
                Debt(*slots[col].write(need_before(next.0, row[col].into())))
            })
        });
        // Needs are ordered as debts are.
        lines::<N>(Debt(1), Debt(NO_WAY), rows);
    }
    copy_for!(cols, fill: fn(&[i32], Scratch), TABLE_COLS, 1 2 3 4 5 6 7 8)(cells, table);
}

/// From the bottom up, with no division to count them.
#[inline(always)]
fn rows<const N: usize>(mut cells: &[i32]) -> impl Iterator<Item = &[i32; N]> {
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
    let next = |debts: &[Debt; N], index: usize| match debts.get(index + 1) {
        Some(beside) => Debt(lesser(debts[index].0, beside.0)),
        None => debts[index],
    };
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
