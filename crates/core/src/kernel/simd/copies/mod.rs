//! A strip under way, and which copy of the kernel takes its turns.

mod call;
mod holding;
mod leading;
mod opening;
mod stretches;

use self::{call::Call, opening::Opening};
use super::edge::Edge;
use super::near::Near;
use super::prefetch::Prefetch;
use super::source::Source;
use super::step::{Blending, Floorless, Free, HALF, MOST, Mirrored, Open, Plain, Ruled, Unstaged};
use super::strip::Trace;
use super::vector::{Lane, MAX_LANES, Simd};
use super::window::Window;
use super::{lanes::Lanes, shape::Shape};
use crate::hints::{hidden, inlined};
use crate::plan::{self, ALONG_COLS, TRIAL_COLS};
use core::ops::Range;

/// The tops of a turn, for each row of a lane.
pub type Waiting<S> = [[<S as Simd>::V; 4]; 4];

/// What the strip below has shown of its top edge.
#[derive(Clone, Copy, PartialEq)]
enum Below {
    /// There is none.
    Nothing,
    ClearOfFloor,
    /// The next strip then most likely meets the floor too, but further on than its first ramp can show.
    OnFloor,
}

/// The fields are in this order so that the kernels reach the small ones by short offsets.
#[repr(C)]
pub struct Strip<'a, S: Simd> {
    pub prefetch: Prefetch,
    is_mirrored: bool,
    pub tries_floorless: bool,
    keeps_left: bool,
    below: Below,
    /// Whether its top edge is wanted.
    pub keeps_top: bool,
    /// If the lanes have a `far_lag`, their tops wait here.
    pub waiting: Option<&'a mut Waiting<S>>,
    pub window: &'a Window<S::Lane>,
    pub shape: Shape,
    /// That of the cells that `take_in_place` reads.
    pub col_stride: isize,
    /// If it `ASKS`, this takes the place of `prefetch` unless it is idle.
    pub near: Near,
    /// For the next call of a floorless copy.
    opening: Option<Opening>,
    pub source: Source<S>,
    lanes: Lanes<S>,
}

impl<'a, S: Simd> Strip<'a, S> {
    /// Whether its plain copies can ask memory for their own rows.
    pub const ASKS: bool = S::LANES >= 8 && S::Lane::BITS == 32;

    /// It has no rows until `restart`.
    #[inline(always)]
    pub fn new(simd: S, window: &'a Window<S::Lane>, is_mirrored: bool, keeps_left: bool) -> Self {
        Self {
            lanes: Lanes::dead(simd, window),
            source: Source::nowhere(),
            shape: Shape { rows: 0, cols: 0, depth: 0, lag: 0 },
            window,
            prefetch: Prefetch::NOTHING,
            near: Near::IDLE,
            is_mirrored,
            tries_floorless: !window.ruled,
            keeps_left,
            below: Below::Nothing,
            col_stride: 4,
            keeps_top: true,
            opening: None,
            waiting: None,
        }
    }

    /// Begins the next strip, with the right edge `side`, or a dead one if that is empty.
    #[inline(always)]
    pub fn restart(&mut self, simd: S, shape: Shape, side: &[S::Lane]) {
        (self.shape, self.lanes) = (shape, Lanes::dead(simd, self.window));
        if Shape::can_lag_far::<S, Plain>(2)
            && let Some(waiting) = &mut self.waiting
        {
            waiting.as_flattened_mut().fill(simd.splat(self.window.dead()));
        }
        // With a hidden counter, this loop and that of `finish` are not unrolled.
        for (row, &debt) in side.iter().rev().enumerate() {
            S::lanes_mut(&mut self.lanes.debts)[Lanes::<S>::index(shape, hidden(row))] = debt;
        }
    }

    /// Writes the left edge to `side`, and gives the top row's part of it, unless the window was not
    /// enough.
    #[inline(always)]
    pub fn finish(&mut self, simd: S, side: &mut [S::Lane]) -> Option<S::Lane> {
        if S::Lane::BITS == 32 {
            let has_met_floor = self.lanes.top_has_met_floor(simd);
            self.below = if has_met_floor { Below::OnFloor } else { Below::ClearOfFloor };
        }
        let Self { lanes, window, shape, .. } = &*self;
        if S::Lane::BITS == 32
            && (!window.ruled && lanes.is_alarm(simd, window, *shape)
                || self.is_mirrored && lanes.has_misfit(simd, window))
        {
            return None;
        }
        let left = |row: usize| S::lanes(&lanes.debts)[Lanes::<S>::index(*shape, row)];
        for (row, debt) in side.iter_mut().rev().enumerate() {
            *debt = left(hidden(row));
        }
        Some(left(shape.rows - 1))
    }

