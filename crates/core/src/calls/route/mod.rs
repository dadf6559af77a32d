//! The route, in O(rows + cols) memory.
//!
//! A walk from the top left needs the debts ahead of it, and sweeps produce them from the other
//! end. So: cut the map into slabs across its long side, and sweep up through them, keeping the edge
//! under each. Then walk through each slab in the same way, leaving out the columns that the walk
//! has passed. A part that is small enough is a *leaf*, for which the scalar kernel notes the
//! better way on from every cell.
//!
//! If the scratch has a bit for a third of the cells or more, `simd::route` can often do without slabs. Each of its passes
//! takes the walk through as many rows as have bits.

mod ahead;
pub mod bits;
mod fences;

use super::solve;
use crate::error::{Error, Result};
use crate::hints::{apart, branch, hidden};
use crate::kernel::tile::{Job, Next};
use crate::kernel::{narrow, scalar, simd::route::Route};
use crate::plan::{self, LEAF_CELLS, LEAF_SIDE};
use crate::rules::{Debt, Goal, NO_WAY};
use crate::workspace::{
    Scratch, as_flags, assume_init, dead_edge, edge_from, exit_edge, fill, with_scratch,
};
use crate::{arch::Width, area::Area, map::Map, sweep::sweep};
use ahead::Ahead;
use core::{hint::select_unpredictable, mem::MaybeUninit};
use fences::{Fence, Fences};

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
    if plan::LEAN {
        let least = scratch_len(short, long);
        with_scratch(workspace, least, least, &mut |scratch| {
            bits::route(job.rules, map, moves, scratch)
        })
    } else if plan::routes_from_registers(map)
        && let Some(cells) = map.as_slice().filter(|_| job.rules.is_plain())
    {
        // Only a line has a move into each cell but the first.
        match cells.split_last() {
            Some((&last, rest)) if rest.len() == moves.len() => {
                Ok(along(rest, last, only_move(map), moves))
            }
            _ => by_table(cells, map.cols(), moves),
        }
    } else if short == 1 {
        straight(&{ *job }, &{ *map }, moves, workspace)
    } else if plan::prefers_whole_leaf(map, job.rules) {
        as_one_leaf(&{ *job }, &{ *map }, moves)
    } else {
        in_scratch(&{ *job }, &{ *map }, moves, workspace)
    }
}

/// The only route of one row or one column.
#[inline(never)]
fn straight(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    workspace: Option<Scratch>,
) -> Result<i64> {
    let need = solve::shared_first(job, map, Goal::Need, workspace)?.least_hp()?;
    fill(moves, only_move(map));
    Ok(need)
}

#[inline(always)]
fn only_move(line: &Map) -> u8 {
    if line.rows() == 1 { b'R' } else { b'D' }
}

/// The same for a few plain `cells` and a `last` one, on which the calls would take most of the time.
#[inline(always)]
fn along(cells: &[i32], last: i32, letter: u8, moves: &mut [MaybeUninit<u8>]) -> i64 {
    let mut debt = Debt::ZERO.before(last.into());
    for (slot, &cell) in moves.iter_mut().zip(cells).rev() {
        // This keeps the loop from being unrolled.
        branch();
        slot.write(letter);
        debt = debt.before(cell.into());
    }
    debt.live_need()
}

/// Walks through the table of a small, narrow map. It has no branch for a move, which on new maps is a third faster.
#[inline(never)]
fn by_table(cells: &[i32], cols: usize, moves: &mut [MaybeUninit<u8>]) -> Result<i64> {
    let mut room = [MaybeUninit::uninit(); (plan::TABLE_ROUTE_ROWS + 1) * narrow::TABLE_COLS];
    let room = &mut room[..cells.len() + narrow::TABLE_COLS];
    let (table, under) = room.split_at_mut(cells.len());
    narrow::table(cells, cols, table)?;
    fill(under, NO_WAY);
    // SAFETY: both parts of the room have been filled.
    let (needs, mut index, mut last) = (unsafe { assume_init(room) }, 0, cols - 1);
    for letter in moves {
        let is_down =
            needs[index + cols] < select_unpredictable(index == last, NO_WAY, needs[index + 1]);
        letter.write(select_unpredictable(is_down, b'D', b'R'));
        (index, last) =
            select_unpredictable(is_down, (index + cols, last + cols), (index + 1, last));
    }
    Ok(needs[0])
}

