//! The order of tiles.
//!
//! A sweep crosses the map in passes, from the bottom up. A pass is a row of tiles taken from right
//! to left. Only the edge between passes is kept whole, so a caller that has the choice turns the
//! map to make that edge the short one.

use crate::tile::{self, Job, MAX_ROWS};
use crate::{
    area::Area,
    error::Result,
    rules::NO_WAY,
    threads,
    workspace::{fill, init},
};
use core::{mem::MaybeUninit, ops::Range};

/// Turns `edge` from the debts below `area` into the debts of its top row.
///
/// `right` holds the debts beside its last column, or is empty if they are all `NO_WAY`.
pub fn sweep(job: &Job, area: &Area, edge: &mut [i64], right: &[i64]) -> Result {
    let (rows, cols) = (area.map().rows(), area.map().cols());
    let (height, width) = tile::shape(area.map());
    let passes = Cuts::new(rows, height);

    // Threads follow one another along the edge, each on a pass of its own. With two stretches
    // of edge for each thread they seldom wait.
    let narrowest = width.div_ceil(4);
    let crew = threads::worth_starting(
        job.threads.min(passes.count).min(cols / narrowest),
        rows.saturating_mul(cols),
    );
    let stretch = if crew > 1 { (cols / (2 * crew)).clamp(narrowest, width) } else { width };
    let tiles = Cuts::new(cols, stretch);

    threads::relay(crew, passes.count, edge, tiles.size, |pass, baton| {
        let rows = passes.nth_from_end(pass);
        let mut side = [MaybeUninit::uninit(); MAX_ROWS];
        let side = edge_from(&mut side[..rows.len()], right.get(rows.clone()).unwrap_or(&[]));
        for index in 0..tiles.count {
            let next = match (index + 1, pass + crew) {
                (index, _) if index < tiles.count => Some((pass, index)),
                (_, pass) if pass < passes.count => Some((pass, 0)),
                _ => None,
            };
            let next = next.map(|(pass, index)| {
                area.map().part(passes.nth_from_end(pass), tiles.nth_from_end(index))
            });
            let tile = area.part(rows.clone(), tiles.nth_from_end(index));
            tile::solve(job, &tile, next.as_ref(), baton.next()?, side)?;
        }
        Ok(())
    })
}

/// Copies the start of an edge. An empty `source` stands for `NO_WAY` throughout.
#[inline(always)]
pub fn edge_from<'a>(slots: &'a mut [MaybeUninit<i64>], source: &[i64]) -> &'a mut [i64] {
    if source.is_empty() { fill(slots, NO_WAY) } else { init(slots, source.iter().copied()) }
}

/// A length cut into nearly equal pieces, which but for the first are multiples of 16.
struct Cuts {
    len: usize,
    size: usize,
    count: usize,
}

impl Cuts {
    fn new(len: usize, most: usize) -> Self {
        if len <= most {
            return Self { len, size: len, count: 1 };
        }
        let size = len.div_ceil(len.div_ceil(most)).next_multiple_of(16);
        Self { len, size, count: len.div_ceil(size) }
    }

    fn nth_from_end(&self, index: usize) -> Range<usize> {
        let end = self.len - index * self.size;
        end.saturating_sub(self.size)..end
    }
}
