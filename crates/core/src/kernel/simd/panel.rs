//! Rows that are solved a piece at a time from the bottom up, above an edge that stays in lanes.

use super::edge::{Edge, MARGIN_BYTES};
use super::strips::Strips;
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::arch::Task;
use crate::kernel::tile::{Job, Next};
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, init, slots_in};
use crate::{area::Area, map::Map, plan, plan::TILE_ROWS};
use core::mem::MaybeUninit;

/// The values of scratch for the edge of so many columns.
pub const fn room_len(cols: usize) -> usize {
    cols.div_ceil(2) + 2 * MARGIN_BYTES / 8
}

/// All panels of a map have the same plain window, which is about the debt after its exit.
pub struct Panel<'a> {
    window: Window<i32>,
    edge: Edge<'a, i32>,
}

impl<'a> Panel<'a> {
    /// The exit is below its last column if it `has_exit`, and else somewhere on its right.
    #[inline(never)]
    pub fn new(cols: usize, exit: Debt, has_exit: bool, room: Scratch<'a>) -> Option<Self> {
        let window = Window::new(Rules::PLAIN, Spread::of_exit(exit), 1)
            .filter(|window| !window.ruled && cols >= 4)?;
        let mut edge = Edge::filled(window.dead(), cols, slots_in(room))?;
        *edge.lanes().last_mut()? = if has_exit { window.lane(exit) } else { window.dead() };
        Some(Self { window, edge })
    }

    /// Gives the debt of the first cell of the next `piece`, unless the window is not enough. Only the
    /// top piece may be other than whole strips. `right` is empty if it is dead, and else has at most
    /// `TILE_ROWS` debts and becomes the left edge.
    #[inline(never)]
    pub fn solve(
        &mut self,
        job: &Job,
        piece: &Map,
        next: Option<Next>,
        right: &mut [Debt],
    ) -> Option<Debt> {
        let (window, mut slots) = (self.window, [MaybeUninit::uninit(); TILE_ROWS]);
        let side = init(&mut slots, right.iter().map(|&debt| window.lane(debt)));
        let area = &mut Area::new(*piece);
        let width =
            plan::width_for_part(job.backend, piece, next.map_or(piece.len(), |next| next.cells));
        let first = job.backend.run(width, Piece { panel: self, area, next, side })?;
        right.iter_mut().zip(side).for_each(|(debt, lane)| *debt = window.debt(*lane));
        Some(window.debt(first))
    }
}

struct Piece<'a, 'm, 'e> {
    panel: &'a mut Panel<'e>,
    area: &'a mut Area<'m>,
    next: Option<Next<'a>>,
    side: &'a mut [i32],
}

impl Task for Piece<'_, '_, '_> {
    type Output = i32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<i32> {
        (S::Lane::BITS == 32).then_some(())?;
        let Self { panel: Panel { window, edge }, area, next, side } = self;
        Strips { simd: simd.narrow(), window, area, next, edge, side, keeps_top: false }.solve()
    }
}
