//! The table of a whole map of packed `i32` cells under the plain rules, written straight from the lanes.
//!
//! That is up to twice as fast as the trace of `strip.rs`, which stores each value twice. The turns are the
//! same as there, with one row to a lane, but the map and the table are each taken as one run of memory:
//!
//! - The edge below a strip is the table itself, so every strip can be full. The top one solves some rows again.
//! - A lane that has not reached its row writes nonsense into lower rows of the strip. Their own lanes come later.
//! - A lane that has finished its row starts afresh at the end of the row above. The lane below it has done the
//!   same, so it finds the needs that are there already.
//!
//! So no store needs a mask. Scalar code solves the bottom row, any rows next to it that would not repay a strip,
//! and the few cells of the very last turn, which would run off the map.
//!
//! Lanes hold needs. For `next` in 1..2^31, `max(next, cell + 1) - cell` is in 1..2^32, so as an `i32` it is right
//! or negative. If `cell + 1` wraps, it is at most 0. So the first wrong value is below 1, and raises the alarm.
//! Scalar code then solves that strip and some rows above it, and the lanes go on from there if the needs fit again.

use super::prefetch::Stream;
use super::vector::{Lane, Simd};
use crate::hints::{inlined, lesser, opaque, prefetch, unrolled};
use crate::{arch::Task, kernel::in_table, plan, rules::need_before, workspace::Scratch};
use core::{ops::Range, slice};

/// The columns by which a lane trails the one below it.
const LAG: usize = 2;
/// Rows must be longer than a ramp and a turn.
const FEWEST_COLS: usize = 8 * LAG + 2;

/// It refuses only shapes, and lanes, for which it has no copy.
pub struct Table<'a> {
    pub cells: &'a [i32],
    pub rows: usize,
    pub cols: usize,
    pub table: Scratch<'a>,
}

impl Task for Table<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<()> {
        (S::Lane::BITS == 32 && plan::has_table_copy(S::LANES)).then_some(())?;
        run!(simd, {
            let (Self { cells, rows, cols, table }, len) = (self, S::LANES);
            let fits = rows.checked_mul(cols) == Some(cells.len()) && table.len() == cells.len();
            (fits && rows > len && cols >= FEWEST_COLS && len <= 8).then_some(())?;
            // The rows from `end` on are solved first.
            let mut end = rows - plan::bottom_table_rows(rows, cols, len);
            in_table::packed(
                cells.get(end * cols..)?,
                rows - end,
                cols,
                table.get_mut(end * cols..)?,
            )
            .ok()?;
            let run = Run { cells: cells.as_ptr(), table: table.as_mut_ptr().cast(), cols };
            let (mut setback, mut follows_lanes) = (plan::FIRST_SETBACK, false);
            // SAFETY: the map is whole. Each piece lies in it, and all after that piece has been solved. Lanes start
            // from a row that fits and has a whole strip above it, and solve only rows that fit.
            unsafe {
                while end > 0 {
                    end = end.max(len);
                    follows_lanes = (follows_lanes || run.fits(end))
                        && run.solve_strip(simd, rows, end).is_some();
                    if follows_lanes {
                        end -= len;
                        continue;
                    }
                    if end <= setback + len {
                        run.solve_rows(0..end);
                        return Some(());
                    }
                    run.solve_rows(end - setback..end);
                    (end, setback) = (end - setback, 4 * setback);
                }
                let unsolved = (cols + ramp::<S>()) % 4;
                for (row, cols) in [(1, unsolved.saturating_sub(LAG)), (0, unsolved)] {
                    if cols > 0 {
                        run.solve_row(row, cols);
                    }
                }
            }
            Some(())
        })
    }
}

/// The columns by which the top lane trails lane 0.
const fn ramp<S: Simd>() -> usize {
    (S::LANES - 1) * LAG
}

/// A map of so many `cols`, and a table of as many values that it alone may use.
#[derive(Clone, Copy)]
struct Run {
    cells: *const i32,
    table: *mut i64,
    cols: usize,
}

