//! A strip of rows, solved from right to left by all lanes together.
//!
//! Lane 0 takes the bottom `depth` rows, lane 1 the next, and so on. At each turn every lane solves
//! one block of four columns, one block behind the lane below it. So what a lane needs from below
//! is what that lane produced a turn ago:
//!
//! ```text
//! lane 2   . . . . 2 # #
//! lane 1   . . . 1 # # #      # solved
//! lane 0   . . 0 # # # #
//! ```
//!
//! In the first and last turns some lanes are off the strip. They idle, pointed at its nearest
//! block, so nothing outside the strip is ever read.

use super::block::{MAX_HEIGHT, Row, Rows, Sides, climb};
use super::cells::{Place, Reader, stage};
use super::simd::{MAX_LANES, Quad, Simd, four};
use super::window::{CAPPED, FLOOR, FREE, Mode, WALLED, Window};
use crate::map::{self, Layout};
use crate::{
    area::Area,
    workspace::{Room, fill, init},
};
use core::cell::Cell;

#[derive(Clone, Copy)]
pub struct Strip<'a, S: Simd> {
    pub simd: S,
    /// `depth` rows for each lane, and a multiple of 4 columns.
    pub area: Area<'a>,
    pub depth: usize,
    pub window: Window,
    pub walls: bool,
    /// What to prefetch: `at(row, col)` goes with the cell so far from the bottom and the right.
    pub ahead: Layout,
}

/// Everything that changes as the lanes move along a strip. A turn that ends in an alarm leaves
/// it as it was, so that the turn can be tried again in another mode.
struct Progress<'a, S: Simd> {
    turn: usize,
    /// The leftmost cell of each lane's bottom row.
    starts: &'a [*const u8; MAX_LANES],
    /// The top row of each lane's last block.
    tops: Row<S>,
    right: &'a [Cell<S::V>],
    spare: &'a [Cell<S::V>],
}

