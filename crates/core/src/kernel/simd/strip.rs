//! The SIMD kernel: a strip of rows, solved from right to left by all lanes together.
//!
//! # Outline
//!
//! Along a row each step waits for the last, so the lanes take different rows. Lane 0 has the bottom
//! `D` rows, lane 1 the next `D`, and so on. Each lane trails the one below it by `W` columns, so
//! what it needs from below is what that lane found `W` steps ago. With both at 2:
//!
//! ```text
//! lane 2   . . . . . . . * * #      # solved
//!          . . . . . . . * * #      * the block of D x W cells that each lane solves next
//! lane 1   . . . . . * * # # #
//!          . . . . . * * # # #
//! lane 0   . . . * * # # # # #
//!          . . . * * # # # # #
//! ```
//!
//! ```text
//! debts[k] = the right edge, in row k of each lane
//! for each turn of four columns:
//!     cells[k] = four cells from row k of each lane, transposed into a vector for each column
//!     for each block of W columns in the turn:
//!         tops[j] = tops[j] moved up a lane, with the bottom edge entering lane 0
//!         for k in 0..D:                      # a lane's rows, upwards
//!             for j in 0..W:                  # the block's columns, leftwards
//!                 debts[k] = tops[j] = max(0, min(debts[k], tops[j]) - cells[k][j])
//!     store the top lane's tops as the top edge, or else trace every debt, transposed back
//! the left edge = debts
//! ```
//!
//! The trailing is only a matter of addresses: each row has its own offset from one pointer. In the
//! first and last turns, the *ramps*, some lanes are off the strip, and a mask holds their debts
//! still. Where the sides do not matter, less will do: a lane that has yet to start is given cells of
//! 0, which keep it dead, and one that has finished simply runs on.
//!
//! Small maps use a lag of 2 for its short ramps. Others use 4, which takes the move between lanes
//! out of the chain of dependent steps, and spreads the rows over more sets of the cache. Where rows
//! are a multiple of 4 KiB apart, eight lanes double that by holding their tops back for a turn.
//!
//! # Which memory is read
//!
//! A lane that is off the strip still loads. Rows are at least four cells long, and no shorter than `W`.
//! Lane `l` runs at most `l * W` columns over the right end, and has at least `l` rows below it. If
//! it is `n` lanes under the top one, it runs at most `n * W` columns over the left end, and has at
//! least `n` rows above it. (The first turn may start up to three columns further right, so it loads
//! that much to the left and moves its cells over.) So if rows follow one another in memory, every
//! load lies between the strip's first cell and its last. That is harmless in a packed map, and `i32`
//! cells there are read in place, by the mirrored step if the map is reversed. So are those of other maps
//! between the ramps. All other cells, and those that 32-bit lanes must check against the rules, are first
//! *staged*: copied as `i32`, a few turns at a time, into packed rows on the stack.
//!
//! # Why the lanes are exact
//!
//! A lane holds a debt minus the *base* of the tile's window. Subtracting a constant from every debt
//! changes nothing in the recurrence but the floor, so lanes are exact while nothing wraps, and
//! their floor is either the true one (base 0) or never met.
//!
//! A **plain** window is used where no rule can bind and the corner has a way on. Then every cell has
//! one. Let `next` be in 0..2^31 and `cell` be any `i32`. Then `max(next, cell) - cell` is in
//! 0..2^32, so as an `i32` it is either right or negative. The first wrong value in a tile is
//! therefore negative, or is 0 with a base above 0. The kernel keeps the least value it has seen,
//! and if that is too low it raises the *alarm*, and the tile is solved another way. An edge value
//! above the window is replaced by its top, 2^31 - 1. That changes no `min`: the corner has a
//! neighbour inside the window, and every other cell has one inside the tile.
//!
//! The floorless step is `next - cell`, which is in -2^31..2^32. So it too is either right or negative,
//! and the same alarm sees a debt that falls through the floor. The strip is then solved again.
//!
//! A **ruled** window needs no such alarm, as any cell beyond a limit is refused. With `U` an eighth
//! of the positive lane values, live lanes are at most `3U` under the window's top, a dead one is `U`
//! to `4U` above the lane after it, cells are within `U`, and a wall is the cell `-3U - 1`. So a step
//! from a dead lane or into a wall ends above the top, no step wraps, and each result above the top
//! is set to dead again. That top is the cap, if the window reaches it. If it does not, or if the
//! base is above 0, the limit is so low that no route in the tile can carry a debt from the edges to
//! that end of the window. A window of 64-bit lanes admits every `i32`, and with walls takes the lowest
//! for one. There is none if the edges' own debts are some 2^61 apart.
//!
//! In 32-bit lanes that top is -1 and dead is `4U`, so an unsigned `max` with `4U` leaves the live
//! alone and lifts the rest to dead. That is the mirrored step. It lets a dead lane drift upwards, but
//! the base is above 0, so by the limit a route adds less than `3U`.