#[inline(never)]
fn as_one_leaf(job: &Job, map: &Map, moves: &mut [MaybeUninit<u8>]) -> Result<i64> {
    let (rows, cols, mut room) = (map.rows(), map.cols(), [MaybeUninit::uninit(); LEAF_CELLS]);
    let [mut bottom, mut right] = [[MaybeUninit::uninit(); LEAF_SIDE]; 2];
    let (bottom, right) =
        (exit_edge(&mut bottom[..cols], Debt::ZERO), dead_edge(&mut right[..rows]));
    let room = &mut room[..rows * cols];
    scalar::ways(job.rules, map, false, [bottom, right], room)?;
    let need = bottom[0].least_hp()?;
    // SAFETY: the kernel has filled the room.
    follow(unsafe { assume_init(room) }, cols, false, moves);
    Ok(need)
}

#[inline(never)]
fn in_scratch(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    workspace: Option<Scratch>,
) -> Result<i64> {
    let (short, long) = (map.rows().min(map.cols()), map.rows().max(map.cols()));
    let in_lanes = plan::routes_in_lanes(map, job.rules);
    let wanted = plan::route_scratch(short, long).max(in_lanes.unwrap_or(0));
    with_scratch(workspace, scratch_len(short, long), wanted, &mut |scratch| {
        // The walk goes on by the route of what lies ahead of it, whose debts are the same.
        let (mut ahead, mut moves, mut need, mut part) = (map, &mut *moves, None, None);
        while in_lanes.is_some()
            && let Some((debt, [row, col])) = in_one_pass(job, ahead, moves, scratch)
        {
            let first = *need.get_or_insert(debt.least_hp()?);
            if row + col == moves.len() {
                return Ok(first);
            }
            moves = &mut moves[row + col..];
            let rest = ahead.cut(row..ahead.rows(), col..ahead.cols());
            ahead = part.insert(rest);
        }
        if need.is_none() && plan::is_whole_leaf(map) {
            return as_one_leaf(job, map, moves);
        }
        let last = Walk { job, map: ahead, at: [0, 0] }.through(moves, scratch)?;
        Ok(need.unwrap_or(last))
    })
}

/// Its frame is apart, as the slabs have no stack to spare.
#[inline(never)]
fn in_one_pass(
    job: &Job,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    scratch: Scratch,
) -> Option<(Debt, [usize; 2])> {
    job.backend.run(Width::Few, Route { rules: &job.rules, map, moves, scratch })
}

/// Walks from the first of a leaf's `downs`, which are `cols` to a row, until it steps out. Returns
/// how far that has taken it down and right. If `flipped`, the leaf's rows are the caller's columns.
#[inline(never)]
fn follow(downs: &[bool], cols: usize, flipped: bool, moves: &mut [MaybeUninit<u8>]) -> [usize; 2] {
    let (mut index, mut col, mut taken) = (0, 0, 0);
    let branches = plan::walks_by_branches(downs.len(), cols);
    // The moves end at the exit.
    while index < downs.len() && col < cols && taken < moves.len() {
        let is_down = downs[index];
        moves[taken].write(b"RD"[usize::from(is_down)]);
        let is_along_row = is_down == flipped;
        index = match branches {
            true if apart(is_along_row) => index + 1,
            true => index + cols,
            false => select_unpredictable(is_along_row, hidden(index + 1), hidden(index + cols)),
        };
        (col, taken) = (col + usize::from(is_along_row), taken + 1);
    }
    if flipped { [col, taken - col] } else { [taken - col, col] }
}

/// The rectangle ahead of a walk, with its long side down, and the debts around it. An edge may run
/// on past its side, and an empty one is dead throughout.
struct Part<'a> {
    map: Map<'a>,
    /// The caller's axis that runs down it.
    axis: usize,
    bottom: &'a [Debt],
    right: &'a [Debt],
}

