//! A band of rows, above or below the caller's edge.

use crate::error::{Error, Result, ensure};
use crate::kernel::{convert, in_edge, scalar, simd::broad, tile::Job};
use crate::plan::{self, LEAN, SCALAR_BAND_CELLS};
use crate::rules::{Debt, MAX_EDGE};
use crate::workspace::{edge_from, first};
use crate::{area::Area, map::Map, sweep::sweep};
use core::mem::MaybeUninit;

/// Turns `edge` from the values before `band` into those of its last row: upwards for needs, and downwards for reach.
#[inline(always)]
pub fn solve(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let rules = job.rules;
    let is_scalar = !LEAN && plan::is_scalar_band(band, rules);
    if !LEAN && plan::prefetches_band(band, is_scalar) {
        band.prefetch(rules.is_reach);
    }
    if is_scalar
        && in_edge::takes(band)
        && let Some(edge) = edge.get_mut(..band.cols())
        && convert::are_valid(job.backend, rules.scale().dead, rules.highest_on_edge(), edge)
    {
        return in_edge::solve(rules, band, edge);
    }
    converted(&{ *job }, band, edge)
}

/// Solves the band on an edge of debts. It also takes every edge that has a fault, or a value above the cap.
#[inline(never)]
fn converted(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let (dead, given) = (job.rules.scale().dead, &edge[..band.cols().min(edge.len())]);
    ensure(convert::are_valid(job.backend, dead, MAX_EDGE, given), Error::InvalidArgument)?;
    let (area, edge) = (&mut Area::new(*band), Debt::slice(first(edge, band.cols())?));
    area.shared_reverse_if(job.rules.is_reach);
    convert::to_debts(job.backend, job.rules, edge);
    let result = in_parts(job, area, edge);
    convert::to_values(job.backend, job.rules, edge);
    result
}

/// Lanes take as many whole rows as they can, from the bottom up. The rest are swept, unless they are too few to repay that.
#[inline(always)]
fn in_parts(job: &Job, area: &mut Area, edge: &mut [Debt]) -> Result {
    if LEAN {
        return sweep(job, area, edge, &[], None);
    }
    // Tiles need not read what lies above a dead edge.
    while let Some((width, rows)) = plan::band_strips(job, area)
        && edge.iter().any(|debt| debt.is_alive())
        && broad::band(job, width, &mut Area::new(area.map().last_rows(rows)), edge)
    {
        let Some(rest) = area.map().without_last_rows(rows) else { return Ok(()) };
        *area = Area::new(rest);
    }
    match area.map().len() <= SCALAR_BAND_CELLS {
        true => as_scalar_tile(job, area.map(), edge),
        false => sweep(job, area, edge, &[], None),
    }
}

/// Its frame is apart, as tiles need that stack.
#[inline(never)]
fn as_scalar_tile(job: &Job, map: &Map, edge: &mut [Debt]) -> Result {
    let mut side = [MaybeUninit::uninit(); SCALAR_BAND_CELLS];
    scalar::tile(job.rules, map, edge, edge_from(&mut side[..map.rows()], &[]))
}
