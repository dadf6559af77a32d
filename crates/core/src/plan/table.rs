//! The kernels in which a table is its own edge: `simd/table.rs` for a plain map, and `in_table` for any.

use super::{IN_ORDER_BYTES, LEAN, LONG_COLS, SCALAR_ROWS, TILE_ROWS, packed_lead, prefetches_far};
use super::{crew, is_column_major, repays_gaps, streams_table, transposes_scalar_whole};
use crate::arch::{Width, is_known_newest_amd, is_recent_amd};
use crate::kernel::tile::{Job, Next};
use crate::{hints::apart, layout::Layout, map::Map, rules::Rules};

/// As `transposes_scalar_whole`, but there is no edge, so long rows of the `table` stay rows.
#[inline(always)]
pub fn transposes_scalar_table(table: Layout, map: &Map) -> bool {
    transposes_scalar_whole(map) && (map.cols() < map.rows() || is_across(table))
}

/// Whether the runs of memory in `table` are its columns.
#[inline(always)]
pub fn is_across(table: Layout) -> bool {
    table.col_stride.unsigned_abs() != 8
}

/// So many cells of a table stay in the L1 cache from their copy until they are solved.
pub const TABLE_PIECE_CELLS: usize = 2048;

/// The rows and columns of such a piece. It has whole passes, and whole rows of the `table` if those stay in the L2
/// cache, as the next piece can then be prefetched as one stream.
#[inline(always)]
pub fn table_piece(table: Layout, map: &Map) -> (usize, usize) {
    let along = (if is_across(table) { map.rows() } else { map.cols() }).clamp(1, 4096);
    let across = (TABLE_PIECE_CELLS / SCALAR_ROWS / along).max(1) * SCALAR_ROWS;
    if is_across(table) { (along, across) } else { (across, along) }
}

/// The cells that each step of traced strips must take, to outrun `in_table`. That is fastest where it copies no cells.
/// The vectors of a Zen 5 gain more on it than a Xeon's.
#[inline(never)]
pub fn table_cells_per_step(rules: Rules, cell_size: usize) -> usize {
    match rules {
        _ if rules.is_plain() => 9,
        _ if rules.is_plain_reach() && cell_size == 4 => 11,
        _ if is_recent_amd() => 8,
        _ => 9,
    }
}

/// No lanes fill a plain table of fewer packed `i32` cells faster than `in_table` does.
const FEWEST_TABLE_CELLS: usize = 384;

/// Whether such a table goes straight to `in_table`. With so few rows or columns, no strip takes `table_cells_per_step`.
#[inline(always)]
pub fn is_scalar_table(map: &Map) -> bool {
    map.cols() < 18 || map.rows() <= 8 || map.len() < FEWEST_TABLE_CELLS
}

/// Whether `simd/table.rs` has a copy for so many lanes. Four lanes with one row each would wait for their own steps, so
/// only the tests have those.
#[inline(always)]
pub const fn has_table_copy(lanes: usize) -> bool {
    lanes == 8 || cfg!(test) && lanes == 4
}

/// Its strips are half as high as traced ones, so on smaller maps it loses more to the ramps than it gains.
#[inline(always)]
pub fn suits_table_as_edge(map: &Map) -> bool {
    let (rows, cols) = (map.rows(), map.cols());
    !LEAN
        && apart(cols >= 20)
        && rows > if cols < 24 { TILE_ROWS } else { 8 }
        && map.len() >= FEWEST_TABLE_CELLS
}

/// Neither kernel starts threads, but on a plain map each is as fast as a sweep with two. Counting the CPUs reads
/// files, so that comes last.
#[inline(always)]
pub fn shares_table(job: &Job, map: &Map) -> bool {
    let matched = if job.rules.is_plain() { 2 } else { 1 };
    job.threads > matched && crew(job.threads, map.len()) > matched
}

