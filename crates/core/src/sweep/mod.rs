//! The order of tiles.
//!
//! A sweep crosses the map in passes, from the bottom up. A pass is a row of tiles taken from right
//! to left. Only the edge between passes is kept whole, so a caller that has the choice transposes
//! the map to make that edge the short one. `panels.rs` has wider passes for the plainest maps,
//! and `ruled.rs` for long rows under rules.

pub mod panels;
pub mod ruled;
// Targets without threads may also lack the atomic instructions.
#[cfg(any(unix, windows))]
pub mod threads;
mod touching;

use crate::kernel::lean;
use crate::kernel::tile::{self, Edges, Job, Next, Pieces};
use crate::plan::{self, Tiling};
use crate::{
    area::Area, error::Result, map::Map, rules::Debt, workspace::Scratch, workspace::edge_from,
};
use core::{mem::MaybeUninit, slice::RChunksMut};

/// Turns `edge` from the debts below `area` into the debts of its top row.
///
/// `right` holds the debts beside its last column, or is empty if they are all dead. `then` is what
/// the caller will read next, if it is worth prefetching.
pub fn sweep(
    job: &Job,
    area: &mut Area,
    edge: &mut [Debt],
    right: &[Debt],
    then: Option<Next>,
) -> Result {
    if plan::LEAN {
        debug_assert!(right.is_empty());
        return lean::sweep(&job.rules, area, edge);
    }
    let map = *area.map();
    let sweep = Sweep {
        job,
        map,
        right,
        then: then.map(|then| then.map).or(plan::prefetches(&map).then_some(&map)),
        cells: then.map_or(map.len(), |then| then.cells),
        tiling: Tiling::new(&map, plan::repaid_threads(job, area)),
    };
    in_passes(&sweep.tiling, area, edge, &mut [], &sweep)
}

impl Pieces for RChunksMut<'_, Debt> {
    fn next_piece(&mut self) -> Option<&mut [Debt]> {
        self.next()
    }
}

trait Pass: Sync {
    /// Solves the `band` that starts at the row `top`, perhaps with some `room` of its own.
    fn solve(&self, top: usize, band: Area, room: Scratch, edge: &mut dyn Pieces) -> Result;
}

/// Gives `pass` each band of `area` from the bottom up, on as many threads as `tiling` has. Each thread
/// has an equal share of `room` for its passes.
#[inline(never)]
fn in_passes(
    tiling: &Tiling,
    area: &mut Area,
    edge: &mut [Debt],
    room: Scratch,
    pass: &dyn Pass,
) -> Result {
    #[cfg(any(unix, windows))]
    if tiling.crew > 1 {
        return shared(tiling, area, edge, room, pass);
    }
    // By way of `Area::bands`, this would take 300 bytes more of the stack.
    let (mut end, cols) = (area.map().rows(), area.map().cols());
    while end > 0 {
        let top = end.saturating_sub(tiling.height);
        pass.solve(top, area.cut(top..end, 0..cols), room, &mut edge.rchunks_mut(tiling.width))?;
        end = top;
    }
    Ok(())
}

#[cfg(any(unix, windows))]
#[inline(never)]
fn shared(
    tiling: &Tiling,
    area: &mut Area,
    edge: &mut [Debt],
    room: Scratch,
    pass: &dyn Pass,
) -> Result {
    let passes = area.bands(tiling.height);
    threads::relay(tiling.crew, passes, edge, tiling.width, room, |(top, band), room, baton| {
        pass.solve(top, band, room, baton)
    })
}

struct Sweep<'a> {
    job: &'a Job,
    map: Map<'a>,
    right: &'a [Debt],
    /// What follows the last tile, or nothing if no tile is prefetched.
    then: Option<&'a Map<'a>>,
    /// As in `Next`.
    cells: usize,
    tiling: Tiling,
}

impl Pass for Sweep<'_> {
    fn solve(&self, top: usize, mut band: Area, _: Scratch, edge: &mut dyn Pieces) -> Result {
        let (rows, mut end) = (band.map().rows(), self.map.cols());
        let mut side = [MaybeUninit::uninit(); plan::PASS_ROWS];
        let right = edge_from(&mut side[..rows], self.right.get(top..).unwrap_or(&[]));
        let sides_matter = !self.right.is_empty() || end > self.tiling.width;

        while end > 0
            && let Some(bottom) = edge.next_piece()
        {
            let start = end.saturating_sub(self.tiling.width);
            let next = self.then.map(|then| {
                self.tile_after(top + rows, start)
                    .unwrap_or_else(|| self.tile_before(then, then.rows(), then.cols()))
            });
            tile::solve(
                self.job,
                &mut band.cut(0..rows, start..end),
                next.as_ref().map(|map| Next { map, cells: self.cells }),
                Edges { bottom, right, sides_matter, ends_matter: true },
            )?;
            end = start;
        }
        Ok(())
    }
}

impl Sweep<'_> {
    /// The tile that this thread expects to take after the one with this bottom-left corner.
    fn tile_after(&self, bottom: usize, left: usize) -> Option<Map<'_>> {
        let (bottom, right) = match left {
            0 => (bottom.saturating_sub(self.tiling.crew * self.tiling.height), self.map.cols()),
            _ => (bottom, left),
        };
        (bottom > 0).then(|| self.tile_before(&self.map, bottom, right))
    }

    /// The tile of `map` that ends before this row and column.
    fn tile_before<'m>(&self, map: &Map<'m>, bottom: usize, right: usize) -> Map<'m> {
        let Tiling { height, width, .. } = self.tiling;
        map.cut(bottom.saturating_sub(height)..bottom, right.saturating_sub(width)..right)
    }
}