use super::edge::Edge;
use super::source::Source;
use super::stage::Columns;
use super::step::Step;
use super::vector::{Lane, Quad, Simd};
use super::window::Window;
use crate::hints::{inlined, opaque, seldom, unrolled};
use core::{marker::PhantomData, mem::MaybeUninit};

/// An edge has so many spare lanes at each end: whole vectors, for the longest ramp and a turn.
pub const MARGIN: usize = 64;

/// The end of the edge below a whole map, in a plain window. The exit is at index 7.
static EXIT: [i32; 11] = {
    let mut edge = [i32::MAX; 11];
    edge[7] = 0;
    edge
};

/// The rows and columns of a strip, and how the lanes share them.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// The rows of each lane, `D`: 2 or 4.
    pub depth: usize,
    /// The columns by which a lane trails the one below it: the depth, 4 or 8.
    pub lag: usize,
}

impl Shape {
    /// Whether the copy of the kernel for such a strip takes a lag of 8.
    #[inline(always)]
    pub fn can_lag_far<S: Simd, K: Step>(depth: usize) -> bool {
        S::LANES == 8 && S::Lane::BITS == 32 && depth == 2 && (!K::RULED || K::MIRRORED)
    }

    #[inline(always)]
    pub fn top_lane(self) -> usize {
        (self.rows - 1) >> (self.depth / 2)
    }

    /// The columns that the turns from `first` down to `last` take from each row.
    #[inline(always)]
    pub fn columns(self, first: isize, last: isize) -> Columns {
        Columns {
            first: last,
            width: (first + 4 - last) as usize,
            log_depth: self.depth / 2,
            lag: self.lag,
        }
    }

    /// How many columns the top row's lane trails lane 0.
    #[inline(always)]
    pub fn ramp(self) -> isize {
        (self.top_lane() * self.lag) as isize
    }

    /// A turn is named by the leftmost column that lane 0 has in it. The last turn ends with the top
    /// row's first cell.
    #[inline(always)]
    pub fn last(self) -> isize {
        -self.ramp()
    }

    /// The first turn may start up to three columns right of this, the strip's last four.
    #[inline(always)]
    pub fn end(self) -> isize {
        self.cols as isize - 4
    }

    #[inline(always)]
    pub fn first(self) -> isize {
        self.end() + ((self.last() - self.end()) & 3)
    }
}

/// What is to become of the debts beside a strip.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    /// The right edge is dead, and of the left one only the top row's debt is wanted.
    Ignored,
    /// The lanes start with the right edge. They end with the left one, if that is wanted.
    Kept { left: bool },
}

/// What the lanes carry from turn to turn.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    /// The last debt in each of a lane's rows, from the bottom up.
    pub debts: [S::V; 4],
    /// The top row of each lane's last block, from right to left.
    pub tops: [S::V; 4],
    /// For the alarm: the least value so far, or what a mirrored step has seen of the cells.
    pub least: S::V,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn dead(simd: S, window: &Window<S::Lane>) -> Self {
        let dead = simd.splat(window.dead());
        Self { debts: [dead; 4], tops: [dead; 4], least: dead }
    }

    /// The last debt of the row so far from the bottom.
    #[inline(always)]
    pub fn left(&self, shape: Shape, row: usize) -> S::Lane {
        let debts = self.debts;
        S::lanes(&debts)[Self::index(shape, row)]
    }

    /// Where in `debts` the row so far from the bottom is.
    #[inline(always)]
    pub fn index(shape: Shape, row: usize) -> usize {
        ((row & (shape.depth - 1)) * S::LANES + (row >> (shape.depth / 2))) % (4 * S::LANES)
    }

    /// Whether a mirrored step has seen a cell beyond the window's limit.
    #[inline(always)]
    pub fn has_misfit(&self, simd: S, window: &Window<S::Lane>) -> bool {
        let most = simd.constant(2 * window.round_limit() - 1);
        simd.bits(simd.equal(simd.or(self.least, most), most)) != (1 << S::LANES) - 1
    }

    /// Whether a row of the strip has left a plain window.
    #[inline(always)]
    pub fn is_alarm(&self, simd: S, window: &Window<S::Lane>, shape: Shape) -> bool {
        let [a, b, c, d] = self.debts;
        let mut least = simd.min(self.least, simd.min(a, b));
        if shape.depth == 4 {
            least = simd.min(least, simd.min(c, d));
        }
        window.is_alarm(simd, least, shape.top_lane() + 1)
    }
}

