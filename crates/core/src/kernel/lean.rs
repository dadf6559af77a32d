//! The kernel for bare metal: one row at a time, in the least code. Such cores have few registers and
//! overlap no steps, so tiles and passes would gain them nothing, and a branch is cheaper than a choice
//! between two 64-bit values.

use super::step::Seen;
use crate::cell::{Cell, with_cell_type};
use crate::rules::{Debt, Rules};
use crate::{
    area::Area,
    error::Result,
    hints::{branch, opaque},
    map::Map,
};
use core::{cmp::Ordering, ops::Range};

/// As `sweep::sweep`, with nothing but dead cells to the right.
#[inline(never)]
pub fn sweep(rules: &Rules, area: &mut Area, edge: &mut [Debt]) -> Result {
    #[inline(never)]
    fn ruled<T: Cell>(rules: &Rules, map: &Map, index: usize, edge: &mut [Debt]) -> Result {
        row::<T>(*rules, map, index, edge, |_| {})
    }
    #[inline(never)]
    fn plain<T: Cell>(_: &Rules, map: &Map, index: usize, edge: &mut [Debt]) -> Result {
        row::<T>(Rules::PLAIN, map, index, edge, |_| {})
    }
    let (table, map) = (area.table(), area.map());
    let solve = with_cell_type!(map, T => if rules.is_plain() { plain::<T> } else { ruled::<T> });
    for index in (0..map.rows()).rev() {
        solve(rules, map, index, edge)?;
        let Some(table) = table else { continue };
        for (col, &debt) in edge.iter().enumerate().take(map.cols()) {
            // SAFETY: the area's table has a value for each of its cells.
            unsafe { table.at(index, col).cast_mut().cast::<i64>().write(rules.scale().of(debt)) };
        }
    }
    Ok(())
}

/// Turns `edge`, whose live debts are within the cap, from the debts below a row into its own. It tells
/// `note` of each cell, from right to left, how the debt below it compares with the one beside it.
#[inline(always)]
pub fn row<T: Cell>(
    rules: Rules,
    map: &Map,
    index: usize,
    edge: &mut [Debt],
    mut note: impl FnMut(Ordering),
) -> Result {
    assert!(size_of::<T>() == map.cell_size() && index < map.rows() && edge.len() == map.cols());
    let (mut address, back) =
        (map.layout().at(index, map.cols()), map.layout().col_stride.wrapping_neg());
    let (mut debt, mut seen) = (Debt::DEAD, Seen::default());
    let Range { start, end: mut slot } = edge.as_mut_ptr_range();
    while slot != start {
        slot = opaque(slot.wrapping_sub(1)).cast_mut();
        // SAFETY: it is a value of the edge.
        let below = unsafe { &mut *slot };
        if *below < debt {
            branch();
            note(Ordering::Less);
            debt = *below;
        } else {
            note(if *below == debt { Ordering::Equal } else { Ordering::Greater });
        }
        address = address.wrapping_offset(back);
        // SAFETY: it is a cell of the map, and of this type.
        let cell: i64 = unsafe { address.cast::<T>().read() }.into();
        if cell == T::WALL.into() && rules.walls {
            branch();
            debt = Debt::DEAD;
        } else {
            seen.note::<T>(cell);
            // A debt that passes the floor wraps round, so one test finds the floor, the cap and the dead.
            let was_alive = debt.is_alive();
            debt.0 = debt.0.wrapping_sub(cell);
            if debt > rules.cap() {
                branch();
                // Without a cap, a live debt can only have passed the floor.
                let is_floored = was_alive && (cell > 0 || !rules.has_cap());
                debt = Debt::ZERO;
                if !is_floored {
                    branch();
                    debt = Debt::DEAD;
                }
            }
        }
        *below = debt;
    }
    seen.check()
}
