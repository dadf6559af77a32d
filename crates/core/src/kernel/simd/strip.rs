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
//! still. Where the sides do not matter, no mask is needed. A lane computes whatever it likes until it
//! reaches the strip, is made dead at that moment, and runs on once it has finished. What it finds off
//! the strip goes only to lanes that are off it too. The upper half of eight lanes reaches a packed strip only
//! in the third turn, so the first two can leave out its loads and the moves between the halves.
//!
//! Packed and narrow maps use a lag of 2 for its short ramps. With a lag of 1, every column would wait
//! for a move between lanes. Others use 4, which takes that move out of the chain of dependent steps, and
//! spreads the rows over more sets of the cache. Where rows are a multiple of 4 KiB apart, eight lanes
//! trail by 12 or 20, as they hold their tops back for two or four turns. On a Zen 3, plain ones
//! take one row each in place of that. So do sixteen, which then trail by 8.
//! A whole map of a few long rows has [a gap between the halves of its lanes](super::relay).
//!
//! # Which memory is read
//!
//! A lane that is off the strip still loads. Rows are at least four cells long, and no shorter than `W`.
//! Lane `l` runs at most `l * W` columns over the right end, and has at least `l` rows below it. If
//! it is `n` lanes under the top one, it runs at most `n * W` columns over the left end, and has at
//! least `n` rows above it. (Turns do not divide a strip evenly. The short one, which is the first or
//! the last, loads the four columns at its end of the strip and leaves some unused.) So if rows follow
//! one another in memory, every load lies between the strip's first cell and its last, or if the strip
//! *opens*, within three cells of that. It then has another strip below it. That is harmless
//! in a packed map, and `i32` cells there are read in place, by the mirrored step if the map is
//! reversed. So are those of other maps between the ramps, where eight lanes also read adjacent cells of
//! the other types, and `i32` that run backwards. On a packed map of short rows or few, they read those types
//! in the ramps too. Under rules, 32-bit lanes must find the walls and check the other cells. The watchful step
//! does that in place, for eight or sixteen lanes on a packed map, band or panel, or on pieces of long rows that have been
//! [repacked](super::repack). All other cells are first *staged*: copied as `i32`, a few turns at a time, into packed rows
//! on the stack.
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
//! and the same alarm sees a debt that falls through the floor. That stretch of turns is then taken again.
//!
//! A **ruled** window needs no such alarm, as any cell beyond a limit is refused. With `U` an eighth
//! of the positive lane values, live lanes are at most `3U` under the window's top, a dead one is `U`
//! to `4U` above the lane after it, cells are within `U`, and a wall is the cell `-3U - 1`. So a step
//! from a dead lane or into a wall ends above the top, no step wraps, and each result above the top
//! is set to dead again. That top is the cap, if the window reaches it. If it does not, or if the
//! base is above 0, the limit is so low that no route in the tile can carry a debt from the edges to
//! that end of the window. A window of 64-bit lanes admits every `i32`, and with walls takes the lowest
//! for one, at which the ruled step takes the top to be 0. There is no such window if the edges' own debts are some 2^61 apart.
//!
//! That window is *open* if the cap is above it, and then only a wall can kill. The open step gives a
//! wall the floor of a dead lane, and lets dead lanes drift. Its routes have under 2^28 cells, so they drift by
//! under `U / 2`, and stay dead. With no walls and a base above 0, only the subtraction is left, which is the free step.
//!
//! In 32-bit lanes the top is -1 and dead is `4U`, so an unsigned `max` with `4U` leaves the live
//! alone and lifts the rest to dead, or leaves them higher. The ruled step does that in a lane's odd rows.
//! Each cell has an even row beside it or below it, so its `next` is still at most dead. The mirrored step
//! does it in all rows. A dead lane then drifts, but the base is above 0, so by the limit a route adds
//! less than `3U`. The watchful step also does it in all rows, if cells have 8 or 16 bits. It gives a wall the floor 0,
//! which is above the top, and leaves the cell as it is. Each row starts from dead, in each panel anew, and is too short to add `3U`.

