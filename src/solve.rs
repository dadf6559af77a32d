//! The calls on one map, each as a way of setting up a sweep.

use crate::arch::Backend;
use crate::area::Area;
use crate::error::{Error, Result};
use crate::kernel::scalar;
use crate::map::{Map, with_cell_type};
use crate::platform::HOSTED;
use crate::rules::{NO_WAY, Rules, need};
use crate::sweep::{edge_from, sweep};
use crate::tile::{self, Job};
use crate::workspace::{Scratch, with_scratch};
use core::mem::MaybeUninit;

/// The longest side of a map that goes straight to the scalar kernel, without a sweep.
const SMALL_SIDE: usize = 32;

/// The debts of scratch that `debt` takes.
pub fn scratch_len(rows: usize, cols: usize) -> usize {
    rows.min(cols)
}

/// Whether a sweep keeps a shorter edge, or else reads along rows, if the map is transposed.
#[inline(always)]
pub fn better_transposed(map: &Map) -> bool {
    map.rows() < map.cols() || (map.rows() == map.cols() && map.is_column_major())
}

/// The edge below a whole map: the only way out is under the last cell.
#[inline(always)]
pub fn exit_edge(slots: Scratch<'_>) -> &mut [i64] {
    let edge = edge_from(slots, &[]);
    edge[edge.len() - 1] = 0;
    edge
}

/// The debt of the top-left cell.
pub fn debt(job: &Job, map: &Map, workspace: Option<Scratch>) -> Result<i64> {
    let map = if better_transposed(map) { map.transposed() } else { *map };
    if map.cols() == 1 && map.cell_size() <= 4 && job.rules.is_plain() {
        return Ok(with_cell_type!(map.cell_size(), T => scalar::corridor::<T>(&map)));
    }
    if HOSTED && map.rows() <= SMALL_SIDE && map.rows() * map.cols() < tile::FEWEST_SIMD_CELLS {
        let [mut bottom, mut right] = [[MaybeUninit::uninit(); SMALL_SIDE]; 2];
        let (bottom, right) =
            (exit_edge(&mut bottom[..map.cols()]), edge_from(&mut right[..map.rows()], &[]));
        scalar::tile(job.rules, &Area::new(map), bottom, right)?;
        return Ok(bottom[0]);
    }
    with_scratch(workspace, map.cols(), |scratch| {
        let edge = exit_edge(scratch);
        sweep(job, &Area::new(map), edge, &[])?;
        Ok(edge[0])
    })
}

/// `debt` for `i32` cells under the plain rules.
pub fn plain_debt(map: &Map) -> Result<i64> {
    debt(&Job { rules: Rules::PLAIN, backend: Backend::best().1, threads: 1 }, map, None)
}

/// `plain_debt` with the least code and no heap, for a short side of at most `N`.
#[inline(always)]
pub fn lean_debt<const N: usize>(map: &Map) -> Result<i64> {
    let map = if map.cols() > N { map.transposed() } else { *map };
    let mut slots = [MaybeUninit::uninit(); N];
    Ok(scalar::rolling_row(&map, slots.get_mut(..map.cols()).ok_or(Error::OutOfMemory)?))
}

pub fn max_gain(job: &Job, map: &Map, workspace: Option<Scratch>) -> Result<i64> {
    let job = Job { rules: Rules { floor: false, ..job.rules }, ..*job };
    Ok(-finite(debt(&job, map, workspace)?)?)
}

pub fn finite(value: i64) -> Result<i64> {
    if value == NO_WAY { Err(Error::NoRoute) } else { Ok(value) }
}

/// Turns `edge` from the needs below `band` into the needs of its top row.
pub fn band(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    edge.iter_mut().for_each(|value| *value = job.rules.debt(*value));
    let result = sweep(job, &Area::new(*band), edge, &[]);
    edge.iter_mut().for_each(|value| *value = need(*value));
    result
}

/// The table's top row holds the sweep's edge while the rest is filled, so nothing is allocated.
pub fn table(job: &Job, map: &Map, table: Scratch) -> Result {
    let (rows, cols) = (map.rows(), map.cols());
    let (top, rest) = table.split_at_mut(cols);
    let edge = exit_edge(top);
    if rows > 1 {
        sweep(job, &Area::with_table(map.part(1..rows, 0..cols), rest), edge, &[])?;
    }
    sweep(job, &Area::new(map.part(0..1, 0..cols)), edge, &[])?;
    edge.iter_mut().for_each(|value| *value = need(*value));
    Ok(())
}
