//! The route, by halving.
//!
//! A walk from the top left needs the debts ahead of it, and sweeps produce them from the other
//! end. So: sweep the lower half to get the edge under the upper half, walk through the upper half,
//! then walk through what is still ahead in the lower one. Only one edge is kept for each halving,
//! and each sweep is far smaller than the one before.

use crate::error::Result;
use crate::rules::{NO_WAY, need};
use crate::solve::{better_transposed, exit_edge, finite};
use crate::sweep::{edge_from, sweep};
use crate::workspace::{Scratch, with_scratch};
use crate::{area::Area, map::Map, platform::HOSTED, tile, tile::Job};
use core::mem::MaybeUninit;

/// A part with no more rows and columns than this is walked through its table.
const LEAF: usize = if HOSTED { 16 } else { 4 };

/// The debts of scratch that `route` takes.
///
/// The exit's edge is `short` long. A halving keeps `short` more and halves `long`, so by induction
/// the halvings keep at most `long + 2 * short`. There are fewer than 63 of them.
pub fn scratch_len(rows: usize, cols: usize) -> usize {
    let (short, long) = (rows.min(cols), rows.max(cols));
    long.saturating_add(short.saturating_mul(3)).min(short.saturating_mul(64))
}

/// Fills `moves`, which is `rows + cols - 1` long, and returns the need. An error leaves `moves`
/// as it was, because every cell is solved before the first move is known.
pub fn route(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    workspace: Option<Scratch>,
) -> Result<i64> {
    let part = Part { map: *map, flipped: false, bottom: &[], right: &[] };
    let part = if better_transposed(map) { part.transposed() } else { part };
    let mut walk = Walk { job, moves, taken: 0, need: NO_WAY };
    with_scratch(workspace, scratch_len(map.rows(), map.cols()), |scratch| {
        let (edge, scratch) = scratch.split_at_mut(part.map.cols());
        walk.through(&mut Part { bottom: exit_edge(edge), ..part }, scratch)
    })?;
    // The last move is the one out of the exit.
    walk.moves[walk.taken - 1].write(0);
    Ok(walk.need)
}

/// A rectangle and the debts around it. An edge may run on past its side, and an empty one is
/// `NO_WAY` throughout.
#[derive(Clone, Copy)]
struct Part<'a> {
    map: Map,
    /// Whether its rows are the caller's columns.
    flipped: bool,
    bottom: &'a [i64],
    right: &'a [i64],
}

impl Part<'_> {
    fn transposed(&self) -> Self {
        Self {
            map: self.map.transposed(),
            flipped: !self.flipped,
            bottom: self.right,
            right: self.bottom,
        }
    }

    /// What lies at and beyond a cell.
    fn from(&self, row: usize, col: usize) -> Self {
        Self {
            map: self.map.part(row..self.map.rows(), col..self.map.cols()),
            bottom: self.bottom.get(col..).unwrap_or(&[]),
            right: self.right.get(row..).unwrap_or(&[]),
            ..*self
        }
    }
}

struct Walk<'a> {
    job: &'a Job,
    moves: &'a mut [MaybeUninit<u8>],
    taken: usize,
    need: i64,
}

impl Walk<'_> {
    /// Walks from the top left of `part` until it steps out, and shrinks `part` to what is then
    /// ahead: it has no rows left, or no columns.
    fn through(&mut self, part: &mut Part, scratch: Scratch) -> Result {
        while part.map.rows().min(part.map.cols()) > 0 {
            if part.map.rows() < part.map.cols() {
                *part = part.transposed();
            }
            let (row, col) = if part.map.rows() <= LEAF {
                self.through_table(part)?
            } else {
                self.through_upper_half(part, scratch)?
            };
            *part = part.from(row, col);
        }
        Ok(())
    }

    /// Returns the first cell of the walk outside the upper half.
    #[inline(always)]
    fn through_upper_half(&mut self, part: &Part, scratch: Scratch) -> Result<(usize, usize)> {
        let (half, cols) = (part.map.rows() / 2, part.map.cols());
        let (edge, scratch) = scratch.split_at_mut(cols);
        let bottom = self.top_edge(&part.from(half, 0), edge)?;
        let mut upper = Part { map: part.map.part(0..half, 0..cols), bottom, ..*part };
        self.through(&mut upper, scratch)?;
        let ahead = if upper.flipped == part.flipped { upper.map } else { upper.map.transposed() };
        Ok((half - ahead.rows(), cols - ahead.cols()))
    }

    #[inline(never)]
    fn top_edge<'a>(&self, part: &Part, slots: Scratch<'a>) -> Result<&'a [i64]> {
        let edge = edge_from(slots, part.bottom);
        sweep(self.job, &Area::new(part.map), edge, part.right)?;
        Ok(edge)
    }

    /// Returns the first cell of the walk outside `part`.
    #[inline(never)]
    fn through_table(&mut self, part: &Part) -> Result<(usize, usize)> {
        let (rows, cols) = (part.map.rows(), part.map.cols());
        let mut table = [0; LEAF * LEAF];
        let table = &mut table[..rows * cols];
        let [mut bottom, mut right] = [[MaybeUninit::uninit(); LEAF]; 2];
        let bottom = edge_from(&mut bottom[..cols], part.bottom);
        let right = edge_from(&mut right[..rows], part.right);
        tile::solve(self.job, &Area::with_table(part.map, table), None, bottom, right)?;
        if self.taken == 0 {
            self.need = finite(table[0])?;
        }

        let outside =
            |edge: &[i64], index: usize| edge.get(index).map_or(NO_WAY, |&debt| need(debt));
        let (mut row, mut col) = (0, 0);
        while row < rows && col < cols {
            let below = if row + 1 < rows {
                table[(row + 1) * cols + col]
            } else {
                outside(part.bottom, col)
            };
            let beside =
                if col + 1 < cols { table[row * cols + col + 1] } else { outside(part.right, row) };
            // A tie goes to the caller's right.
            let down = below < beside || (below == beside && part.flipped);
            self.moves[self.taken].write(if down == part.flipped { b'R' } else { b'D' });
            self.taken += 1;
            (row, col) = if down { (row + 1, col) } else { (row, col + 1) };
        }
        Ok((row, col))
    }
}
