//! Which of the kernels with next to no set-up takes packed `i32` cells under the plain rules.

use super::{L3_CELLS, PANELLED_COLS, SINGLE_ROWS, feeds_single, is_near_multiple};
use crate::arch::{Backend, Width, is_early_amd, is_known_newest_amd, is_zen_3};
use crate::{hints::apart, kernel::narrow};

pub enum Direct {
    /// `narrow.rs`, with a row or a column in registers.
    ByRows,
    ByColumns,
    /// `packed::Single`, or for long rows `Relayed`.
    Single,
    /// `packed::Packed`, which may refuse.
    Packed,
}

/// The sides may be any numbers. If it chooses `narrow.rs`, their product fits 32 bits.
#[inline(always)]
pub fn direct(rows: usize, cols: usize) -> Direct {
    let widest = widest()[rows.min(HEIGHTS - 1)];
    if rows >= FEWEST_LANE_ROWS && cols > widest.into() {
        if rows <= SINGLE_ROWS { Direct::Single } else { Direct::Packed }
    } else if rows.wrapping_sub(1) | cols.wrapping_sub(1) >= 1 << 23 {
        Direct::Packed
    } else if rows <= narrow::ROWS && cols > narrow::ROWS {
        Direct::ByColumns
    // From memory, a Zen 2 gains by the prefetches that only lanes make.
    } else if apart(rows > L3_CELLS / 3) && cols >= 4 && is_early_amd() {
        Direct::Packed
    } else {
        Direct::ByRows
    }
}

/// `direct` in a few instructions, for the maps that cannot afford more. It knows only `narrow.rs`.
#[inline(always)]
pub fn direct_if_small(rows: usize, cols: usize) -> Option<Direct> {
    match rows.wrapping_sub(1) | cols.wrapping_sub(1) {
        ..8 => Some(Direct::ByRows),
        32.. => None,
        _ if cols > WIDEST[0][rows % HEIGHTS].into() => None,
        _ => Some(if rows > narrow::ROWS { Direct::ByRows } else { Direct::ByColumns }),
    }
}

/// The same for the small maps that lanes take. Those suit them on any CPU, and are too small for threads.
#[inline(always)]
pub fn direct_if_small_in_lanes(rows: usize, cols: usize) -> Option<Direct> {
    let widest = widest();
    (apart(rows | cols < HEIGHTS) && apart(cols > widest[rows].into()))
        .then_some(if rows <= SINGLE_ROWS { Direct::Single } else { Direct::Packed })
}

/// This CPU's row of `WIDEST`. Asking the CPU would give the caller registers to save. The choice of lanes asks it, in time
/// for the next call.
#[inline(always)]
fn widest() -> &'static [u8; HEIGHTS] {
    &WIDEST[usize::from(is_known_newest_amd())]
}

/// Whether to leave to a tile or a panel what `Single` could take. Their floorless step makes a Zen 5 up to a quarter
/// faster than `Relayed`. On shorter rows they gain a tenth, but lose more if another thread shares the core. With a row to a lane,
/// one strip is the faster. So it is from memory on 13 to 15 rows, by up to a quarter, as the hardware then follows its whole rows.
#[inline(always)]
pub fn passes_over_single(rows: usize, cols: usize) -> bool {
    (641..PANELLED_COLS).contains(&cols)
        && (9..=SINGLE_ROWS).contains(&rows)
        && !((13..=15).contains(&rows) && rows * cols > L3_CELLS)
        && is_known_newest_amd()
}

/// Whether a map that would suit one strip should go to a panel, as all its rows share a set of the L1 cache. From memory, a
/// panel's strips ask ahead in ways that leave room there. A Zen 3 is the faster in one strip even so.
#[inline(always)]
pub fn overflows_from_memory(rows: usize, cols: usize) -> bool {
    let overflows_set = rows > 11 && is_near_multiple(cols, 1024, 0..=2)
        || rows > 13 && is_near_multiple(cols, 1024, -1..=3);
    overflows_set && rows.saturating_mul(cols) > L3_CELLS && !is_zen_3()
}

/// From this width on, a relay repays its longer ramps. On long rows, it makes a Zen 3 a fifth to a quarter faster than `Single`.
pub const RELAYED_COLS: usize = 160;
/// The usual gap of a relay. A slot is read so long after it was written that the store has reached the cache.
const GAP: usize = 16;
/// The gap that parts the halves of a strip whose rows would overflow a set.
pub const WIDE_GAP: usize = 64;

