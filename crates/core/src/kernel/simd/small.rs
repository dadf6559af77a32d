//! A whole map that is small, or narrow, as packed lanes.
//!
//! It runs the same strips as `strips.rs`, with no sides or chunks to decide about. At
//! 16 x 16 those decisions would be a third of the work.

use super::edge::Edge;
use super::prefetch::Prefetch;
use super::record::{Stores, record};
use super::source::Source;
use super::stage::{Columns, stage};
use super::step::{Floorless, Plain, Ruled, Step};
use super::strip::{Lanes, MARGIN, Shape, Sides, Trace, Turns};
use super::vector::{Lane, Room, Simd};
use super::window::{Spread, Window};
use crate::hints::inlined;
use crate::plan::{self, PACKED_COLS, STAGE_BYTES};
use crate::rules::{Debt, Rules};
use crate::workspace::assume_init;
use crate::{arch::Task, area::Area};

/// The rows of each lane. Shallow strips have short ramps.
const DEPTH: usize = 2;

/// Packed rows of `i32` under the plain rules. It gives the debt of the first cell.
pub struct Packed<'a> {
    pub cells: &'a [i32],
    pub rows: usize,
    pub cols: usize,
}

impl Task for &Packed<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        run!(simd, {
            let window = Window::new(Rules::PLAIN, Spread::of_exit(Debt::ZERO), 1)?;

            strips::<S, Plain, false>(
                simd,
                &window,
                Some(self.cells),
                [self.rows, self.cols],
                Debt::ZERO,
                None,
            )
        })
    }
}

/// The debt of the first cell of an area that `plan::is_small`, with the debt `exit` after its last.
#[inline(always)]
pub fn solve<S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    exit: Debt,
) -> Option<Debt> {
    let (shape, is_plain) =
        ([area.map().rows(), area.map().cols()], S::Lane::BITS == 32 && !window.ruled);
    let cells = area.map().as_slice().filter(|_| window.reads_in_place());
    match (is_plain, area.has_table()) {
        (true, false) => {
            run!(simd, strips::<S, Plain, false>(simd, window, cells, shape, exit, Some(area)))
        }
        (true, true) => {
            run!(simd, strips::<S, Plain, true>(simd, window, cells, shape, exit, Some(area)))
        }
        (false, false) => {
            run!(simd, strips::<S, Ruled, false>(simd, window, cells, shape, exit, Some(area)))
        }
        (false, true) if S::LANES > 8 || S::Lane::BITS > 32 => None,
        (false, true) => {
            run!(simd, strips::<S, Ruled, true>(simd, window, cells, shape, exit, Some(area)))
        }
    }
}

