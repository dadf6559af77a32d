//! The pieces in which `small.rs` takes a strip of long rows, from the right.
//!
//! Between two pieces it can copy the next cells to the stack, which holds only so many. It can also see that the rest of the
//! strip is dead, and leave that unread. So it is if all that the lanes hand on is dead, and all of the edge below that rest.

use super::{lanes::Lanes, prefetch::Prefetch, shape::Shape, small::DEPTH, vector::Simd};
use crate::{map::Map, plan};
use core::ops::Range;

/// The piece that is next. That may be all of the strip.
pub struct Piece<S: Simd> {
    /// Its first column.
    pub start: usize,
    /// That of its copy, or of the strip if it is read in place.
    pub width: usize,
    /// Unless it begins the strip, its first turn, and the lanes as the last piece has left them.
    pub resumed: Option<(isize, Lanes<S>)>,
    /// The strip may stop at a piece that starts here or further left, as the one below it has.
    stop: usize,
}

impl<S: Simd> Piece<S> {
    /// The upper lanes trail lane 0, so each copy also has so many columns of the one before. That is whole turns.
    const OVERLAP: usize = DEPTH * S::LANES;

    /// The first one of so many `cols`, which are `copied` in pieces of that `even_width`, or else read in place. A strip
    /// that `may_stop` must be in a ruled window.
    #[inline(always)]
    pub fn first(cols: usize, copied: Option<usize>, may_stop: bool) -> Self {
        let stop = if may_stop { cols.saturating_sub(plan::FIRST_PAUSE) } else { 0 };
        let (start, width) = copied.map_or((stop, cols), |width| (cols - width, width));
        Self { start, width, resumed: None, stop }
    }

    /// Its last turn, in a strip of this `shape`.
    #[inline(always)]
    pub fn last(&self, shape: Shape) -> isize {
        if self.start > 0 { self.start as isize } else { shape.last() }
    }

    /// Whether it is less than the strip.
    #[inline(always)]
    pub fn is_part(&self) -> bool {
        self.start > 0 || self.resumed.is_some()
    }

    /// Chooses what to `prefetch` during its turns in these `rows` of `map`, if it is a copy or `is_part`.
    #[inline(always)]
    pub fn aim(&self, prefetch: &mut Prefetch, map: &Map, rows: Range<usize>) {
        aim(prefetch, map, rows, [self.start, self.width], self.resumed.is_none())
    }

    /// Moves on, once its turns have left these `lanes`. Returns whether that has ended a strip of this `shape`.
    ///
    /// If the strip stops early, its edge is right even so. The last turn has stored dead lanes as far as the top lane trails, and
    /// the rest is as dead as the strip below has left it.
    #[inline(always)]
    pub fn advance(&mut self, simd: S, lanes: Lanes<S>, shape: Shape) -> bool {
        let is_cut = self.width < shape.cols;
        let is_last = self.start == 0 || self.start <= self.stop && lanes.are_dead(simd, shape);
        if is_last {
            (self.stop, self.resumed) = (self.start, None);
            if is_cut {
                self.start = shape.cols - self.width;
            }
        } else {
            self.resumed = Some((self.start as isize - 4, lanes));
            self.start = self.start.saturating_sub(match is_cut {
                true => self.width - Self::OVERLAP,
                false => plan::PAUSE_COLS,
            });
        }
        is_last
    }
}

/// `Piece::aim`, in one copy for all lanes. It chooses the next piece. But in place, a strip is likely to end with its first
/// piece, as the one below has, so then it chooses the same columns of the next strip.
#[inline(never)]
fn aim(prefetch: &mut Prefetch, map: &Map, rows: Range<usize>, piece: [usize; 2], is_first: bool) {
    let [start, width] = match piece {
        [_, width] if width < map.cols() => piece,
        [start, cols] if is_first => [0, cols - start],
        [start, _] => [start, plan::PAUSE_COLS],
    };
    if plan::prefetches(map) {
        // Lane 0 has no turns in the overlap, which is as wide as a full strip is high.
        let turns = start as isize..(start + width) as isize - rows.len() as isize;
        prefetch.aim_along(map, rows, map, turns, width);
    }
}

/// The width of the fewest equal pieces that cover so many `cols`, if each has at `most` so many, and shares the `overlap`
/// with the next. Unless it is all, it exceeds the overlap by a multiple of 16, so that repacked rows of `i32` are whole cache lines.
#[inline(never)]
pub fn even_width(cols: usize, most: usize, overlap: usize) -> usize {
    if cols <= most {
        return cols;
    }
    // A side fits 32 bits, and its quotients are then shorter in code.
    let (fresh, most) = ((cols - overlap - 1) as u32, (most - overlap) as u32 / 16 * 16);
    overlap + (fresh / (fresh / most + 1) + 1).next_multiple_of(16) as usize
}
