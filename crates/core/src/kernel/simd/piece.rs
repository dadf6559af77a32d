//! The pieces in which `small.rs` takes a strip of long rows, from the right. One copy serves all lanes.
//!
//! Between two pieces it can copy the next cells to the stack, which holds only so many, or hand its lanes to the next panel. It can
//! also see that the rest of the strip is dead, and leave that unread. So it is if all that the lanes hand on is dead, and all of the
//! edge below that rest.

use super::side::{CUT, Side};
use super::{lanes::Kept, prefetch::Prefetch};
use crate::{map::Map, plan};
use core::ops::Range;

/// The piece that is next. That may be all of the strip. The fields are in this order so that the small ones have short offsets.
#[repr(C)]
pub struct Piece<'a, 's> {
    /// Its first column.
    pub start: usize,
    /// That of its copy, or of the strip if it is read in place.
    pub width: usize,
    /// If its lanes are not idle, the column right of its first turn. Else 0.
    pub resumes_at: usize,
    /// Whether all is dead on the right of this strip and of those above it.
    pub is_alone: bool,
    /// The rows of a full strip. The upper lanes trail lane 0, so each copy also has so many columns of the one before.
    height: usize,
    /// The strip may stop at a piece that starts here or further left, as the one below it has.
    stop: usize,
    /// No strip's first piece starts further left.
    restart: usize,
    is_copied: bool,
    side: Option<&'a mut Side<'s>>,
    /// The lanes that it resumes with.
    pub kept: Kept,
}

impl<'a, 's> Piece<'a, 's> {
    /// The first one of so many `cols`. They are copied at `most` so many at a time, or if that is 0, read in place. A strip that `may_stop`
    /// must be in a ruled window, and one with a `side` must be such a strip.
    #[inline(never)]
    pub fn first(
        [height, cols]: [usize; 2],
        most: usize,
        may_stop: bool,
        side: Option<&'a mut Side<'s>>,
    ) -> Self {
        let stop = if may_stop { cols.saturating_sub(plan::FIRST_PAUSE) } else { 0 };
        let width = if most > 0 { even_width(cols, most, height) } else { cols };
        let start = if most > 0 { cols - width } else { stop };
        // A low panel has too few strips for each to ask memory for the next. So its pieces do that.
        let restart = if most > 0 || side.is_some() { start } else { 0 };
        assert!(
            side.as_ref()
                .is_none_or(|side| side.cut == 0 || start >= CUT && cols.is_multiple_of(4))
        );
        Self {
            start,
            width,
            resumes_at: 0,
            kept: Kept([0; _]),
            is_alone: true,
            height,
            stop,
            restart,
            is_copied: most > 0,
            side,
        }
    }

    /// Gets it ready for these `rows` of `map`. A panel's strip gets the lanes that it resumes with, unless another panel has failed.
    /// Gives whether it has aimed the `prefetch`, which it leaves to others if it is a whole strip that is read in place.
    #[inline(never)]
    pub fn begin(
        &mut self,
        map: &Map,
        rows: Range<usize>,
        prefetch: &mut Prefetch,
    ) -> Option<bool> {
        let (start, cols, mut next) = (self.start, map.cols(), map);
        if let Some(side) = &mut self.side {
            next = side.next;
            if self.resumes_at == 0 {
                self.is_alone = !side.read_next(&mut self.kept)?;
                self.resumes_at = if self.is_alone { 0 } else { cols - self.height };
            }
        }
        // It asks for the next piece. But in place, a strip is likely to end with its first piece, as the one below has, so then
        // it asks for the same columns of the next strip.
        let (left, width) = match self.resumes_at {
            _ if self.is_copied => (start, self.width),
            0 if start == 0 => return Some(false),
            0 if self.restart == 0 => (0, cols - start),
            _ => (start, plan::PAUSE_COLS),
        };
        if plan::prefetches(next) {
            // Lane 0 has no turns in the overlap.
            let end = (left + width) as isize - rows.len() as isize;
            // What follows the cut is only a ramp, so the next strip is wanted already.
            let turns = if left > CUT { left as isize..end } else { 0..end };
            prefetch.aim_along(map, rows, next, turns, width);
        }
        Some(true)
    }

    /// Moves on, once it has `kept` the lanes that its turns have left, which may be all dead. Returns whether that has ended the strip.
    ///
    /// If the strip stops early, its edge is right even so. The last turn has stored dead lanes as far as the top lane trails, and
    /// the rest is as dead as the strip below has left it.
    #[inline(never)]
    pub fn advance(&mut self, are_dead: bool) -> bool {
        let is_last = self.start == 0 || self.start <= self.stop && are_dead;
        // A panel's strip hands on its lanes at the cut, or where it stops before that.
        let mut least = 0;
        match &mut self.side {
            Some(side) if self.start > side.cut && !is_last => least = side.cut,
            Some(side) if self.start >= side.cut => side.write(&self.kept),
            _ => {}
        }
        if is_last {
            (self.stop, self.resumes_at, self.start) =
                (self.start, 0, self.start.max(self.restart));
        } else {
            let step = if self.is_copied { self.width - self.height } else { plan::PAUSE_COLS };
            (self.resumes_at, self.start) =
                (self.start, self.start.saturating_sub(step).max(least));
        }
        is_last
    }
}

/// The width of the fewest equal pieces that cover so many `cols`, if each has at `most` so many, and shares the `overlap`
/// with the next. Unless it is all, it exceeds the overlap by a multiple of 16, so that repacked rows of `i32` are whole cache lines.
#[inline(always)]
fn even_width(cols: usize, most: usize, overlap: usize) -> usize {
    if cols <= most {
        return cols;
    }
    // A side fits 32 bits, and its quotients are then shorter in code.
    let (fresh, most) = ((cols - overlap - 1) as u32, (most - overlap) as u32 / 16 * 16);
    overlap + (fresh / (fresh / most + 1) + 1).next_multiple_of(16) as usize
}
