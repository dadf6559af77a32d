//! When and how `simd/table.rs` writes a table straight from the lanes.

use super::{LEAN, is_shared, streams_table};
use crate::arch::is_recent_amd;
use crate::kernel::tile::{Job, Next};
use crate::{hints::apart, map::Map};

/// Whether it has a copy for so many lanes. Four lanes with one row each would wait for their own steps, so
/// only the tests have those.
#[inline(always)]
pub const fn has_table_copy(lanes: usize) -> bool {
    lanes == 8 || cfg!(test) && lanes == 4
}

/// Its strips are half as high as traced ones, so on smaller maps it loses more to the ramps than it gains.
#[inline(always)]
pub fn suits_table_in_lanes(map: &Map) -> bool {
    !LEAN && apart(map.cols() >= 24) && map.rows() > 8 && map.len() >= 384
}

/// It starts no threads, and its stores cannot go past the caches. Up to Zen 3 it is the faster all the same.
#[inline(always)]
pub fn leaves_table_to_sweep(job: &Job, map: &Map) -> bool {
    is_shared(job, map.len())
        || streams_table(map, Next { map, cells: map.len() })
            && (job.backend.is_auto_on_intel_avx512() || is_recent_amd())
}

/// How many of these `rows` to leave to scalar code, where the rest fill strips of this `height`. Two cost less than
/// another strip.
#[inline(always)]
pub fn spare_table_rows(rows: usize, height: usize) -> usize {
    if rows % height <= 2 { rows % height } else { 0 }
}

/// How many values ahead each lane of a strip of this `height` should ask for the table, or else 0. On short rows
/// that is the next strip.
#[inline(always)]
pub fn table_lead(rows: usize, cols: usize, height: usize) -> usize {
    if rows * cols <= 4096 {
        0
    } else if cols <= 128 {
        height * cols
    } else {
        48
    }
}
