//! The edge between strips, in lanes.

use super::shape::{LONGEST_RAMP, Shape};
use super::stage::Columns;
use super::strip::Ends;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::hints::{in_steps, inlined, opaque, unrolled};
use crate::{area::Area, workspace::fill};
use core::{marker::PhantomData, mem::MaybeUninit, ops::Range};

/// An edge has at least so much spare room at each end: whole vectors, for a turn and any ramp but the longest.
pub const MARGIN_BYTES: usize = 384;
/// The lanes of a margin for that one. The stack has no room for it beside the side of a whole tile.
pub const LONG_MARGIN: usize = LONGEST_RAMP + 4;

/// A lane for each column, between two margins for the ramps to read and write.
pub struct Edge<'a, L> {
    /// Column 0. It has `MARGIN` lanes of room before it and after the last column, or `ramp` if that is more.
    /// Initialised are the columns, `ramp` lanes before them and three after.
    start: *mut L,
    cols: usize,
    ramp: usize,
    room: PhantomData<&'a mut [L]>,
}

impl<'a, L: Lane> Edge<'a, L> {
    pub const MARGIN: usize = MARGIN_BYTES / size_of::<L>();

    /// A dead edge for strips with ramps of up to `ramp` columns, if there is room.
    #[inline(always)]
    pub fn dead<S: Simd<Lane = L>>(
        simd: S,
        window: &Window<L>,
        cols: usize,
        ramp: usize,
        room: &'a mut [MaybeUninit<L>],
    ) -> Option<Self> {
        let margin = ramp.max(Self::MARGIN);
        assert!(margin.is_multiple_of(S::LANES));
        // The kernel's stores are not aligned, and those that cross a page would double a narrow map's time.
        let (len, to_page) =
            (cols + 2 * margin, room.as_ptr().addr().wrapping_neg() % 4096 / size_of::<L>());
        let skipped = if to_page < len && to_page + len <= room.len() { to_page } else { 0 };
        let start =
            room.get_mut(skipped..skipped + len)?.as_mut_ptr().cast::<L>().wrapping_add(margin);
        let (mut at, end) =
            (start.wrapping_sub(ramp.next_multiple_of(S::LANES)), start.wrapping_add(cols + 3));
        while at < end {
            // SAFETY: the margins are whole vectors, and longer than one.
            unsafe { at.cast::<S::V>().write_unaligned(simd.splat(window.dead())) };
            at = opaque(at.wrapping_add(S::LANES)).cast_mut();
        }
        Some(Self { start, cols, ramp, room: PhantomData })
    }

    /// An edge of `lane` for any strips, if there is room.
    #[inline(always)]
    pub fn filled(lane: L, cols: usize, room: &'a mut [MaybeUninit<L>]) -> Option<Self> {
        let start = fill(room.get_mut(..cols.checked_add(2 * LONG_MARGIN)?)?, lane)
            .as_mut_ptr()
            .wrapping_add(LONG_MARGIN);
        Some(Self { start, cols, ramp: LONG_MARGIN, room: PhantomData })
    }

    #[inline(always)]
    pub fn has_long_margins(&self) -> bool {
        self.ramp >= LONG_MARGIN
    }

    #[inline(always)]
    pub fn lanes(&mut self) -> &mut [L] {
        // SAFETY: these lanes are initialised, and the room is ours.
        unsafe { core::slice::from_raw_parts_mut(self.start, self.cols) }
    }

    /// Whether it is all dead, and the rest of `area` need not be read for that. Its `first` lane mostly shows that it is not.
    #[inline(always)]
    pub fn closes(&mut self, area: &Area, window: &Window<L>, first: L) -> bool {
        #[inline(never)]
        fn all<L: Lane>(lanes: &[L], area: &Area, top: L) -> bool {
            area.may_go_unread() && lanes.iter().all(|&lane| lane > top)
        }
        first > window.top() && all(self.lanes(), area, window.top())
    }

    /// # Safety
    /// Only initialised lanes are written through the result.
    #[inline(always)]
    pub unsafe fn slots(&mut self) -> &mut [MaybeUninit<L>] {
        // SAFETY: the room is ours, and the caller keeps it initialised.
        unsafe { core::slice::from_raw_parts_mut(self.start.cast(), self.cols) }
    }

    /// Column 0, for a strip of this shape.
    #[inline(always)]
    pub fn start(&mut self, shape: Shape) -> *mut L {
        assert!(shape.cols == self.cols && shape.ramp() as usize <= self.ramp);
        self.start
    }

    /// For such a strip, which replaces it.
    #[inline(always)]
    pub fn ends(&mut self, shape: Shape) -> Ends<L> {
        let start = self.start(shape);
        Ends { below: Some(start), above: Some(start) }
    }

    /// Lets `attempt` take the turns that `read` these columns with the floorless step, and returns
    /// whether it has. If it has not, they are put back as they were. What it wrote on their right is
    /// written again by the same turns. There is no attempt if one of them is at the floor, as the turns
    /// are then likely to meet it too. `room` has a slot for each.
    #[inline(always)]
    pub fn try_floorless<S: Simd<Lane = L>>(
        &mut self,
        simd: S,
        read: Range<usize>,
        room: &mut [MaybeUninit<L>],
        attempt: impl FnOnce(&mut Self) -> bool,
    ) -> Option<bool> {
        let len = read.end.min(self.cols).checked_sub(read.start)?;
        let (edge, kept) =
            (self.start.wrapping_add(read.start), room.get_mut(..len)?.as_mut_ptr().cast::<L>());
        let (mut least, step) = (simd.constant(1), 4 * S::LANES);
        if len < step {
            return None;
        }
        // SAFETY: both have `len` lanes, and each step lies within them.
        let mut keep = inlined!(|col: usize| unsafe {
            let debts = edge.add(col).cast::<S::V>().read_unaligned();
            kept.add(col).cast::<S::V>().write_unaligned(debts);
            least = simd.min(least, debts);
        });
        in_steps(
            len,
            step,
            inlined!(|start: usize| unrolled!(4, |part: usize| keep(start + part * S::LANES))),
        );
        if simd.bits(simd.equal(least, simd.constant(0))) != 0 {
            return None;
        }
        let has_solved = attempt(self);
        if !has_solved {
            // SAFETY: likewise, and the copy has been made.
            unsafe { edge.copy_from_nonoverlapping(kept, len) };
        }
        Some(has_solved)
    }

    /// Takes the last row of `trace`, which has `columns` of each row of a strip.
    #[inline(always)]
    pub fn take_top(&mut self, shape: Shape, trace: &[L], columns: &Columns) {
        let (top, first) = (&trace[trace.len() - columns.width..], columns.first + shape.ramp());
        assert!(first > -4 && first + top.len() as isize <= (self.cols + Self::MARGIN) as isize);
        // SAFETY: as just asserted, it lies within the margins.
        unsafe { self.start.offset(first).copy_from_nonoverlapping(top.as_ptr(), top.len()) }
    }
}
