//! Lets a thread *touch* every other row of a piece before it solves them, if the clock shows that to be faster.
//!
//! Cores that share a link to memory each get less from it. A strip's prefetches come in bursts, and those beyond a core's share
//! seem to be dropped, so that the strip waits for a few lines at a time. Loads are never dropped, and a loop of nothing else
//! uses the whole share. The other rows are few enough for the prefetches.
//!
//! A core with a link to itself loses by that, as it solves nothing while it touches. So does one whose cells are cached.
//! A program cannot ask which case it has, and the case can change during a call. So now and then a piece goes the other way.

use crate::hints::{four, hidden, inlined, unrolled};
use crate::plan::{SETTLED_PIECES, TOUCHED_ROWS, UNSETTLED_PIECES};
use crate::{map::Map, platform};

pub struct Touching {
    is_on: bool,
    /// The pieces that go that way before one tries the other.
    left: u32,
    /// The ticks of the latest piece that has ended, if it was timed.
    took: u32,
    start: u32,
}

impl Touching {
    pub const OFF: Self = Self { is_on: false, left: UNSETTLED_PIECES, took: 0, start: 0 };

    /// Call it just before solving a `piece`, so that no wait for another thread is timed.
    #[inline(always)]
    pub fn begin(&mut self, piece: &Map) {
        self.start = self.ticks();
        if self.is_due() {
            touch(piece);
        }
    }

    /// Call it just after.
    #[inline(always)]
    pub fn end(&mut self) {
        self.note(self.ticks().wrapping_sub(self.start));
    }

    #[inline(always)]
    fn ticks(&self) -> u32 {
        if self.is_timed() { platform::ticks() } else { 0 }
    }

    /// The clock is slow, so it is read only for a piece that tries the other way, and for the one before.
    #[inline(always)]
    fn is_timed(&self) -> bool {
        self.left <= 1
    }

    /// Whether to touch the next piece.
    #[inline(always)]
    fn is_due(&self) -> bool {
        self.is_on != (self.left == 0)
    }

    /// If a piece that tried the other way `took` less time than the one before, that way becomes the usual one.
    #[inline(always)]
    fn note(&mut self, took: u32) {
        (self.is_on, self.left) = match self.left {
            0 if took < self.took => (!self.is_on, UNSETTLED_PIECES),
            0 => (self.is_on, SETTLED_PIECES),
            left => (self.is_on, left - 1),
        };
        self.took = took;
    }
}

/// `Map::touch` reads one row after another, and would gain next to nothing here.
#[inline(never)]
fn touch(piece: &Map) {
    // SAFETY: each is the first byte of a cell of the piece.
    each_touched(piece, inlined!(|cell: *const u8| _ = unsafe { cell.read_volatile() }));
}

/// Gives `visit` one in 16 cells of every other row, if the piece has `TOUCHED_ROWS`. Each row gets a load of its own, with few other
/// instructions. With a second one for each load, nearly half of the gain is lost.
#[inline(always)]
fn each_touched(piece: &Map, mut visit: impl FnMut(*const u8)) {
    const { assert!(TOUCHED_ROWS == 2 * 4 * 4) };
    let layout = piece.layout();
    let groups = four(|group| layout.at(8 * group, 0));
    let mut offsets = four(|row| layout.row_stride.wrapping_mul(2 * row as isize));
    let steps = if piece.rows() < TOUCHED_ROWS { 0 } else { piece.cols() / 16 };
    for _ in 0..steps {
        unrolled!(4, |row: usize| {
            let offset = hidden(offsets[row] as usize) as isize;
            unrolled!(4, |group: usize| visit(groups[group].wrapping_offset(offset)));
            offsets[row] = offset.wrapping_add(layout.col_stride.wrapping_mul(16));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::vec::Vec;

    /// Which of so many `pieces` are touched, if each takes the `ticks` for its index and its way.
    fn ways(pieces: usize, ticks: impl Fn(usize, bool) -> u32) -> Vec<bool> {
        let mut touching = Touching::OFF;
        let take = |piece| {
            let way = touching.is_due();
            touching.note(if touching.is_timed() { ticks(piece, way) } else { 0 });
            way
        };
        (0..pieces).map(take).collect()
    }

    fn touched(ways: &[bool]) -> usize {
        ways.iter().filter(|&&way| way).count()
    }

    #[test]
    fn it_soon_takes_the_faster_way_and_seldom_tries_the_other() {
        for touched_ticks in [90, 100, 110] {
            let ways = ways(1000, |_, way| if way { touched_ticks } else { 100 });
            let expected = if touched_ticks < 100 { 960..980 } else { 20..40 };
            assert!(expected.contains(&touched(&ways)), "{touched_ticks}");
            assert_eq!(touched(&ways[..10]) > 5, touched_ticks < 100);
        }
    }

    #[test]
    fn it_seldom_reads_the_clock_and_seldom_touches_if_that_stands_still() {
        let timed = core::cell::Cell::new(0);
        let ways = ways(1000, |_, _| {
            timed.set(timed.get() + 1);
            0
        });
        assert_eq!((touched(&ways), timed.get()), (31, 62));
    }

    /// The bottom of a map that has just been written is cached, and a thread can be moved to another core.
    #[test]
    fn it_follows_a_change() {
        let ways =
            ways(900, |piece, way| if way == (300..600).contains(&piece) { 80 } else { 100 });
        for (part, expected) in [(0..300, 0..12), (340..600, 248..261), (640..900, 0..12)] {
            assert!(expected.contains(&touched(&ways[part.clone()])), "{part:?}");
        }
    }

    #[test]
    fn an_interrupted_piece_misleads_it_only_briefly() {
        let time = |way| if way { 120 } else { 100 };
        let usual = touched(&ways(200, |_, way| time(way)));
        let misled = (0..100).map(|late| {
            touched(&ways(200, |piece, way| if piece == late { 10_000 } else { time(way) }))
        });
        assert!((usual + 1..=usual + 3).contains(&misled.max().unwrap()));
    }

    #[test]
    fn it_reads_only_the_cells_of_every_other_row() {
        let cells = [0; 40 * 100];
        let map = Map::new(&cells, 40, 100).unwrap();
        for (rows, cols) in (30..=33).flat_map(|rows| (1..=66).map(move |cols| (rows, cols))) {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            each_touched(&map.cut(3..3 + rows, 5..5 + cols), |cell| found.push(cell.cast()));
            for row in (0..32).step_by(2).filter(|_| rows >= 32) {
                let line = &cells[(3 + row) * 100 + 5..][..cols];
                expected.extend(line.chunks_exact(16).map(<[i32]>::as_ptr));
            }
            found.sort();
            assert_eq!(found, expected, "{rows} x {cols}");
        }
    }
}