    /// Whether there is a copy with four rows to a lane, and no trace.
    #[inline(always)]
    pub fn can_be_deep(window: &Window<S::Lane>, in_place: bool) -> bool {
        match S::Lane::BITS {
            32 => S::LANES == 4 || in_place && (S::LANES == 8 || !window.ruled),
            _ => S::LANES == 4 && window.is_open(),
        }
    }

    /// Whether there is one with one row to a lane, and no trace. That of four lanes leaves no top edge.
    #[inline(always)]
    pub fn can_be_flat(window: &Window<S::Lane>) -> bool {
        plan::has_all_copies(S::LANES, S::Lane::BITS) && !window.ruled
    }

    /// Whether there are `Unstaged` ones, which have two rows to a lane and no trace.
    #[inline(always)]
    pub fn can_be_unstaged(window: &Window<S::Lane>) -> bool {
        S::LANES == 8 && S::Lane::BITS == 32 && !window.ruled
    }

    /// Calls the right copy of `Turns::take`.
    ///
    /// # Safety
    /// As for that, and the turns lie in this part of the edge, or in a ramp beyond it. The depth is 2 unless it `can_be_deep` or
    /// `can_be_flat`, or is plain and `LEADS`. With another depth, a `far_lag` needs an edge that `has_long_margins`.
    #[inline(always)]
    pub unsafe fn take(
        &mut self,
        simd: S,
        edge: &mut Edge<S::Lane>,
        first: isize,
        last: isize,
        trace: Option<Trace<S::Lane>>,
    ) {
        let is_plain = S::Lane::BITS == 32 && !self.window.ruled;
        let is_mirrored = S::Lane::BITS == 32 && self.is_mirrored;
        let is_free = self.window.is_open() && !self.window.walls && !self.window.has_true_floor();
        let (window, is_traced, depth) = (self.window, trace.is_some(), self.shape.depth);
        let call = &mut Call::new(simd, self, edge, first, last);
        call.trace = trace.unwrap_or(Trace::NOWHERE);
        // SAFETY: as promised by the caller.
        unsafe {
            match (is_traced, depth) {
                (true, _) if is_plain => call.take::<Plain, true, 2>(),
                (true, _) if is_mirrored => call.take::<Mirrored, true, 2>(),
                (true, _) => call.take::<Ruled, true, 2>(),
                (_, 1) if Self::LEADS || Self::can_be_flat(window) => {
                    call.take::<Plain, false, 1>()
                }
                (_, 4) if is_plain => call.take::<Plain, false, 4>(),
                (_, 4) if is_mirrored && S::LANES <= 8 => call.take::<Mirrored, false, 4>(),
                (_, 4) if S::LANES == 4 && S::Lane::BITS == 64 => match is_free {
                    true => call.take::<Free, false, 4>(),
                    false => call.take::<Open, false, 4>(),
                },
                _ if S::LANES == 8 && S::Lane::BITS == 64 && window.is_open() => match is_free {
                    true => call.take::<Free, false, 2>(),
                    false => call.take::<Open, false, 2>(),
                },
                (_, 4) if S::LANES == 4 => call.take::<Ruled, false, 4>(),
                _ if is_plain => call.take::<Plain, false, 2>(),
                _ if is_mirrored => call.take::<Mirrored, false, 2>(),
                _ => call.take::<Ruled, false, 2>(),
            }
        }
    }

