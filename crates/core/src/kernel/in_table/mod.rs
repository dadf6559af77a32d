//! The scalar kernel for tables, of needs or of HP. A table is its own edge, so the map may have any size.
//!
//! For needs with no rules, and for such reach on `i32`, it reads the cells where they lie. Otherwise it copies a piece
//! of the map into the table, and there turns each cell into its value. That copy deals with the type of the cells,
//! their range and their walls, mostly in vectors, so that one short loop serves all such maps.

mod rows;
mod widen;

use super::tile::Job;
use super::value_step::{CappedHp, CappedNeeds, Hp, Needs, Step};
use crate::cell::{Cell, with_cell_type};
use crate::rules::{Debt, Rules};
use crate::{area::Area, error::Result, hints::opaque, layout::Layout, plan};
use crate::{map::Map, workspace::Scratch};
use rows::{Line, Rows};

/// Fills the table of a whole map, and returns the debt of its first cell, if the live debt `exit` follows its last.
#[inline(never)]
pub fn whole(job: &Job, area: &mut Area, exit: Debt) -> Result<Debt> {
    whole_inline(job, area, exit)
}

/// `whole`, for the maps that would notice another call.
#[inline(always)]
pub fn whole_inline(job: &Job, area: &mut Area, exit: Debt) -> Result<Debt> {
    let (rules, exit) = (job.rules, job.rules.scale().of_live(exit));
    match area.map().cell_size() {
        _ if rules.is_plain() => {
            with_cell_type!(area.map(), T => directly::<T, _>(Needs, area, exit))
        }
        4 if rules.is_plain_reach() => directly::<i32, _>(Hp, area, exit),
        _ => {
            let dead = if rules.is_reach { Line::dead::<Hp>() } else { Line::dead::<Needs>() };
            // SAFETY: such a line has any length.
            unsafe { in_place(&{ *job }, area, &[dead; 2], exit) }
        }
    }?;
    // SAFETY: the table has been filled.
    Ok(rules.debt(unsafe { table_of(area).origin.cast::<i64>().read() }))
}

/// `whole` for the needs of packed cells under the plain rules, in rows of at least four. The strides are constants,
/// which saves a small map up to a tenth of its time.
#[inline(never)]
pub fn packed(cells: &[i32], rows: usize, cols: usize, table: Scratch) -> Result {
    let area = &mut Area::with_table(Map::new(cells, rows, cols)?, table);
    let rows = Rows::new(area, [Line::dead::<Needs>(); 2], 1, false);
    // SAFETY: the cells have that type, and such a line has any length.
    unsafe { rows.solve::<i32, _, false>(Needs) }
}

/// Fills the table of a tile, and turns its bottom and right edges into its top and left edges.
#[inline(never)]
pub fn tile(job: &Job, area: &mut Area, bottom: &mut [Debt], right: &mut [Debt]) -> Result {
    assert!(bottom.len() == area.map().cols() && right.len() == area.map().rows());
    let (rules, table, mut edges) = (job.rules, table_of(area), [bottom, right]);
    let scale = rules.scale();
    for debt in edges.iter_mut().flat_map(|edge| edge.iter_mut()) {
        debt.0 = scale.of(*debt);
    }
    let lines = edges.each_ref().map(|edge| Line::backwards(edge));
    // SAFETY: the edges are as long as the sides.
    unsafe { in_place(job, area, &lines, scale.dead) }?;
    for (edge, table) in edges.into_iter().zip([table, table.transposed()]) {
        for (index, debt) in edge.iter_mut().enumerate() {
            // SAFETY: that is in the table's first row or column, which has been filled.
            *debt = rules.debt(unsafe { opaque(table.at(0, index)).cast::<i64>().read() });
        }
    }
    Ok(())
}

#[inline(always)]
fn table_of(area: &mut Area) -> Layout {
    let Some(table) = area.table() else { unreachable!() };
    table
}

#[inline(never)]
fn directly<T: Cell, S: Step>(step: S, area: &mut Area, exit: i64) -> Result {
    #[cfg(test)]
    super::tests::count_scalar_cells(area.map().len());

    assert!(size_of::<T>() == area.map().cell_size());
    let transpose = plan::transposes_scalar_table(table_of(area), area.map());
    let rows = Rows::new(area, [Line::dead::<S>(); 2], exit, transpose);
    // SAFETY: the cells have that type, and such a line has any length.
    unsafe { rows.solve::<T, _, false>(step) }
}

/// Fills the area's table, given the values below it and beside it. An `exit` that is alive replaces the value
/// beside its last cell.
///
/// # Safety
/// The lines are as long as those sides, and have no value in the area's table.
#[inline(never)]
unsafe fn in_place(job: &Job, area: &mut Area, lines: &[Line; 2], exit: i64) -> Result {
    let solve = if area.map().len() > plan::TABLE_PIECE_CELLS { in_pieces } else { piece };
    // SAFETY: as promised by the caller.
    unsafe { solve(job, area, lines, exit) }
}

/// # Safety
/// As for `in_place`.
#[inline(never)]
unsafe fn in_pieces(job: &Job, area: &mut Area, lines: &[Line; 2], mut exit: i64) -> Result {
    let (rows, cols, table) = (area.map().rows(), area.map().cols(), table_of(area));
    let ((height, width), [mut row, mut col]) =
        (plan::table_piece(table, area.map()), [rows, cols]);
    while row > 0 {
        let (top, left) = (row.saturating_sub(height), col.saturating_sub(width));
        let below = Line { last: table.at(row, col - 1).cast(), stride: -table.col_stride };
        let beside = Line { last: table.at(row - 1, col).cast(), stride: -table.row_stride };
        let around = [
            if row < rows { below } else { lines[0].skip(cols - col) },
            if col < cols { beside } else { lines[1].skip(rows - row) },
        ];
        // SAFETY: each line is the rest of one that the caller vouches for, or is in pieces that have been solved.
        unsafe { piece(job, &mut area.cut(top..row, left..col), &around, exit) }?;
        // If the compiler saw that this stays the same, it would copy the loop's body for the first piece.
        exit = core::hint::black_box(job.rules.scale().dead);
        [row, col] = if left > 0 { [row, left] } else { [top, cols] };
    }
    Ok(())
}

/// # Safety
/// As for `in_place`.
#[inline(never)]
unsafe fn piece(job: &Job, area: &mut Area, lines: &[Line; 2], exit: i64) -> Result {
    #[inline(never)]
    unsafe fn solve(step: impl Step, area: &mut Area, lines: &[Line; 2], exit: i64) -> Result {
        let transpose = area.map().cols() < area.map().rows();
        // SAFETY: as below.
        unsafe { Rows::new(area, *lines, exit, transpose).solve::<i64, _, true>(step) }
    }
    #[cfg(test)]
    super::tests::count_scalar_cells(area.map().len());

    let rules = job.rules;
    widen::into_table(job.backend, rules.walls, area)?;
    // SAFETY: the table holds the cells, and the caller vouches for the lines.
    unsafe {
        match rules.is_reach {
            false => solve(CappedNeeds::new(rules), area, lines, exit),
            true if rules.cap() == Rules::PLAIN.for_reach().cap() => solve(Hp, area, lines, exit),
            true => solve(CappedHp(rules.cap().live_need()), area, lines, exit),
        }
    }
}
