//! Asks memory for the next strip, or the next stretch of a long one, while this one is solved.
//!
//! A strip reads more rows at once than a hardware prefetcher follows. Memory is fastest along a few
//! rows at a time, and at an even pace. But rows so short that they share a page must be taken in order.

use super::vector::Simd;
use crate::hints::{four, hidden, inlined, opaque, prefetch};
use crate::{map::Map, plan};
use core::ops::Range;

const LINE: isize = 64;
/// The rows that are walked side by side.
const STREAMS: usize = 4;

/// Walks once over a map, from the bottom up and from high addresses to low.
#[derive(Clone, Copy)]
pub struct Prefetch {
    /// The bytes of each stream to ask for at each tick, or 0 if all is done.
    rate: isize,
    overdue: isize,
    /// The first stream's next line, and the bytes from there to the next stream's.
    line: *const u8,
    up: isize,
    /// The lines that are left of its row, and those of a whole row.
    left: usize,
    row_lines: usize,
    /// The bytes from the line after a row's last to the first line of the stream's next row.
    jump: isize,
    /// The rows that each stream has left, the current one included.
    rows: usize,
    is_far: bool,
}

impl Prefetch {
    pub const NOTHING: Self = Self {
        rate: 0,
        overdue: 0,
        line: core::ptr::null(),
        up: 0,
        left: 0,
        row_lines: 0,
        jump: 0,
        rows: 0,
        is_far: false,
    };

    /// Chooses what to prefetch during these `rows` of `tile`, a strip of so many `ticks`. Strips are at most
    /// `height` high, and `next` follows the tile.
    #[inline(never)]
    pub fn aim(&mut self, tile: &Map, rows: Range<usize>, next: &Map, height: usize, ticks: usize) {
        let is_far = plan::prefetches_far(tile);
        let lead = if is_far { plan::FAR_BYTES / (tile.cols() * tile.cell_size()) } else { 0 };
        // What to take the last rows of, how many of them, and during how many strips.
        let (map, end, height, strips) = match plan::prefetches_by_tiles(tile) {
            true if rows.end < tile.rows() => return,
            true => (next, next.rows(), rows.end, rows.end.div_ceil(rows.len())),
            false if rows.start > lead => (tile, rows.start - lead, height, 1),
            false => (next, next.rows(), height, 1),
        };
        let ahead = map.cut(
            end.saturating_sub(height)..end,
            map.cols().saturating_sub(tile.cols())..map.cols(),
        );
        *self = Self { is_far, ..Self::over(&ahead, ticks * strips) };
    }

    /// `aim`, for some `turns` of a strip that `plan::prefetches_along`. It chooses so many `cols` that follow them.
    #[inline(never)]
    pub fn aim_along(
        &mut self,
        tile: &Map,
        rows: Range<usize>,
        next: &Map,
        turns: Range<isize>,
        cols: usize,
    ) {
        let (map, bottom, right) = match rows.start {
            _ if turns.start > 0 => (tile, rows.end, turns.start as usize),
            0 => (next, next.rows(), next.cols()),
            top => (tile, top, tile.cols()),
        };
        let (top, left) = (bottom.saturating_sub(rows.len()), right.saturating_sub(cols));
        *self = Self::over(&map.cut(top..bottom, left..right), turns.len() / 4);
    }

    /// `aim`, for the lowest strip of a whole `map` that has several. `raise` serves the others.
    #[inline(never)]
    pub fn aim_at_whole(&mut self, map: &Map, height: usize, ticks: usize) {
        let top = map.rows() - height;
        if !plan::prefetches_in_order(map, height) {
            return self.aim(map, top..map.rows(), map, height, ticks);
        }
        // Each line counts as a row, so the streams make up a single one.
        let (layout, sign) = (map.layout(), map.layout().col_stride.signum());
        let rows = (height * map.cols() * map.cell_size()).div_ceil(STREAMS * LINE as usize);
        let end = layout.at(top, 0).wrapping_offset(-sign * plan::IN_ORDER_BYTES as isize);
        *self = Self::new(end, sign * LINE, [rows, 1], rows * LINE as usize / ticks.max(1));
    }