/// Where all debts go: that of the row so far from the bottom is `row * pitch + col` lanes from
/// `origin`, when lane 0 is at column `col`.
#[derive(Clone, Copy)]
pub struct Trace<L> {
    origin: *mut L,
    pitch: usize,
}

impl<L> Trace<L> {
    pub const NOWHERE: Self = Self { origin: core::ptr::null_mut(), pitch: 0 };

    #[inline(always)]
    pub fn new(room: &mut [MaybeUninit<L>], columns: &Columns) -> Self {
        Self {
            origin: room.as_mut_ptr().cast::<L>().wrapping_offset(-columns.first),
            pitch: columns.width,
        }
    }
}

/// The kernel, in a copy for each step, for a trace or none, and for each shape.
///
/// With a trace, the edge is only read. Without one, the top lane's top row replaces it, and so it is
/// spoilt unless the strip fills all lanes.
pub struct Turns<S: Simd, K: Step, const TRACED: bool, const D: usize, const W: usize> {
    simd: S,
    window: Window<S::Lane>,
    shape: Shape,
    /// Without one, all is dead below but the exit, and the top edge is not kept.
    edge: Option<*mut S::Lane>,
    pub lanes: Lanes<S>,
    pub trace: Trace<S::Lane>,
    step: PhantomData<K>,
}

