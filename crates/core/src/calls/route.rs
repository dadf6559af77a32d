//! The route, in O(rows + cols) memory.
//!
//! A walk from the top left needs the debts ahead of it, and sweeps produce them from the other
//! end. So: cut the map into slabs across its long side, and sweep up through them, keeping the edge
//! under each. Then walk through each slab in the same way, leaving out the columns that the walk
//! has passed. A part that is small enough is a *leaf*, for which the scalar kernel notes the
//! better way on from every cell.

use super::solve;
use crate::error::{Error, Result};
use crate::kernel::{scalar, tile::Job};
use crate::plan::{self, LEAF_CELLS, LEAF_SIDE};
use crate::rules::{Debt, NO_WAY};
use crate::workspace::{Scratch, as_flags, assume_init, edge_from, exit_edge, fill, with_scratch};
use crate::{area::Area, map::Map, sweep::sweep};
use core::mem::MaybeUninit;

/// The values of scratch that `route` is sure to manage with.
///
/// The exit's edge is `short` long. A halving keeps `short` more and halves `long`, so by induction
/// the halvings keep at most `long + 2 * short`. There are fewer than 63 of them.
pub const fn scratch_len(short: usize, long: usize) -> usize {
    let (by_halves, by_count) =
        (long.saturating_add(short.saturating_mul(3)), short.saturating_mul(64));
    if by_halves < by_count { by_halves } else { by_count }
}

/// The scratch that a part takes if it is only ever halved. A smaller part takes no more.
fn halving_len(mut rows: usize, mut cols: usize) -> usize {
    let mut len = 0;
    loop {
        (rows, cols) = (rows.max(cols), rows.min(cols));
        if rows <= plan::leaf_rows(cols) {
            return len;
        }
        (len, rows) = (len + cols, rows / 2);
    }
}

/// Writes the `rows + cols - 2` moves, and returns the need. An error leaves `moves` as it was,
/// because every cell is solved before the first move is known.
#[inline(always)]
pub fn route(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    workspace: Option<Scratch>,
) -> Result<i64> {
    let (short, long) = (map.rows().min(map.cols()), map.rows().max(map.cols()));
    if short == 1 {
        let debt = solve::debt(job, &mut Area::new(*map), Debt::ZERO, workspace)?;
        let need = debt.amount().ok_or(Error::NoRoute)? + 1;
        fill(moves, if map.rows() == 1 { b'R' } else { b'D' });
        Ok(need)
    } else if long <= LEAF_SIDE && short * long <= LEAF_CELLS {
        as_one_leaf(job, map, moves)
    } else {
        by_slabs(job, map, moves, workspace)
    }
}

#[inline(never)]
fn as_one_leaf(job: &Job, map: &Map, moves: &mut [MaybeUninit<u8>]) -> Result<i64> {
    let (rows, cols, mut room) = (map.rows(), map.cols(), [MaybeUninit::uninit(); LEAF_CELLS]);
    let [mut bottom, mut right] = [[MaybeUninit::uninit(); LEAF_SIDE]; 2];
    let (bottom, right) =
        (exit_edge(&mut bottom[..cols], Debt::ZERO), edge_from(&mut right[..rows], &[]));
    let room = &mut room[..rows * cols];
    scalar::ways(job.rules, map, false, [bottom, right], room)?;
    let need = bottom[0].amount().ok_or(Error::NoRoute)? + 1;
    // SAFETY: the kernel has filled the room.
    follow(unsafe { assume_init(room) }, cols, false, moves);
    Ok(need)
}

#[inline(never)]
fn by_slabs(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    workspace: Option<Scratch>,
) -> Result<i64> {
    let part = Part { map: *map, flipped: false, bottom: &[], right: &[] };
    let part = if plan::transposes_sweep(map) { part.transposed() } else { part };
    let (long, short) = (part.map.rows(), part.map.cols());
    with_scratch(workspace, scratch_len(short, long), plan::route_scratch(short, long), |scratch| {
        let (edge, scratch) = scratch.split_at_mut(short);
        let mut walk =
            Walk { job, moves, at: [0, 0], need: NO_WAY, prefetch: plan::prefetches(map) };
        walk.through(&mut Part { bottom: exit_edge(edge, Debt::ZERO), ..part }, scratch)?;
        Ok(walk.need)
    })
}

/// Walks from the first of a leaf's `downs`, which are `cols` to a row, until it steps out. Returns
/// how far that has taken it down and right. If `flipped`, the leaf's rows are the caller's columns.
#[inline(always)]
fn follow(downs: &[bool], cols: usize, flipped: bool, moves: &mut [MaybeUninit<u8>]) -> [usize; 2] {
    let (mut index, mut col, mut taken) = (0, 0, 0);
    // The moves end at the exit.
    while index < downs.len() && col < cols && taken < moves.len() {
        let is_down = downs[index];
        moves[taken].write(b"RD"[usize::from(is_down)]);
        let is_along_row = is_down == flipped;
        index += if is_along_row { 1 } else { cols };
        (col, taken) = (col + usize::from(is_along_row), taken + 1);
    }
    if flipped { [col, taken - col] } else { [taken - col, col] }
}

/// A rectangle and the debts around it. An edge may run on past its side, and an empty one is dead
/// throughout.
#[derive(Clone, Copy)]
struct Part<'a> {
    map: Map<'a>,
    /// Whether its rows are the caller's columns.
    flipped: bool,
    bottom: &'a [Debt],
    right: &'a [Debt],
}