impl Run {
    /// Whether the needs of `row` fit 32 bits.
    ///
    /// # Safety
    /// The map has that row, and it is solved.
    #[inline(always)]
    unsafe fn fits(&self, row: usize) -> bool {
        // SAFETY: as promised by the caller.
        let needs = unsafe { slice::from_raw_parts(self.table.add(row * self.cols), self.cols) };
        needs.iter().fold(0, |bits, need| bits | need) <= i32::MAX.into()
    }

    /// Solves the first `len` cells of `row` in 64 bits.
    ///
    /// # Safety
    /// The map has those cells and a row below them, and all after them are solved.
    #[inline(never)]
    unsafe fn solve_row(&self, row: usize, len: usize) {
        let (Self { cells, table, cols }, start) = (*self, row * self.cols);
        // SAFETY: as promised by the caller.
        unsafe {
            let mut need = if len < cols { table.add(start + len).read() } else { i64::MAX };
            for at in (start..start + len).rev() {
                let next = lesser(need, table.add(at + cols).read());
                need = need_before(next, cells.add(at).read().into());
                table.add(at).write(need);
            }
        }
    }

    /// Solves whole `rows` in 64 bits, a few together so that their steps overlap. That hides their order in memory
    /// from the hardware prefetcher.
    ///
    /// # Safety
    /// The map has those rows and more below them, which are solved.
    #[inline(never)]
    unsafe fn solve_rows(&self, rows: Range<usize>) {
        const N: usize = plan::SETBACK_ROWS;
        #[cfg(test)]
        crate::kernel::tests::count_scalar_cells(rows.len() * self.cols);

        let (Self { cells, table, cols }, Range { start, mut end }) = (*self, rows);
        // SAFETY: as promised by the caller. Both pointers go back along the top row of a group.
        unsafe {
            while end - start >= N {
                end -= N;
                let (first, mut needs) = (cells.add(end * cols), [i64::MAX; N]);
                let (mut cell, mut value) = (first.add(cols), table.add((end + 1) * cols));
                let mut ahead = (end * cols).wrapping_sub(plan::IN_ORDER_BYTES / 4);
                while cell != first {
                    (cell, value) = (opaque(cell.sub(1)), opaque(value.sub(1)).cast_mut());
                    ahead = ahead.wrapping_sub(N);
                    prefetch(cells.wrapping_add(ahead));
                    prefetch(table.wrapping_add(ahead));
                    let mut need = value.add(N * cols).read();
                    unrolled!(N, |row: usize| {
                        let at = (N - 1 - row) * cols;
                        need = need_before(lesser(needs[row], need), cell.add(at).read().into());
                        needs[row] = need;
                        value.add(at).write(need);
                    });
                }
            }
            (start..end).rev().for_each(|row| self.solve_row(row, cols));
        }
    }

    /// Solves a row in each lane above the row `end`, unless that raises the alarm. In the top strip it leaves out
    /// the last turn, if that is short.
    ///
    /// # Safety
    /// The map has those rows, of at least `FEWEST_COLS`. Row `end` is solved, and its needs fit 32 bits. There are
    /// at most eight lanes.
    #[inline(always)]
    unsafe fn solve_strip<S: Simd>(self, simd: S, rows: usize, end: usize) -> Option<()> {
        let (Self { cells, table, cols }, idle) = (self, simd.constant(1 << 24));
        let (cells, table) = (cells.wrapping_add(end * cols), table.wrapping_add(end * cols));
        let mut turns = Turns { simd, cells, table, cols, tops: [idle; LAG], least: idle };
        let leads = plan::table_leads(rows, cols, S::LANES);
        let mut streams = [Stream::new(cells, leads.stream), Stream::new(table, 2 * leads.stream)];
        let steps = cols + ramp::<S>() - if end == S::LANES { 3 } else { 0 };
        for step in (0..steps).step_by(4) {
            if leads.values > 0 {
                turns.prefetch(turns.table.wrapping_sub(leads.values), step / 4);
                if leads.cells > 0 {
                    turns.prefetch(turns.cells.wrapping_sub(leads.cells), step / 4);
                }
            }
            if leads.stream > 0 {
                streams[0].tick(simd, S::LANES * size_of::<[i32; 4]>());
                streams[1].tick(simd, S::LANES * size_of::<[i64; 4]>());
            }
            let has_started = step > ramp::<S>();
            // SAFETY: lane 0 starts at the strip's last cell. The top lane has the lowest address, and goes at most
            // three cells beyond the strip's first, and no further than the map's.
            unsafe {
                if has_started && step + 4 <= cols {
                    turns.take(None)
                } else {
                    turns.take(Some(step as i64 - if has_started { cols as i64 } else { 0 }))
                }
            }
        }
        (simd.bits(simd.greater(simd.constant(1), turns.least)) == 0).then_some(())
    }
}

