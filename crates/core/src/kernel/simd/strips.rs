//! Takes a tile's strips from the bottom up, and feeds each its cells.

use super::chunks::Chunks;
use super::copies::Strip;
use super::edge::Edge;
use super::feed::{Feed, InPlace};
use super::near::Near;
use super::prefetch::Prefetch;
use super::shape::{Shape, far_lag};
use super::step::Plain;
use super::vector::{Lane, Simd};
use super::window::Window;

use crate::plan::{self, ALONG_COLS, CHUNK_BYTES};
use crate::{area::Area, kernel::tile::Next};
use core::mem::MaybeUninit;

pub struct Strips<'a, 'm, 'e, S: Simd> {
    pub simd: S,
    pub window: &'a Window<S::Lane>,
    /// At least four columns wide.
    pub area: &'a mut Area<'m>,
    /// What will be solved after the area, if anything is to be prefetched.
    pub next: Option<Next<'a>>,
    /// The bottom edge. It becomes the top one if `keeps_top`, and else is spoilt.
    pub edge: &'a mut Edge<'e, S::Lane>,
    /// If that has only the left columns, the part with the others. The area must then be read in place, with no trace.
    pub beyond: Option<&'a mut Edge<'e, S::Lane>>,
    pub keeps_top: bool,
    /// The right edge, or nothing if that is dead. It becomes the left one if `keeps_left`, and else is spoilt below its top.
    pub side: &'a mut [S::Lane],
    pub keeps_left: bool,
}

