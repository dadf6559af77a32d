//! How a sweep is cut, and how many threads share it.

use super::{TILE_COLS, TILE_ROWS, is_column_major, is_plain_and_adjacent, transposes_sweep};
use crate::arch::is_newest_amd;
use crate::{area::Area, kernel::simd::vector::MAX_LANES, kernel::tile::Job, map::Map};
use core::ops::Range;

/// The most rows of a pass, whose side is on the stack. Lanes take a column-major tile transposed, so
/// this is their row length there.
pub const PASS_ROWS: usize = 512;

#[cfg(any(unix, windows))]
pub const MAX_THREADS: usize = 64;

/// The rows that a panel hands on at a time. All threads but one wait for the first piece, so it is just the
/// highest strip.
pub const PIECE_ROWS: usize = 4 * MAX_LANES;

/// The same where a crew `tries_touching`. It is one shallow strip, as the touched rows of two would crowd the L2 cache.
pub const TOUCHED_ROWS: usize = 2 * MAX_LANES;

/// So many pieces lie between two that try the other way. Those then cost under a hundredth of the time.
pub const SETTLED_PIECES: u32 = 32;
/// So many come before the first try, and after one that has won, which may have been luck.
pub const UNSETTLED_PIECES: u32 = 2;

/// The cells of a load and of a turn. All panels but the rightmost are a multiple of this wide. So their loads are aligned
/// if the map's are, and their strips can hold. The parts of an edge join at such a multiple too.
const PANEL_UNIT: usize = 4;

/// The cells that repay the start of a thread.
pub(super) const THREAD_CELLS: usize = 1 << 20;

/// A wait is normally shorter than a tile. A longer one means that the other thread has lost its CPU,
/// and may need this one's.
#[cfg(any(unix, windows))]
pub const YIELDS_BEFORE_NAP: u32 = 500;

/// How a sweep is cut and shared.
pub struct Tiling {
    pub height: usize,
    pub width: usize,
    /// The threads, at least 1.
    pub crew: usize,
}

impl Tiling {
    #[inline]
    pub fn new(map: &Map, threads: usize) -> Self {
        let (height, width) = largest_tile(map);
        let (height, narrowest) = (even_cut(map.rows(), height), width / 4);
        let crew = match threads {
            1 => 1,
            _ => tile_crew(map, crew(tile_crew(map, threads), map.len())),
        };
        let width =
            if crew > 1 { (map.cols() / (2 * crew)).clamp(narrowest, width) } else { width };
        Self { height, width: even_cut(map.cols(), width), crew }
    }

    /// For the transposed map, in passes of panels, above a side that has two rows to a value. The widest passes are the
    /// fastest. Each thread has these `rooms`, as for `widest_pass`. The crew `touches` if it `tries_touching`.
    #[inline(never)]
    pub fn of_panels(cols: usize, crew: usize, rooms: [usize; 2], touches: bool) -> Self {
        let passes = cols.div_ceil(widest_pass(rooms)).next_multiple_of(crew);
        Self {
            height: cols.div_ceil(passes).next_multiple_of(PANEL_UNIT),
            width: if touches { TOUCHED_ROWS / 2 } else { PIECE_ROWS / 2 },
            crew,
        }
    }
}

/// Whether such a `crew` on panels should see if it gains by `touching.rs`. A lone thread loses by it, and only a Zen 5 has been timed.
#[inline(always)]
pub fn tries_touching(crew: usize) -> bool {
    crew > 1 && is_newest_amd()
}

/// Tiles are longest in the direction of memory.
#[inline(always)]
fn largest_tile(map: &Map) -> (usize, usize) {
    if is_column_major(map) { (PASS_ROWS, TILE_ROWS) } else { (TILE_ROWS, TILE_COLS) }
}

/// How many of so many `threads` can share the tiles of a sweep. They follow one another along the edge, each on a pass of its
/// own, and with two stretches of edge for each they seldom wait. With one, and the narrowest tiles, two or three threads are
/// slower than one.
#[inline(never)]
fn tile_crew(map: &Map, threads: usize) -> usize {
    let (height, width) = largest_tile(map);
    let stretches = map.cols() / (width / 4);
    match threads.min(map.rows().div_ceil(height)).min(stretches) {
        few @ ..4 => few.min(stretches / 2).max(1),
        many => many,
    }
}

/// Whether at least the `fewest` of these `threads` would share the tiles of a whole map. The CPUs are counted last, as that
/// reads files.
#[inline(never)]
pub(super) fn has_tile_crew(map: &Map, threads: usize, fewest: usize) -> bool {
    let map = &if transposes_sweep(map) { map.transposed() } else { *map };
    let most = tile_crew(map, threads.min(map.len() / THREAD_CELLS));
    most >= fewest && tile_crew(map, crew(most, map.len())) >= fewest
}

/// For a thread that has room for the edge of `stack_cols` on its stack, and for that of `lent_cols` in scratch.
#[inline(always)]
pub fn widest_pass([stack_cols, lent_cols]: [usize; 2]) -> usize {
    useful(lent_cols) + stack_cols
}

/// The columns of the pass that the tiling puts at these `cols` of a map of this `width`. The tiling cuts from the right.
#[inline(always)]
pub fn pass_cols(cols: Range<usize>, width: usize) -> Range<usize> {
    cols.start.next_multiple_of(PANEL_UNIT)..cols.end.next_multiple_of(PANEL_UNIT).min(width)
}

/// How many of a panel's `cols` have their edge on the stack. The scratch has the others, which are none, all, or more than
/// the longest ramp.
#[inline(always)]
pub fn left_part_cols(cols: usize, [stack_cols, lent_cols]: [usize; 2]) -> usize {
    match lent_cols {
        _ if cols <= lent_cols => 0,
        _ if cols <= stack_cols => cols,
        _ => (cols - useful(lent_cols)).next_multiple_of(PANEL_UNIT),
    }
}

/// Those of `lent_cols` that are worth a join.
#[inline(always)]
fn useful(lent_cols: usize) -> usize {
    if lent_cols > TILE_COLS { lent_cols - lent_cols % PANEL_UNIT } else { 0 }
}

/// The size that cuts `len` into nearly equal pieces of whole strips, and of at most `most`.
#[inline(never)]
fn even_cut(len: usize, most: usize) -> usize {
    if len <= most {
        return len;
    }
    len.div_ceil(len.div_ceil(most)).next_multiple_of(32).min(most)
}

/// How many of the job's threads the cells of `area` can repay, whatever its shape and the CPUs. The plainest cells take half
/// the time of others, and are mostly bound by memory. Up to eight million of them take a Zen 4 longer on two threads.
#[inline(always)]
pub fn repaid_threads(job: &Job, area: &Area) -> usize {
    let is_plainest = !area.has_table() && is_plain_and_adjacent(area.map(), job.rules);
    job.threads.min((area.map().len() / THREAD_CELLS) >> if is_plainest { 2 } else { 0 }).max(1)
}

/// How many of the `wanted` threads are worth having for so many `cells`. At least 1.
#[inline]
#[cfg_attr(not(any(unix, windows)), allow(unused_variables))]
pub fn crew(wanted: usize, cells: usize) -> usize {
    // Threads wait for each other, so more of them than CPUs would only queue.
    #[cfg(any(unix, windows))]
    if let useful @ 2.. = wanted.min(cells / THREAD_CELLS).min(MAX_THREADS) {
        return useful.min(crate::platform::cpus());
    }
    1
}