/// How `Relayed` is to take a map.
#[derive(Clone, Copy)]
pub struct Relay {
    /// In columns: a power of two, from 4 to `WIDE_GAP`.
    pub gap: usize,
    /// Whether to ask memory for the rows ahead of their loads, if there are more than eight.
    pub asks: bool,
}

/// For a map of at least `RELAYED_COLS` that suits one strip, unless `Single` is the faster.
#[inline(always)]
pub fn relay(backend: Backend, rows: usize, cols: usize) -> Option<Relay> {
    let asks = feeds_single(rows, cols);
    let is_crowded = rows > 10 && is_near_multiple(cols, 1024, -1..=7);
    // At these widths, the rows' own drift would undo either gap.
    if is_crowded && is_near_multiple(cols, 1024, 5..=7) && !asks {
        return None;
    }
    // On short rows, a Zen 5 gains a twentieth by half the gap. With a row to a lane, it is up to a fifth faster in `Single`.
    let is_zen_5 = is_known_newest_amd();
    let gap = if is_crowded { WIDE_GAP } else { GAP >> u32::from(is_zen_5) };
    (backend.lanes(Width::Few) == 8 && (rows > 8 || !is_zen_5)).then_some(Relay { gap, asks })
}

/// Whether `Single`, with as many rows as lanes, should give one to each, which halves the loads. On short rows, the shorter
/// ramps of two to a lane gain more than that: about an eighth on a Zen 5.
#[inline(always)]
pub fn is_flat_single(cols: usize) -> bool {
    cols > 16
}

/// `narrow.rs` takes lower maps at any width.
const FEWEST_LANE_ROWS: usize = 4;
/// For each height, the widest map that `narrow.rs` takes: on most CPUs, and on a Zen 5. The last serves all higher maps.
static WIDEST: [[u8; HEIGHTS]; 2] = [Crossing::USUAL.widest(), Crossing::ZEN_5.widest()];
const HEIGHTS: usize = 64;

/// Where lanes overtake `narrow.rs`.
struct Crossing {
    /// At any height, from this width on.
    cols: usize,
    /// With a row to a lane, from so many cells. Those of `free_rows` rows do not count.
    flat: usize,
    free_rows: usize,
    /// With eight rows, from this width on.
    eight: usize,
    /// In one strip, from so many cells.
    single: usize,
    /// The same in more strips, which are mostly ramps. The cells of `free_cols` columns do not count.
    packed: usize,
    free_cols: usize,
}

impl Crossing {
    /// Its vector instructions take two cycles, which shallow strips cannot hide.
    const ZEN_5: Self =
        Self { cols: 7, flat: 60, free_rows: 3, eight: 10, single: 90, packed: 140, free_cols: 3 };
    /// For all other CPUs, with eight lanes or four. On x86 it is never the later of the two, so `direct_if_small` is always right.
    const USUAL: Self = match cfg!(target_feature = "sse2") {
        true => Self {
            cols: 5,
            flat: 60,
            free_rows: 2,
            eight: 10,
            single: 90,
            packed: 126,
            free_cols: 2,
        },
        false => Self {
            cols: 7,
            flat: 84,
            free_rows: 2,
            eight: 14,
            single: 90,
            packed: 140,
            free_cols: 3,
        },
    };

    const fn widest(&self) -> [u8; HEIGHTS] {
        let (mut widest, mut rows) = ([u8::MAX; HEIGHTS], FEWEST_LANE_ROWS);
        while rows < HEIGHTS {
            match self.is_scalar(rows, widest[rows] as usize) {
                true => rows += 1,
                false => widest[rows] -= 1,
            }
        }
        widest
    }

    const fn is_scalar(&self, rows: usize, cols: usize) -> bool {
        if cols < self.cols {
            true
        } else if rows == narrow::ROWS {
            cols < self.eight
        } else if rows < narrow::ROWS {
            (rows - self.free_rows) * cols < self.flat
        } else if rows <= SINGLE_ROWS {
            cols <= narrow::COLS && rows * cols < self.single
        } else {
            cols <= narrow::COLS && rows * (cols - self.free_cols) < self.packed
        }
    }
}
