//! How a route is found: in a few passes of the lanes, in one leaf, or through slabs.

use super::{SINGLE_ROWS, is_column_major, memory::is_near_multiple};
use crate::kernel::narrow;
use crate::kernel::simd::{route, source::PITCH_LIMIT};
use crate::{arch::is_known_newest_amd, hints::apart, map::Map, rules::Rules};

/// A leaf takes a byte of stack for each cell. From about 64 x 64, it is faster to halve it in lanes.
pub const LEAF_CELLS: usize = 4096;
/// The longest edge of a leaf. A higher leaf is solved in bands.
pub const LEAF_SIDE: usize = 128;

/// On a map this narrow, a sweep before the leaves saves less than it costs. A byte for each of its
/// cells is also within the four values a row that the C header allows a route.
const ONE_LEAF_COLS: usize = 30;

/// The most rows of a leaf of so many columns on the stack.
pub fn leaf_rows(cols: usize) -> usize {
    if cols > LEAF_SIDE { 0 } else { LEAF_CELLS / cols }
}

/// Whether a route of packed `i32` cells under the plain rules is a short line, or is read from a table that `narrow.rs` fills.
#[inline(always)]
pub fn routes_from_registers(map: &Map) -> bool {
    let widest = if map.rows() == 1 { TABLE_ROUTE_ROWS } else { narrow::TABLE_COLS };
    map.cols() <= widest && map.rows() <= TABLE_ROUTE_ROWS
}
/// That table is on the stack.
pub const TABLE_ROUTE_ROWS: usize = 32;

/// The values of scratch with which lanes find the route, if they should. That is for one pass if it is within
/// what the C header allows a route, and else is all that it allows.
#[inline(always)]
pub fn routes_in_lanes(map: &Map, rules: Rules) -> Option<usize> {
    // Slabs read the plainest cells in place, even if they are stored by columns. That beats a third pass over staged ones.
    let is_plainest = is_column_major(map) && rules.is_plain() && map.cell_size() == 4;
    let turned = &mut None;
    let (map, rules) = route::as_read(map, rules, turned);
    let (rows, cols) = (map.rows(), map.cols());
    (cols < PITCH_LIMIT && repays_lanes(map, rules)).then_some(())?;
    let wanted = route::scratch_len(map, rules, SINGLE_ROWS);
    let len = wanted.min(rows.max(cols).saturating_mul(4));
    repays_passes(wanted + if is_plainest { wanted / 2 } else { 0 }, len).then_some(len)
}

/// Whether those lanes can read the cells in place, if no rule can bind.
#[inline(always)]
pub fn can_route_in_place(map: &Map) -> bool {
    map.cell_size() == 4 && map.has_adjacent_cells() && map.has_rows_in_order()
}

/// Whether they should stage them even so. Where sixteen rows would share a set of the L1 cache, a Zen 3 is a quarter faster for
/// it. A Zen 5, whose sets have twelve ways and not eight, is as much slower.
#[inline(always)]
pub fn stages_route(map: &Map) -> bool {
    is_near_multiple(map.layout().row_stride as usize, 4096, 0..=8)
        && map.rows() >= 16
        && !is_known_newest_amd()
}

/// Whether lanes should find a route whose bits take `wanted` room, if there is only so much `room`. Each further pass
/// solves what is left of the map again, so three cost about two sweeps at worst.
#[inline(always)]
pub fn repays_passes(wanted: usize, room: usize) -> bool {
    wanted <= room.saturating_mul(3)
}

/// The cells that repay one pass in eight lanes, beyond some rows and columns. Four lanes need twice as many.
const FEWEST_CELLS: usize = 56 * 16 / SINGLE_ROWS;

/// Whether one pass in lanes is faster than the scalar kernel, by about a tenth or more. A leaf is slower than a solve,
/// so that is on smaller and thinner maps than `suits_lanes` takes.
#[inline(always)]
fn repays_lanes(map: &Map, rules: Rules) -> bool {
    // So many rows and columns only pay for ramps and idle lanes. They are more where the scalar kernel is fastest,
    // and where staging is slowest.
    let size = map.cell_size();
    let unpaid = 2 + 2 * usize::from(rules.is_plain() && size >= 4) + size / 8;
    let [rows, cols] = [map.rows(), map.cols()].map(|side| side.saturating_sub(unpaid));
    // Rows that are short or have gaps are staged a cell at a time.
    let fewest_cols = match map.has_gaps() {
        true if size == 8 => 48,
        true => 24,
        false if map.is_one_run() => 4,
        false => 8,
    };
    rows.saturating_mul(cols) >= FEWEST_CELLS && map.cols() >= fewest_cols
}

/// Whether a whole map can be one leaf on the stack.
#[inline(always)]
pub fn is_whole_leaf(map: &Map) -> bool {
    map.rows().max(map.cols()) <= LEAF_SIDE && map.rows() * map.cols() <= LEAF_CELLS
}

/// Whether it should, by a test that is cheap enough for the smallest maps. To this, one that is stored by columns has gaps.
#[inline(always)]
pub fn prefers_whole_leaf(map: &Map, rules: Rules) -> bool {
    is_whole_leaf(map) && (apart(map.len() < FEWEST_CELLS) || !repays_lanes(map, rules))
}

/// Whether a leaf of so many `cells` is so thin that a walk through it seldom turns. A predicted branch is then faster than a
/// conditional move, which must wait for its cell.
#[inline(always)]
pub fn walks_by_branches(cells: usize, cols: usize) -> bool {
    cells > 5 * cols * cols || 5 * cells < cols * cols
}

/// Whether a part is a leaf, perhaps in so many values of `scratch`.
pub fn is_leaf(rows: usize, cols: usize, scratch: usize) -> bool {
    rows <= leaf_rows(cols)
        || (cols <= ONE_LEAF_COLS && rows.div_ceil(8).saturating_mul(cols) <= scratch)
}

/// The values of scratch that a route takes from the heap: enough for one leaf, or else for an edge
/// under each square slab.
pub fn route_scratch(short: usize, long: usize) -> usize {
    let one_leaf =
        if short <= ONE_LEAF_COLS { (long.div_ceil(8) + 1).saturating_mul(short) } else { 0 };
    one_leaf.max(long.saturating_add(short.saturating_mul(3)))
}

/// The edges to keep when a part is cut into slabs, with room for `spare` more than halving takes.
/// Each level of cuts is another sweep, so there is one level if possible. Else half of the room is
/// left for the next.
pub fn slab_edges(rows: usize, cols: usize, spare: usize) -> usize {
    let wanted = (rows - 1) / leaf_rows(cols).max(cols);
    if wanted <= 1 + spare { wanted.max(1) } else { 1 + spare.div_ceil(2) }
}