impl<'a> Part<'a> {
    fn transposed(&self) -> Self {
        Self {
            map: self.map.transposed(),
            flipped: !self.flipped,
            bottom: self.right,
            right: self.bottom,
        }
    }

    /// What lies at and beyond a cell, down to the row `end`, below which is the edge `bottom`.
    fn from(&self, [row, col]: [usize; 2], end: usize, bottom: &'a [Debt]) -> Option<Self> {
        Some(Self {
            map: self.map.part(row..end, col..self.map.cols()).ok()?,
            bottom: bottom.get(col..).unwrap_or(&[]),
            right: self.right.get(row..).unwrap_or(&[]),
            flipped: self.flipped,
        })
    }
}

struct Walk<'a> {
    job: &'a Job,
    moves: &'a mut [MaybeUninit<u8>],
    /// The row and column in the caller's map.
    at: [usize; 2],
    need: i64,
    prefetch: bool,
}

impl Walk<'_> {
    /// Walks from the top left of `part` until it steps out. `scratch` is at least `halving_len`.
    fn through(&mut self, part: &mut Part, scratch: Scratch) -> Result {
        loop {
            if part.map.rows() < part.map.cols() {
                *part = part.transposed();
            }
            let (rows, cols, start) = (part.map.rows(), part.map.cols(), self.at);
            if plan::is_leaf(rows, cols, scratch.len()) {
                return self.through_leaf(part, scratch);
            }
            let (height, edges, scratch) = self.edges_under_slabs(part, scratch)?;
            for (index, edge) in edges.chunks(cols).enumerate() {
                if let Some(slab) =
                    &mut part.from(self.since(start, part), (index + 1) * height, edge)
                {
                    self.through(slab, scratch)?;
                }
            }
            // The last slab has the part's own edge below it, and so gets all the scratch.
            match part.from(self.since(start, part), rows, part.bottom) {
                Some(rest) => *part = rest,
                None => return Ok(()),
            }
        }
    }

    /// The rows and columns of `part` that the walk has passed since it was at `start`.
    #[inline(always)]
    fn since(&self, start: [usize; 2], part: &Part) -> [usize; 2] {
        let [down, right] = [self.at[0] - start[0], self.at[1] - start[1]];
        if part.flipped { [right, down] } else { [down, right] }
    }

    /// Cuts `part` into slabs. Returns their height, the edge under each but the last, which may be
    /// higher, and the rest of `scratch`.
    #[inline(never)]
    fn edges_under_slabs<'a>(
        &self,
        part: &Part,
        scratch: Scratch<'a>,
    ) -> Result<(usize, &'a [Debt], Scratch<'a>)> {
        let (rows, cols) = (part.map.rows(), part.map.cols());
        // Halving has room for one edge, and a slab is never higher than a half.
        let count = plan::slab_edges(rows, cols, (scratch.len() - halving_len(rows, cols)) / cols);
        let height = rows.div_ceil(count + 1).min(rows / 2);
        let count = count.min((rows - 1) / height);
        let (edges, scratch) = scratch.split_at_mut(count * cols);
        let edges = edge_from(edges, &[]);
        let (mut end, mut below) = (rows, part.bottom);
        for (index, edge) in edges.chunks_mut(cols).enumerate().rev() {
            let top = (index + 1) * height;
            edge.iter_mut().zip(below).for_each(|(debt, below)| *debt = *below);
            let right = part.right.get(top..).unwrap_or(&[]);
            let above = self.prefetch.then(|| part.map.cut(top - height..top, 0..cols));
            sweep(
                self.job,
                &mut Area::new(part.map.cut(top..end, 0..cols)),
                edge,
                right,
                above.as_ref(),
            )?;
            (end, below) = (top, edge);
        }
        Ok((height, edges, scratch))
    }

    /// `part` is no wider than it is high, and its cells fit `LEAF_CELLS` or else `scratch`.
    #[inline(never)]
    fn through_leaf(&mut self, part: &Part, scratch: Scratch) -> Result {
        let (rows, cols, mut stack) =
            (part.map.rows(), part.map.cols(), [MaybeUninit::uninit(); LEAF_CELLS]);
        let room = &mut (if rows * cols <= LEAF_CELLS { &mut stack } else { as_flags(scratch) })
            [..rows * cols];
        let [mut bottom, mut right] = [[MaybeUninit::uninit(); LEAF_SIDE]; 2];
        let bottom = edge_from(&mut bottom[..cols], part.bottom);
        let mut end = rows;
        while end > 0 {
            let top = end.saturating_sub(LEAF_SIDE);
            let right = edge_from(&mut right[..end - top], part.right.get(top..).unwrap_or(&[]));
            let (band, room) = (part.map.cut(top..end, 0..cols), &mut room[top * cols..end * cols]);
            scalar::ways(self.job.rules, &band, part.flipped, [bottom, right], room)?;
            end = top;
        }
        if self.at == [0, 0] {
            self.need = bottom[0].amount().ok_or(Error::NoRoute)? + 1;
        }

        // SAFETY: the kernel has filled the room.
        let downs = unsafe { assume_init(room) };
        let [down, right] =
            follow(downs, cols, part.flipped, &mut self.moves[self.at[0] + self.at[1]..]);
        self.at = [self.at[0] + down, self.at[1] + right];
        Ok(())
    }
}
