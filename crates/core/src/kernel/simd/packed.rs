//! A whole map of packed `i32` cells under the plain rules, with the least set-up around its strips.

use super::prefetch::{Prefetch, Stream};
use super::source::{PITCH_LIMIT, Source};
use super::stage::{Columns, Intake, stage};
use super::step::{ALL, Floorless, HALF, Plain, Step};
use super::strip::{Ends, Turns};
use super::vector::{Lane, MAX_LANES, Room, Simd};
use super::window::{Spread, Window};
use super::{lanes::Lanes, shape::Shape};
use crate::arch::Task;
use crate::hints::{hidden, inlined, seldom};
use crate::map::Map;
use crate::plan::{self, PACKED_COLS, STAGE_BYTES};
use crate::rules::{Debt, Goal, Rules};

/// It gives the debt of the first cell, which is dead if 32 bits are not enough.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub cells: &'a [i32],
    pub rows: usize,
    pub cols: usize,
    pub goal: Goal,
}

/// The same for rows that are few enough for one strip. They have no edge to keep, so they may be of
/// any length. On long ones, `Relayed` is mostly the faster.
pub struct Single<'a>(pub Packed<'a>);

/// The same for a map of any cells, which are first copied. As `i32` they must fit `STAGE_BYTES`.
pub struct Staged<'a>(pub &'a Map<'a>, pub Goal);

/// The kernel's stores are not aligned, and those that cross a page would double a narrow map's time.
const PAGE: usize = 4096;
/// Its ramps are short, so its edge has less spare room than an `Edge`.
const MARGIN: usize = 4 * MAX_LANES;
const EDGE_BYTES: usize = (4 * (PACKED_COLS + 2 * MARGIN)).next_multiple_of(PAGE);

impl Task for &Single<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        run!(simd, {
            let (strip, rows) = (Strip::only(simd, self.0)?, self.0.rows);
            // SAFETY: the strip is these cells, and the source is for them.
            Some(unsafe {
                if rows == 2 * S::LANES {
                    strip.last::<Plain<ALL>, 2>(
                        &mut strip.source(2 * S::LANES, 2),
                        2 * S::LANES,
                        None,
                    )
                } else {
                    let is_flat =
                        rows < S::LANES || rows == S::LANES && plan::is_flat_single(strip.cols);
                    strip.low(&mut strip.low_source(rows, is_flat), rows, is_flat, None)
                }
            })
        })
    }
}

