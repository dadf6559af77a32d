//! A band of one long row of needs, as two halves whose steps overlap.
//!
//! The left half is first solved as if no route crossed the cut. A step keeps the order of needs, so the true need of a cell there
//! is the lesser of that one and the need of going right all the way to the cut. Where going right is no better, it is no better
//! from any cell further left, so the row is *mended* only that far. That is mostly a few cells. At worst it is the whole half,
//! and the row takes up to a quarter longer than it would in one piece.

use super::passes::{Kernel, Limits, read};
use crate::cell::with_cell_type;
use crate::error::{Error, Result, ensure};
use crate::rules::{NO_WAY, need_before};
use crate::{hints::opaque, map::Map};

/// # Safety
/// The `band` is one row of at least two cells, with a value in `edge` for each. The `kernel` is for needs, and for such cells.
#[inline(never)]
pub unsafe fn solve(band: &Map, edge: &mut [i64], limits: Limits, kernel: Kernel) -> Result {
    let (cells, half) = (band.layout(), edge.len() / 2);
    let cut = edge.len() - half;
    // SAFETY: both halves lie in the row, and in the edge.
    let (left, mut need) = unsafe {
        let strides = [cells.col_stride.wrapping_mul(cut as isize), cells.col_stride];
        kernel(&Map::unchecked(cells.origin, band.cell_size(), [2, half], strides), edge, limits)?;
        let need = *edge.get_unchecked(cut);
        (edge.get_unchecked_mut(..cut), need)
    };
    // A cell between the halves has not been solved, and so may also go down.
    if let Some(below) = left.get_mut(half) {
        need = need.min(core::mem::replace(below, NO_WAY));
    }
    for (col, slot) in left.iter_mut().enumerate().rev() {
        let address = opaque(cells.at(0, col));
        // SAFETY: it is a cell of the row, and of this type.
        let cell = with_cell_type!(band, T => unsafe { read::<T>(address) });
        if cell == limits.wall && limits.wall < 0 {
            break;
        }
        ensure(i32::try_from(cell).is_ok(), Error::Overflow)?;
        need = need_before(need, cell);
        if need as u64 >= limits.cap.min(*slot) as u64 {
            break;
        }
        *slot = need;
    }
    Ok(())
}