impl<S: Simd> Strips<'_, '_, '_, S> {
    /// Gives the lane of the top-left cell, or nothing if the window was not enough.
    #[inline(always)]
    pub fn solve(&mut self) -> Option<S::Lane> {
        run!(self.simd, self.in_turn())
    }

    /// `solve`, but fewer lanes take the `plan::rows_for_fewer`. If it `is_flat`, its `Feed` must be too, at any height.
    #[inline(always)]
    pub fn solve_in_parts(&mut self, is_flat: bool) -> Option<S::Lane> {
        let top = plan::rows_for_fewer(self.area, self.keeps_top, S::LANES, S::Lane::BITS, is_flat);
        if plan::traces(size_of::<S::V>()) || top == 0 { self.solve() } else { self.split(top) }
    }

    /// `solve`, but fewer lanes take so many `top` rows.
    #[inline(never)]
    fn split(&mut self, top: usize) -> Option<S::Lane> {
        let (rows, cols) = (self.area.map().rows(), self.area.map().cols());
        let Self { simd, window, next, keeps_top, keeps_left, .. } = *self;
        let (area, edge, side) = (&mut *self.area, &mut *self.edge, &mut *self.side);
        let (side, lower) = side.split_at_mut(top.min(side.len()));
        if top < rows {
            let area = &mut area.cut(top..rows, 0..cols);
            let beyond = self.beyond.as_deref_mut();
            Strips {
                simd,
                window,
                area,
                next,
                edge,
                beyond,
                keeps_top: true,
                side: lower,
                keeps_left,
            }
            .solve()?;
        }
        // The lower part of a tile has asked for the next one. That of a panel has asked for its own rows.
        let next = next.filter(|_| top == rows || cols > plan::TILE_COLS);
        let area = &mut area.cut(0..top, 0..cols);
        let beyond = self.beyond.as_deref_mut();
        Strips { simd: simd.few(), window, area, next, edge, beyond, keeps_top, side, keeps_left }
            .solve()
    }

    #[inline(always)]
    fn in_turn(&mut self) -> Option<S::Lane> {
        let Self { simd, window, next, keeps_top, keeps_left, .. } = *self;
        let (area, edge, side) = (&mut *self.area, &mut *self.edge, &mut *self.side);
        let map = *area.map();
        let (mut end, cols) = (map.rows(), map.cols());
        let mut beyond = self.beyond.as_deref_mut().filter(|_| S::Lane::BITS == 32);
        assert!(cols >= 4 && edge.covers(beyond.as_deref(), cols));
        let feed = Feed::new::<S>(window, edge, area, next);
        let lags_far = Shape::can_lag_far::<S, Plain>(2) && feed.lags_far;
        let is_flat = Strip::<S>::ASKS && feed.depth == 1;
        let is_unstaged =
            Strip::<S>::can_be_unstaged(window) && feed.in_place == InPlace::OtherCells;
        let (deepest, then) = (feed.depth, next.filter(|_| Strip::<S>::ASKS && feed.lead > 0));
        let next = next.filter(|_| feed.prefetches);
        let may_be_flat = Strip::<S>::can_be_flat(window) && !area.has_table();
        // Whether the top strip may have the depth that fits its rows best. It is then not traced.
        let fits_top = may_be_flat && !keeps_top;
        let mut waiting = MaybeUninit::uninit();
        let mut strip = Strip::new(simd, window, feed.in_place == InPlace::Mirrored, keeps_left);
        if lags_far {
            strip.waiting = Some(waiting.write([[simd.constant(0); 4]; 4]));
        }
        strip.tries_floorless &= feed.tries_floorless;
        strip.col_stride = map.layout().col_stride;
        loop {
            let depth = match end {
                _ if is_flat && (Strip::<S>::LEADS || end >= S::LANES) => 1,
                _ if end >= 4 * S::LANES || fits_top && end > 3 * S::LANES => deepest,
                // With one row to a lane, it has half the loads.
                _ if fits_top && end <= S::LANES => 1,
                // A shallow one would be half empty, and so traced. That would take twice as long.
                _ if S::LANES == 8 && end == 8 && may_be_flat => 1,
                _ => 2,
            };
            let lag = match Strip::<S>::LEADS && is_flat || lags_far && depth > 1 {
                true => far_lag(depth),
                false => 4,
            };
            let shape = Shape { rows: end.min(depth * S::LANES), cols, depth, lag };
            let (rows, is_like_last) = (end - shape.rows..end, shape == strip.shape);
            let side = side.get_mut(rows.clone()).unwrap_or(&mut []);
            strip.restart(simd, shape, side);
            // A full top strip keeps its edge so that it can open. That repays only a long ramp.
            strip.keeps_top = keeps_top || rows.start > 0 || lags_far && is_like_last;
            let (turns, is_full) = (shape.turns(), shape.rows == depth * S::LANES);
            let in_place = match feed.in_place {
                InPlace::All | InPlace::Mirrored => turns.clone(),
                InPlace::None => 0..0,
                InPlace::OtherCells if !is_full || depth != 2 => 0..0,
                _ => shape.unmasked(keeps_left || !feed.has_ramps),
            };
            if let Some(then) = then {
                strip.near = Near::new(&map, end, shape, then.map, feed.lead);
                if Strip::<S>::LEADS && plan::asks_twice(then) {
                    strip.near.ask_twice();
                }
            } else if let Some(next) = next {
                // There is a tick for each turn, and for each row that is staged.
                let staged = match in_place.is_empty() {
                    true => cols.div_ceil(CHUNK_BYTES / 4 / S::LANES / depth),
                    false => 0,
                };
                let ticks = turns.len() / 4 + staged * shape.rows;
                strip.prefetch.aim(&map, rows.clone(), next.map, deepest * S::LANES, ticks);
            }

            let is_traced = area.has_table() || keeps_top && !is_full;
            assert!(plan::traces(size_of::<S::V>()) || !is_traced);
            // The turns that need no room.
            let direct = match is_traced || in_place.is_empty() {
                true => turns.start..turns.start,
                false => in_place.clone(),
            };
            assert!(beyond.is_none() || direct == turns);
            let chunks = &mut Chunks { edge, area, end, in_place, is_traced, stores: feed.stores };
            // SAFETY: the source serves the turns `in_place`, and the lag is as the margins allow. Sixteen lanes are never
            // traced, as was asserted. In others, a strip of another depth than 2 has no table, and is full unless it `fits_top`,
            // so it is not traced. Nor is one with other cells in place.
            // The parts of the edge cover the strip, and each gets its own turns.
            unsafe {
                if direct.end < turns.end {
                    chunks.take(simd, &mut strip, direct.end..turns.end)?;
                }
                if !direct.is_empty() {
                    match is_like_last && direct == turns {
                        _ if is_unstaged => strip.source.unstaged(shape, &map, end),
                        true => strip.source.move_to(&map, end),
                        false => strip.source.in_place(simd, shape, &map, end),
                    }
                    let aim =
                        next.filter(|_| plan::prefetches_along(cols, S::Lane::BITS)).map(|next| {
                            move |prefetch: &mut Prefetch, turns| {
                                prefetch.aim_along(
                                    &map,
                                    end - shape.rows..end,
                                    next.map,
                                    turns,
                                    ALONG_COLS,
                                )
                            }
                        });
                    let (mut part, mut own) = match beyond.as_deref_mut() {
                        Some(part) => (part, chunks.edge.end() as isize..direct.end),
                        None => (&mut *chunks.edge, direct.clone()),
                    };
                    loop {
                        strip.take_in_place(simd, part, own.clone(), aim);
                        if S::Lane::BITS == 64 || own.start == direct.start {
                            break;
                        }
                        (part, own) = (&mut *chunks.edge, direct.start..own.start);
                    }
                    if let Some(part) = beyond.as_mut().filter(|_| strip.keeps_top) {
                        part.take_overhang(chunks.edge, shape);
                    }
                }
                if direct.start > turns.start {
                    chunks.take(simd, &mut strip, turns.start..direct.start)?;
                }
            }

            let first = strip.finish(simd, side)?;
            if rows.start == 0 || side.is_empty() && edge.closes(area, window, first) {
                return Some(first);
            }
            end = rows.start;
        }
    }
}