impl Task for &Packed<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        run!(simd, {
            let (Packed { cells, mut rows, cols, goal }, height) = (*self, 2 * S::LANES);
            (rows >= height && (4..=PACKED_COLS).contains(&cols)).then_some(())?;
            let cells = cells.get(..rows.checked_mul(cols)?)?;
            let mut strip = Strip::new(simd, cells, cols, goal)?;

            let mut room = Room::<{ 2 * EDGE_BYTES + PAGE }>::new();
            let room = room.slots::<S::Lane>().as_mut_ptr().cast::<S::Lane>();
            let mut edge =
                room.wrapping_byte_add(room.addr().wrapping_neg() % PAGE).wrapping_add(MARGIN);
            // The floorless step writes to a spare edge, so that it can be taken back. It is tried only above a strip that has
            // kept this clearance from the floor, which the first strip sets.
            let (mut spare, mut clearance) = (edge.wrapping_byte_add(EDGE_BYTES), -1);
            // Later, the top strip's offsets would queue behind the vector work of the strip below, and its loads behind them.
            let mut top = match rows % height {
                0 => Source::nowhere(),
                rest => strip.low_source(rest, rest <= S::LANES),
            };
            // SAFETY: each strip lies in the cells, and each edge in the room with its margins. A full strip
            // writes all that the next one reads, but for the end of the ramp. That is written here, as is all that
            // the first one reads.
            unsafe {
                let fill = inlined!(|at: *mut S::Lane| at
                    .cast::<S::V>()
                    .write_unaligned(simd.constant(i32::MAX.into())));
                fill(spare.offset(strip.shape(height, 2).last()));
                // A ramp is shorter than a strip is high.
                let mut col = 0;
                while col < height + cols {
                    fill(edge.sub(height).add(col));
                    col = hidden(col + S::LANES);
                }
                edge.add(cols - 1).write(strip.exit);

                // Nested so, the copies of the kernel lie in memory in the order of their use. With one more copy, or a gap,
                // they would often overflow a set of a Zen 2's cache of decoded instructions, which costs 60 cycles.
                'strips: loop {
                    let Some(mut lanes) = strip.full::<Plain<ALL>>(edge, edge) else {
                        return Some(Debt::DEAD);
                    };
                    loop {
                        // A map with one full strip must not wait for the set-up of later ones. So the width is
                        // hidden from the compiler, and the lead is found in the loop.
                        strip.cols = hidden(strip.cols);
                        (rows, strip.end) = (rows - height, strip.end.sub(height * strip.cols));
                        if rows < height {
                            break 'strips;
                        }
                        strip.lead = plan::packed_lead(cells.len(), cols, height);
                        if clearance < 0 {
                            clearance = plan::clearance(edge.add(strip.cols - 1).read().into());
                        }
                        if !lanes.top_has_cleared(simd, clearance) {
                            break;
                        }
                        let Some(solved) = strip.full::<Floorless>(edge, spare) else {
                            #[cfg(test)]
                            crate::kernel::tests::count_taken_back();
                            clearance = i32::MAX.into();
                            break;
                        };
                        (lanes, edge, spare) = (solved, spare, edge);
                    }
                }
                strip.lead = 0;
                Some(match rows {
                    0 => strip.window.debt(edge.read()),
                    _ => strip.low(&mut top, rows, rows <= S::LANES, Some(edge)),
                })
            }
        })
    }
}

impl Task for Staged<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        run!(simd, {
            let (Self(map, goal), mut room) = (self, Room::<STAGE_BYTES>::new());
            let (rows, cols, prefetch) = (map.rows(), map.cols(), &mut { Prefetch::NOTHING });
            let columns = &Columns::straight(0, cols);
            let cells = stage(
                simd,
                &Intake::of(&window::<S::Lane>(goal)?.0),
                map,
                columns,
                room.slots(),
                prefetch,
            )?;
            let single = &Single(Packed { cells, rows, cols, goal });
            if rows <= 2 * S::LANES { single.run(simd) } else { (&single.0).run(simd) }
        })
    }
}

/// The window, and the lane of the exit. For each goal they are constants.
#[inline(always)]
pub(super) fn window<L: Lane>(goal: Goal) -> Option<(Window<L>, L)> {
    let of = inlined!(|exit: Debt| {
        let window = Window::new(Rules::PLAIN, Spread::of_exit(exit), 1)?;
        Some((window, window.lane(exit)))
    });
    if goal == Goal::Gain { of(Goal::Gain.exit()) } else { of(Goal::Need.exit()) }
}

#[derive(Clone, Copy)]
struct Strip<S: Simd> {
    simd: S,
    window: Window<S::Lane>,
    exit: S::Lane,
    /// The end of its bottom row.
    end: *const i32,
    cols: usize,
    /// How many bytes ahead to prefetch at the pace of the turns, or 0 for not at all.
    lead: usize,
}

impl<S: Simd> Strip<S> {
    /// The lowest of the map of these `cells`.
    #[inline(always)]
    fn new(simd: S, cells: &[i32], cols: usize, goal: Goal) -> Option<Self> {
        let ((window, exit), end) = (window(goal)?, cells.as_ptr_range().end);
        Some(Self { simd, window, exit, end, cols, lead: 0 })
    }

    /// All rows of a map, if they are few enough.
    #[inline(always)]
    fn only(simd: S, Packed { cells, rows, cols, goal }: Packed) -> Option<Self> {
        ((3..=2 * S::LANES).contains(&rows) && (4..PITCH_LIMIT).contains(&cols)).then_some(())?;
        Self::new(simd, cells.get(..rows * cols)?, cols, goal)
    }

    #[inline(always)]
    fn shape(self, rows: usize, depth: usize) -> Shape {
        Shape { rows, cols: self.cols, depth, lag: 2 }
    }

