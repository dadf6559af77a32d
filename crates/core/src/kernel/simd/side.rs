//! What a panel under rules hands on to the one on its left: the lanes of each strip, as they are between two turns.
//!
//! So no ramp needs a mask. A strip pauses when lane 0 is at the `CUT`, leaves its lanes in a *slot*, and runs on to finish its top
//! edge. In the next panel it resumes with those lanes. The upper ones trail lane 0, so that panel reaches further right by the
//! height of a strip.

use super::{lanes::Kept, small::DEPTH, window::Window};
use crate::{hints::hidden, kernel::tile::Pieces, map::Map, rules::Debt, workspace::as_lanes};

/// The column of a panel at which its strips pause. It is one turn, as a piece that starts at 0 ends its strip.
pub const CUT: usize = 4;

/// The columns that a panel shares with the one on its right, in so many `lanes`.
#[inline(always)]
pub const fn shared_cols(lanes: usize) -> usize {
    CUT + DEPTH * lanes
}

/// The values of a slot for so many 32-bit `lanes`: the first three vectors of `Kept`, and a mark that is alive once they
/// have been written. If it is not, all is dead on the right of this strip and of those above it.
#[inline(always)]
pub const fn slot_len(lanes: usize) -> usize {
    3 * lanes / 2 + 1
}

/// The values for so many `rows`. One lies before the slots, and is for the debt of the map's first cell.
#[inline(always)]
pub const fn len(rows: usize, lanes: usize) -> usize {
    1 + (((rows - 1) >> (DEPTH * lanes).trailing_zeros()) + 1) * slot_len(lanes)
}

pub struct Side<'a> {
    /// The map that the panel is a part of.
    pub whole: &'a Map<'a>,
    /// It ends with what is solved after the panel.
    pub next: &'a Map<'a>,
    /// `CUT`, if the panel's width is whole turns and another follows. Else 0.
    pub cut: usize,
    /// From the bottom strip up.
    slots: &'a mut dyn Pieces,
    /// The last that they have given, or an empty one.
    slot: *mut [Debt],
}

impl<'a> Side<'a> {
    #[inline(always)]
    pub fn new(
        whole: &'a Map<'a>,
        next: &'a Map<'a>,
        cut: usize,
        slots: &'a mut dyn Pieces,
    ) -> Self {
        Self { whole, next, cut, slots, slot: &raw mut *<&mut [Debt]>::default() }
    }

    /// Moves on to the next strip, unless another panel has failed. Gives whether its slot has `lanes`, and if so reads them.
    #[inline(always)]
    pub fn read_next(&mut self, lanes: &mut Kept) -> Option<bool> {
        // The last slot is let go of, even if no other comes.
        self.slot = <&mut [Debt]>::default();
        self.slot = self.slots.next_piece()?;
        let (mark, kept) = self.slot()?;
        // A dead lane that has drifted starts afresh, and no cell has been seen. With a hidden index, this is not unrolled.
        for (at, lane) in lanes.0.iter_mut().enumerate() {
            *lane = kept.get(hidden(at)).map_or(0, |&lane| lane.min(Window::<i32>::DEAD as i32));
        }
        Some(mark.is_alive())
    }

    #[inline(always)]
    pub fn write(&mut self, lanes: &Kept) {
        if let Some((mark, kept)) = self.slot() {
            *mark = Debt::ZERO;
            kept.copy_from_slice(&lanes.0[..kept.len()]);
        }
    }

    #[inline(always)]
    fn slot(&mut self) -> Option<(&mut Debt, &mut [i32])> {
        // SAFETY: the slots are borrowed for as long as `self` lives, and have not been used since they lent this one.
        let (mark, kept) = unsafe { &mut *self.slot }.split_last_mut()?;
        Some((mark, as_lanes(kept)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only a map of over 10^9 cells could show this, as a lane drifts no further than the one below it, and one cell more.
    #[test]
    fn a_dead_lane_loses_its_drift_and_a_live_one_stays() {
        let (map, dead) = (&Map::new(&[0], 1, 1).unwrap(), Window::<i32>::DEAD as i32);
        let (mut values, mut kept) = ([Debt::DEAD; slot_len(8)], Kept([i32::MAX; _]));
        kept.0[23] = -7;
        let slots = &mut values.rchunks_mut(slot_len(8));
        let mut side = Side::new(map, map, CUT, slots);
        assert_eq!(side.read_next(&mut Kept([0; _])), Some(false));
        side.write(&kept);

        let slots = &mut values.rchunks_mut(slot_len(8));
        assert_eq!(Side::new(map, map, CUT, slots).read_next(&mut kept), Some(true));
        assert_eq!(
            (&kept.0[..23], kept.0[23], &kept.0[24..32]),
            (&[dead; 23][..], -7, &[0; 8][..])
        );
    }
}
