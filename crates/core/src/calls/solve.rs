//! The calls that cross one whole map once: the least HP and the gain.

use super::shortcut;
use crate::arch::{Backend, Width};
use crate::error::{Error, Result};
use crate::kernel::simd::packed::{Packed, Single, Staged};
use crate::kernel::simd::{broad, relay::Relayed};
use crate::kernel::tile::{self, Job};
use crate::kernel::{in_table, lean, narrow, scalar};
use crate::plan::{self, Broad, Direct, LEAN, STACK_SCRATCH};
use crate::rules::{Debt, Goal, MOST_GAIN, Rules};
use crate::sweep::{panels, ruled, sweep};
use crate::workspace::{Scratch, exit_edge, with_scratch};
use crate::{area::Area, cell::Cell, hints::apart, map::Map};
use core::mem::MaybeUninit;

/// The debt of the top-left cell.
#[inline(always)]
pub fn first(job: &Job, map: &Map, goal: Goal, workspace: Option<Scratch>) -> Result<Debt> {
    first_with::<false>(job, map, goal, workspace)
}

#[inline(always)]
fn first_with<const IS_SHARED: bool>(
    job: &Job,
    map: &Map,
    goal: Goal,
    workspace: Option<Scratch>,
) -> Result<Debt> {
    if LEAN {
        return swept(job, &mut Area::new(*map), goal.exit(), false, workspace);
    }
    // Each call below gets copies, so that no other path has to put them in memory.
    if let Some(cells) = map.as_slice().filter(|_| job.rules.is_plain()) {
        let packed = Packed { cells, rows: map.rows(), cols: map.cols(), goal };
        if let Some(debt) = in_registers(packed) {
            return Ok(debt);
        } else if !plan::is_large_for_shortcut(map.rows(), map.cols()) {
            return directly(&{ *job }, &Single(packed), workspace);
        }
    } else if plan::prefers_scalar_whole(map) {
        return match IS_SHARED {
            true => scalar::shared_whole(job.rules, map, goal.exit()),
            false => scalar::whole(job.rules, &{ *map }, goal.exit()),
        };
    }
    by_any_means(&{ *job }, &mut Area::new(*map), goal, workspace)
}

/// The largest sum of cells over all routes.
#[inline(always)]
pub fn gain(job: &Job, map: &Map, workspace: Option<Scratch>) -> Result<i64> {
    if !LEAN
        && (apart(map.rows() == 1) || apart(map.cols() == 1))
        && let Some(cells) = map.as_slice().filter(|_| job.rules.is_plain())
    {
        return Ok(narrow::gain_of_line(cells));
    }
    Ok(MOST_GAIN - first(job, map, Goal::Gain, workspace)?.amount().ok_or(Error::NoRoute)?)
}

/// `first`, in one copy for the callers that can spare the time.
#[inline(never)]
pub fn shared_first(job: &Job, map: &Map, goal: Goal, workspace: Option<Scratch>) -> Result<Debt> {
    first_with::<true>(job, map, goal, workspace)
}

#[inline(never)]
fn by_any_means(
    job: &Job,
    area: &mut Area,
    goal: Goal,
    workspace: Option<Scratch>,
) -> Result<Debt> {
    if goal == Goal::Need
        && plan::tries_shortcut(area.map(), job.rules)
        && let Some(debt) = shortcut::debt(job, area.map())?
    {
        return Ok(debt);
    }
    area.transpose_if(plan::is_column_major(area.map()));
    let (map, rows, cols) = (area.map(), area.map().rows(), area.map().cols());
    let found = match map.as_slice() {
        _ if !job.rules.is_plain() => None,
        Some(cells) => {
            return directly(job, &Single(Packed { cells, rows, cols, goal }), workspace);
        }
        None if plan::stages_for_direct(area) => job.backend.run(Width::Few, Staged(map, goal)),
        None => None,
    };
    or_else(found, |has_outgrown| larger(job, area, goal.exit(), has_outgrown, workspace))
}

/// `first` for packed cells under the plain rules, which it offers to the kernels with next to no set-up.
#[inline(never)]
fn directly(job: &Job, single: &Single, workspace: Option<Scratch>) -> Result<Debt> {
    directly_inline(job, single, workspace)
}

