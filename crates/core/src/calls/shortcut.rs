//! The least HP without reading the whole map, where two bounds meet.
//!
//! No debt is below 0, so solving only a corner at the entrance, with no debt around it, gives a lower
//! bound. Any subset of the routes gives an upper bound. Where good routes gain HP, what lies beyond
//! the corner is soon paid for and the two are equal. Both obey the rules, so that is the exact answer.
//!
//! The subset is the corner, and from there `stairs` to the exit. If those run into trouble on a large
//! map, a corridor of tiles takes over. Both go backwards, so a ruinous exit is seen at once.

use crate::error::{Error, Result, ensure};
use crate::kernel::stairs::{self, Walk};
use crate::kernel::tile::{self, Edges, Job};
use crate::plan::{self, CORRIDOR_MARGIN, CORRIDOR_ROWS, FIRST_CORNER, LARGEST_CORNER};
use crate::workspace::{edge_from, fill};
use crate::{area::Area, hints::hidden, map::Map, rules::Debt};
use core::mem::MaybeUninit;

/// The longest edge of a corner, or of the corridor's last tile, which takes the corner in.
const LONGEST: usize = LARGEST_CORNER + CORRIDOR_ROWS + CORRIDOR_MARGIN;

/// The debt of the first cell, if it can be proved. For a map that `plan::tries_shortcut`.
#[inline(never)]
pub fn debt(job: &Job, map: &Map) -> Result<Option<Debt>> {
    let upright = &if map.rows() < map.cols() { map.transposed() } else { *map };
    let proved = prove(job, upright)?;
    if proved.is_some() && map.cell_size() == 8 {
        let Some(cells) = map.as_run::<i64>() else { return Ok(None) };
        let misfits = cells.iter().fold(0, |all, cell| all | cell.wrapping_sub(i32::MIN.into()));
        ensure(misfits >> 32 == 0, Error::Overflow)?;
    }
    Ok(proved)
}

#[inline(always)]
fn prove(job: &Job, map: &Map) -> Result<Option<Debt>> {
    let (side, limit) = (plan::last_corner(map), plan::hopeless_debt(map));
    let beyond = map.cut(side - 1..map.rows(), side - 1..map.cols());
    let upper = match stairs::climb(job.rules, &beyond, Debt::ZERO, limit) {
        Walk::Arrived(exit) => {
            let between = map.cut(FIRST_CORNER - 1..side, FIRST_CORNER - 1..side);
            if side > FIRST_CORNER
                && let Walk::Arrived(exit) = stairs::climb(job.rules, &between, exit, limit)
                && let upper = corner(job, map, FIRST_CORNER, Debt::DEAD, exit)?
                && is_least(job, map, FIRST_CORNER, upper)?
            {
                return Ok(Some(upper));
            }
            corner(job, map, side, Debt::DEAD, exit)?
        }
        Walk::Stopped(row) if plan::tries_corridor(map) => {
            let line = |row: usize| side - 1 + stairs::landing(&beyond, row + 1 - side);
            match corridor(job, map, side - 1 + row, side, line, limit)? {
                Some(upper) => upper,
                None => return Ok(None),
            }
        }
        Walk::Stopped(_) => return Ok(None),
    };
    Ok(is_least(job, map, side, upper)?.then_some(upper))
}

/// Whether the lower bound from a corner of this side meets `upper`.
fn is_least(job: &Job, map: &Map, side: usize, upper: Debt) -> Result<bool> {
    Ok(upper == Debt::ZERO
        || upper.need() == corner(job, map, side, Debt::ZERO, Debt::ZERO)?.need())
}

/// The first debt of a corner that has the debt `exit` after its last cell, and `around` elsewhere.
#[inline(never)]
fn corner(job: &Job, map: &Map, side: usize, around: Debt, exit: Debt) -> Result<Debt> {
    let mut bottom = [MaybeUninit::uninit(); LARGEST_CORNER];
    let bottom = fill(&mut bottom[..side], around);
    bottom[side - 1] = exit;
    solve(job, &map.cut(0..side, 0..side), bottom, around).map(|()| bottom[0])
}

/// The first debt over the routes near `line`, up to its cell in `row`, after which there is no debt.
/// Nothing, if a whole row of the corridor is above `limit`.
#[inline(never)]
fn corridor(
    job: &Job,
    map: &Map,
    row: usize,
    side: usize,
    line: impl Fn(usize) -> usize,
    limit: Debt,
) -> Result<Option<Debt>> {
    // The edge is that of the columns before `end`.
    let (mut edge, mut bottom, mut end) =
        ([MaybeUninit::uninit(); LONGEST], row + 1, line(row) + 1);
    let edge = edge_from(&mut edge, &[]);
    edge[LONGEST - 1] = Debt::ZERO;
    while bottom >= side + CORRIDOR_ROWS {
        let top = bottom - CORRIDOR_ROWS;
        let cols = line(top).saturating_sub(CORRIDOR_MARGIN)..end;
        let (first, behind) =
            (LONGEST - cols.len(), end.saturating_sub(line(top) + CORRIDOR_MARGIN));
        solve(job, &map.cut(top..bottom, cols), &mut edge[first..], Debt::DEAD)?;
        if edge[first..].iter().all(|&debt| debt > limit) {
            return Ok(None);
        }
        edge.copy_within(first..LONGEST - behind, first + behind);
        // As a `fill`, this would take 300 bytes more.
        (first..first + behind).for_each(|col| edge[hidden(col)] = Debt::DEAD);
        (bottom, end) = (top, end - behind);
    }
    let edge = &mut edge[LONGEST - end..];
    solve(job, &map.cut(0..bottom, 0..end), edge, Debt::DEAD).map(|()| Some(edge[0]))
}

/// Turns `bottom` into the top edge of a tile that has the debt `right` all along that side.
#[inline(never)]
fn solve(job: &Job, map: &Map, bottom: &mut [Debt], right: Debt) -> Result {
    let mut side = [MaybeUninit::uninit(); LONGEST];
    let (sides_matter, right) = (right.is_alive(), fill(&mut side[..map.rows()], right));
    let edges = Edges { bottom, right, sides_matter, ends_matter: true };
    tile::solve(job, &mut Area::new(*map), None, edges)
}
