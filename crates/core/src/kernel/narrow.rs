//! The scalar kernel for packed rows of a few `i32` under the plain rules.
//!
//! There is a copy for each width, which keeps a whole row in registers and has nothing to set up.

use super::step::{Needs, Plain, Seen, Step};
use crate::{plan::REGISTER_COLS, rules::Debt, workspace::Scratch};
use core::mem::MaybeUninit;

/// Calls the copy of `$function` for rows of `$cols` cells, from 1 to `REGISTER_COLS`.
macro_rules! of_width {
    ($cols:expr, $function:ident: $type:ty) => {{
        let copies: &[$type; REGISTER_COLS] = &[
            $function::<1>,
            $function::<2>,
            $function::<3>,
            $function::<4>,
            $function::<5>,
            $function::<6>,
            $function::<7>,
            $function::<8>,
        ];
        copies[$cols - 1]
    }};
}

/// The debt of the first cell.
#[inline(always)]
pub fn debt(cells: &[i32], cols: usize) -> Debt {
    fn debt<const N: usize>(cells: &[i32]) -> Debt {
        rows::<N>(Plain, Debt::ZERO, cells, |_| {})
    }
    of_width!(cols, debt: fn(&[i32]) -> Debt)(cells)
}

/// Fills `table`, which has a slot for each cell.
#[inline(always)]
pub fn table(cells: &[i32], cols: usize, table: Scratch) {
    fn fill<const N: usize>(cells: &[i32], table: Scratch) {
        let mut slots = table.as_chunks_mut::<N>().0.iter_mut();
        rows::<N>(Needs, Debt(1), cells, |needs| {
            if let Some(slots) = slots.next_back() {
                *slots = needs.map(|need| MaybeUninit::new(need.0));
            }
        });
    }
    of_width!(cols, fill: fn(&[i32], Scratch))(cells, table);
}

/// Gives `solved` each row's values, from the bottom up, and returns that of the first cell.
#[inline(always)]
fn rows<const N: usize>(
    step: impl Step,
    exit: Debt,
    mut cells: &[i32],
    mut solved: impl FnMut([Debt; N]),
) -> Debt {
    let mut debts = [Debt::DEAD; N];
    debts[N - 1] = exit;
    while let Some((above, row)) = cells.split_last_chunk::<N>() {
        let mut beside = debts[N - 1];
        for (debt, &cell) in debts.iter_mut().zip(row).rev() {
            beside = step.enter(beside.min(*debt), cell, &mut Seen::default());
            *debt = beside;
        }
        solved(debts);
        cells = above;
    }
    debts[0]
}
