//! A *broad* map under rules: its whole rows are too long to stage, so a watchful step reads them in place, or repacked.

use super::small::{self, Notes};
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::arch::{Task, Width};
use crate::{area::Area, kernel::tile::Job, plan, rules::Debt, workspace::Scratch};

/// The debt of the first cell, with the debt `exit` after the last, if lanes of this `width` can find it. If the scratch for their
/// `edge` is empty, they keep that on the stack. They read no row if its room is too short, or if their window cannot watch the
/// cells. Its frame is apart, as tiles need that stack.
#[inline(never)]
pub fn debt(job: &Job, width: Width, area: &mut Area, exit: Debt, edge: Scratch) -> Option<Debt> {
    let steps = area.map().rows() + area.map().cols();
    let window = Window::shared_new(job.rules, Spread::of_exit(exit), steps);
    let repacks = plan::repacks(area.map(), job.backend.lanes(width));
    job.backend.run(width, Broad { window: window.as_ref()?, area, exit, edge, repacks })
}

struct Broad<'a, 'm> {
    window: &'a Window<i32>,
    area: &'a mut Area<'m>,
    exit: Debt,
    edge: Scratch<'a>,
    repacks: bool,
}

impl Task for Broad<'_, '_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        plan::watches(S::LANES, S::Lane::BITS).then_some(())?;
        let Self { window, area, exit, edge, repacks } = self;
        small::solve(simd.narrow(), window, area, exit, Notes { edge, repacks, ..Notes::default() })
    }
}