/// A strip under way.
struct Turns<S: Simd> {
    simd: S,
    /// Where lane 0 has got to.
    cells: *const i32,
    table: *mut i64,
    cols: usize,
    /// The needs of each lane's last columns, the oldest first.
    tops: [S::V; LAG],
    least: S::V,
}

impl<S: Simd> Turns<S> {
    /// What is to each lane as `first` is to lane 0.
    #[inline(always)]
    fn of_lanes<T>(&self, first: *const T) -> impl Fn(usize) -> *const T + use<S, T> {
        let next = LAG as isize - self.cols as isize;
        let groups = [opaque(first), opaque(first.wrapping_offset(4 * next))];
        inlined!(move |lane: usize| groups[lane / 4].wrapping_offset((lane % 4) as isize * next))
    }

    /// Asks for `first`, or what is like it, in as many of eight lanes as this `turn` must, to miss no cache line.
    #[inline(always)]
    fn prefetch<T>(&self, first: *const T, turn: usize) {
        let lanes = size_of::<[T; 4 * 8]>() / 64;
        let of_lane = self.of_lanes(first.wrapping_sub(turn * lanes % 8 * (self.cols - LAG)));
        unrolled!(4, |lane: usize| if lane < lanes {
            prefetch(of_lane(lane));
        });
    }

    /// Solves the next four cells in each lane. If any lane starts a row in them, `step` is the number of steps
    /// since lane 0 did.
    ///
    /// # Safety
    /// Those cells are in the map, and the values below lane 0's have been written.
    #[inline(always)]
    unsafe fn take(&mut self, step: Option<i64>) {
        let simd = self.simd;
        (self.cells, self.table) = (self.cells.wrapping_sub(4), self.table.wrapping_sub(4));
        let (cells, values) = (self.of_lanes(self.cells), self.of_lanes(self.table.cast_const()));
        // SAFETY: as promised by the caller.
        let mut columns =
            simd.gather(inlined!(|lane| unsafe { cells(lane).cast::<[i32; 4]>().read() }));
        unrolled!(4, |index: usize| {
            let (cell, [top, beside]) = (columns[3 - index], self.tops);
            // SAFETY: likewise.
            let below = unsafe { values(0).add(self.cols + 3 - index).read() };
            let below = simd.shift_in(top, S::Lane::wrap(below));
            let floor = simd.sub(cell, simd.constant(-1));
            let next = match step {
                None => simd.max(simd.min(beside, below), floor),
                // A lane that starts a row raises the floor of the need beside it. To raise that need itself would
                // add an instruction to those that each step waits for.
                Some(step) => {
                    let starts = simd.build(inlined!(|lane| (LAG * lane) as i64 - index as i64));
                    let is_starting = simd.equal(starts, simd.constant(step));
                    let raised = simd.select(is_starting, simd.constant(i32::MAX.into()), floor);
                    simd.min(simd.max(beside, raised), simd.max(below, floor))
                }
            };
            let need = simd.sub(next, cell);
            (columns[3 - index], self.tops) = (need, [self.tops[1], need]);
            self.least = simd.min(self.least, need);
        });
        // SAFETY: the table has a value for each cell.
        simd.scatter(
            columns,
            inlined!(|lane, quad| unsafe {
                values(lane).cast_mut().cast::<[i64; 4]>().write(quad)
            }),
        );
    }
}
