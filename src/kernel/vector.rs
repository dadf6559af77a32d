//! The SIMD tile: its edges go into 32-bit lanes, through a stack of strips, and back.

use super::{block::MAX_HEIGHT, simd::Simd, strip::Strip, window::Window};
use crate::{
    area::Area,
    map::{Layout, Map},
    rules::Rules,
    workspace::init,
};
use core::mem::MaybeUninit;

pub const MAX_ROWS: usize = 256;
pub const MAX_COLS: usize = 1024;

/// Turns the bottom and right edges of `area` into its top and left edges. Returns false, with the
/// edges as they were, if 32-bit lanes cannot do it exactly.
///
/// The rows are a multiple of the lanes, and the columns of 4. `next` is the tile that follows.
#[inline(always)]
pub fn tile<S: Simd>(
    simd: S,
    rules: Rules,
    area: &Area,
    next: Option<&Map>,
    bottom: &mut [i64],
    right: &mut [i64],
) -> bool {
    run!(simd, {
        let (rows, cols) = (right.len(), bottom.len());
        let Some(window) = Window::new(simd, rules, bottom, right, rows + cols) else {
            return false;
        };
        let mut edge = [MaybeUninit::uninit(); MAX_COLS];
        let edge = to_lanes(simd, window, bottom, &mut edge);
        let mut side = [MaybeUninit::uninit(); MAX_ROWS];
        let side = to_lanes(simd, window, right, &mut side);

        let deepest = deepest(area.map(), S::LANES);
        let mut end = rows;
        while end > 0 {
            // Strips are of even height, as each prefetches as many rows as it has itself.
            let left = end / S::LANES;
            let depth = if left <= deepest { left } else { left.div_ceil(left.div_ceil(deepest)) };
            let start = end - depth * S::LANES;
            let (part, above) =
                (area.part(start..end, 0..cols), area.map().part(0..start, 0..cols));
            let ahead = ahead(
                part.map(),
                if start > 0 { &above } else { next.unwrap_or(part.map()) },
                S::LANES,
            );
            let strip = Strip { simd, area: part, depth, window, walls: rules.walls, ahead };
            if !strip.solve(edge.as_chunks_mut().0, &mut side[start..end]) {
                return false;
            }
            end = start;
        }
        to_debts(simd, window, edge, bottom);
        to_debts(simd, window, side, right);
        true
    })
}

#[inline(always)]
fn to_lanes<'a>(
    simd: impl Simd,
    window: Window,
    debts: &[i64],
    lanes: &'a mut [MaybeUninit<i32>],
) -> &'a mut [i32] {
    run!(simd, { init(&mut lanes[..debts.len()], debts.iter().map(|&debt| window.lane(debt))) })
}

#[inline(always)]
fn to_debts(simd: impl Simd, window: Window, lanes: &[i32], debts: &mut [i64]) {
    run!(simd, {
        for (debt, &lane) in debts.iter_mut().zip(lanes) {
            *debt = window.debt(lane)
        }
    })
}

/// The most rows for each lane of a strip.
///
/// Deep strips spread the cost of a turn, but beyond `MAX_HEIGHT` rows their pages crowd the TLB, and
/// with 64-bit cells two strips outgrow the L2 cache sooner. Rows
/// that lie a multiple of 4 KiB apart also compete for one set of the L1 cache, which has 8 ways.
/// Four lanes at a time are in the same set, so such rows allow a depth of 2.
fn deepest(map: &Map, lanes: usize) -> usize {
    let stride = map.layout().row_stride.unsigned_abs() + 8;
    let near_multiple_of = |bytes: usize| stride >= bytes && stride % bytes <= 16;
    if near_multiple_of(4096) {
        2
    } else if near_multiple_of(2048) {
        4
    } else {
        MAX_HEIGHT / lanes / map.cell_size().div_ceil(4)
    }
}

/// The addresses to prefetch during `strip`: a rectangle of its shape at the bottom right of `next`,
/// moved so as not to stick out at the top or left. Unmapped pages may lie there, where a prefetch
/// is slow.
#[inline(always)]
fn ahead(strip: &Map, next: &Map, lanes: usize) -> Layout {
    let Layout { row_stride, col_stride, .. } = strip.layout();
    let origin =
        next.layout().at(next.rows().max(strip.rows()) - 1, next.cols().max(strip.cols()) - 1);
    if col_stride > 0 && row_stride == col_stride.wrapping_mul(strip.cols() as isize) {
        // The same bytes in address order, which memory serves faster. They are spread over all
        // the turns, those with idle lanes too, so that the last does not overshoot.
        let cells = strip.rows() * strip.cols().saturating_sub(16) / (strip.cols() + 4 * lanes - 8);
        return Layout {
            origin,
            row_stride: -16 * col_stride,
            col_stride: -col_stride * cells as isize,
        };
    }
    Layout { origin, row_stride: -row_stride, col_stride: -col_stride }
}
