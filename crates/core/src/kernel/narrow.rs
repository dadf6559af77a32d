//! The scalar kernel for packed `i32` under the plain rules, where one side is a few cells long.
//!
//! There is a copy for each such length, which keeps a whole line in registers and has nothing to set up.

use super::step::{Needs, Plain, Seen, Step};
use crate::{hints::opaque, rules::Debt, rules::Goal, workspace::Scratch};
use core::mem::MaybeUninit;

/// The longest lines of `debt`, `debt_by_columns` and `table`.
pub const COLS: usize = 10;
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
        lines::<N>(Plain, Debt::of(exit), rows::<N>(cells), |_| {})
    }
    copy_for!(cols, debt: fn(&[i32], i64) -> Debt, COLS, 1 2 3 4 5 6 7 8 9 10)(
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
            move |row: usize| unsafe { top.add(row * cols).read() }
        });
        lines::<N>(Plain, Debt::of(exit), columns, |_| {})
    }
    copy_for!(rows, debt: fn(&[i32], i64) -> Debt, ROWS, 1 2 3 4 5 6 7 8)(cells, goal.exit_amount())
}

/// Fills `table`, which has a slot for each cell, for rows of at most `TABLE_COLS` cells.
#[inline(always)]
pub fn table(cells: &[i32], cols: usize, table: Scratch) {
    fn fill<const N: usize>(cells: &[i32], table: Scratch) {
        let mut slots = table.as_chunks_mut::<N>().0.iter_mut();
        lines::<N>(Needs, Debt(1), rows::<N>(cells), |needs| {
            if let Some(slots) = slots.next_back() {
                *slots = needs.map(|need| MaybeUninit::new(need.0));
            }
        });
    }
    copy_for!(cols, fill: fn(&[i32], Scratch), TABLE_COLS, 1 2 3 4 5 6 7 8)(cells, table);
}

/// From the bottom up, with no division to count them.
#[inline(always)]
fn rows<const N: usize>(mut cells: &[i32]) -> impl Iterator<Item = impl Fn(usize) -> i32> {
    core::iter::from_fn(move || {
        let row;
        (cells, row) = cells.split_last_chunk::<N>()?;
        Some(move |col: usize| row[col])
    })
}

/// Takes lines of cells from the exit on, and gives `solved` the values of each. Returns that of the
/// first cell.
#[inline(always)]
fn lines<const N: usize>(
    step: impl Step,
    exit: Debt,
    lines: impl Iterator<Item = impl Fn(usize) -> i32>,
    mut solved: impl FnMut([Debt; N]),
) -> Debt {
    let mut debts = [Debt::DEAD; N];
    debts[N - 1] = exit;
    for line in lines {
        let mut beside = debts[N - 1];
        for (index, debt) in debts.iter_mut().enumerate().rev() {
            beside = step.enter(beside.min(*debt), line(index), &mut Seen::default());
            *debt = beside;
        }
        solved(debts);
    }
    debts[0]
}