#[inline(always)]
fn directly_inline(job: &Job, single: &Single, workspace: Option<Scratch>) -> Result<Debt> {
    #[inline(never)]
    fn as_any_map(
        job: &Job,
        &Packed { cells, rows, cols, goal }: &Packed,
        has_outgrown: bool,
        workspace: Option<Scratch>,
    ) -> Result<Debt> {
        let area = &mut Area::new(Map::new(cells, rows, cols)?);
        larger(job, area, goal.exit(), has_outgrown, workspace)
    }
    let found = match plan::direct_if_small_in_lanes(single.0.rows, single.0.cols) {
        Some(_) if plan::has_huge_cells(single.0.cells, single.0.cols) => None,
        Some(Direct::Single) => job.backend.run(Width::Few, single),
        Some(_) => job.backend.run(Width::Few, &single.0),
        None => by_plan(job, single),
    };
    or_else(found, |has_outgrown| as_any_map(job, &single.0, has_outgrown, workspace))
}

/// What `plan::direct` chooses, for the maps that can spare the time to ask.
#[inline(never)]
fn by_plan(job: &Job, single: &Single) -> Option<Debt> {
    let (Packed { cells, rows, cols, goal }, backend) = (single.0, job.backend);
    match plan::direct(rows, cols) {
        Direct::ByRows => Some(narrow::debt(cells, cols, goal)),
        Direct::ByColumns => Some(narrow::debt_by_columns(cells, rows, cols, goal)),
        _ if plan::passes_over_single(rows, cols) => None,
        Direct::Single if cols >= plan::RELAYED_COLS => in_one_long_strip(backend, single),
        Direct::Single => backend.run(Width::Few, single),
        Direct::Packed if plan::suits_packed(backend, rows, cols) => {
            backend.run(Width::Few, &single.0)
        }
        Direct::Packed => None,
    }
}

/// These maps can spare the time, so this is kept out of the others' way.
#[cold]
#[inline(never)]
fn in_one_long_strip(backend: Backend, single: &Single) -> Option<Debt> {
    let Packed { rows, cols, .. } = single.0;
    match plan::relay(backend, rows, cols) {
        _ if plan::overflows_from_memory(rows, cols) => None,
        Some(relay) => backend.run(Width::Few, Relayed(&single.0, relay)),
        None => backend.run(Width::Few, single),
    }
}

/// What such a kernel has `found`, or else what the `others` find. They are told if it has found a dead debt,
/// which is one that has outgrown its lanes.
#[inline(always)]
fn or_else(found: Option<Debt>, others: impl FnOnce(bool) -> Result<Debt>) -> Result<Debt> {
    found.filter(|debt| debt.is_alive()).map_or_else(|| others(found.is_some()), Ok)
}

/// The debt of the top-left cell, if `exit` is that after the last one. It tries no shortcut.
#[inline(always)]
pub fn debt(job: &Job, area: &mut Area, exit: Debt, workspace: Option<Scratch>) -> Result<Debt> {
    if LEAN {
        swept(job, area, exit, false, workspace)
    } else if plan::prefers_scalar_whole(area.map()) {
        match area.has_table() {
            true => in_table::whole_inline(job, area, exit),
            false => scalar::whole(job.rules, area.map(), exit),
        }
    } else {
        turned(&{ *job }, area, exit, workspace)
    }
}

/// `debt`, for an area that is not tiny.
#[inline(never)]
pub fn turned(job: &Job, area: &mut Area, exit: Debt, workspace: Option<Scratch>) -> Result<Debt> {
    area.transpose_if(plan::is_column_major(area.map()));
    larger(job, area, exit, false, workspace)
}

/// The area is not column-major. If it `has_outgrown` 32-bit lanes as a whole, they do not try it so again.
#[inline(never)]
fn larger(
    job: &Job,
    area: &mut Area,
    exit: Debt,
    has_outgrown: bool,
    workspace: Option<Scratch>,
) -> Result<Debt> {
    let has_large_cells = plan::has_large_cells(area.map(), job.rules);
    let is_beyond_lanes = plan::is_beyond_lanes(job, area, has_large_cells);
    let mut skips_narrow = has_outgrown || has_large_cells;
    let scratch =
        workspace.as_ref().map_or(area.map().rows().min(area.map().cols()), |room| room.len());
    if !skips_narrow && let Some(Broad { width, crew }) = plan::broad_on_stack(job, area, scratch) {
        let found = match crew {
            0 => broad::debt(job, width, area, exit, &mut []),
            _ => ruled::low(job, width, area.map(), exit),
        };
        if let Some(debt) = found {
            return Ok(debt);
        }
        // Among walls, they have met a cell that a tile would refuse too. With a high cap alone, they may have read nothing.
        skips_narrow = job.rules.walls;
    }
    if !is_beyond_lanes
        && plan::is_one_tile(area, job.rules)
        && let Some(debt) = tile::alone(job, area, exit, skips_narrow)
    {
        Ok(debt)
    } else if is_beyond_lanes || plan::falls_back_to_scalar_whole(area, job.rules) {
        match area.has_table() {
            true => in_table::whole(job, area, exit),
            false => scalar::shared_whole(job.rules, area.map(), exit),
        }
    } else {
        swept(job, area, exit, has_outgrown, workspace)
    }
}

