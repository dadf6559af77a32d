//! A band of rows, above or below the caller's edge.

use crate::error::{Error, Result, ensure};
use crate::kernel::{convert, in_edge, tile::Job};
use crate::plan::{self, LEAN};
use crate::rules::{Debt, MAX_EDGE};
use crate::{area::Area, map::Map, sweep::sweep, workspace::first};

/// Turns `edge` from the values before `band` into those of its last row: upwards for needs, and downwards for reach.
#[inline(always)]
pub fn solve(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let rules = job.rules;
    if !LEAN && plan::prefetches_band(band) {
        band.prefetch(rules.is_reach);
    }
    if !LEAN
        && plan::is_scalar_band(band, rules)
        && in_edge::takes(band)
        && let Some(edge) = edge.get_mut(..band.cols())
        && convert::are_valid(job.backend, rules.scale().dead, rules.highest_on_edge(), edge)
    {
        return in_edge::solve(rules, band, edge);
    }
    swept(&{ *job }, band, edge)
}

/// It also takes every edge that has a fault, or a value above the cap.
#[inline(never)]
fn swept(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let (dead, given) = (job.rules.scale().dead, &edge[..band.cols().min(edge.len())]);
    ensure(convert::are_valid(job.backend, dead, MAX_EDGE, given), Error::InvalidArgument)?;
    let (area, edge) = (&mut Area::new(*band), Debt::slice(first(edge, band.cols())?));
    area.shared_reverse_if(job.rules.is_reach);
    convert::to_debts(job.backend, job.rules, edge);
    let result = sweep(job, area, edge, &[], None);
    convert::to_values(job.backend, job.rules, edge);
    result
}