impl<S: Simd> Strip<'_, S> {
    /// Turns the bottom and right edges into the top and left ones, unless an alarm is raised.
    #[inline(always)]
    pub fn solve(&self, edge: &mut [Quad], side: &mut [i32]) -> bool {
        let (simd, map) = (self.simd, self.area.map());
        assert!(
            map.rows() == self.depth * S::LANES
                && side.len() == map.rows()
                && map.cols() == 4 * edge.len()
        );
        let mut room = Room::<{ 2 * 4 * MAX_HEIGHT }>::EMPTY;
        let (right, spare) =
            fill(&mut room.slots()[..2 * self.depth], simd.splat(0)).split_at_mut(self.depth);
        self.pair_up(right, side, |lane, debt| *lane = *debt);
        let [right_cells, spare_cells] =
            [&mut *right, &mut *spare].map(|side| Cell::from_mut(side).as_slice_of_cells());
        let mut starts = [core::ptr::null(); MAX_LANES];
        for (lane, start) in starts[..S::LANES].iter_mut().enumerate() {
            *start = map.layout().at(self.bottom_row(lane), 0);
        }
        let progress = &mut Progress {
            turn: 0,
            starts: &starts,
            tops: [simd.splat(0); 4],
            right: right_cells,
            spare: spare_cells,
        };

        let solved = match self.window.mode {
            CAPPED => self.finish::<CAPPED>(edge, progress),
            WALLED => self.finish::<WALLED>(edge, progress),
            // The floor costs an instruction per step, so do without it until it is met.
            mode => {
                self.finish::<FREE>(edge, progress)
                    || (mode == FLOOR && self.finish::<FLOOR>(edge, progress))
            }
        };
        // The two buffers swap at every turn.
        let left = if progress.turn.is_multiple_of(2) { right } else { spare };
        self.pair_up(left, side, |lane, debt| *debt = *lane);
        solved
    }

    /// Calls `copy` with each row's lane in `vectors` and its value in `side`.
    #[inline(always)]
    fn pair_up(&self, vectors: &mut [S::V], side: &mut [i32], copy: impl Fn(&mut i32, &mut i32)) {
        for (lane, debts) in side.rchunks_mut(self.depth).enumerate() {
            for (vector, debt) in vectors.iter_mut().zip(debts.iter_mut().rev()) {
                copy(&mut S::lanes(vector)[lane], debt);
            }
        }
    }

    /// The bottom row of a lane's blocks.
    #[inline(always)]
    fn bottom_row(&self, lane: usize) -> usize {
        (S::LANES - lane) * self.depth - 1
    }

    /// Takes the remaining turns, or as many as raise no alarm. The common kinds of map have a
    /// copy of the loop that reads them directly. All others share one that stages each turn's
    /// cells, which keeps the library small.
    #[inline(always)]
    fn finish<const MODE: Mode>(&self, edge: &mut [Quad], progress: &mut Progress<S>) -> bool {
        let map = self.area.map();
        let direct = !self.area.has_table() && self.window.reads_directly(map, self.walls);
        match map.cell_size() {
            4 if direct => self.turns::<MODE, i32, true>(edge, progress),
            1 if direct && matches!(MODE, FREE | FLOOR) => {
                self.turns::<MODE, i8, true>(edge, progress)
            }
            _ => self.turns::<MODE, i32, false>(edge, progress),
        }
    }

    #[inline(always)]
    fn turns<const MODE: Mode, T: map::Cell, const DIRECT: bool>(
        &self,
        edge: &mut [Quad],
        progress: &mut Progress<S>,
    ) -> bool {
        run!(self.simd, {
            let (strip, mut now) = (*self, Progress { ..*progress });
            let (simd, blocks, starts) = (strip.simd, edge.len(), now.starts);
            let block_stride = 4 * strip.col_stride::<T, DIRECT>();
            let mut room = Rows::EMPTY;
            let staged =
                fill(&mut room.slots()[..if DIRECT { 0 } else { strip.depth }], [simd.splat(0); 4]);
            let mut solved = true;
            while solved && now.turn < blocks + S::LANES - 1 {
                let place = &mut self.place(now.turn, block_stride, starts);
                // Until a lane leaves the strip, one offset moves them all.
                let all_busy = (S::LANES - 1..blocks).contains(&now.turn);
                let end = if all_busy { blocks } else { now.turn + 1 };
                let early = strip.blocks_done(now.turn);
                let idle = simd.or(early, simd.sub(simd.splat(blocks as i32 - 1), early));
                while solved && now.turn < end {
                    solved = if all_busy && DIRECT && size_of::<T>() == 4 && MODE != CAPPED {
                        strip.turn::<MODE, T, DIRECT>(edge, &mut now, place, None, staged)
                    } else {
                        strip.turn::<MODE, T, DIRECT>(edge, &mut now, place, Some(idle), staged)
                    };
                    place.offset -= block_stride;
                }
            }
            *progress = now;
            solved
        })
    }

    #[inline(always)]
    fn col_stride<T, const DIRECT: bool>(&self) -> isize {
        if DIRECT { size_of::<T>() as isize } else { self.area.map().layout().col_stride }
    }

    /// How many blocks each lane has behind it at `turn`. Negative if it has yet to start.
    #[inline(always)]
    fn blocks_done(&self, turn: usize) -> S::V {
        let lanes = self.simd.build(inlined!(|lane| lane as i32));
        self.simd.sub(self.simd.splat(turn as i32), lanes)
    }

    /// Where the lanes are at `turn`.
    #[inline(always)]
    fn place(&self, turn: usize, block_stride: isize, starts: &[*const u8; MAX_LANES]) -> Place {
        let (simd, map) = (self.simd, self.area.map());
        let last = simd.splat(map.cols() as i32 / 4 - 1);
        let done = simd.max(self.blocks_done(turn), simd.splat(0));
        let mut blocks = simd.sub(last, simd.min(done, last));
        let mut place = Place { lanes: *starts, offset: 0, row_stride: map.layout().row_stride };
        for lane in 0..S::LANES {
            place.lanes[lane] = place.lanes[lane]
                .wrapping_offset(S::lanes(&mut blocks)[lane] as u32 as isize * block_stride);
        }
        place
    }

    #[inline(always)]
    fn turn<const MODE: Mode, T: map::Cell, const DIRECT: bool>(
        &self,
        edge: &mut [Quad],
        now: &mut Progress<S>,
        place: &Place,
        idle: Option<S::V>,
        staged: &mut [Row<S>],
    ) -> bool {
        let (simd, last) = (self.simd, edge.len() - 1);
        let stride = self.col_stride::<T, DIRECT>();
        let walls = self.window.walls(self.walls);
        // SAFETY: `turns` points every lane at a block of this strip.
        if !DIRECT && !unsafe { stage(simd, self.area.map(), walls, place, staged) } {
            return false;
        }
        // A strip reads more rows at once than a hardware prefetcher follows. At each turn a
        // quarter of the lanes ask for their next 16 cells of the strip ahead.
        let ahead = self.ahead.starting_at(now.turn % 4 * self.depth, now.turn / 4 * 16);

        let entering = &edge[last.saturating_sub(now.turn)];
        let rows = Cell::from_mut(staged).as_slice_of_cells();
        let mut reader = Reader::new(simd, None);
        let tops = climb::<S, MODE>(
            simd,
            self.window.limit,
            4,
            four(inlined!(|col: usize| simd.shift_in(now.tops[col], entering[col]))),
            Sides { right: now.right, left: now.spare, idle },
            inlined!(|row: usize| {
                for lane in 0..S::LANES / 4 {
                    simd.prefetch(ahead.at(4 * lane * self.depth + row, 0));
                    if stride.abs() > 4 {
                        simd.prefetch(ahead.at(4 * lane * self.depth + row, 0).wrapping_sub(64));
                    }
                }
                // SAFETY: as above, and `finish` has checked the cells' type and stride.
                if DIRECT { unsafe { reader.row::<T>(place, row) } } else { rows[row].get() }
            }),
            inlined!(|row: usize, debts| {
                if !DIRECT {
                    rows[row].set(debts)
                }
            }),
        );
        let Some(tops) = tops else { return false };
        if !reader.all_fit() {
            return false;
        }
        if !DIRECT && self.area.has_table() {
            self.record(now.turn, staged);
        }
        if let Some(behind) = now.turn.checked_sub(S::LANES - 1) {
            edge[last - behind] = simd.quad(simd.transpose(tops)[3], S::LANES / 4 - 1);
        }
        (now.turn, now.tops, now.right, now.spare) = (now.turn + 1, tops, now.spare, now.right);
        true
    }

    /// Copies the blocks solved in `turn` to the table.
    #[inline(always)]
    fn record(&self, turn: usize, debts: &[Row<S>]) {
        run!(self.simd, {
            let Self { simd, area, window, .. } = *self;
            let blocks = area.map().cols() / 4;
            // The needs of columns 0 and 1, and of 2 and 3, with a lane's pair in each quad.
            let mut room = Room::<{ 32 * MAX_HEIGHT }>::EMPTY;
            let wide = init(
                room.slots(),
                debts.iter().map(inlined!(|debts: &Row<S>| {
                    let [a, b, c, d] = four(inlined!(|col: usize| window.needs(simd, debts[col])));
                    [simd.transpose([a.0, a.1, b.0, b.1]), simd.transpose([c.0, c.1, d.0, d.1])]
                })),
            );
            for lane in (turn + 1).saturating_sub(blocks)..S::LANES.min(turn + 1) {
                let needs = wide.iter_mut().map(inlined!(|[left, right]: &mut [Row<S>; 2]| {
                    let quad = |vectors: &mut Row<S>| {
                        S::lanes(&mut vectors[lane % 4]).as_chunks().0[lane / 4]
                    };
                    // SAFETY: any bits are an `i64`, and the low halves come first.
                    unsafe {
                        core::mem::transmute::<[Quad; 2], [i64; 4]>([quad(left), quad(right)])
                    }
                }));
                area.record_upwards(
                    self.bottom_row(lane),
                    4 * (blocks - 1 + lane - turn),
                    needs,
                    inlined!(|soon| simd.prefetch(soon)),
                );
            }
        })
    }
}
