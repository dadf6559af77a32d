//! Whole rows for the maps that do not come to `small.rs` as one tile. Those are a band, which has the caller's edge below it,
//! and a *broad* map under rules, whose rows are too long to stage. A watchful step reads such rows in place, or repacked.
//! It takes a panel of such a map in the same way.

use super::side::Side;
use super::small::{self, Notes};
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::arch::{Task, Width};
use crate::rules::{Debt, Rules};
use crate::{area::Area, kernel::tile::Job, map::Map, plan, workspace::Scratch};

/// The debt of the first cell, with the debt `exit` after the last, if lanes of this `width` can find it. If the scratch for their
/// `edge` is empty, they keep that on the stack. They read no row if its room is too short, or if their window cannot watch the
/// cells.
#[inline(always)]
pub fn debt(job: &Job, width: Width, area: &mut Area, exit: Debt, edge: Scratch) -> Option<Debt> {
    solve(job, width, area, exit, edge, &mut [], None)
}

/// The same for a panel of such a map, which has this `side`. Only the rightmost one uses the `exit`.
#[inline(always)]
pub fn panel(job: &Job, width: Width, map: Map, exit: Debt, side: &mut Side) -> Option<Debt> {
    solve(job, width, &mut Area::new(map), exit, &mut [], &mut [], Some(side))
}

/// Turns `edge` from the debts below a band into those of its top row, if such lanes can. Else it stays as it is.
#[inline(always)]
pub fn band(job: &Job, width: Width, area: &mut Area, edge: &mut [Debt]) -> bool {
    solve(job, width, area, Debt::DEAD, &mut [], edge, None).is_some()
}

/// Its frame is apart, as tiles need that stack.
#[inline(never)]
fn solve(
    job: &Job,
    width: Width,
    area: &mut Area,
    exit: Debt,
    edge: Scratch,
    band: &mut [Debt],
    side: Option<&mut Side>,
) -> Option<Debt> {
    let repacks = plan::repacks(area.map(), job.backend.lanes(width));
    let notes = Notes { edge, repacks, band, side, ..Notes::default() };
    job.backend.run(width, Broad { rules: &job.rules, area, exit, notes })
}

struct Broad<'a, 'm, 's> {
    rules: &'a Rules,
    area: &'a mut Area<'m>,
    exit: Debt,
    notes: Notes<'a, 's>,
}

impl Task for Broad<'_, '_, '_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        let Self { rules, area, exit, notes } = self;
        let spread = Spread::of_edges(simd.wide().few(), notes.band, &[exit]);
        let whole = notes.side.as_ref().map_or(area.map(), |side| side.whole);
        let window = Window::shared_new(*rules, spread, whole.rows() + whole.cols());
        small::solve(simd.narrow(), window.as_ref()?, area, exit, notes)
    }
}