    /// Moves the walk up `map` by so many `rows`, and perhaps off it.
    #[inline(always)]
    pub fn raise(&mut self, map: &Map, rows: usize) {
        let up = map.layout().row_stride.wrapping_neg();
        self.line = self.line.wrapping_offset(up.wrapping_mul(rows as isize));
    }

    /// Prefetches `map` within about so many `ticks`.
    #[inline(always)]
    fn over(map: &Map, ticks: usize) -> Self {
        let (layout, step) = (map.layout(), map.layout().col_stride.unsigned_abs());
        if step > 2 * map.cell_size() {
            return Self::NOTHING;
        }
        let row_end =
            layout.at(map.rows() - 1, if layout.col_stride > 0 { map.cols() - 1 } else { 0 });
        let (rows, row_len) = (map.rows().div_ceil(STREAMS), (map.cols() * step) as isize);
        // Packed rows are as good as a single one for each stream.
        let (rows, row_len, row_stride) = match map.is_packed() {
            true => (1, rows as isize * row_len, rows as isize * row_len),
            false => (rows, row_len, layout.row_stride),
        };
        let rate = rows * (row_len + LINE / 2) as usize / ticks.max(1);
        let lines = (row_len as usize).div_ceil(LINE as usize).max(1);
        Self::new(row_end, row_stride, [rows, lines], rate)
    }

    /// Each stream takes so many `rows` of so many `lines`, at a little over `rate`. The lowest row has this `end`.
    #[inline(always)]
    fn new(end: *const u8, row_stride: isize, [rows, lines]: [usize; 2], rate: usize) -> Self {
        let up = row_stride.wrapping_neg();
        Self {
            rate: rate as isize + 1,
            line: end,
            up,
            left: lines,
            row_lines: lines,
            jump: up.wrapping_mul(STREAMS as isize).wrapping_add(lines as isize * LINE),
            rows,
            ..Self::NOTHING
        }
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.rate == 0
    }

    #[inline(always)]
    pub fn tick(&mut self, simd: impl Simd) {
        if self.is_idle() {
            return;
        }
        self.overdue += self.rate;
        while self.overdue > 0 {
            let lines @ [first, ..] = rows_from(self.line, self.up);
            match self.is_far {
                true => lines.into_iter().for_each(inlined!(|line| simd.prefetch_far(line))),
                false => lines.into_iter().for_each(prefetch),
            }
            (self.line, self.left) = (first.wrapping_offset(-LINE), self.left - 1);
            self.overdue = hidden((self.overdue - LINE) as usize) as isize;
            if self.left == 0 {
                self.line = self.line.wrapping_offset(self.jump);
                (self.left, self.rows) = (self.row_lines, self.rows - 1);
                if self.rows == 0 {
                    (self.rate, self.overdue) = (0, 0);
                }
            }
        }
    }
}

/// The same byte of four rows. What is hidden here, the compiler would give counters, and set them up at every turn.
#[inline(always)]
pub fn rows_from(first: *const u8, up: isize) -> [*const u8; STREAMS] {
    let (first, up) = (opaque(first), hidden(up as usize));
    let second = opaque(first.wrapping_add(up));
    four(|stream| [first, second][stream % 2].wrapping_add(up.wrapping_mul(stream / 2 * 2)))
}

/// `Prefetch` down one run of memory, with next to no set-up.
#[derive(Clone, Copy)]
pub struct Stream(*const u8);

impl Stream {
    /// It begins so many bytes `ahead` of `end`.
    #[inline(always)]
    pub fn new<T>(end: *const T, ahead: usize) -> Self {
        Self(end.cast::<u8>().wrapping_sub(ahead))
    }

    /// Asks for so many `bytes`, which are whole lines.
    #[inline(always)]
    pub fn tick(&mut self, simd: impl Simd, bytes: usize) {
        #[cfg(test)]
        crate::kernel::tests::count_streamed(bytes);

        for _ in 0..bytes / LINE as usize {
            self.0 = self.0.wrapping_offset(-LINE);
            simd.prefetch_far(self.0);
        }
    }
}