/// Without `cells`, they are staged from `area`. If `TRACED`, the debts go to its table.
#[inline(always)]
fn strips<S: Simd, K: Step, const TRACED: bool>(
    simd: S,
    window: &Window<S::Lane>,
    cells: Option<&[i32]>,
    [mut end, cols]: [usize; 2],
    exit: Debt,
    mut area: Option<&mut Area>,
) -> Option<Debt> {
    assert!((4..=PACKED_COLS).contains(&cols) && end > 0);
    let mut cells = cells.unwrap_or(&[]);
    let (height, all_rows) = (DEPTH * S::LANES, end);
    // The second copy of the kernel is only for `Packed`.
    let mut tries_floorless = area.is_none();
    let looks_ahead = area.is_none() && plan::prefetches_packed(end, cols);
    let mut room = Room::<{ 2 * 4 * (PACKED_COLS + 2 * MARGIN) }>::new();
    let mut edge = Edge::dead(simd, window, cols, height, room.slots())?;
    edge.lanes()[cols - 1] = window.lane(exit);

    let (mut staged, mut trace) = (Room::<STAGE_BYTES>::new(), Room::<STAGE_BYTES>::new());
    let is_large = area.as_ref().is_some_and(|area| plan::prefetches_narrow(area.map()));
    let (mut source, mut shape) =
        (Source::nowhere(), Shape { rows: end.min(height), cols, depth: DEPTH, lag: DEPTH });
    source.packed(simd, shape);
    loop {
        let rows = end - shape.rows..end;
        let prefetch = match &area {
            Some(area) if is_large && rows.start >= height => Prefetch::over(
                &area.map().cut(rows.start - height..rows.start, 0..cols),
                (cols + height) / 4,
            ),
            _ => Prefetch::NOTHING,
        };
        if cells.is_empty() {
            // As many whole strips as there is room for, unless only one has been prefetched.
            let most = if is_large { height } else { STAGE_BYTES / 4 / height / cols * height };
            let map = area.as_ref()?.map().part(end.saturating_sub(most)..end, 0..cols).ok()?;
            let (columns, prefetch) = (Columns::straight(0, cols), &mut { Prefetch::NOTHING });
            cells = stage(simd, window, &map, &columns, staged.slots(), prefetch)?;
        }
        let strip;
        (cells, strip) = cells.split_at(cells.len() - shape.rows * cols);
        source.end_at(strip, cols);
        let columns = shape.columns(shape.first(), shape.last());
        let trace = if TRACED { trace.slots().get_mut(..height * columns.width)? } else { &mut [] };
        let mut strip = Strip {
            simd,
            window,
            shape,
            source: &source,
            trace: Trace::new(trace, &columns),
            prefetch,
            ahead: looks_ahead.then_some(strip.as_ptr().cast()),
        };
        let mut lanes = Lanes::dead(simd, window);
        let mut outcome = None;
        if tries_floorless && end < all_rows && shape.rows == height {
            let mut room = Room::<{ 4 * PACKED_COLS }>::new();
            // SAFETY: the source serves every turn.
            let attempt = inlined!(|edge: &mut Edge<S::Lane>| unsafe {
                strip.take::<Floorless, false>(edge, &mut lanes)
            });
            outcome = edge.try_floorless(simd, window, room.slots(), attempt);
            tries_floorless = outcome != Some(false);
        }
        // SAFETY: likewise, and the trace has room for them.
        if outcome != Some(true) && !unsafe { strip.take::<K, TRACED>(&mut edge, &mut lanes) } {
            return None;
        }
        if TRACED && let Some(area) = &mut area {
            // SAFETY: the turns have filled these rows.
            let trace = unsafe { assume_init(&trace[..shape.rows * columns.width]) };
            edge.take_top(shape, trace, &columns);
            let stores = if is_large { Stores::Prefetched } else { Stores::Plain };
            record(simd, window, area, rows.clone(), trace, &columns, stores);
        }
        if rows.start == 0 {
            return Some(window.debt(lanes.left(shape, shape.rows - 1)));
        }
        end = rows.start;
        if end < height {
            shape.rows = end;
            source.packed(simd, shape);
        }
    }
}

struct Strip<'a, S: Simd> {
    simd: S,
    window: &'a Window<S::Lane>,
    shape: Shape,
    source: &'a Source<S>,
    trace: Trace<S::Lane>,
    prefetch: Prefetch,
    /// Or else the end of packed cells to ask for, at the pace of the turns.
    ahead: Option<*const u8>,
}

impl<S: Simd> Strip<'_, S> {
    /// Takes all turns, leaves their result in `lanes`, and returns false if they raised the alarm.
    ///
    /// # Safety
    /// As for `Turns::take`.
    #[inline(always)]
    unsafe fn take<K: Step, const TRACED: bool>(
        &mut self,
        edge: &mut Edge<S::Lane>,
        lanes: &mut Lanes<S>,
    ) -> bool {
        let Self { simd, window, shape, source, trace, .. } = *self;
        let mut turns = Turns::<S, K, TRACED, DEPTH, DEPTH>::new(
            simd,
            *window,
            shape,
            Lanes::dead(simd, window),
            edge,
        );
        turns.trace = trace;
        let before = inlined!(|_: &mut Lanes<S>| {
            self.prefetch.tick(simd);
            if let Some(ahead) = &mut self.ahead {
                for _ in 0..DEPTH * S::LANES / 4 {
                    *ahead = ahead.wrapping_sub(64);
                    simd.prefetch(*ahead);
                }
            }
        });
        // SAFETY: as promised by the caller.
        unsafe { turns.take(source, shape.first(), shape.last(), Sides::Ignored, before) };
        *lanes = turns.lanes;
        K::RULED || !lanes.is_alarm(simd, window, shape)
    }
}
