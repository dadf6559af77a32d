//! Packed `i32` cells under the plain rules, in *panels*: columns of the map's whole height, far
//! wider than a tile.
//!
//! Each row of a panel is one long stream from memory, and its edge stays in lanes. That is up to a third
//! faster than tiles. But one window must hold every debt of the map. If it does not, the attempt is
//! wasted, which at worst doubles the time.
//!
//! Where a row is cut, the hardware reads on into cells that are not wanted until the next panel, and by then they have left
//! the cache. So a panel is as wide as the memory allows. The left part of its edge is on the stack, and the right part in
//! scratch, of which the side between panels takes at most half.

use super::{Pass, in_passes, touching::Touching};
use crate::error::{Error, Result};
use crate::kernel::simd::panel::{self, Panel, room_cols, room_len};
use crate::kernel::simd::window::Window;
use crate::kernel::tile::{Job, Next, Pieces};
use crate::plan::{self, LOW_PANEL_COLS, PANEL_COLS, STACK_SCRATCH, Tiling};
use crate::workspace::{Scratch, as_lanes, fill};
use crate::{area::Area, hints::outlined, map::Map, rules::Debt};
use core::{mem::MaybeUninit, ops::Range};

/// The debt of the first cell of a map that has this `plan::panel_crew`, with the debt `exit` after its last.
#[inline(never)]
pub fn debt(job: &Job, crew: usize, map: &Map, exit: Debt, scratch: Scratch) -> Option<Debt> {
    let cols = map.cols();
    let (window, next) =
        (&panel::window(exit)?, plan::prefetches(map).then_some(Next { map, cells: map.len() }));
    let lent_cols = room_cols(scratch.len());
    let alone = &mut outlined!(|stack: Scratch| {
        Panel::new(window, map, 0..cols, exit, [stack, scratch])?.solve(
            job,
            map,
            true,
            next,
            &mut [],
        )
    });
    let first = if crew == 1 && cols <= lent_cols {
        alone(&mut [])
    } else if crew == 1 && cols <= plan::widest_pass([PANEL_COLS, lent_cols]) {
        on_stack::<{ room_len(PANEL_COLS) }, _>(alone)
    } else {
        let touches = plan::tries_touching(crew);
        Passes { job, map, window, exit, next, touches }.take_all(crew, scratch)
    };
    first.map(|lane| window.debt(lane))
}

/// Gives `work` room for so many values. Its frame is apart, as tiles need that stack.
#[inline(never)]
fn on_stack<const LEN: usize, R>(work: &mut impl FnMut(Scratch) -> R) -> R {
    work(&mut [MaybeUninit::uninit(); LEN])
}

/// What the passes over a map have in common.
struct Passes<'a> {
    job: &'a Job,
    map: &'a Map<'a>,
    window: &'a Window<i32>,
    exit: Debt,
    next: Option<Next<'a>>,
    touches: bool,
}

impl Passes<'_> {
    /// Gives the lane of the map's first cell. Its frame is apart, as the widest lone panel needs that stack.
    #[inline(never)]
    fn take_all(&self, crew: usize, scratch: Scratch) -> Option<i32> {
        let (rows, cols) = (self.map.rows(), self.map.cols());
        let (side, spare) = scratch.split_at_mut_checked(rows.div_ceil(2))?;
        // Each value of the side holds the lanes of two rows.
        let side = Debt::slice(fill(side, i64::from(self.window.dead()) * (1 << 32 | 1)));
        let lent_cols = room_cols(spare.len() / crew);
        let tiling = Tiling::of_panels(cols, crew, [self.stack_cols(), lent_cols], self.touches);
        // To the passes, which go upwards, the panels are bands of the transposed map.
        in_passes(&tiling, &mut Area::new(self.map.transposed()), side, spare, self).ok()?;
        Some(as_lanes(side)[rows % 2])
    }

    /// The columns whose edge the stack holds.
    #[inline(always)]
    fn stack_cols(&self) -> usize {
        if self.map.rows() <= STACK_SCRATCH { LOW_PANEL_COLS } else { PANEL_COLS }
    }

    /// Solves these `cols` at the map's whole height, with these `rooms` for their edge.
    #[inline(always)]
    fn take(&self, cols: Range<usize>, rooms: [Scratch; 2], side: &mut dyn Pieces) -> Option<()> {
        let &Self { job, map, window, .. } = self;
        let below = if cols.end == map.cols() { self.exit } else { Debt::DEAD };
        let mut panel = Panel::new(window, map, cols.clone(), below, rooms)?;
        let (mut end, mut touching) = (map.rows(), self.touches.then_some(Touching::OFF));
        while end > 0 {
            let side = side.next_piece()?;
            let top = end.saturating_sub(2 * side.len());
            // What is left of the pass, or else of the map, ends with what is solved next.
            let (height, width) =
                if top == 0 { (map.rows(), cols.start.max(1)) } else { (top, cols.end) };
            let (piece, rest) = (map.cut(top..end, cols.clone()), map.cut(0..height, 0..width));
            let next = self.next.map(|next| Next { map: &rest, ..next });
            let spare = 2 * side.len() - (end - top);
            if let Some(touching) = &mut touching {
                touching.begin(&piece);
            }
            panel.solve(job, &piece, top == 0, next, &mut as_lanes(side)[spare..])?;
            if let Some(touching) = &mut touching {
                touching.end();
            }
            end = top;
        }
        Some(())
    }
}

impl Pass for Passes<'_> {
    /// Takes the `plan::pass_cols` of the band. The room that is `lent` is for the right part of their edge.
    fn solve(&self, left: usize, band: Area, lent: Scratch, side: &mut dyn Pieces) -> Result {
        let cols = plan::pass_cols(left..left + band.map().rows(), self.map.cols());
        let work = &mut outlined!(|stack: Scratch| self.take(cols.clone(), [stack, lent], side));
        match self.stack_cols() {
            PANEL_COLS => on_stack::<{ room_len(PANEL_COLS) }, _>(work),
            _ => on_stack::<{ room_len(LOW_PANEL_COLS) }, _>(work),
        }
        .ok_or(Error::Overflow)
    }
}