#[inline(never)]
fn swept(
    job: &Job,
    area: &mut Area,
    exit: Debt,
    has_outgrown: bool,
    workspace: Option<Scratch>,
) -> Result<Debt> {
    let cols = area.map().rows().min(area.map().cols());
    let crew = if LEAN || has_outgrown { None } else { plan::panel_crew(job, area) };
    // The C header allows each thread as much.
    let wanted = if crew > Some(1) { 2 * cols } else { cols };
    with_scratch(workspace, cols, wanted, &mut |scratch| {
        // Firmware would keep the panels if only a variable said that they are unused.
        if !LEAN
            && let Some(crew) = crew
            && let Some(debt) = panels::debt(job, crew, area.map(), exit, scratch)
        {
            return Ok(debt);
        }
        if !LEAN
            && let Some(Broad { width, crew }) = plan::broad_in_scratch(job, area, scratch.len())
            && let Some(debt) = match crew {
                0 => broad::debt(job, width, area, exit, scratch),
                _ => ruled::debt(job, width, crew, area.map(), exit, scratch),
            }
        {
            return Ok(debt);
        }
        area.transpose_if(plan::transposes_sweep(area.map()));
        let edge = exit_edge(&mut scratch[..cols], exit);
        sweep(job, area, edge, &[], None)?;
        Ok(edge[0])
    })
}

/// `first` for packed cells under the plain rules, with the least time or code around the kernel.
#[inline(always)]
pub fn plain_debt<T: Cell>(cells: &[T], rows: usize, cols: usize) -> Result<Debt> {
    #[inline(never)]
    fn as_any_map<T: Cell>(cells: &[T], rows: usize, cols: usize) -> Result<Debt> {
        shared_first(&Job::PLAIN, &Map::new(cells, rows, cols)?, Goal::Need, None)
    }
    #[inline(never)]
    fn in_lanes(cells: &[i32], rows: usize, cols: usize) -> Result<Debt> {
        if plan::is_large_for_shortcut(rows, cols) {
            return as_any_map(cells, rows, cols);
        }
        directly_inline(&Job::PLAIN, &Single(Packed { cells, rows, cols, goal: Goal::Need }), None)
    }
    if LEAN {
        // The linker can drop every other kernel from a firmware that needs no more.
        let map = Map::new(cells, rows, cols)?;
        let map = if cols > STACK_SCRATCH { map.transposed() } else { map };
        let mut slots = [MaybeUninit::uninit(); STACK_SCRATCH];
        let slots = slots.get_mut(..map.cols()).ok_or(Error::OutOfMemory)?;
        let edge = exit_edge(slots, Debt::ZERO);
        (0..map.rows())
            .rev()
            .try_for_each(|row| lean::row::<T>(Rules::PLAIN, &map, row, edge, |_| {}))?;
        return Ok(edge[0]);
    }
    // If the product wraps, the sides are too long for a direct kernel, and the others check them.
    let Some(cells) = T::as_i32(cells).filter(|cells| rows.wrapping_mul(cols) == cells.len())
    else {
        return as_any_map(cells, rows, cols);
    };
    match in_registers(Packed { cells, rows, cols, goal: Goal::Need }) {
        Some(debt) => Ok(debt),
        None => in_lanes(cells, rows, cols),
    }
}

/// The debt of the first cell, if the map is so small that no more may be spent on choosing a kernel.
#[inline(always)]
fn in_registers(Packed { cells, rows, cols, goal }: Packed) -> Option<Debt> {
    match plan::direct_if_small(rows, cols)? {
        Direct::ByRows => Some(narrow::debt(cells, cols, goal)),
        _ => Some(narrow::debt_by_columns(cells, rows, cols, goal)),
    }
}
