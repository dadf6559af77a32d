//! Takes a tile's strips from the bottom up, and feeds each its cells.

use super::copies::Strip;
use super::edge::Edge;
use super::prefetch::Prefetch;
use super::record::{Stores, record};
use super::shape::{Shape, far_lag};
use super::stage::{Columns, stage};
use super::step::Plain;
use super::strip::Trace;
use super::vector::{Lane, Room, Simd};
use super::window::Window;

use crate::plan::{self, CHUNK_BYTES, SMALL_CHUNK_BYTES};
use crate::workspace::{assume_init, slots_in};
use crate::{area::Area, kernel::tile::Next, map::Map};
use core::{mem::MaybeUninit, ops::Range};

pub struct Strips<'a, 'm, 'e, S: Simd> {
    pub simd: S,
    pub window: &'a Window<S::Lane>,
    /// At least four columns wide.
    pub area: &'a mut Area<'m>,
    /// What will be solved after the area, if anything is to be prefetched.
    pub next: Option<Next<'a>>,
    /// The bottom edge. It becomes the top one if `keeps_top`, and else is spoilt.
    pub edge: &'a mut Edge<'e, S::Lane>,
    pub keeps_top: bool,
    /// The right edge, which becomes the left one. Empty if the right edge is dead and the left one is
    /// not wanted.
    pub side: &'a mut [S::Lane],
}

impl<S: Simd> Strips<'_, '_, '_, S> {
    /// Gives the lane of the top-left cell, or nothing if the window was not enough.
    #[inline(always)]
    pub fn solve(self) -> Option<S::Lane> {
        run!(self.simd, self.in_turn())
    }

    /// `solve`, but fewer lanes take a top strip that these cannot trace.
    #[inline(always)]
    pub fn solve_in_parts(self) -> Option<S::Lane> {
        let (rows, cols) = (self.area.map().rows(), self.area.map().cols());
        let top = rows % (2 * S::LANES);
        if plan::traces(S::LANES) || !self.keeps_top || top == 0 {
            return self.solve();
        }
        let Self { simd, window, area, next, edge, keeps_top, side } = self;
        let (side, lower) = side.split_at_mut(top.min(side.len()));
        if top < rows {
            let area = &mut area.cut(top..rows, 0..cols);
            Strips { simd, window, area, next, edge, keeps_top, side: lower }.solve()?;
        }
        let area = &mut area.cut(0..top, 0..cols);
        Strips { simd: simd.few(), window, area, next: None, edge, keeps_top, side }.solve()
    }

    #[inline(always)]
    fn in_turn(self) -> Option<S::Lane> {
        let Self { simd, window, area, next, edge, keeps_top, side } = self;
        let map = *area.map();
        let (mut end, cols) = (map.rows(), map.cols());
        assert!(cols >= 4);
        let is_mirrored =
            window.only_caps() && has_lanes_in_place(&map.reversed()) && has_ramps(&map.reversed());
        let reads_in_place = is_mirrored || window.reads_in_place() && has_lanes_in_place(&map);
        let ramps_in_place = is_mirrored || reads_in_place && has_ramps(&map);
        let can_be_deep = !area.has_table() && Strip::<S>::can_be_deep(window, reads_in_place);
        let lags_far = Shape::can_lag_far::<S, Plain>(2) && ramps_in_place && plan::lags_far(&map);
        // A deep strip needs long margins for that, and the mirrored step has no such copy.
        let deep_can_lag = lags_far && !is_mirrored && edge.has_long_margins();
        let is_deep =
            can_be_deep && plan::is_deep(&map, S::LANES, reads_in_place, deep_can_lag, next);
        let only_reads = reads_in_place && !area.has_table();
        let tries_floorless = plan::tries_floorless(&map, next);
        let asks_near = S::LANES == 8
            && only_reads
            && next.is_some_and(|next| plan::prefetches_near(&map, next));
        let next =
            next.filter(|next| !(asks_near || only_reads && plan::streams(&map, S::LANES, *next)));
        let stores = match next {
            Some(next) if plan::streams_table(&map, next) => Stores::Streamed,
            Some(_) => Stores::Prefetched,
            None => Stores::Plain,
        };
        let deepest = if is_deep { 4 } else { 2 };
        let lags_far = lags_far && (deep_can_lag || !is_deep);
        // Whether the top strip may have the depth that fits its rows best. It is then not traced.
        let fits_top = Strip::<S>::can_be_flat(window) && !keeps_top && !area.has_table();
        let mut waiting = MaybeUninit::uninit();
        let mut strip = Strip::new(simd, window, is_mirrored, !side.is_empty());
        if lags_far {
            strip.waiting = Some(waiting.write([[simd.constant(0); 4]; 4]));
        }
        strip.tries_floorless &= tries_floorless;
        strip.asks_near = asks_near;
        loop {
            let depth = match end {
                _ if end >= 4 * S::LANES || fits_top && end > 3 * S::LANES => deepest,
                // With one row to a lane, it has half the loads.
                _ if fits_top && end <= S::LANES => 1,
                _ => 2,
            };
            let lag = if lags_far && depth > 1 { far_lag(depth) } else { 4 };
            let shape = Shape { rows: end.min(depth * S::LANES), cols, depth, lag };
            let (rows, is_like_last) = (end - shape.rows..end, shape == strip.shape);
            let side = side.get_mut(rows.clone()).unwrap_or(&mut []);
            strip.restart(simd, shape, side);
            strip.keeps_top = keeps_top || rows.start > 0;
            if let Some(next) = next {
                // There is a tick for each turn, and for each row that is staged.
                let staged = if reads_in_place {
                    0
                } else {
                    cols.div_ceil(CHUNK_BYTES / 4 / S::LANES / depth)
                };
                let ticks = (cols + shape.ramp() as usize) / 4 + staged * shape.rows;
                strip.prefetch.aim(&map, rows.clone(), next.map, deepest * S::LANES, ticks);
            }

            let is_traced = area.has_table() || (keeps_top && shape.rows < depth * S::LANES);
            assert!(plan::traces(S::LANES) || !is_traced);
            if ramps_in_place && !is_traced {
                if is_like_last {
                    strip.source.move_to(&map, end)
                } else {
                    strip.source.in_place(simd, shape, &map, end)
                };
                let aim =
                    next.filter(|_| plan::prefetches_along(cols, S::Lane::BITS)).map(|next| {
                        move |prefetch: &mut Prefetch, turns| {
                            prefetch.aim_along(&map, end - shape.rows..end, next.map, turns)
                        }
                    });
                // SAFETY: the source serves every turn, and the lag is as the margins allow.
                unsafe { strip.take_in_place(simd, edge, aim) };
            } else {
                let in_place = match (reads_in_place, ramps_in_place) {
                    (_, true) => shape.last()..shape.first() + 1,
                    (true, _) => 0..shape.end() - shape.ramp() + 1,
                    _ => 0..0,
                };
                // SAFETY: those are the turns between the ramps, or all if the map allows it. A strip
                // of another depth than 2 has no table, and is full unless it `fits_top`, so it is not traced.
                unsafe {
                    in_chunks(simd, &mut strip, edge, area, end, in_place, is_traced, stores)
                }?;
            }

            let first = strip.finish(simd, side)?;
            if rows.start == 0 {
                return Some(first);
            }
            end = rows.start;
        }
    }
}