    /// Takes these `turns` of a strip, with the floorless step where that is likely to do and no mask is needed. Before each
    /// `ALONG_COLS`, it lets `aim` choose what to prefetch during those turns.
    ///
    /// # Safety
    /// As for `take`, and the source serves the turns in place. In a plain window, unless the `col_stride` is 4, the strip
    /// `can_be_unstaged` and is full, and the turns are unmasked. If an earlier strip has finished, it lay just below in that map.
    #[inline(always)]
    pub unsafe fn take_in_place(
        &mut self,
        simd: S,
        edge: &mut Edge<S::Lane>,
        turns: Range<isize>,
        aim: Option<impl Fn(&mut Prefetch, Range<isize>)>,
    ) {
        let shape @ Shape { rows, depth, .. } = self.shape;
        if Self::can_be_unstaged(self.window) && self.col_stride != 4 {
            let (first, last, col_stride) = (turns.end - 4, turns.start, self.col_stride);
            let call = &mut Call::new(simd, self, edge, first, last);
            // SAFETY: as promised by the caller.
            return unsafe {
                match col_stride {
                    1 => call.take::<Unstaged<i8>, false, 2>(),
                    2 => call.take::<Unstaged<i16>, false, 2>(),
                    8 => call.take::<Unstaged<i64>, false, 2>(),
                    _ => call.take::<Unstaged<i32, true>, false, 2>(),
                }
            };
        }
        // That of eight flat lanes cannot prefetch, and four have none.
        let is_quiet = S::LANES == 8 && aim.is_none() && self.is_quiet();
        let has_copy = S::Lane::BITS == 32 && (depth > 1 || Self::LEADS || is_quiet);
        let is_filled = rows == depth * S::LANES || self.has_top_copy();
        let may_omit_floor = has_copy && is_filled && self.below != Below::OnFloor;
        // Higher strips of sixteen lanes have not been timed with a trial.
        let has_trial = has_copy && (S::LANES <= 8 || rows <= MAX_LANES);
        // The columns of the turn that pairs would leave over, if any. The usual step takes it.
        let has_pairs = Self::has_pairs::<Floorless>(depth);
        let odd = inlined!(|turns: Range<isize>| if has_pairs {
            (turns.end - turns.start) & 4
        } else {
            0
        });
        let holds = Self::holds::<Floorless>(depth);
        let mut unmasked = shape.unmasked(self.keeps_left && !holds);
        unmasked.end -= odd(unmasked.clone());
        let mut opening = None;
        if holds && self.holds_first_ramp(turns.end) {
            unmasked.end = turns.end;
        } else if has_trial && edge.lanes().first() == Some(&self.window.dead()) {
            // With nothing below, its debts start from the exit's. Its ramp is too short to show whether they leave the floor.
            unmasked.end -= TRIAL_COLS as isize;
        } else {
            opening = Opening::new(simd, self, edge, turns.end);
        }
        let (mut first, mut aimed) = (turns.end - 4, isize::MAX);
        while first >= turns.start {
            let (mut last, opening) = (turns.start, opening.take());
            if let Some(aim) = &aim {
                if first < aimed {
                    aimed = shape.last_of(first, ALONG_COLS);
                    aim(&mut self.prefetch, aimed..first);
                }
                last = last.max(aimed);
            }
            // SAFETY: these are turns of the strip, and the caller vouches for the rest.
            unsafe {
                if may_omit_floor && self.tries_floorless && !self.lanes.is_near_floor(simd) {
                    if first >= unmasked.end && opening.is_none() {
                        last = last.max(unmasked.end);
                    } else if first >= unmasked.start {
                        let end = last.max(unmasked.start);
                        let end = end + odd(end..first + 4);
                        if first >= end {
                            first = self.try_floorless(simd, edge, first, end, opening);
                            continue;
                        }
                    }
                }
                self.take(simd, edge, first, last, None);
            }
            first = last - 4;
        }
    }

    /// Whether it has nothing to prefetch.
    #[inline(always)]
    fn is_quiet(&self) -> bool {
        self.near.is_idle() && self.prefetch.is_idle()
    }

    /// Whether it is a top strip with a floorless copy of its own, which need not be full and leaves the edge as it is.
    #[inline(always)]
    fn has_top_copy(&self) -> bool {
        let Shape { rows, depth, .. } = self.shape;
        S::LANES == 8 && depth > 1 && !self.keeps_top && rows > 8 * (depth - 1)
    }

    /// Takes turns with the floorless step until it raises the alarm, and gives the first that is left.
    ///
    /// # Safety
    /// As for `take_in_place`. The window is plain, and the strip fills all lanes or `has_top_copy`. It is not flat, unless it
    /// `ASKS`. If the copy `has_pairs`, the number of turns is even. They are unmasked, or the copy `holds` in them, or else they are
    /// the first ones and have an `opening`. A strip then lies below, as the first turn may load three cells beyond the bottom row.
    #[inline(always)]
    unsafe fn try_floorless(
        &mut self,
        simd: S,
        edge: &mut Edge<S::Lane>,
        first: isize,
        last: isize,
        opening: Option<Opening>,
    ) -> isize {
        let (is_top, depth) = (self.has_top_copy(), self.shape.depth);
        self.opening = opening;
        let call = &mut Call::new(simd, self, edge, first, last);
        // SAFETY: as promised by the caller.
        unsafe {
            if is_top && depth == 4 {
                call.take::<Floorless<MOST>, false, 4>()
            } else if is_top {
                call.take::<Floorless<HALF>, false, 2>()
            } else if S::LANES == 8 && depth == 1 {
                call.take::<Blending, false, 1>()
            } else if Self::LEADS && depth == 1 {
                call.take::<Floorless, false, 1>()
            } else if depth == 4 {
                call.take::<Floorless, false, 4>()
            } else {
                call.take::<Floorless, false, 2>()
            }
        }
        let rest = call.first;
        if rest >= last {
            #[cfg(test)]
            crate::kernel::tests::count_taken_back();
            self.tries_floorless = false;
        }
        rest
    }
}