use super::lanes::Lanes;
use super::shape::Shape;
use super::source::Source;
use super::stage::Columns;
use super::step::{ALL, Step, enter_drifting};
use super::vector::{Lane, MAX_LANES, Quad, Simd};
use super::window::Window;
use crate::hints::{hidden, inlined, opaque, seldom, unrolled};
use core::{marker::PhantomData, mem::MaybeUninit};

/// From index `DEAD_AT - l` on, this is a vector that is dead in lane `l`, if it has one, and 0 in the others.
static ONE_DEAD: [i32; DEAD_AT + MAX_LANES] = {
    let mut lanes = [0; DEAD_AT + MAX_LANES];
    lanes[DEAD_AT] = i32::MAX;
    lanes
};
const DEAD_AT: usize = MAX_LANES + 4;

/// What a turn does about lanes that are off the strip.
#[derive(Clone, Copy, PartialEq)]
pub enum Ramp {
    /// Nothing: they run on.
    Ignored,
    /// Their debts are held still.
    Masked,
    /// After each block the next lane is made dead, so that it starts afresh. This one is first.
    Starting(usize),
    /// The same, while only the first four lanes can be on the strip. The others load nothing and stay idle.
    Opening(usize),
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

/// Column 0 of the edges at the ends of a strip, which may be the same edge.
#[derive(Clone, Copy)]
pub struct Ends<L> {
    /// Without it, all is dead below.
    pub below: Option<*const L>,
    /// Without a trace, it gets the top lane's top row. So it is spoilt unless the strip fills all lanes.
    pub above: Option<*mut L>,
}

/// The kernel, in a copy for each step, for a trace or none, and for each shape.
pub struct Turns<S: Simd, K: Step, const TRACED: bool, const D: usize, const W: usize> {
    simd: S,
    window: Window<S::Lane>,
    shape: Shape,
    pub ends: Ends<S::Lane>,
    pub lanes: Lanes<S>,
    pub trace: Trace<S::Lane>,
    /// If the step takes notes, the word of the bottom row's first cell.
    pub downs: *mut [u8; 2],
    /// If that step is ruled, and this is 1 and not 0, it notes a tie as down.
    pub tie: S::V,
    /// If the step has a relay, its slot for the next column. The `ends` are then not used.
    pub relay: *mut S::V,
    step: PhantomData<K>,
}

impl<S: Simd, K: Step, const TRACED: bool, const D: usize, const W: usize>
    Turns<S, K, TRACED, D, W>
{
    /// The columns that a lane's rows take in turn. The order within a block of `W` changes no result. A shallow
    /// strip that has loads to spare is a twentieth faster in halves, whose chains of dependent steps are shorter.
    const BLOCK: usize =
        if K::BLENDS || D == 2 && (K::FILLED == ALL || K::RELAYS) && S::LANES < 16 { 2 } else { W };
    /// Whether a turn stores the top edge once, transposed, and not once for each column. Those stores are not aligned, so
    /// each of 64 bytes would write two cache lines.
    const STORES_QUAD: bool = S::LANES == 16 && W == 4 && !K::RULED;

    #[inline(always)]
    pub fn new(
        simd: S,
        window: Window<S::Lane>,
        shape: Shape,
        lanes: Lanes<S>,
        ends: Ends<S::Lane>,
    ) -> Self {
        Self {
            simd,
            window,
            shape,
            ends,
            lanes,
            trace: Trace::NOWHERE,
            downs: core::ptr::null_mut(),
            tie: simd.constant(0),
            relay: core::ptr::null_mut(),
            step: PhantomData,
        }
    }

    /// Takes the turns from `first` down to `last`, and calls `before` ahead of each. The lanes start
    /// with the right edge, and end with the left one if it `keeps_left`. A step that must have filled lanes has no copy
    /// with masks, which halves its code and makes it a twentieth faster. It is right only in `Shape::unmasked`, or as `holding.rs` and `opening.rs` use it.
    ///
    /// # Safety
    /// These are turns of the strip, and the source serves them. Its depth is `D`, and its lag is `W`, or
    /// a `far_lag` if it `can_lag_far`. The ends have margins for its ramp and a turn, and what the turns read
    /// of them is initialised. If `TRACED`, the trace has room for these turns of `D * LANES` rows.
    #[inline(always)]
    pub unsafe fn take(
        &mut self,
        source: &Source<S>,
        first: isize,
        last: isize,
        keeps_left: bool,
        mut before: impl FnMut(&mut Lanes<S>, isize),
    ) {
        const { assert!(!K::NOTES) };
        let none_off = if keeps_left { last.max(0) } else { last };
        let unmasked = (self.shape.end() - self.shape.ramp() + 1 - none_off).max(0) as usize;
        let mut col = first;
        while col >= last {
            before(&mut self.lanes, col);
            // SAFETY: as promised by the caller.
            unsafe {
                match const { K::FILLED > 0 } || ((col - none_off) as usize) < unmasked {
                    true => self.turn(source, col, Ramp::Ignored),
                    false => self.turn(source, col, Ramp::Masked),
                }
            }
            col -= 4;
        }
    }

    /// `take`, two turns at a time, which share their loads. It calls `before` with the left one, and how many of
    /// the two have been taken.
    ///
    /// # Safety
    /// As for `take`, and the number of turns is even.
    #[inline(always)]
    pub unsafe fn take_pairs(
        &mut self,
        source: &Source<S>,
        first: isize,
        last: isize,
        before: impl Fn(isize, usize),
    ) {
        debug_assert!(
            K::FILLED == ALL && K::CELL_BYTES == 4 && !K::MIRRORED && (first - last) % 8 == 4
        );
        let (simd, mut col) = (self.simd, first - 4);
        while col >= last {
            let (origin, mut left) = (source.at::<K>(col), [[self.lanes.least; 4]; D]);
            let load = inlined!(|k: usize, _: &mut S::V| {
                let right;
                // SAFETY: the source serves both turns.
                [left[k], right] = unsafe { source.load_pair(simd, origin, k) };
                right
            });
            // SAFETY: as promised by the caller.
            unsafe {
                before(col, 0);
                self.turn_on(col + 4, Ramp::Ignored, load);
                before(col, 1);
                self.turn_on(col, Ramp::Ignored, inlined!(|k: usize, _: &mut S::V| left[k]));
            }
            col -= 8;
        }
    }

    /// Takes a whole strip with no masks, from lanes that are `idle`. Of the left edge, only the top
    /// row's debt is right. If it `OPENS`, it has a copy of the turn for `Ramp::Opening`. That saves a narrow
    /// strip up to a tenth of its time, unless staging or a trace is the limit.
    ///
    /// # Safety
    /// As for `take`, of every turn and of `Shape::all_columns`. If the step takes notes, `D` is 2, and
    /// `downs` lies in the strip's words.
    #[inline(always)]
    pub unsafe fn take_all<const OPENS: bool>(
        &mut self,
        source: &Source<S>,
        before: impl FnMut(isize),
    ) {
        // SAFETY: as promised by the caller.
        unsafe { self.take_some::<OPENS>(source, self.shape.end(), self.shape.last(), before) }
    }

    /// Those turns of `take_all` that lie from `first` down to `last`. The lanes are as the turns before have left them.
    ///
    /// # Safety
    /// As for `take_all`, but the source need serve only these turns. If they begin the strip, they include its first ramp.
    #[inline(always)]
    pub unsafe fn take_some<const OPENS: bool>(
        &mut self,
        source: &Source<S>,
        first: isize,
        last: isize,
        mut before: impl FnMut(isize),
    ) {
        const { assert!(W == 2) };
        // With hidden counters, the compiler neither unrolls these short loops nor sets up more counters.
        let (mut col, mut lane) =
            (first, hidden(if first == self.shape.end() { 1 } else { S::LANES }));
        let next = inlined!(|col: isize| hidden((col - 4) as usize) as isize);
        // SAFETY: as promised by the caller. A strip has at least four columns, so the turns in which
        // lanes start are whole.
        unsafe {
            // A dead lane of a ruled window stays dead by itself.
            let (starts, top_lane) = (!K::RULED && S::Lane::BITS == 32, self.shape.top_lane());
            while starts && OPENS && S::LANES == 8 && lane <= top_lane.min(3) {
                before(col);
                self.turn(source, col, Ramp::Opening(lane));
                (col, lane) = (next(col), hidden(lane + 2));
            }
            while starts && lane <= top_lane {
                before(col);
                self.turn(source, col, Ramp::Starting(lane));
                (col, lane) = (next(col), hidden(lane + 2));
            }
            while col >= last {
                before(col);
                self.turn(source, col, Ramp::Ignored);
                col = next(col);
            }
            if last == self.shape.last() && col + 4 > last {
                self.short_turn(source, col);
            }
        }
    }

    /// Solves four columns in each lane, which in lane 0 are those from `col` on.
    ///
    /// # Safety
    /// As for `take`. If lanes start, they are 32 bits wide, and the first is among them. If the step has a relay, there are
    /// eight lanes, and four more of its slots are initialised.
    #[inline(always)]
    pub unsafe fn turn(&mut self, source: &Source<S>, col: isize, ramp: Ramp) {
        let Self { simd, shape, .. } = *self;
        let loaded = if ramp == Ramp::Masked { col.min(shape.end()) } else { col };
        let (origin, is_opening) = (source.at::<K>(loaded), matches!(ramp, Ramp::Opening(_)));
        let loading = if is_opening { 4 } else { S::LANES };
        let load = inlined!(|k: usize, least: &mut S::V| {
            // SAFETY: the source serves this turn.
            let mut cells = unsafe { source.load::<K>(simd, origin, k, loading, least) };
            if loaded != col {
                seldom();
                for _ in loaded..col {
                    cells = [cells[1], cells[2], cells[3], cells[3]];
                }
            }
            cells
        });
        // SAFETY: as promised by the caller.
        unsafe { self.turn_on(col, ramp, load) }
    }

    /// `turn`, on the cells that `load` gives for each of a lane's rows.
    ///
    /// # Safety
    /// As for `turn`.
    #[inline(always)]
    unsafe fn turn_on(
        &mut self,
        col: isize,
        ramp: Ramp,
        mut load: impl FnMut(usize, &mut S::V) -> [S::V; 4],
    ) {
        let (simd, shape, is_opening) = (self.simd, self.shape, matches!(ramp, Ramp::Opening(_)));
        let lags =
            simd.mul(simd.build(inlined!(|lane| lane as i64)), simd.constant(self.lag() as i64));
        // A lane is on the strip if its column is in 0..cols. With the sign bits flipped, one signed
        // comparison tells.
        let flip = -1i64 << (S::Lane::BITS - 1);
        let cols = simd.sub(simd.constant(col as i64), simd.sub(simd.constant(flip), lags));
        let on_strip = inlined!(|i: usize| {
            // If it saw this number, the compiler would broadcast each column by itself.
            let back = if i == 0 { 0 } else { hidden(i.wrapping_neg()) as isize };
            simd.greater(
                simd.constant(shape.cols as i64 ^ flip),
                simd.sub(cols, simd.constant(back as i64)),
            )
        });

        // Each row's four cells are replaced by their debts.
        let mut rows = [[self.lanes.least; 4]; D];
        // SAFETY: the columns are those of a turn, and `ONE_DEAD` has a vector for each lane that starts.
        unrolled!(4 / Self::BLOCK, |block: usize| unsafe {
            match self.ends.below {
                Some(below) if Self::BLOCK == 4 => {
                    self.lanes.tops =
                        simd.shift_in_four(self.lanes.tops, &*below.wrapping_offset(col).cast())
                }
                _ => unrolled!(Self::BLOCK, |j: usize| {
                    let i = 3 - block * Self::BLOCK - j;
                    self.shift_in(Self::top(block, j), col + i as isize, is_opening)
                }),
            }
            unrolled!(D, |k: usize| {
                if block == 0 {
                    rows[k] = load(k, &mut self.lanes.least);
                }
                unrolled!(Self::BLOCK, |j: usize| {
                    let i = 3 - block * Self::BLOCK - j;
                    let mask = (ramp == Ramp::Masked).then(inlined!(|| on_strip(i)));
                    rows[k][i] =
                        self.step(k, Self::top(block, j), col + i as isize, rows[k][i], mask);
                });
                if let Ramp::Starting(lane) | Ramp::Opening(lane) = ramp {
                    let dead = ONE_DEAD.as_ptr().add(DEAD_AT - lane - block).cast::<S::V>();
                    self.lanes.debts[k] = simd.or(self.lanes.debts[k], dead.read_unaligned());
                }
                if TRACED && block == 4 / Self::BLOCK - 1 {
                    self.write_trace(k, col, rows[k]);
                }
            });
        });
        if const { Self::STORES_QUAD && !TRACED }
            && let Some(above) = self.ends.above
        {
            let [.., quads] = simd.transpose(rows[D - 1]);
            let quad: Quad<S> = S::lanes(&[quads]).as_chunks().0[S::LANES / 4 - 1];
            let first = col + (self.lag() * (S::LANES - 1)) as isize;
            // SAFETY: the top lane's columns are less than a margin to the right of lane 0's.
            unsafe { above.wrapping_offset(first).cast::<Quad<S>>().write(quad) };
        }
    }

    /// What lies on the strip of the turn `col`, which is up to three columns left of the last.
    ///
    /// # Safety
    /// As for `take_all`, and a relay is as for `turn`.
    #[inline(always)]
    pub unsafe fn short_turn(&mut self, source: &Source<S>, col: isize) {
        let (simd, last) = (self.simd, self.shape.last());
        let (origin, mut rows) = (source.at::<K>(last), [[self.lanes.least; 4]; D]);
        let mut cells = rows;
        // SAFETY: the source serves the last turn, these are its columns, and the trace has room.
        unsafe {
            unrolled!(D, |k: usize| cells[k] =
                source.load::<K>(simd, origin, k, S::LANES, &mut self.lanes.least));
            unrolled!(3, |step: usize| {
                let (i, at) = (2 - step, last + 2 - step as isize);
                if i == 0 || at < col + 4 {
                    self.shift_in(0, at, false);
                    unrolled!(D, |k: usize| {
                        let debt = self.step(k, 0, at, cells[k][i], None);
                        if TRACED {
                            rows[k][(at - col) as usize % 4] = debt;
                        }
                    });
                    let [a, b, c, d] = self.lanes.tops;
                    self.lanes.tops = if W == 2 { [b, a, c, d] } else { [b, c, d, a] };
                }
            });
            if TRACED {
                unrolled!(D, |k: usize| self.write_trace(k, col, rows[k]));
            }
        }
    }

    /// The top for column `j` of a block. As one formula, this would cost the other copies spills, and up to a tenth.
    #[inline(always)]
    fn top(block: usize, j: usize) -> usize {
        if const { Self::BLOCK == W } { j } else { block * Self::BLOCK + j }
    }

    #[inline(always)]
    fn lag(&self) -> usize {
        if Shape::can_lag_far::<S, K>(D) && W == 4 { self.shape.lag } else { W }
    }

    /// Moves top `j` up a lane, and lets in the bottom edge at `col`. The turn `is_opening` if its ramp says so.
    ///
    /// # Safety
    /// That is lane 0's column in a turn, and so within the edge's margins. A relay is at an initialised slot, of eight lanes.
    #[inline(always)]
    unsafe fn shift_in(&mut self, j: usize, col: isize, is_opening: bool) {
        if const { K::RELAYS } {
            let (slot, top) = (self.relay, self.lanes.tops[j]);
            // SAFETY: as promised by the caller, there is such a slot, which is two quads.
            return unsafe {
                self.lanes.tops[j] = self.simd.shift_in_quads(top, slot.read());
                slot.cast::<Quad<S>>().add(1).write(S::lanes(&[top]).as_chunks().0[0]);
                self.relay = slot.add(1);
            };
        }
        let entering = match self.ends.below {
            // SAFETY: as promised by the caller.
            Some(below) => unsafe { below.wrapping_offset(col).read() },
            None => self.window.dead(),
        };
        self.lanes.tops[j] = match is_opening {
            true => self.simd.shift_in_low(self.lanes.tops[j], entering, self.window.idle()),
            false => self.simd.shift_in(self.lanes.tops[j], entering),
        };
    }

    /// Solves a `cell` of row `k` of each lane, or of those in `mask`, above top `j`. Gives its debts.
    ///
    /// # Safety
    /// As for `shift_in`.
    #[inline(always)]
    unsafe fn step(
        &mut self,
        k: usize,
        j: usize,
        col: isize,
        cell: S::V,
        mask: Option<S::Mask>,
    ) -> S::V {
        let (simd, window, lag) = (self.simd, self.window, self.lag());
        let Lanes { debts, tops, least } = &mut self.lanes;
        let next = simd.min(debts[k], tops[j]);
        if K::NOTES {
            let below = if K::RULED { simd.sub(tops[j], self.tie) } else { tops[j] };
            let downs = simd.bits(simd.greater(debts[k], below)) as u8;
            // SAFETY: lane 0 is on the strip or in its ramp, so that is one of the strip's words.
            unsafe { (*self.downs.offset(col - k as isize))[k ^ 1] = downs };
        }
        // Every debt goes into the `next` of an odd row or a lane's only one, or is the last of its row.
        if !K::RULED && (k % 2 == 1 || D == 1) {
            *least = simd.min(*least, next);
        }
        let cell = K::admit(simd, &window, cell, least);
        let mut debt = match const { K::RULED && !K::DRIFTS && S::Lane::BITS == 32 } && k % 2 == 1 {
            true => enter_drifting(simd, &window, next, cell),
            false => K::enter(simd, &window, next, cell),
        };
        if let Some(mask) = mask {
            debt = simd.select(mask, debt, debts[k]);
        }
        (debts[k], tops[j]) = (debt, debt);
        if const { !TRACED && !Self::STORES_QUAD }
            && k == D - 1
            && let Some(above) = self.ends.above
        {
            // The top lane lands on its own column. Later steps overwrite the others.
            let first = col + ((lag - 1) * (S::LANES - 1)) as isize;
            // SAFETY: that is less than a margin to the right of lane 0's column.
            unsafe { above.wrapping_offset(first).cast::<S::V>().write_unaligned(debt) };
        }
        debt
    }

    /// Transposes the `debts` of row `k` in the turn `col` back into rows.
    ///
    /// # Safety
    /// The trace has room for this turn.
    #[inline(always)]
    unsafe fn write_trace(&self, k: usize, col: isize, debts: [S::V; 4]) {
        let (quads, Trace { origin, pitch }) = (self.simd.transpose(debts), self.trace);
        let mut out = origin.wrapping_offset(col).wrapping_add(k * pitch);
        unrolled!(S::LANES / 4, |part: usize| {
            out = opaque(out).cast_mut();
            unrolled!(4, |lane: usize| {
                let quad: Quad<S> = S::lanes(&[quads[lane]]).as_chunks().0[part];
                // SAFETY: as promised by the caller.
                unsafe { out.add(lane * D * pitch).cast::<Quad<S>>().write(quad) };
            });
            out = out.wrapping_add(4 * D * pitch);
        });
    }
}