/// Whether `Source::in_place` takes this map.
#[inline(always)]
fn has_lanes_in_place(map: &Map) -> bool {
    map.cell_size() == 4
        && map.has_adjacent_cells()
        && map.layout().row_stride.unsigned_abs() < 1 << 26
}

/// Whether it also serves the ramps.
#[inline(always)]
fn has_ramps(map: &Map) -> bool {
    map.is_dense() && map.layout().row_stride >= 4 * map.cols() as isize
}

/// Solves the strip above the row `end` of `area`, as many turns at a time as the stack has room for.
/// The turns in `in_place` are those that `Source::in_place` serves. The others are staged.
///
/// # Safety
/// As that says of `in_place`, and as `Strip::take` says of the depth.
#[inline(always)]
#[allow(clippy::too_many_arguments)]
unsafe fn in_chunks<S: Simd>(
    simd: S,
    strip: &mut Strip<S>,
    edge: &mut Edge<S::Lane>,
    area: &mut Area,
    end: usize,
    in_place: Range<isize>,
    is_traced: bool,
    stores: Stores,
) -> Option<()> {
    run!(simd, {
        let (mut small, mut usual) = (Room::<SMALL_CHUNK_BYTES>::new(), Room::<CHUNK_BYTES>::new());
        let room = if size_of::<S::V>() == 64 { small.slots::<S::Lane>() } else { usual.slots() };
        let (shape, bytes) = (strip.shape, size_of_val(room));
        let map = area.map().cut(end - shape.rows..end, 0..shape.cols);
        let (trace_rows, is_traced) = (shape.depth * S::LANES, is_traced && plan::traces(S::LANES));
        let mut first = shape.first();
        while first >= shape.last() {
            let is_staged = !in_place.contains(&first);
            // A trace and a copy share the room evenly. Both are as wide as the chunk.
            let size = if is_traced { size_of::<S::Lane>() << u32::from(is_staged) } else { 4 };
            let most = bytes >> (trace_rows * size).ilog2();
            let mut stop = match is_staged {
                true if first >= in_place.end && !in_place.is_empty() => in_place.end,
                true => shape.last(),
                false => in_place.start,
            };
            if is_traced || (is_staged && shape.cols > most) {
                stop = stop.max(first + 4 - most as isize);
            }
            let last = first - ((first - stop) & !3);
            let width = (first + 4 - last) as usize;

            let (trace, room) = room.split_at_mut(if is_traced { trace_rows * width } else { 0 });
            let columns = shape.columns(first, last);
            if is_staged {
                let columns =
                    Columns { width: width.max(S::Narrow::LANES).min(shape.cols), ..columns };
                let staged =
                    stage(simd, strip.window, &map, &columns, slots_in(room), &mut strip.prefetch)?;
                strip.source.staged(simd, shape, staged, &columns);
            } else {
                strip.source.in_place(simd, shape, &map, shape.rows);
            }
            // SAFETY: the source serves these turns, and the trace has room for them.
            unsafe {
                strip.take(simd, edge, first, last, is_traced.then(|| Trace::new(trace, &columns)))
            };
            if is_traced {
                // SAFETY: the turns have filled these rows.
                let trace = unsafe { assume_init(&trace[..shape.rows * width]) };
                edge.take_top(shape, trace, &columns);
                record(simd, strip.window, area, end - shape.rows..end, trace, &columns, stores);
            }
            first = last - 4;
        }
        Some(())
    })
}
