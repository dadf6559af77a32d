//! The one primitive: a tile turns its bottom and right edges into its top and left edges.
//!
//! It tries 32-bit lanes, then 64-bit lanes, then the scalar kernel. An attempt that fails leaves
//! the edges as they were. So does a tile whose edges are all dead, which mostly need not be read.

use super::simd::tile::{Alone, Between};
use super::{in_table, scalar};
use crate::arch::{Backend, Width};
use crate::rules::{Debt, Rules};
use crate::{area::Area, error::Result, map::Map, plan};

/// How a call is to be carried out.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub rules: Rules,
    pub backend: Backend,
    /// It is 0 where threads already share a batch. That counts as 1, but their frames have taken some of the stack.
    pub threads: usize,
}

impl Job {
    pub const PLAIN: Self = Self { rules: Rules::PLAIN, backend: Backend::Auto, threads: 1 };
}

/// The debts around a tile.
pub struct Edges<'a> {
    pub bottom: &'a mut [Debt],
    pub right: &'a mut [Debt],
    /// False if `right` is dead and nobody wants the left edge, so that a kernel may ignore it.
    pub sides_matter: bool,
    /// Likewise for `bottom` and the top edge.
    pub ends_matter: bool,
}

impl Edges<'_> {
    /// Whether there is no way on from the tile. A live debt is most likely by its corner, so it looks there first.
    #[inline(always)]
    fn are_dead(&self) -> bool {
        let is_dead = |edge: &[Debt]| !edge.iter().rev().any(|debt| debt.is_alive());
        (!self.sides_matter || is_dead(self.right)) && (!self.ends_matter || is_dead(self.bottom))
    }
}

/// An edge, as one pass of a sweep gets it.
pub trait Pieces {
    /// Lets go of the current piece and gives the next, counting from the edge's end. It gives none once another pass has failed.
    fn next_piece(&mut self) -> Option<&mut [Debt]>;
}

/// The tile after this one, to prefetch.
#[derive(Clone, Copy)]
pub struct Next<'a> {
    pub map: &'a Map<'a>,
    /// Those of the whole map, which tell how far away the tile is likely to be.
    pub cells: usize,
}

/// Solves a tile that a `Tiling` has cut.
#[inline(never)]
pub fn solve(job: &Job, area: &mut Area, next: Option<Next>, edges: Edges) -> Result {
    // The recurrence is symmetric, and the lanes read along rows.
    let transpose = plan::is_column_major(area.map());
    let turned = next.filter(|_| transpose).map(|next| next.map.transposed());
    let next = next.map(|next| Next { map: turned.as_ref().unwrap_or(next.map), ..next });
    let edges = &mut match transpose {
        true => Edges {
            bottom: edges.right,
            right: edges.bottom,
            sides_matter: edges.ends_matter,
            ends_matter: edges.sides_matter,
        },
        false => edges,
    };
    area.transpose_if(transpose);
    if at_once(job, area, next, edges)? { Ok(()) } else { in_halves(job, area, next, edges) }
}

/// Gives false if the tile needs 64-bit lanes and is too wide for them.
#[inline(never)]
fn at_once(job: &Job, area: &mut Area, next: Option<Next>, edges: &mut Edges) -> Result<bool> {
    if area.may_go_unread() && edges.are_dead() {
        return Ok(true);
    }
    let (rules, cols) = (job.rules, area.map().cols());
    let narrow = plan::narrow_width(job, area, false);
    let mut attempt =
        |width, area: &mut Area| job.backend.run(width, Between { rules, area, next, edges });
    if narrow.and_then(|width| attempt(width, area)).is_some() {
        return Ok(true);
    }
    let widens = narrow.is_some() && plan::repays_wide_lanes(job.backend, area);
    if widens && cols > plan::WIDE_TILE_COLS && job.backend.lanes(Width::Wide) > 0 {
        return Ok(false);
    }
    match widens.then(|| attempt(Width::Wide, area)).flatten() {
        Some(()) => Ok(()),
        None if area.has_table() => in_table::tile(job, area, edges.bottom, edges.right),
        None => scalar::tile(rules, area.map(), edges.bottom, edges.right),
    }
    .map(|()| true)
}

/// Solves such a tile in halves, and halves again any that are like it. Recursion would take more stack than there is.
#[inline(never)]
fn in_halves(job: &Job, area: &mut Area, next: Option<Next>, edges: &mut Edges) -> Result {
    let (rows, cols) = (area.map().rows(), area.map().cols());
    let mut part = cols / 2..cols;
    while !part.is_empty() {
        let rest = area.map().cut(0..rows, 0..part.start.max(1));
        let next = next.map(|next| if part.start > 0 { Next { map: &rest, ..next } } else { next });
        let bottom = &mut edges.bottom[part.clone()];
        let edges = &mut Edges { bottom, right: edges.right, sides_matter: true, ..*edges };
        part = match at_once(job, &mut area.cut(0..rows, part.clone()), next, edges)? {
            false => part.start + part.len() / 2..part.end,
            true if part.start > cols / 2 => cols / 2..part.start,
            true => 0..part.start,
        };
    }
    Ok(())
}

/// The debt of the top-left cell of a map that `plan::is_one_tile`, if lanes can find it.
#[inline(always)]
pub fn alone(job: &Job, area: &mut Area, exit: Debt, skips_narrow: bool) -> Option<Debt> {
    let (rules, narrow) = (&job.rules, plan::narrow_width(job, area, true)?);
    if !skips_narrow && let Some(debt) = job.backend.run(narrow, Alone { rules, area, exit }) {
        return Some(debt);
    }
    plan::widens_whole(job.backend, area).then_some(())?;
    job.backend.run(Width::Wide, Alone { rules, area, exit })
}