/// Only a sweep's stores go past the caches. On Zen 3 it is the slower all the same.
#[inline(always)]
pub fn sweeps_table(job: &Job, map: &Map) -> bool {
    streams_table(map, Next { map, cells: map.len() })
        && (job.backend.is_auto_on_intel_avx512() || is_recent_amd())
}

/// Whether the scalar kernel should take the table, as there are no lanes for it. It is up to twice as fast as a scalar sweep.
#[inline(always)]
pub fn falls_back_to_scalar_table(job: &Job, map: &Map) -> bool {
    !is_column_major(map)
        && (job.backend.lanes(Width::Few) == 0 || is_table_with_gaps(map, job.rules))
}

/// Whether lanes would lose to that kernel, as they must stage the cells one by one.
#[inline(always)]
pub(super) fn is_table_with_gaps(map: &Map, rules: Rules) -> bool {
    map.has_gaps() && !repays_gaps(map, rules, true)
}

/// Where needs outgrow the lanes, scalar code takes so many rows before they try again, and each later time four
/// times as many. So few strips are lost if they never fit again, and few rows are slow after one extreme cell.
pub const FIRST_SETBACK: usize = 4 * SETBACK_ROWS;
/// It takes so many of them at a time. x86-64 has no registers for more.
pub const SETBACK_ROWS: usize = 3;

/// How many of these `rows` scalar code should solve first, so that the rest fill strips of this `height`. It must solve one.
/// Two more cost less than another strip. On a Zen 5, where a vector instruction takes at least two cycles, so do
/// any that have at most 170 cells in all.
#[inline(always)]
pub fn bottom_table_rows(rows: usize, cols: usize, height: usize) -> usize {
    let spare = (rows - 1) % height;
    1 + if spare <= 2 || spare * cols <= 170 && is_known_newest_amd() { spare } else { 0 }
}

/// Whether `small::solve` should ask for a large table during a strip's turns, and not while it records the strip. On a Zen 5, that
/// gains a tenth in the caches. But with longer rows of cells to ask for in the same turns, it loses up to a half from memory.
#[inline(never)]
pub fn asks_in_turns(map: &Map) -> bool {
    prefetches_far(map) && !(map.cols() * map.cell_size() > 256 && is_known_newest_amd())
}

/// How many rows up and columns back to ask for a `table` that `is_across`, in a strip of so many `rows`. That is the next strip, unless the
/// columns are so short that they make one run of memory.
#[inline(always)]
pub fn lead_across(table: Layout, rows: usize) -> (usize, isize) {
    if table.col_stride.unsigned_abs() <= 512 { (0, 96) } else { (rows, 0) }
}

/// How far ahead a strip of `simd/table.rs` asks for memory. Where a lead is 0, it does not ask.
#[derive(Clone, Copy, Default)]
pub struct TableLeads {
    /// In columns, along each lane's row of the table. On short rows that is the next strip.
    pub values: usize,
    /// The same along its row of the map.
    pub cells: usize,
    /// In bytes, for one stream down the map. Another leads by as many cells down the table.
    pub stream: usize,
}

/// For strips of this `height`. Streams fetch the next strip, so they serve only where the L2 cache holds two. They cost a Zen 5 next to
/// nothing if a cache holds the map, and double its speed on short rows if none does.
#[inline(always)]
pub fn table_leads(rows: usize, cols: usize, height: usize) -> TableLeads {
    let (none, cells) = (TableLeads::default(), rows * cols);
    let values = if cols <= 128 { height * cols } else { 48 };
    match (cols > LONG_COLS, is_known_newest_amd()) {
        _ if cells <= 4096 => none,
        (true, true) => TableLeads { values: 96, cells: 96, ..none },
        (true, false) => TableLeads { values, ..none },
        (false, true) => TableLeads { stream: 4 * height * cols + IN_ORDER_BYTES / 2, ..none },
        (false, false) => TableLeads { values, stream: packed_lead(cells, cols, height), ..none },
    }
}
