//! A band of rows, above or below the caller's edge.

use crate::error::{Error, Result, ensure};
use crate::kernel::{convert, in_edge, tile::Job};
use crate::plan::{self, LEAN};
use crate::{area::Area, map::Map, rules::Debt, sweep::sweep, workspace::first};

/// Turns `edge` from the values before `band` into those of its last row: upwards for needs, and downwards for reach.
#[inline(always)]
pub fn solve(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let (rules, given) = (job.rules, &edge[..band.cols().min(edge.len())]);
    ensure(convert::are_valid(job.backend, rules.scale().dead, given), Error::InvalidArgument)?;
    let edge = first(edge, band.cols())?;
    match !LEAN && plan::is_scalar_band(band, rules) && in_edge::takes(band) {
        true => in_edge::solve(rules, band, edge),
        false => swept(&{ *job }, band, edge),
    }
}

#[inline(never)]
fn swept(job: &Job, band: &Map, edge: &mut [i64]) -> Result {
    let (area, edge) = (&mut Area::new(*band), Debt::slice(edge));
    area.shared_reverse_if(job.rules.is_reach);
    convert::to_debts(job.backend, job.rules, edge);
    let result = sweep(job, area, edge, &[], None);
    convert::to_values(job.backend, job.rules, edge);
    result
}
