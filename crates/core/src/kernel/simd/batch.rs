//! Small maps side by side, one in each lane.
//!
//! The maps are cut along their long side into pieces of a few dozen cells. A piece's cells are
//! transposed into a vector for each, and then solved as the scalar kernel would solve one map.

use super::prefetch::Prefetch;
use super::stage::{Columns, stage};
use super::step::{Plain, Ruled, Step};
use super::vector::{Lane, Room, Simd};
use super::window::{Spread, Window};
use crate::hints::{branch, in_steps, inlined, opaque};
use crate::plan::{self, BATCH_COLS, BATCH_PIECE, BATCH_ROWS};
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, assume_init, fill, init};
use crate::{arch::Task, batch::Batch, layout::Layout, map::Map};
use core::{mem::MaybeUninit, ops::Range};

/// Writes the needs of maps that `plan::batch_lanes` allows, and gives how many it wrote. That falls
/// short if the next few need wider lanes.
pub struct SideBySide<'a> {
    pub rules: Rules,
    pub maps: Batch<'a>,
    pub needs: Scratch<'a>,
}

impl Task for SideBySide<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        // Eight 64-bit lanes would be about a fifth faster than four, but only on huge cells, and would take 5 KB.
        if const { S::Lane::BITS == 64 && S::LANES > 4 } {
            return self.run(simd.few());
        }
        run!(simd, {
            let Self { rules, maps, needs } = self;
            let window = Window::new(
                rules,
                Spread::of_exit(Debt::ZERO),
                maps.first().rows() + maps.first().cols(),
            )?;
            let mut done = 0;
            for needs in needs.chunks_mut(S::LANES) {
                let group = Group { simd, window, maps: maps.cut(done..done + needs.len()) };
                let Some(debts) = group.solve() else { break };
                for (need, &lane) in needs.iter_mut().zip(S::lanes(&[debts])) {
                    need.write(window.debt(lane).need());
                    done += 1;
                }
            }
            Some(done)
        })
    }
}

/// At most a map for each lane. Spare lanes repeat the last.
struct Group<'a, S: Simd> {
    simd: S,
    window: Window<S::Lane>,
    maps: Batch<'a>,
}

