//! Small maps side by side, one in each lane.
//!
//! The maps are cut along their long side into pieces of a few dozen cells. A piece's cells are
//! transposed into a vector for each, and then solved as the scalar kernel would solve one map.

use super::prefetch::Prefetch;
use super::stage::{Columns, stage};
use super::vector::{Lane, Quad, Room, Simd};
use super::window::{Spread, Window};
use crate::hints::{inlined, opaque, unrolled};
use crate::plan::{self, BATCH_COLS, BATCH_PIECE, BATCH_ROWS};
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, assume_init, fill, init};
use crate::{arch::Task, batch::Batch, map::Map};
use core::{mem::MaybeUninit, ops::Range};

/// Writes the needs of maps that `plan::fits_batch_lanes`, and gives how many it wrote. That falls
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
                let is_plain = S::Lane::BITS == 32 && !window.ruled;
                let Some(debts) =
                    (if is_plain { group.solve::<false>() } else { group.solve::<true>() })
                else {
                    break;
                };
                done += init(
                    needs,
                    S::lanes(&[debts])
                        .iter()
                        .map(inlined!(|&lane: &S::Lane| window.debt(lane).need())),
                )
                .len();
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
    fn solve<const RULED: bool>(&self) -> Option<S::V> {
        let (simd, window, map) = (self.simd, self.window, self.maps.first());
        let (rows, cols) = (map.rows(), map.cols());
        let (height, width) = plan::batch_piece(rows, cols);
        let dead = simd.splat(window.dead());
        let mut bottom = [MaybeUninit::uninit(); BATCH_COLS];
        let mut side = [MaybeUninit::uninit(); BATCH_ROWS];
        let mut cells = [MaybeUninit::uninit(); BATCH_PIECE];
        let (bottom, side) = (fill(&mut bottom[..width], dead), fill(&mut side[..height], dead));
        bottom[width - 1] = simd.splat(window.lane(Debt::ZERO));

        let (mut least, mut row_end, mut col_end) = (dead, rows, cols);
        loop {
            let (rows, cols) =
                (row_end.saturating_sub(height)..row_end, col_end.saturating_sub(width)..col_end);
            let cells = self.fetch::<RULED>(rows.clone(), cols.clone(), &mut cells)?;
            let (bottom, side) = (&mut bottom[..cols.len()], &mut side[..rows.len()]);
            let (rest, pairs) = side.as_rchunks_mut::<2>();
            let (top, cells) = cells.split_at(rest.len() * bottom.len());
            for (debts, cells) in pairs.iter_mut().zip(cells.chunks_exact(2 * bottom.len())).rev() {
                self.pass::<RULED, 2>(cells, bottom, debts, &mut least);
            }
            if let Some(debts) = rest.first_chunk_mut() {
                self.pass::<RULED, 1>(top, bottom, debts, &mut least);
            }
            // Only one side is cut, so the edge along that side is dead for the next piece.
            match (rows.start, cols.start) {
                (0, 0) => {
                    return (RULED || !window.is_alarm(simd, least, S::LANES)).then_some(side[0]);
                }
                (0, start) => (col_end, _) = (start, bottom.fill(dead)),
                (start, _) => (row_end, _) = (start, side.fill(dead)),
            }
        }
    }

    /// As the scalar kernel's pass, on `N` rows of `cells`.
    #[inline(always)]
    fn pass<const RULED: bool, const N: usize>(
        &self,
        cells: &[S::V],
        edge: &mut [S::V],
        side: &mut [S::V; N],
        least: &mut S::V,
    ) {
        let (simd, cols, mut debts) = (self.simd, edge.len(), *side);
        let rows: [_; N] = core::array::from_fn(|row| &cells[row * cols..][..cols]);
        for col in (0..cols).rev() {
            let mut below = edge[col];
            for row in (0..N).rev() {
                below = self.window.enter::<S, RULED>(
                    simd,
                    simd.min(debts[row], below),
                    rows[row][col],
                );
                debts[row] = below;
            }
            edge[col] = below;
            if !RULED {
                *least = simd.min(*least, simd.min(debts[0], debts[N - 1]));
            }
        }
        *side = debts;
    }

    /// A vector for each cell of a piece, row after row. Nothing, if a cell is beyond the window.
    #[inline(always)]
    fn fetch<'a, const RULED: bool>(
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
            if !RULED && cells.cell_size() == 4 && cells.has_adjacent_cells() && run >= 4 {
                self.transpose(&cells, room);
                continue;
            }
            for (index, room) in room.chunks_mut(plan::BATCH_STAGED).enumerate() {
                let mut staged = Room::<{ 64 * plan::BATCH_STAGED }>::new();
                let columns = Columns::straight(index * plan::BATCH_STAGED, room.len());
                let staged =
                    stage(self.simd, &self.window, &cells, &columns, staged.slots(), &mut {
                        Prefetch::NOTHING
                    })?;
                self.transpose_staged(staged, room);
            }
        }
        // SAFETY: each run has filled its part.
        Some(unsafe { assume_init(&room[..len]) })
    }

    /// Fills `room` with the columns of `cells`, which are adjacent lanes, at least four in a row.
    #[inline(always)]
    fn transpose(&self, cells: &Map, room: &mut [MaybeUninit<S::V>]) {
        assert!(
            cells.cell_size() == size_of::<S::Lane>()
                && cells.has_adjacent_cells()
                && cells.cols() == room.len()
        );
        // SAFETY: just asserted.
        unsafe { self.quads(cells.layout().origin, cells.layout().row_stride, cells.rows(), room) }
    }

    /// As `transpose`, for packed rows of any length.
    #[inline(always)]
    fn transpose_staged(&self, staged: &[S::Lane], room: &mut [MaybeUninit<S::V>]) {
        let (len, rows) = (room.len(), self.maps.count());
        assert!(staged.len() == rows * len);
        if len < 4 {
            for (col, slot) in room.iter_mut().enumerate() {
                slot.write(
                    self.simd.build(inlined!(
                        |lane: usize| staged[lane.min(rows - 1) * len + col].into()
                    )),
                );
            }
            return;
        }
        // SAFETY: just asserted.
        unsafe {
            self.quads(staged.as_ptr().cast(), (len * size_of::<S::Lane>()) as isize, rows, room)
        }
    }

    /// # Safety
    /// There are `rows` rows of `room.len()` lanes at `origin`, `stride` bytes apart.
    #[inline(always)]
    unsafe fn quads(
        &self,
        origin: *const u8,
        stride: isize,
        rows: usize,
        room: &mut [MaybeUninit<S::V>],
    ) {
        let simd = self.simd;
        run!(simd, {
            let last = room.len().checked_sub(4).unwrap();
            let offset = inlined!(|lane: usize| stride.wrapping_mul(lane.min(rows - 1) as isize));
            for col in (0..last + 4).step_by(4) {
                // The last quad overlaps the one before it.
                let col = col.min(last);
                let origin = opaque(origin.wrapping_add(col * size_of::<S::Lane>()));
                // SAFETY: the caller vouches for these four lanes of each row.
                let cells = simd.gather(inlined!(|lane| unsafe {
                    origin.wrapping_offset(offset(lane)).cast::<Quad<S>>().read()
                }));
                let room = &mut room[col..col + 4];
                unrolled!(4, |i: usize| {
                    room[i].write(cells[i]);
                });
            }
        })
    }
}
