//! Long rows under rules, in panels whose edge fits the stack.
//!
//! Their strips are those of `small.rs`, which read the cells in place and are up to twice as fast as a tile's. As in `panels.rs`, one
//! window must hold every debt of the map, and each thread takes a panel.

use super::{Pass, in_passes};
use crate::arch::Width;
use crate::error::{Error, Result};
use crate::kernel::simd::broad;
use crate::kernel::simd::side::{self, Side};
use crate::kernel::tile::{Job, Pieces};
use crate::plan::{self, STACK_SCRATCH};
use crate::workspace::{Scratch, dead_edge};
use crate::{area::Area, map::Map, rules::Debt};
use core::mem::MaybeUninit;

/// `debt` on one thread, for a map of at most `STACK_SCRATCH` rows. Scratch would take more of the stack than is left.
#[inline(never)]
pub fn low(job: &Job, width: Width, map: &Map, exit: Debt) -> Option<Debt> {
    // Fewer lanes have more marks.
    debt(job, width, 1, map, exit, &mut [MaybeUninit::uninit(); side::len(STACK_SCRATCH, 8)])
}

/// The debt of the first cell, with the debt `exit` after the last, if lanes of this `width` can find it.
#[inline(never)]
pub fn debt(
    job: &Job,
    width: Width,
    crew: usize,
    map: &Map,
    exit: Debt,
    scratch: Scratch,
) -> Option<Debt> {
    let lanes = job.backend.lanes(width);
    let side = dead_edge(scratch.get_mut(..side::len(map.rows(), lanes))?);
    let tiling = plan::ruled_tiling(map, crew, lanes);
    let passes = &Passes { job, width, map, exit, shared_cols: side::shared_cols(lanes) };
    in_passes(&tiling, &mut Area::new(map.transposed()), side, &mut [], passes).ok()?;
    Some(side[0])
}

struct Passes<'a> {
    job: &'a Job,
    width: Width,
    map: &'a Map<'a>,
    exit: Debt,
    shared_cols: usize,
}

impl Pass for Passes<'_> {
    /// The `band` is a panel of the transposed map, and starts at its column `left`.
    fn solve(&self, left: usize, band: Area, _: Scratch, slots: &mut dyn Pieces) -> Result {
        let &Self { job, width, map, exit, shared_cols } = self;
        let Some(cols) = plan::ruled_pass_cols(left..left + band.map().rows()) else {
            return Ok(());
        };
        let end = map.cols().min(cols.end + shared_cols);
        let (cut, next_end) =
            if cols.start > 0 { (side::CUT, cols.start + shared_cols) } else { (0, end) };
        let next = &map.cut(0..map.rows(), 0..next_end);
        let panel = map.cut(0..map.rows(), cols.start..end);
        let side = &mut Side::new(map, next, cut, slots);
        let debt = broad::panel(job, width, panel, exit, side).ok_or(Error::Overflow)?;
        // A live debt has come through every strip, so the next piece is the value before their slots.
        if cols.start == 0 && debt.is_alive() {
            slots.next_piece().ok_or(Error::Overflow)?[0] = debt;
        }
        Ok(())
    }
}
