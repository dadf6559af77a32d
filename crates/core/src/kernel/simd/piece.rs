//! Whole rows that are too long to stage. `small.rs` then stages a strip, and takes its turns, a piece at a time from the right.

use super::{lanes::Lanes, shape::Shape, small::DEPTH, vector::Simd};
use crate::plan::STAGED_COLS;

/// The piece that is next. If a strip is not cut, that is all of it.
pub struct Piece<S: Simd> {
    /// Its first column.
    pub start: usize,
    pub width: usize,
    /// Unless it begins the strip, its first turn, and the lanes as the last piece has left them.
    pub resumed: Option<(isize, Lanes<S>)>,
}

impl<S: Simd> Piece<S> {
    /// The upper lanes trail lane 0, so each piece also has so many columns of the one before. That is whole turns.
    const OVERLAP: usize = DEPTH * S::LANES;

    /// The first one of so many `cols`. If they are `cut`, all pieces are as wide, and hold the first ramp.
    #[inline(always)]
    pub fn first(cols: usize, cut: bool) -> Self {
        let mut width = cols;
        if cut {
            // A side fits 32 bits, and its quotients are then shorter in code.
            let (fresh, most) =
                ((cols - Self::OVERLAP - 1) as u32, (STAGED_COLS - Self::OVERLAP) as u32);
            width = Self::OVERLAP + (fresh / (fresh / most + 1) + 1).next_multiple_of(4) as usize;
        }
        Self { start: cols - width, width, resumed: None }
    }

    /// Its last turn, in a strip of this `shape`.
    #[inline(always)]
    pub fn last(&self, shape: Shape) -> isize {
        if self.start > 0 { self.start as isize } else { shape.last() }
    }

    /// Moves on, once its turns have left these `lanes`. Returns whether that has ended a strip of so many `cols`.
    #[inline(always)]
    pub fn advance(&mut self, lanes: Lanes<S>, cols: usize) -> bool {
        let is_last = self.start == 0;
        if is_last {
            (self.start, self.resumed) = (cols - self.width, None);
        } else {
            self.resumed = Some((self.start as isize - 4, lanes));
            self.start = self.start.saturating_sub(self.width - Self::OVERLAP);
        }
        is_last
    }
}
