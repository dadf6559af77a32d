//! Packed `i32` cells under the plain rules, in *panels*: columns of the map's whole height, far
//! wider than a tile.
//!
//! Each row of a panel is one long stream from memory, and its edge stays in lanes. That is up to a third
//! faster than tiles. But one window must hold every debt of the map. If it does not, the attempt is
//! wasted, which at worst doubles the time.

use super::{Lend, in_passes};
use crate::error::{Error, Result};
use crate::kernel::simd::panel::{Panel, room_len};
use crate::kernel::tile::{Job, Next};
use crate::plan::{self, PANEL_COLS, Tiling};
use crate::workspace::{Scratch, edge_from};
use crate::{area::Area, map::Map, rules::Debt};
use core::mem::MaybeUninit;

/// The debt of the first cell of a map that `plan::tries_panels`, with the debt `exit` after its last.
#[inline(never)]
pub fn debt(job: &Job, map: &Map, exit: Debt, scratch: Scratch) -> Option<Debt> {
    let (rows, cols, crew) = (map.rows(), map.cols(), plan::crew(job.threads, map.len()));
    let next = plan::prefetches(map).then_some(Next { map, cells: map.len() });
    let alone =
        &mut |room: Scratch| Panel::new(cols, exit, true, room)?.solve(job, map, next, &mut []);
    if crew == 1 && (room_len(cols) <= scratch.len() || cols <= PANEL_COLS) {
        return with_room(cols, scratch, alone);
    }

    let (side, spare) = scratch.split_at_mut_checked(rows)?;
    let has_room =
        crew > 1 && room_len(cols.div_ceil(crew) + plan::PANEL_UNIT) <= spare.len() / crew;
    // To the passes, which go upwards, the panels are bands of the transposed map.
    let (tiling, area) =
        (Tiling::of_panels(cols, crew, has_room), &mut Area::new(map.transposed()));
    let pass = |left: usize, band: Area, room: Scratch, lend: Lend| -> Result {
        let (whole, map) = (map, band.map().transposed());
        let solve = &mut |room: Scratch| {
            let mut panel = Panel::new(map.cols(), exit, left + map.cols() == cols, room)?;
            for end in (1..=rows).rev().step_by(tiling.width) {
                let top = end.saturating_sub(tiling.width);
                let piece = map.cut(top..end, 0..map.cols());
                // What is left of this panel, or else of the map, ends with the next piece.
                let (height, width) = if top > 0 { (top, left + map.cols()) } else { (rows, left) };
                let rest = whole.cut(0..height, 0..width.max(1));
                let next = next.map(|next| Next { map: &rest, ..next });
                lend(&mut |side| {
                    panel.solve(job, &piece, next, side).map(drop).ok_or(Error::Overflow)
                })
                .ok()?;
            }
            Some(exit)
        };
        with_room(map.cols(), room, solve).map(drop).ok_or(Error::Overflow)
    };
    let side = edge_from(side, &[]);
    in_passes(&tiling, area, side, spare, &pass).ok().map(|()| side[0])
}

/// Gives `work` the room for an edge of `cols` lanes: `lent`, or if that is too short, the stack's.
#[inline(always)]
fn with_room(
    cols: usize,
    lent: Scratch,
    work: &mut dyn FnMut(Scratch) -> Option<Debt>,
) -> Option<Debt> {
    // Its frame is apart, as tiles need that stack.
    #[inline(never)]
    fn on_stack(work: &mut dyn FnMut(Scratch) -> Option<Debt>) -> Option<Debt> {
        work(&mut [MaybeUninit::uninit(); room_len(PANEL_COLS)])
    }
    if room_len(cols) <= lent.len() { work(lent) } else { on_stack(work) }
}
