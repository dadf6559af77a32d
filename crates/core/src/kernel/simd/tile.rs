//! A tile in lanes: its edges go into a window, through a stack of strips, and back.

use super::edge::{Edge, LONG_MARGIN, MARGIN_BYTES};
use super::shift::{to_debts, to_lanes};
use super::vector::{Lane, Room, Simd};
use super::window::{Spread, Window};
use super::{shape::Shape, small, step::Plain, strips::Strips};

use crate::plan::{self, TILE_COLS, TILE_ROWS};
use crate::rules::{Debt, Rules};
use crate::{
    arch::Task,
    area::Area,
    kernel::tile::{Edges, Next},
    map::Map,
};
use core::mem::MaybeUninit;

/// For a side, and then an edge with its margins.
type EdgeRoom = Room<{ 4 * (TILE_ROWS + TILE_COLS) + 2 * MARGIN_BYTES }>;

/// A tile between its edges, which change only if the lanes succeed.
pub struct Between<'a, 'm, 'e> {
    pub rules: Rules,
    pub area: &'a mut Area<'m>,
    pub next: Option<Next<'a>>,
    pub edges: &'a mut Edges<'e>,
}

impl Task for Between<'_, '_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<()> {
        run!(simd, {
            let Self { rules, area, next, edges } = self;
            let bottom = if edges.ends_matter { &mut *edges.bottom } else { &mut [] };
            let right = if edges.sides_matter { &mut *edges.right } else { &mut [] };
            let (rows, cols) = (area.map().rows(), area.map().cols());
            let spread = Spread::of_edges(simd.wide().few(), bottom, right);
            // Moving it out of its option would take a copy.
            let window = Window::shared_new(rules, spread, rows + cols);
            let window = window.as_ref()?;
            #[cfg(test)]
            crate::kernel::tests::count_lane_cells(rows * cols, S::Lane::BITS);

            let mut room = EdgeRoom::new();
            let (side, room) = room.slots().split_at_mut(right.len().next_multiple_of(S::LANES));
            let mut edge = dead_edge(simd, window, area.map(), room)?;
            // Wider vectors would gain too little by copies of their own.
            let few = simd.few();
            // SAFETY: only lanes are written.
            to_lanes(few, window, bottom, unsafe { edge.slots() });
            let side = to_lanes(few, window, right, side);
            let (edge, keeps_top, keeps_left) = (&mut edge, !bottom.is_empty(), !side.is_empty());
            Strips { simd, window, area, next, edge, beyond: None, side, keeps_top, keeps_left }
                .solve_in_parts(false)?;
            to_debts(few, window, edge.lanes(), bottom);
            to_debts(few, window, side, right);
            Some(())
        })
    }
}

/// The edge below `map`. It has long margins if they are of use, and if a side has left the `room`.
#[inline(always)]
fn dead_edge<'a, S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    map: &Map,
    room: &'a mut [MaybeUninit<S::Lane>],
) -> Option<Edge<'a, S::Lane>> {
    let may_lag = Shape::can_lag_far::<S, Plain>(4) && plan::lags_far(map);
    let is_long = may_lag && map.cols() + 2 * LONG_MARGIN <= room.len();
    Edge::dead(
        simd,
        window,
        map.cols(),
        if is_long { LONG_MARGIN } else { Edge::<S::Lane>::MARGIN },
        room,
    )
}

/// A whole map as one tile, with the debt `exit` after its last cell. It gives that of its first.
pub struct Alone<'a, 'm> {
    pub rules: &'a Rules,
    pub area: &'a mut Area<'m>,
    pub exit: Debt,
}

impl Task for Alone<'_, '_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        run!(simd, {
            let Self { rules, area, exit } = self;
            let (rows, cols) = (area.map().rows(), area.map().cols());
            let window = &Window::new(*rules, Spread::of_exit(exit), rows + cols)?;
            let is_small = plan::is_small(area, *rules, S::LANES, S::Lane::BITS);
            (is_small || plan::fits_tile(area.map())).then_some(())?;
            #[cfg(test)]
            crate::kernel::tests::count_lane_cells(rows * cols, S::Lane::BITS);
            if is_small {
                // The plan hopes that they can read longer rows in place than they can stage.
                if S::LANES > 8
                    && cols > plan::staged_cols(S::LANES)
                    && !window.can_watch(area.map())
                {
                    return small::solve(simd.few(), window, area, exit, Default::default());
                }
                return small::solve(simd, window, area, exit, Default::default());
            }
            run!(simd, {
                let mut room = EdgeRoom::new();
                let mut edge = dead_edge(simd, window, area.map(), room.slots())?;
                edge.lanes()[cols - 1] = window.lane(exit);
                // In 64-bit lanes, prefetches would cost a cached map about as much as they gain another.
                let map = &{ *area.map() };
                let prefetches = S::Lane::BITS == 32 && plan::prefetches(map);
                let strips = &mut Strips {
                    simd,
                    window,
                    area,
                    next: prefetches.then_some(Next { map, cells: map.len() }),
                    edge: &mut edge,
                    beyond: None,
                    side: &mut [],
                    keeps_top: false,
                    keeps_left: false,
                };
                Some(window.debt(strips.solve_in_parts(false)?))
            })
        })
    }
}
