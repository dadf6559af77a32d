//! The turns of a strip that need room on the stack, for staged cells or for a trace.

use super::copies::Strip;
use super::edge::Edge;
use super::record::{Stores, record};
use super::stage::{Columns, Intake, stage};
use super::strip::Trace;
use super::vector::{Room, Simd};
use crate::area::Area;
use crate::plan::{self, CHUNK_BYTES, SMALL_CHUNK_BYTES};
use crate::workspace::{assume_init, slots_in};
use core::ops::Range;

/// For the strip above the row `end` of `area`.
pub struct Chunks<'a, 'm, 'e, S: Simd> {
    pub edge: &'a mut Edge<'e, S::Lane>,
    pub area: &'a mut Area<'m>,
    pub end: usize,
    /// The turns whose cells are not staged.
    pub in_place: Range<isize>,
    pub is_traced: bool,
    pub stores: Stores,
}

impl<S: Simd> Chunks<'_, '_, '_, S> {
    /// Takes as many of these `turns` at a time as there is room for.
    ///
    /// # Safety
    /// They are turns of the strip, and `Source::in_place` serves those of them that are `in_place`. The depth is as
    /// `Strip::take` asks.
    #[inline(always)]
    pub unsafe fn take(
        &mut self,
        simd: S,
        strip: &mut Strip<S>,
        turns: Range<isize>,
    ) -> Option<()> {
        run!(simd, {
            let Self { ref mut edge, ref mut area, end, ref in_place, is_traced, stores } = *self;
            let (mut small, mut usual) =
                (Room::<SMALL_CHUNK_BYTES>::new(), Room::<CHUNK_BYTES>::new());
            let room =
                if size_of::<S::V>() == 64 { small.slots::<S::Lane>() } else { usual.slots() };
            let (shape, bytes) = (strip.shape, size_of_val(room));
            let map = area.map().cut(end - shape.rows..end, 0..shape.cols);
            let (trace_rows, is_traced) =
                (shape.depth * S::LANES, is_traced && plan::traces(size_of::<S::V>()));
            let mut first = turns.end - 4;
            while first >= turns.start {
                let is_staged = !in_place.contains(&first);
                // A trace and a copy share the room evenly. Both are as wide as the chunk, and a column's bytes are a power of two.
                let size = if is_traced { size_of::<S::Lane>() << u32::from(is_staged) } else { 4 };
                let most = bytes >> (trace_rows * size).trailing_zeros();
                let mut stop = match is_staged {
                    true if first >= in_place.end && !in_place.is_empty() => in_place.end,
                    true => turns.start,
                    false => in_place.start,
                };
                if is_traced || (is_staged && shape.cols > most) {
                    stop = stop.max(first + 4 - most as isize);
                }
                let last = first - ((first - stop) & !3);
                let width = (first + 4 - last) as usize;

                let (trace, room) =
                    room.split_at_mut(if is_traced { trace_rows * width } else { 0 });
                let columns = shape.columns(first, last);
                if is_staged {
                    // Staging needs a whole vector, and the loads of a ramp need rows no shorter than the lag.
                    let width = width.max(S::Narrow::LANES).max(shape.lag).min(shape.cols);
                    let columns = Columns { width, ..columns };
                    let staged = stage(
                        simd,
                        &Intake::of(strip.window),
                        &map,
                        &columns,
                        slots_in(room),
                        &mut strip.prefetch,
                    )?;
                    strip.source.staged(simd, shape, staged, &columns);
                } else {
                    strip.source.in_place(simd, shape, &map, shape.rows);
                }
                // SAFETY: the source serves these turns, and the trace has room for them.
                unsafe {
                    strip.take(
                        simd,
                        edge,
                        first,
                        last,
                        is_traced.then(|| Trace::new(trace, &columns)),
                    )
                };
                if is_traced {
                    // SAFETY: the turns have filled these rows.
                    let trace = unsafe { assume_init(&trace[..shape.rows * width]) };
                    edge.take_top(shape, trace, &columns);
                    record(
                        simd,
                        strip.window,
                        area,
                        end - shape.rows..end,
                        trace,
                        &columns,
                        stores,
                    );
                }
                first = last - 4;
            }
            Some(())
        })
    }
}