struct Walk<'a> {
    job: &'a Job,
    map: &'a Map<'a>,
    at: [usize; 2],
}

impl Walk<'_> {
    /// Returns the need. `scratch` has the exit's edge and `halving_len` more.
    #[inline(never)]
    fn through(&mut self, moves: &mut [MaybeUninit<u8>], scratch: Scratch) -> Result<i64> {
        let (mut fences, mut ahead, mut need) = (Fences::new(scratch), Ahead::default(), None);
        let whole = self.part([None, None]);
        let (axis, exit) = (whole.axis, [1, whole.map.rows(), whole.map.cols()]);
        fences.add(self.at, axis, exit, |edge, _| {
            edge[edge.len() - 1] = Debt::ZERO;
            Ok(())
        })?;
        while self.at[0] + self.at[1] < moves.len() {
            let (around, free) = fences.around(self.at);
            let part = self.part(around);
            let (axis, rows, cols) = (part.axis, part.map.rows(), part.map.cols());
            if plan::is_leaf(rows, cols, free.len()) {
                let (first, [down, right]) =
                    self.through_leaf(&part, &mut moves[self.at[0] + self.at[1]..], free)?;
                need = need.or(Some(first));
                self.at = [self.at[0] + down, self.at[1] + right];
                fences.pass(self.at);
                ahead.keep(self.map, self.at);
            } else {
                // Halving has room for one fence, and no slab but the last is higher than a half.
                let count =
                    plan::slab_edges(rows, cols, (free.len() - halving_len(rows, cols)) / cols);
                let height = rows.div_ceil(count + 1).min(rows / 2);
                let slabs = [count.min((rows - 1) / height), height, cols];
                fences.add(self.at, axis, slabs, |edges, around| {
                    self.sweep_slabs(&self.part(around), height, edges)
                })?;
            }
        }
        need.ok_or(Error::NoRoute)
    }

    fn part<'a>(&'a self, fences: [Option<Fence<'a>>; 2]) -> Part<'a> {
        let end = |axis: usize, last| fences[axis].map_or(last, |fence| fence.at);
        let map =
            self.map.cut(self.at[0]..end(0, self.map.rows()), self.at[1]..end(1, self.map.cols()));
        let axis = usize::from(plan::transposes_sweep(&map));
        let [bottom, right] =
            [axis, 1 - axis].map(|axis| fences[axis].map_or(&[][..], |fence| fence.debts));
        Part { map: if axis == 1 { map.transposed() } else { map }, axis, bottom, right }
    }

    /// Fills `edges`, from the lowest up, with the debts under each slab of `height` rows but the last.
    fn sweep_slabs(&self, part: &Part, height: usize, edges: &mut [Debt]) -> Result {
        let (mut end, cols, mut below) = (part.map.rows(), part.map.cols(), part.bottom);
        let mut top = edges.len() / cols * height;
        for edge in edges.chunks_mut(cols) {
            let len = edge.len().min(below.len());
            edge[..len].copy_from_slice(&below[..len]);
            let above = &part.map.cut(top - height..top, 0..cols);
            let right = part.right.get(top..).unwrap_or(&[]);
            sweep(
                self.job,
                &mut Area::new(part.map.cut(top..end, 0..cols)),
                edge,
                right,
                plan::prefetches(self.map).then_some(Next { map: above, cells: self.map.len() }),
            )?;
            (end, top, below) = (top, top - height, edge);
        }
        Ok(())
    }

    /// Returns the need of the leaf's first cell, and what `follow` does. Its cells fit `LEAF_CELLS`,
    /// or else `scratch`.
    #[inline(never)]
    fn through_leaf(
        &self,
        part: &Part,
        moves: &mut [MaybeUninit<u8>],
        scratch: Scratch,
    ) -> Result<(i64, [usize; 2])> {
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
            scalar::ways(self.job.rules, &band, part.axis == 1, [bottom, right], room)?;
            end = top;
        }
        // Only the first leaf can fail here: a walk never steps on a dead cell.
        let need = bottom[0].least_hp()?;
        // SAFETY: the kernel has filled the room.
        Ok((need, follow(unsafe { assume_init(room) }, cols, part.axis == 1, moves)))
    }
}
