//! A whole map of 4 to 16 long rows, in one strip of eight lanes whose upper half trails by a *gap* more than the lag.
//!
//! What lane 3 finds is then not needed for some turns, so it reaches lane 4 through a ring in memory, the *relay*. That has a slot of
//! two quads for each column of the gap. The upper quad gets the tops of the lower half. The lower one stays dead, as nothing lies below
//! the strip. So one shuffle within the halves of a vector moves every lane up, where other strips need a move between them too.
//! A wide gap also keeps the halves in different sets of the L1 cache, even if the rows are a multiple of 4 KiB apart.
//!
//! The lanes run with no masks, as in `Turns::take_all`. The upper half runs the gap further over the right end of its rows, and the
//! lower half over the left one. No row is so short that they get beyond the next.

use super::near::Near;
use super::packed::{Packed, window};
use super::source::{PITCH_LIMIT, Source};
use super::step::Relaying;
use super::strip::{Ends, Ramp, Turns};
use super::vector::{Lane, Room, Simd};
use super::{lanes::Lanes, shape::Shape, window::Window};
use crate::hints::{branch, hidden, inlined, seldom, unrolled};
use crate::plan::{self, Relay, WIDE_GAP};
use crate::{arch::Task, rules::Debt};

/// It gives what `Packed` does.
pub struct Relayed<'a>(pub &'a Packed<'a>, pub Relay);

const LAG: usize = 4;
/// No lane runs further off the strip than this.
pub const FEWEST_COLS: usize = 7 * LAG + WIDE_GAP;

impl Task for Relayed<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32 && S::LANES == 8).then_some(())?;
        run!(simd, {
            let Self(&Packed { cells, rows, cols, goal }, Relay { gap, asks }) = self;
            ((4..=16).contains(&rows) && (FEWEST_COLS..PITCH_LIMIT).contains(&cols))
                .then_some(())?;
            ((4..=WIDE_GAP).contains(&gap) && gap.is_power_of_two()).then_some(())?;
            let (cells, (window, exit)) = (cells.get(..rows * cols)?, window(goal)?);
            let mut room = Room::<{ 32 * WIDE_GAP }>::new();
            let relay = &mut room.slots::<S::V>()[..gap];
            for slots in relay.chunks_exact_mut(4) {
                // This keeps the loop from being unrolled.
                branch();
                unrolled!(4, |j: usize| _ = slots[j].write(simd.splat(window.dead())));
            }
            let (relay, slots) = (relay.as_mut_ptr().cast(), gap);

            // Four rows are all in the lower half.
            let gap = if rows > 4 { gap } else { 0 };
            let shape = Shape { rows, cols, depth: rows.div_ceil(8), lag: LAG };
            let mut source = Source::nowhere();
            source.packed_with_gap(simd, shape, gap);
            // Turns are named as if the lower half's rows began a gap before their first cells.
            let shape = Shape { cols: cols + gap, ..shape };
            source.end_at(cells.as_ptr_range().end, shape.cols);
            let strip = Strip { simd, window, exit, shape, source: &source, gap, relay, slots };
            // SAFETY: that is its depth, and the rest is as `Strip` says.
            let lanes =
                unsafe { if rows > 8 { strip.solve::<2>(asks) } else { strip.solve::<1>(false) } };
            Some(match lanes.is_alarm(simd, &window, shape) {
                true => Debt::DEAD,
                false => window.debt(lanes.first(shape)),
            })
        })
    }
}

/// It fills the lower half of the lanes.
struct Strip<'a, S: Simd> {
    simd: S,
    window: Window<S::Lane>,
    exit: S::Lane,
    /// Its columns include the `gap`.
    shape: Shape,
    /// It serves every turn.
    source: &'a Source<S>,
    gap: usize,
    /// It has so many dead `slots`, which are a power of two and at least four. They are as many as the `gap`, unless that is 0.
    relay: *mut S::V,
    slots: usize,
}

impl<S: Simd> Strip<'_, S> {
    /// Takes every turn.
    ///
    /// # Safety
    /// There are eight lanes, its depth is `D`, and its fields are as they say.
    #[inline(always)]
    unsafe fn solve<const D: usize>(self, asks: bool) -> Lanes<S> {
        let Self { simd, window, exit, shape, source, gap, relay, slots } = self;
        let (lanes, ends) = (Lanes::idle(simd, &window, exit), Ends { below: None, above: None });
        let mut turns = Turns::<S, Relaying, false, D, LAG>::new(simd, window, shape, lanes, ends);
        let lags = simd.build(inlined!(|lane| (LAG * lane) as i64));
        let is_upper = simd.greater(lags, simd.constant(3 * LAG as i64));
        let trails = simd.sub(lags, simd.only(is_upper, simd.constant(-(gap as i64))));
        let (mut col, mut offset) = (shape.end(), 0);
        // Left of the turn `busy`, there is nothing to do between turns. Hidden, it takes one test and not two.
        let busy = if asks { isize::MIN } else { col - shape.ramp() - gap as isize };
        let busy = hidden(busy as usize) as isize;
        turns.relay = relay;
        while col >= shape.last() {
            // SAFETY: as promised by the caller. The offset leaves four slots.
            unsafe { turns.turn(source, col, Ramp::Ignored) };
            col = hidden((col - 4) as usize) as isize;
            offset = (offset + size_of::<[S::V; 4]>()) & (slots * size_of::<S::V>() - 1);
            turns.relay = relay.wrapping_byte_add(offset);
            if col >= busy {
                seldom();
                if asks {
                    source.ask_rows::<D>(simd, &Near::only(plan::NEAR_LEAD), shape.rows, col);
                }
                // A lane starts afresh when it reaches the strip.
                let starts = simd.equal(trails, simd.constant((shape.end() - col) as i64));
                let (debts, dead) = (&mut turns.lanes.debts, simd.splat(window.dead()));
                unrolled!(D, |k: usize| debts[k] = simd.select(starts, dead, debts[k]));
            }
        }
        if col + 4 > shape.last() {
            // SAFETY: likewise.
            unsafe { turns.short_turn(source, col) };
        }
        turns.lanes
    }
}
