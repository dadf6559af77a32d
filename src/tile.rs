//! The one primitive: a tile turns its bottom and right edges into its top and left edges.
//!
//! SIMD lanes take as much of a tile as they can. What is left over, and any small part that
//! 32 bits cannot hold, goes to the exact scalar kernel.

use crate::arch::{Backend, Kernel};
use crate::kernel::{scalar, simd::Simd, vector};
use crate::{area::Area, error::Result, map::Map, platform::HOSTED, rules::Rules};

#[cfg(test)]
pub mod tests;

/// How a call is to be carried out.
#[derive(Clone, Copy)]
pub struct Job {
    pub rules: Rules,
    pub backend: Backend,
    /// At least 1.
    pub threads: usize,
}

/// The most rows of any tile. A sweep keeps an edge of this length on the stack.
pub const MAX_ROWS: usize = if HOSTED { 512 } else { 16 };

/// Below this, setting up the lanes takes longer than the scalar kernel.
pub const FEWEST_SIMD_CELLS: usize = 400;

/// The most rows and columns of a tile of `map`. Tiles are longest in the direction of memory.
pub fn shape(map: &Map) -> (usize, usize) {
    if map.is_column_major() {
        (MAX_ROWS, vector::MAX_ROWS)
    } else {
        (MAX_ROWS.min(vector::MAX_ROWS), vector::MAX_COLS)
    }
}

/// Solves a tile no larger than its `shape`. `next` is the one that follows, for prefetching.
pub fn solve(
    job: &Job,
    area: &Area,
    next: Option<&Map>,
    bottom: &mut [i64],
    right: &mut [i64],
) -> Result {
    // The recurrence is symmetric, and the kernels read along rows.
    if area.map().is_column_major() {
        row_major(job, &area.transposed(), next.map(Map::transposed).as_ref(), right, bottom)
    } else {
        row_major(job, area, next, bottom, right)
    }
}

fn row_major(
    job: &Job,
    area: &Area,
    next: Option<&Map>,
    bottom: &mut [i64],
    right: &mut [i64],
) -> Result {
    let (rows, cols) = (right.len(), bottom.len());
    let attempt = Attempt { rules: job.rules, area, next, bottom, right };
    let (top, left) = match job.backend.run(attempt) {
        Some(Outcome::Solved) => return Ok(()),
        Some(Outcome::Uneven { top, left }) => (top, left),
        // Halving closes in on the cause, so that one extreme cell slows few others.
        Some(Outcome::Inexact) if cols > 128 && cols > 4 * rows => (0, cols / 8 * 4),
        Some(Outcome::Inexact) if rows > 16 => (rows / 32 * 16 + rows % 16, 0),
        _ => return scalar::tile(job.rules, area, bottom, right),
    };
    if top > 0 {
        row_major(job, &area.part(top..rows, 0..cols), next, bottom, &mut right[top..])?;
        row_major(job, &area.part(0..top, 0..cols), None, bottom, &mut right[..top])
    } else {
        row_major(job, &area.part(0..rows, left..cols), next, &mut bottom[left..], right)?;
        row_major(job, &area.part(0..rows, 0..left), None, &mut bottom[..left], right)
    }
}

struct Attempt<'a> {
    rules: Rules,
    area: &'a Area<'a>,
    next: Option<&'a Map>,
    bottom: &'a mut [i64],
    right: &'a mut [i64],
}

enum Outcome {
    Solved,
    /// So many rows and columns do not fill the lanes, and must be cut off first.
    Uneven {
        top: usize,
        left: usize,
    },
    Inexact,
}

impl Kernel for Attempt<'_> {
    type Output = Outcome;
    const STRIPS: bool = true;

    /// Lanes idle at both ends of a strip, and for longer the more there are.
    fn suits(&self, lanes: usize) -> bool {
        let (rows, cols) = (self.right.len(), self.bottom.len());
        rows >= lanes && cols >= (lanes * lanes / 2).max(12) && rows * cols >= FEWEST_SIMD_CELLS
    }

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Outcome {
        let Self { rules, area, next, bottom, right } = self;
        match (right.len() % S::LANES, bottom.len() % 4) {
            (0, 0) if vector::tile(simd, rules, area, next, bottom, right) => Outcome::Solved,
            (0, 0) => Outcome::Inexact,
            (top, left) => Outcome::Uneven { top, left },
        }
    }
}