impl<S: Simd, K: Step, const TRACED: bool, const D: usize, const W: usize>
    Turns<S, K, TRACED, D, W>
{
    #[inline(always)]
    pub fn new(
        simd: S,
        window: Window<S::Lane>,
        shape: Shape,
        lanes: Lanes<S>,
        edge: &mut Edge<S::Lane>,
    ) -> Self {
        Self {
            simd,
            window,
            shape,
            edge: Some(edge.start(shape)),
            lanes,
            trace: Trace::NOWHERE,
            step: PhantomData,
        }
    }

    /// For a whole map of at least two lanes, in a plain window whose base is the debt after the exit.
    #[inline(always)]
    pub fn above_exit(simd: S, window: Window<S::Lane>, shape: Shape) -> Self {
        let lanes = Lanes::dead(simd, &window);
        Self { simd, window, shape, edge: None, lanes, trace: Trace::NOWHERE, step: PhantomData }
    }

    /// Takes the turns from `first` down to `last`, and calls `before` ahead of each.
    ///
    /// # Safety
    /// These are turns of the strip, and the source serves them. Its depth is `D`, and its lag is `W`, or 8
    /// if it `can_lag_far`. The edge is still there. If `TRACED`, the trace has room for these turns of
    /// `D * LANES` rows.
    #[inline(always)]
    pub unsafe fn take(
        &mut self,
        source: &Source<S>,
        first: isize,
        last: isize,
        sides: Sides,
        mut before: impl FnMut(&mut Lanes<S>),
    ) {
        // A dead lane of a ruled window stays dead by itself.
        let all_on = self.shape.end()
            - if K::RULED && sides == Sides::Ignored { 0 } else { self.shape.ramp() };
        let none_off = if sides == (Sides::Kept { left: true }) { last.max(0) } else { last };
        let (mut col, mut ramp_end) = (first, last.max(all_on + 1));
        // SAFETY: as promised by the caller.
        unsafe {
            loop {
                while col >= ramp_end {
                    before(&mut self.lanes);
                    self.turn(source, col, Some(sides));
                    col -= 4;
                }
                while col >= none_off {
                    before(&mut self.lanes);
                    self.turn(source, col, None);
                    col -= 4;
                }
                if sides == Sides::Ignored || col < last {
                    return;
                }
                ramp_end = last;
            }
        }
    }

    /// Solves four columns in each lane, which in lane 0 are those from `col` on. In a `ramp`, some
    /// lanes may be off the strip.
    ///
    /// # Safety
    /// As for `take`.
    #[inline(always)]
    unsafe fn turn(&mut self, source: &Source<S>, col: isize, ramp: Option<Sides>) {
        let Self { simd, window, shape, trace, .. } = *self;
        let Lanes { debts, tops, least } = &mut self.lanes;
        let edge = self.edge.map(|edge| edge.wrapping_offset(col));
        let loaded = if ramp.is_some() { col.min(shape.end()) } else { col };
        let origin = source.at::<K>(loaded);
        let lag = if Shape::can_lag_far::<S, K>(D) && W == 4 { shape.lag } else { W };
        let load = inlined!(|k: usize| {
            // SAFETY: the source serves this turn.
            let mut cells = unsafe { source.load::<K>(simd, origin, k) };
            if loaded != col {
                seldom();
                for _ in loaded..col {
                    cells = [cells[1], cells[2], cells[3], cells[3]];
                }
            }
            cells
        });
        let lags = simd.mul(simd.build(inlined!(|lane| lane as i64)), simd.constant(lag as i64));
        // A lane is on the strip if its column is in 0..cols. With the sign bits flipped, one signed
        // comparison tells.
        let on_strip = inlined!(|i: usize| {
            let flip = -1i64 << (S::Lane::BITS - 1);
            let behind = simd.sub(simd.constant(flip.wrapping_sub(i as i64)), lags);
            simd.greater(
                simd.constant(shape.cols as i64 ^ flip),
                simd.sub(simd.constant(col as i64), behind),
            )
        });

        let to_right_end = simd.sub(simd.constant(shape.cols as i64 - col as i64), lags);
        let has_started = inlined!(|i: usize| simd.greater(to_right_end, simd.constant(i as i64)));

        // What is below the turn if there is no edge.
        let exit = &EXIT[(col - shape.end() + 4).clamp(0, 7) as usize..][..4];

        // Each row's four cells are replaced by their debts.
        let mut rows = [[*least; 4]; D];
        unrolled!(4 / W, |block: usize| {
            let entering = inlined!(|j: usize| match edge {
                // SAFETY: the turn's columns are within the edge's margins.
                Some(edge) => unsafe { edge.add(3 - block * W - j).read() },
                None if ramp.is_some() => S::Lane::wrap(exit[3 - block * W - j].into()),
                None => window.dead(),
            });
            match edge {
                // SAFETY: likewise.
                Some(edge) if W == 4 => *tops = simd.shift_in_four(*tops, unsafe { &*edge.cast() }),
                _ => unrolled!(W, |j: usize| tops[j] = simd.shift_in(tops[j], entering(j))),
            }
            unrolled!(D, |k: usize| {
                if block == 0 {
                    rows[k] = load(k);
                }
                unrolled!(W, |j: usize| {
                    let i = 3 - block * W - j;
                    let next = simd.min(debts[k], tops[j]);
                    // Every debt goes into the `next` of an odd row, or is the last of its row.
                    if !K::RULED && k % 2 == 1 {
                        *least = simd.min(*least, next);
                    }
                    if K::MIRRORED {
                        *least = simd
                            .or(*least, simd.sub(rows[k][i], simd.constant(-window.round_limit())));
                    }
                    let enter = inlined!(|cell| K::enter(simd, &window, next, cell));
                    let debt = match ramp {
                        Some(Sides::Kept { .. }) => {
                            simd.select(on_strip(i), enter(rows[k][i]), debts[k])
                        }
                        // This keeps the mask out of the chain of dependent steps.
                        Some(_) if !K::RULED => enter(simd.only(has_started(i), rows[k][i])),
                        _ => enter(rows[k][i]),
                    };
                    (debts[k], tops[j], rows[k][i]) = (debt, debt, debt);
                    if !TRACED
                        && k == D - 1
                        && let Some(edge) = edge
                    {
                        // The top lane lands on its own column. Later steps overwrite the others.
                        // SAFETY: that is less than a margin to the right of lane 0's column.
                        unsafe {
                            edge.add(i + (lag - 1) * (S::LANES - 1))
                                .cast::<S::V>()
                                .write_unaligned(debt)
                        };
                    }
                });
                if TRACED && block == 4 / W - 1 {
                    let quads = simd.transpose(rows[k]);
                    let mut out = trace.origin.wrapping_offset(col).wrapping_add(k * trace.pitch);
                    unrolled!(S::LANES / 4, |part: usize| {
                        out = opaque(out).cast_mut();
                        unrolled!(4, |lane: usize| {
                            let quad: Quad<S> = S::lanes(&[quads[lane]]).as_chunks().0[part];
                            // SAFETY: the trace has room for this turn.
                            unsafe {
                                out.add(lane * D * trace.pitch).cast::<Quad<S>>().write(quad)
                            };
                        });
                        out = out.wrapping_add(4 * D * trace.pitch);
                    });
                }
            });
        });
    }
}