impl<S: Simd> Group<'_, S> {
    /// The debts of the maps' first cells.
    #[inline(always)]
    fn solve(&self) -> Option<S::V> {
        let (simd, window, map) = (self.simd, self.window, self.maps.first());
        let (rows, cols) = (map.rows(), map.cols());
        let (height, width) = plan::batch_piece(rows, cols);
        let dead = simd.splat(window.dead());
        let mut bottom = [MaybeUninit::uninit(); BATCH_COLS];
        let mut side = [MaybeUninit::uninit(); BATCH_ROWS];
        let mut cells = [MaybeUninit::uninit(); BATCH_PIECE];
        // This is `fill`, kept from being unrolled. That saves room, and costs the smallest maps up to 2%.
        let bottom = init(&mut bottom[..width], (0..width).inspect(|_| branch()).map(|_| dead));
        let side = fill(&mut side[..height], dead);
        bottom[width - 1] = simd.splat(window.lane(Debt::ZERO));

        let is_plain = S::Lane::BITS == 32 && !window.ruled;
        let (mut least, mut row_end, mut col_end) = (dead, rows, cols);
        loop {
            let (rows, cols) =
                (row_end.saturating_sub(height)..row_end, col_end.saturating_sub(width)..col_end);
            let cells = self.fetch(rows.clone(), cols.clone(), &mut cells)?;
            let (bottom, side) = (&mut bottom[..cols.len()], &mut side[..rows.len()]);
            match is_plain {
                true => self.piece::<Plain>(cells, bottom, side, &mut least),
                false => self.piece::<Ruled>(cells, bottom, side, &mut least),
            }
            // Only one side is cut, so the edge along that side is dead for the next piece.
            match (rows.start, cols.start) {
                (0, 0) => {
                    return (!is_plain || !window.is_alarm(simd, least, S::LANES))
                        .then_some(side[0]);
                }
                (0, start) => (col_end, _) = (start, bottom.fill(dead)),
                (start, _) => (row_end, _) = (start, side.fill(dead)),
            }
        }
    }

    /// Turns the bottom and right edges of a piece into its top and left edges.
    #[inline(always)]
    fn piece<K: Step>(
        &self,
        cells: &[S::V],
        bottom: &mut [S::V],
        side: &mut [S::V],
        least: &mut S::V,
    ) {
        let (rest, pairs) = side.as_rchunks_mut::<2>();
        let (top, cells) = cells.split_at(rest.len() * bottom.len());
        for (debts, cells) in pairs.iter_mut().zip(cells.chunks_exact(2 * bottom.len())).rev() {
            self.pass::<K, 2>(cells, bottom, debts, least);
        }
        if let Some(debts) = rest.first_chunk_mut() {
            self.pass::<K, 1>(top, bottom, debts, least);
        }
    }

    /// As the scalar kernel's pass, on `N` rows of `cells`.
    #[inline(always)]
    fn pass<K: Step, const N: usize>(
        &self,
        cells: &[S::V],
        edge: &mut [S::V],
        side: &mut [S::V; N],
        least: &mut S::V,
    ) {
        let (simd, cols, mut debts) = (self.simd, edge.len(), *side);
        const { assert!(N <= 2) };
        let (top, bottom) = (&cells[..cols], &cells[(N - 1) * cols..][..cols]);
        for ((below, &top), &bottom) in edge.iter_mut().zip(top).zip(bottom).rev() {
            // This keeps the loop of a lone row from being unrolled. It waits for its own steps anyway.
            if N == 1 {
                branch();
            }
            let mut debt = *below;
            for row in (0..N).rev() {
                let next = simd.min(debts[row], debt);
                // Every debt goes into a `next` of the top row, or is its last.
                if !K::RULED && row == 0 {
                    *least = simd.min(*least, next);
                }
                debt = K::enter(simd, &self.window, next, [top, bottom][row]);
                debts[row] = debt;
            }
            *below = debt;
        }
        if !K::RULED {
            *least = simd.min(*least, debts[0]);
        }
        *side = debts;
    }

    /// A vector for each cell of a piece, row after row. Nothing, if a cell is beyond the window.
    #[inline(always)]
    fn fetch<'a>(
        &self,
        rows: Range<usize>,
        cols: Range<usize>,
        room: &'a mut [MaybeUninit<S::V>],
    ) -> Option<&'a [S::V]> {
        let (map, len) = (self.maps.first(), rows.len() * cols.len());
        let is_one_run = map.is_packed() && cols.len() == map.cols();
        let run = if is_one_run { len } else { cols.len() };
        for (row, room) in rows.zip(room[..len].chunks_mut(run)) {
            let cells = self.maps.across(row, cols.start, run);
            if self.window.reads_in_place() && cells.cell_size() == 4 && cells.has_adjacent_cells()
            {
                transpose(self.simd, &cells, room);
                continue;
            }
            for (index, room) in room.chunks_mut(plan::BATCH_STAGED).enumerate() {
                let mut staged = Room::<{ 64 * plan::BATCH_STAGED }>::new();
                let columns = Columns::straight(index * plan::BATCH_STAGED, room.len());
                let prefetch = &mut { Prefetch::NOTHING };
                let staged =
                    stage(self.simd, &self.window, &cells, &columns, staged.slots(), prefetch)?;
                transpose(self.simd, &Map::new(staged, cells.rows(), room.len()).ok()?, room);
            }
        }
        // SAFETY: each run has filled its part.
        Some(unsafe { assume_init(&room[..len]) })
    }
}

/// Fills `room` with the columns of `cells`, which are adjacent `i32`. Spare lanes repeat the last row.
#[inline(always)]
fn transpose<S: Simd>(simd: S, cells: &Map, room: &mut [MaybeUninit<S::V>]) {
    run!(simd, {
        let (layout, rows, cols) = (cells.layout(), cells.rows(), cells.cols());
        assert!(cells.cell_size() == 4 && cells.has_adjacent_cells() && cols == room.len());
        let at = inlined!(|first: *const u8, lane: usize| Layout { origin: first, ..layout }
            .at(lane.min(rows - 1), 0));
        if cols < 4 {
            for (col, slot) in room.iter_mut().enumerate() {
                // SAFETY: these are cells of the map, of the type asserted above.
                slot.write(simd.build(inlined!(|lane| unsafe {
                    at(layout.at(0, col), lane).cast::<i32>().read().into()
                })));
            }
            return;
        }
        // SAFETY: likewise, and the room has a slot for each column.
        in_steps(
            cols,
            4,
            inlined!(|col: usize| unsafe {
                let first = opaque(layout.at(0, col));
                let quads = simd.gather(inlined!(|lane| at(first, lane).cast::<[i32; 4]>().read()));
                room.as_mut_ptr().add(col).cast::<[S::V; 4]>().write(quads);
            }),
        );
    })
}
