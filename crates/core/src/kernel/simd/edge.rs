//! The edge between strips, in lanes.

use super::shape::{LONGEST_RAMP, Shape};
use super::stage::Columns;
use super::strip::Ends;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::{area::Area, hints::opaque, workspace::fill};
use core::{marker::PhantomData, mem::MaybeUninit, ops::Range};

/// An edge has at least so much spare room at each end: whole vectors, for a turn and any ramp but the longest.
pub const MARGIN_BYTES: usize = 384;
/// The lanes of a margin for that one. The stack has no room for it beside the side of a whole tile.
pub const LONG_MARGIN: usize = LONGEST_RAMP + 4;

/// A lane for each column, between two margins for the ramps to read and write. A panel may have two such *parts*.
pub struct Edge<'a, L> {
    /// Where column 0 is or would be. There are `MARGIN` lanes of room on both sides of its `own` columns, or `ramp` if that is
    /// more. Initialised are those columns, `ramp` lanes before them and three after.
    start: *mut L,
    own: Range<usize>,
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
        Some(Self { start, own: 0..cols, ramp, room: PhantomData })
    }

    /// An edge of `lane` for any strips, or the part of one with these `own` columns, if there is room.
    #[inline(never)]
    pub fn filled(lane: L, own: Range<usize>, room: &'a mut [MaybeUninit<L>]) -> Option<Self> {
        let len = own.end.checked_sub(own.start)?.checked_add(2 * LONG_MARGIN)?;
        let first = fill(room.get_mut(..len)?, lane).as_mut_ptr().wrapping_add(LONG_MARGIN);
        Some(Self {
            start: first.wrapping_sub(own.start),
            own,
            ramp: LONG_MARGIN,
            room: PhantomData,
        })
    }

    /// The end of its own columns.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.own.end
    }

    /// Whether it has all of so many `cols`, or a part `beyond` it has the rest.
    #[inline(always)]
    pub fn covers(&self, beyond: Option<&Self>, cols: usize) -> bool {
        let joins = |part: &Self| part.own == (self.own.end..cols);
        self.own.start == 0 && beyond.map_or(self.own.end == cols, joins)
    }

    #[inline(always)]
    pub fn has_long_margins(&self) -> bool {
        self.ramp >= LONG_MARGIN
    }

    /// Those of its own columns.
    #[inline(always)]
    pub fn lanes(&mut self) -> &mut [L] {
        // SAFETY: these lanes are initialised, and the room is ours.
        unsafe {
            core::slice::from_raw_parts_mut(
                self.start.wrapping_add(self.own.start),
                self.own.end - self.own.start,
            )
        }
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
        let lanes = self.lanes();
        // SAFETY: the room is ours, and the caller keeps it initialised.
        unsafe { core::slice::from_raw_parts_mut(lanes.as_mut_ptr().cast(), lanes.len()) }
    }

    /// Where column 0 is or would be, for a strip of this shape.
    #[inline(always)]
    pub fn start(&mut self, shape: Shape) -> *mut L {
        assert!(shape.ramp() as usize <= self.ramp);
        self.start
    }

    /// For such a strip, which replaces it.
    #[inline(always)]
    pub fn ends(&mut self, shape: Shape) -> Ends<L> {
        assert!(self.own == (0..shape.cols));
        let start = self.start(shape);
        Ends { below: Some(start), above: Some(start) }
    }

    /// Takes the last row of `trace`, which has `columns` of each row of a strip.
    #[inline(never)]
    pub fn take_top(&mut self, shape: Shape, trace: &[L], columns: &Columns) {
        let (top, first) = (&trace[trace.len() - columns.width..], columns.first + shape.ramp());
        let fits =
            first > -4 && first + top.len() as isize <= (self.own.end + Self::MARGIN) as isize;
        assert!(fits && self.own.start == 0);
        // SAFETY: as just asserted, it lies within the margins.
        unsafe { self.start.offset(first).copy_from_nonoverlapping(top.as_ptr(), top.len()) }
    }

    /// Takes what a strip's top lane has left in the margin of the `left` part, as it trailed lane 0 across the join.
    ///
    /// # Safety
    /// This part begins where that ends, and the strip has just written its top edge to both.
    #[inline(always)]
    pub unsafe fn take_overhang(&mut self, left: &Self, shape: Shape) {
        let [from, to] =
            [left.start, self.start(shape)].map(|start| start.wrapping_add(left.own.end));
        // SAFETY: both then have a margin that is no shorter than the ramp, and so much of the left one has been written.
        unsafe { to.copy_from_nonoverlapping(from, shape.ramp() as usize) }
    }
}