    /// For so many `rows`, with `depth` of them to a lane.
    #[inline(always)]
    fn source(self, rows: usize, depth: usize) -> Source<S> {
        let mut source = Source::nowhere();
        source.packed(self.simd, self.shape(rows, depth));
        source
    }

    /// The one for `low`.
    #[inline(always)]
    fn low_source(self, rows: usize, is_flat: bool) -> Source<S> {
        if is_flat { self.source(rows, 1) } else { self.source(rows, 2) }
    }

    /// `solve`, for a strip that fills the lanes and has both its edges.
    ///
    /// # Safety
    /// As for `solve`.
    #[inline(always)]
    unsafe fn full<K: Step>(self, below: *const S::Lane, above: *mut S::Lane) -> Option<Lanes<S>> {
        let (rows, ends) = (2 * S::LANES, Ends { below: Some(below), above: Some(above) });
        // SAFETY: as promised by the caller.
        unsafe { self.solve::<K, 2>(&mut self.source(rows, 2), rows, ends) }
    }

    /// Gives nothing if it raises the alarm. With no edge below, the exit is beside it.
    ///
    /// # Safety
    /// It has so many `rows` of cells, and they and the `ends` are as `Turns::take_all` and `Step::FILLED` ask. The
    /// `source` is `packed` for their shape.
    #[inline(always)]
    unsafe fn solve<K: Step, const D: usize>(
        self,
        source: &mut Source<S>,
        rows: usize,
        ends: Ends<S::Lane>,
    ) -> Option<Lanes<S>> {
        let (simd, shape, window) = (self.simd, self.shape(rows, D), self.window);
        let beside = if ends.below.is_none() { self.exit } else { window.dead() };
        source.end_at(self.end, self.cols);
        let mut ahead = Stream::new(self.end, self.lead);
        let before = inlined!(|_| if self.lead > 0 {
            seldom();
            ahead.tick(simd, D * S::LANES * size_of::<[i32; 4]>())
        });
        let lanes = Lanes::idle(simd, &window, beside);
        let mut turns = Turns::<S, K, false, D, 2>::new(simd, window, shape, lanes, ends);
        // The top one of several strips would gain a thirtieth by a copy for the opening, and lose as much where the longer
        // code overflows a set of the cache of decoded instructions.
        let skips_opening = ends.below.is_some() && ends.above.is_none();
        // SAFETY: the source serves every turn, and the caller vouches for the rest.
        unsafe {
            match skips_opening {
                true => turns.take_all::<false>(source, before),
                false => turns.take_all::<true>(source, before),
            }
        };
        (!turns.lanes.is_alarm(simd, &window, shape)).then_some(turns.lanes)
    }

    /// `last`, for a strip that may not fill the lanes. If it `is_flat`, each takes one row, and else two.
    ///
    /// # Safety
    /// It has so many `rows` of cells, which the lanes hold at that depth. Unless it is flat, they fill half of the lanes.
    /// The `source` is its `low_source`, and the edge is as for `solve`.
    #[inline(always)]
    unsafe fn low(
        self,
        source: &mut Source<S>,
        rows: usize,
        is_flat: bool,
        below: Option<*const S::Lane>,
    ) -> Debt {
        // SAFETY: as promised by the caller.
        unsafe {
            match is_flat {
                false => self.last::<Plain<HALF>, 2>(source, rows, below),
                true => self.last::<Plain, 1>(source, rows, below),
            }
        }
    }

    /// Solves the map's top strip, and gives what `Packed` does.
    ///
    /// # Safety
    /// As for `solve`.
    #[inline(always)]
    unsafe fn last<K: Step, const D: usize>(
        self,
        source: &mut Source<S>,
        rows: usize,
        below: Option<*const S::Lane>,
    ) -> Debt {
        // SAFETY: as promised by the caller.
        match unsafe { self.solve::<K, D>(source, rows, Ends { below, above: None }) } {
            // Without the alarm, that is not dead.
            Some(lanes) => self.window.debt(lanes.first(self.shape(rows, D))),
            None => Debt::DEAD,
        }
    }
}
