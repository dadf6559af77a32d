//! The table of needs, or under `Rules::for_reach`, that of reach.

use super::solve::{debt, turned};
use crate::kernel::{convert, in_table, narrow, simd::table::Table, tile::Job};
use crate::plan::{self, LEAN, STACK_SCRATCH};
use crate::rules::Debt;
use crate::workspace::{Scratch, exit_edge};
use crate::{arch::Width, area::Area, error::Result, hints::apart, map::Map, sweep::sweep};

/// Fills `table`, which has a slot for each cell, with no scratch beyond the stack.
#[inline(always)]
pub fn fill(job: &Job, map: &Map, exit: Debt, table: Scratch) -> Result {
    if let Some(cells) = map.as_slice().filter(|_| !LEAN && job.rules.is_plain()) {
        if apart(map.rows() == 1) || apart(map.cols() <= narrow::TABLE_COLS) {
            return narrow::table_of_row_or_rows(cells, [map.rows(), map.cols()], table);
        } else if plan::is_scalar_table(map) {
            #[cfg(test)]
            crate::kernel::tests::count_scalar_cells(cells.len());
            return in_table::packed(cells, map.rows(), map.cols(), table);
        }
    }
    if job.rules.is_plain() && plan::suits_table_as_edge(map) || exceeds_stack(map) {
        return larger(&{ *job }, &Area::new(*map), exit, table);
    }
    let area = &mut Area::with_table(*map, table);
    area.reverse_if(job.rules.is_reach);
    debt(job, area, exit, None).map(drop)
}

/// Whether a sweep's edge is too long for the stack.
#[inline(always)]
fn exceeds_stack(map: &Map) -> bool {
    map.rows().min(map.cols()) > STACK_SCRATCH
}

/// For a map that is plain, or that `exceeds_stack`.
#[inline(never)]
fn larger(job: &Job, area: &Area, exit: Debt, table: Scratch) -> Result {
    let map = area.map();
    if LEAN {
        // Firmware would otherwise keep the other kernels.
        over_last_row(job, map, exit, table)
    } else if !plan::shares_table(job, map)
        && let Some(result) = as_its_own_edge(job, map, exit, table)
    {
        result
    } else if exceeds_stack(map) {
        over_last_row(job, map, exit, table)
    } else {
        turned(job, &mut Area::with_table(*map, table), exit, None).map(drop)
    }
}

/// Fills the table with no sweep, unless the other kernels would be faster.
#[inline(always)]
fn as_its_own_edge(job: &Job, map: &Map, exit: Debt, table: Scratch) -> Option<Result> {
    let (rows, cols) = (map.rows(), map.cols());
    if let Some(cells) =
        map.as_slice().filter(|_| job.rules.is_plain() && !plan::sweeps_table(job, map))
        && job.backend.run(Width::Few, Table { cells, rows, cols, table }).is_some()
    {
        return Some(Ok(()));
    }
    plan::falls_back_to_scalar_table(job, map).then(|| {
        let area = &mut Area::with_table(*map, table);
        area.shared_reverse_if(job.rules.is_reach);
        in_table::whole(job, area, exit).map(drop)
    })
}

/// The row of the table that is solved last holds the sweep's edge while the rest is filled.
#[inline(always)]
fn over_last_row(job: &Job, map: &Map, exit: Debt, table: Scratch) -> Result {
    let (rows, cols, is_reach) = (map.rows(), map.cols(), job.rules.is_reach);
    let (top, bottom) = table.split_at_mut(if is_reach { (rows - 1) * cols } else { cols });
    let ((last, edge), (others, rest)) = match is_reach {
        true => ((rows - 1..rows, bottom), (0..rows - 1, top)),
        false => ((0..1, top), (1..rows, bottom)),
    };
    let edge = exit_edge(edge, exit);
    for area in
        &mut [Area::with_table(map.cut(others, 0..cols), rest), Area::new(map.cut(last, 0..cols))]
    {
        area.shared_reverse_if(is_reach);
        sweep(job, area, edge, &[], None)?;
    }
    convert::to_values(job.backend, job.rules, edge);
    Ok(())
}
