//! Small maps side by side, one in each lane.

use super::block::{MAX_HEIGHT, Rows, Sides, climb};
use super::cells::{Place, Reader, stage};
use super::simd::{MAX_LANES, Simd};
use super::window::{CAPPED, FLOOR, WALLED, Window};
use crate::map::{Map, Stack};
use crate::rules::{NO_WAY, Rules, need};
use crate::workspace::{Scratch, fill, init};
use core::{cell::Cell, mem::MaybeUninit};

const MAX_SIDE: usize = 64;

/// Whether maps of this shape can be solved here, and are too small to fill the lanes alone.
pub fn suits(map: &Map) -> bool {
    map.rows() <= MAX_SIDE && (4..=MAX_SIDE).contains(&map.cols())
}

/// Writes the needs of the maps from `first` on, a vector of them at a time. Returns how many it
/// wrote, which falls short if the next few need more than 32-bit lanes.
#[inline(always)]
pub fn solve<S: Simd>(simd: S, rules: Rules, stack: &Stack, first: usize, needs: Scratch) -> usize {
    run!(simd, {
        let map = stack.get(first);
        assert!(suits(&map));
        let Some(window) = Window::new(simd, rules, &[0], &[NO_WAY], map.rows() + map.cols())
        else {
            return 0;
        };
        let mut done = 0;
        for needs in needs.chunks_mut(S::LANES) {
            let Some(mut debts) =
                group(simd, window, rules.walls, stack, first + done, needs.len())
            else {
                break;
            };
            done +=
                init(needs, S::lanes(&mut debts).iter().map(|&debt| need(window.debt(debt)))).len();
        }
        done
    })
}

/// The debts of `count` maps. Spare lanes repeat the last one.
#[inline(always)]
fn group<S: Simd>(
    simd: S,
    window: Window,
    walls: bool,
    stack: &Stack,
    first: usize,
    count: usize,
) -> Option<S::V> {
    let (map, last) = (stack.get(first), stack.get(first + count - 1).layout().origin);
    let (rows, layout) = (map.rows(), map.layout());
    let direct = window.reads_directly(&map, walls) && map.cell_size() == 4;
    let mut place =
        Place { lanes: [layout.origin; MAX_LANES], offset: 0, row_stride: layout.row_stride };
    for lane in 1..S::LANES {
        let before = place.lanes[lane - 1];
        place.lanes[lane] =
            if before == last { last } else { before.wrapping_offset(stack.stride()) };
    }
    // Later maps are prefetched as if they were packed, as many bytes as are solved.
    let mut ahead =
        layout.origin.wrapping_offset(stack.stride().wrapping_mul(2 * S::LANES as isize));

    let no_way = simd.splat(window.lane(NO_WAY));
    let mut side = [MaybeUninit::uninit(); MAX_SIDE];
    let side = fill(&mut side[..rows], no_way);
    side[0] = simd.splat(window.lane(0));
    let side = Cell::from_mut(side).as_slice_of_cells();
    let (mut room, depth) = (Rows::EMPTY, MAX_HEIGHT / S::LANES);
    let staged = fill(&mut room.slots()[..if direct { 0 } else { depth }], [no_way; 4]);

    let mut end = map.cols();
    while end > 0 {
        // A last, narrower block overlaps the one before it, and leaves those columns out.
        let width = end.min(4);
        end -= width;
        let mut below = [no_way; 4];
        for (chunk, side) in side.chunks(depth).enumerate() {
            let offset = (rows - 1 - chunk * depth) as isize * layout.row_stride
                + end as isize * layout.col_stride;
            let place = Place { offset, ..place };
            if !direct {
                let (walls, staged) = (window.walls(walls), &mut staged[..side.len()]);
                // SAFETY: each lane points at a map of the stack, and `offset` at a block that
                // lies inside it, as a map has at least four columns.
                unsafe { stage(simd, &map, walls, &{ place }, staged) }.then_some(())?;
            }
            let cells = inlined!(|row: usize| {
                for line in 0..S::LANES / 4 {
                    simd.prefetch(ahead.wrapping_add(64 * line));
                }
                ahead = ahead.wrapping_add(4 * S::LANES * map.cell_size());
                if direct {
                    // SAFETY: as above, and `direct` says that the cells are adjacent `i32`.
                    unsafe { Reader::new(simd, None).row::<i32>(&place, row) }
                } else {
                    staged[row]
                }
            });
            let (limit, sides) = (window.limit, Sides { right: side, left: side, idle: None });
            below = match window.mode {
                CAPPED => climb::<S, CAPPED>(simd, limit, width, below, sides, cells, |_, _| {}),
                WALLED => climb::<S, WALLED>(simd, limit, width, below, sides, cells, |_, _| {}),
                _ => climb::<S, FLOOR>(simd, limit, width, below, sides, cells, |_, _| {}),
            }?;
        }
    }
    Some(side[rows - 1].get())
}
