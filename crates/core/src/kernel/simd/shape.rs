//! The geometry of a strip: which lane has which row, and where its turns begin and end.

use super::stage::Columns;
use super::step::Step;
use super::vector::{Lane, Simd};
use core::ops::Range;

/// The lag for rows that compete for the cache. A lane's tops wait for as many turns as it has rows.
#[inline(always)]
pub const fn far_lag(depth: usize) -> usize {
    4 + 4 * depth
}

/// The longest ramp, which is that of eight deep lanes with such a lag. That of sixteen flat ones is shorter.
pub const LONGEST_RAMP: usize = 7 * far_lag(4);

/// The rows and columns of a strip, and how the lanes share them.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// The rows of each lane, `D`: 1, 2 or 4.
    pub depth: usize,
    /// The columns by which a lane trails the one below it: 2, 4 or a `far_lag`.
    pub lag: usize,
}

impl Shape {
    /// Whether the copy of the kernel for such a strip takes a `far_lag`.
    #[inline(always)]
    pub fn can_lag_far<S: Simd, K: Step>(depth: usize) -> bool {
        let has_copy = match S::LANES {
            8 if K::RULED => K::MIRRORED && depth == 2,
            8 => depth > 1,
            lanes => lanes == 16 && depth == 1,
        };
        S::Lane::BITS == 32 && has_copy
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

    /// Those of `Turns::take_all`, whose short turn is traced as a whole one.
    #[inline(always)]
    pub fn all_columns(self) -> Columns {
        self.columns(self.end(), self.last() - (self.first() - self.end()))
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

    /// The turn of the strip's last four columns.
    #[inline(always)]
    pub fn end(self) -> isize {
        self.cols as isize - 4
    }

    /// The last of the turns from `first` that read at most so many `cols`, a multiple of 4, of the edge.
    #[inline(always)]
    pub fn last_of(self, first: isize, cols: usize) -> isize {
        let end = first + 4;
        if end.min(self.cols as isize) > cols as isize { end - cols as isize } else { self.last() }
    }

    /// Those from `last` to `first`. Such a range has the columns of lane 0.
    #[inline(always)]
    pub fn turns(self) -> Range<isize> {
        self.last()..self.first() + 4
    }

    /// Those of them that need no mask. No lane is then right of the strip, and none is left of it if it
    /// `keeps_left`.
    #[inline(always)]
    pub fn unmasked(self, keeps_left: bool) -> Range<isize> {
        let start = if keeps_left { 0 } else { self.last() };
        self.turn_from(start)..self.turn_from(self.end() - self.ramp() + 1)
    }

    /// The first of whole turns that end with `last`. It is up to three columns right of `end`.
    #[inline(always)]
    pub fn first(self) -> isize {
        self.turn_from(self.end())
    }

    /// The one of those turns that is at `col`, or up to three columns right of it.
    #[inline(always)]
    fn turn_from(self, col: isize) -> isize {
        col + ((self.last() - col) & 3)
    }
}
