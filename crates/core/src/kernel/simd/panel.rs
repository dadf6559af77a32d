//! Rows that are solved a piece at a time from the bottom up, above an edge that stays in lanes.

use super::edge::{Edge, LONG_MARGIN};
use super::strips::Strips;
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::arch::Task;
use crate::kernel::tile::{Job, Next};
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, slots_in};
use crate::{area::Area, map::Map, plan};
use core::ops::Range;

/// The values of scratch for the edge of so many columns. Each holds two lanes, and there are two margins.
pub const fn room_len(cols: usize) -> usize {
    cols.div_ceil(2) + LONG_MARGIN
}

/// The columns whose edge fits so many values of scratch.
pub const fn room_cols(len: usize) -> usize {
    2 * len.saturating_sub(LONG_MARGIN)
}

/// All panels of a map have the same plain window, which is about the debt after its `exit`.
#[inline(always)]
pub fn window(exit: Debt) -> Option<Window<i32>> {
    Window::new(Rules::PLAIN, Spread::of_exit(exit), 1).filter(|window| !window.ruled)
}

pub struct Panel<'a> {
    window: &'a Window<i32>,
    edge: Edge<'a, i32>,
    /// The right part of the edge, if it has two.
    beyond: Option<Edge<'a, i32>>,
    keeps_left: bool,
}

impl<'a> Panel<'a> {
    /// For these `cols` of a `map`. It has the debt `below` under the last, and all others there are dead. Its edge goes on the
    /// `stack`, into the room that is `lent`, or partly into each.
    #[inline(never)]
    pub fn new(
        window: &'a Window<i32>,
        map: &Map,
        cols: Range<usize>,
        below: Debt,
        [stack, lent]: [Scratch<'a>; 2],
    ) -> Option<Self> {
        let (len, dead) = (cols.len(), window.dead());
        let (join, [left, right]) =
            match plan::left_part_cols(len, [stack.len(), lent.len()].map(room_cols)) {
                0 => (len, [lent, stack]),
                join => (join, [stack, lent]),
            };
        (len >= 4).then_some(())?;
        let (left, row) = (slots_in::<i32, _>(left), map.layout().at(map.rows() / 2, cols.start));
        let shift = plan::edge_shift(left.as_ptr().addr() + 4 * LONG_MARGIN, row.addr()) / 4;
        let shift = if left.len() >= shift + join + 2 * LONG_MARGIN { shift } else { 0 };
        let edge = Edge::filled(dead, 0..join, left.get_mut(shift..)?)?;
        let beyond =
            if join == len { None } else { Some(Edge::filled(dead, join..len, slots_in(right))?) };
        let mut panel = Self { window, edge, beyond, keeps_left: cols.start > 0 };
        *panel.beyond.as_mut().unwrap_or(&mut panel.edge).lanes().last_mut()? = window.lane(below);
        Some(panel)
    }

    /// Gives the lane of the first cell of the next `piece`, unless the window is not enough. Unless it `is_top`, the piece is
    /// whole strips. `side` is empty if the right edge is dead, and else is that edge. It becomes the left one, or at the
    /// map's own left edge, is spoilt below its top.
    #[inline(never)]
    pub fn solve(
        &mut self,
        job: &Job,
        piece: &Map,
        is_top: bool,
        next: Option<Next>,
        side: &mut [i32],
    ) -> Option<i32> {
        let area = &mut Area::new(*piece);
        let cells = next.map_or(piece.len(), |next| next.cells);
        let width = plan::width_for_part(job.backend, piece, cells, true);
        let (keeps_top, is_flat) = (!is_top, plan::prefers_flat(piece, cells));
        job.backend.run(width, Piece { panel: self, area, next, side, keeps_top, is_flat })
    }
}

struct Piece<'a, 'm, 'e> {
    panel: &'a mut Panel<'e>,
    area: &'a mut Area<'m>,
    next: Option<Next<'a>>,
    side: &'a mut [i32],
    keeps_top: bool,
    is_flat: bool,
}

impl Task for Piece<'_, '_, '_> {
    type Output = i32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<i32> {
        (S::Lane::BITS == 32).then_some(())?;
        let Self {
            panel: &mut Panel { window, ref mut edge, ref mut beyond, keeps_left },
            area,
            next,
            side,
            keeps_top,
            is_flat,
        } = self;
        let beyond = beyond.as_mut();
        Strips {
            simd: simd.narrow(),
            window,
            area,
            next,
            edge,
            beyond,
            side,
            keeps_top,
            keeps_left,
        }
        .solve_in_parts(is_flat)
    }
}
