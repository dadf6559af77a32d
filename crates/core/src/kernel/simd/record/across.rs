//! Writes a trace to any table. That of a column-major map has its columns in runs of memory, and gets four columns at a time.
//!
//! All rows of those columns are written before the next four. Columns that are a multiple of 2 KiB apart share sets of the L1
//! cache, so a line would be gone if the next rows came later. Each store has the two rows of one lane, which have the same
//! columns. In a table from `malloc`, such a store never straddles two lines, as one of four rows would.

use super::{LINE, Stores, Traced};
use crate::hints::{inlined, opaque, prefetch, unrolled};
use crate::kernel::simd::vector::{Lane, Simd};
use crate::plan;
use core::ops::Range;

#[inline(always)]
pub fn write<S: Simd>(simd: S, traced: &Traced<S::Lane>, stores: Stores) {
    run!(simd, {
        let Traced { columns, rows, cols, table, .. } = *traced;
        // A *block* has four columns. Here those that start at a multiple of 4, and one at the end, cover any row that is long enough.
        let has_blocks = (columns.first as usize | columns.lag | columns.width).is_multiple_of(4)
            || traced.is_whole();
        // To keep the library small, 64-bit lanes have no such copy.
        let has_pairs =
            S::Lane::BITS == 32 && table.row_stride.unsigned_abs() == 8 && columns.log_depth == 1;
        // From the top down, rows go singly until one can go with the row below it.
        for row in (0..rows).rev() {
            let (lanes, Range { start, end }) = traced.row(row);
            if has_pairs && has_blocks && row % 2 == 1 && start + 4 <= cols {
                // SAFETY: the table and the trace are as it asks.
                return unsafe { by_blocks(simd.wide().few(), *traced, row + 1, stores) };
            }
            let (from, to) = (lanes.wrapping_offset(start), traced.slot(row, start));
            // SAFETY: the row has those columns, if there are any.
            unsafe { traced.one_by_one(from, to, end - start) };
        }
    })
}

/// Writes the lowest so many `rows`, as far as blocks cover them.
///
/// # Safety
/// The trace has those rows, two to a lane, and the table has at least four columns. Their values in a column are next to each other.
#[inline(always)]
unsafe fn by_blocks<W: Simd<Lane = i64>>(
    wide: W,
    traced: Traced<impl Lane>,
    rows: usize,
    stores: Stores,
) {
    assert!(W::LANES == 4);
    let Traced { columns, cols, table, direction, zero, .. } = traced;
    // Which row of a lane comes first in memory.
    let (first, width) = (usize::from(table.row_stride < 0), columns.width);
    let (up, back) = plan::lead_across(table, traced.rows);
    // The rows that have the block. None starts or ends before the one below it.
    let mut within = 0..0;
    for col in (traced.row(0).1.start..traced.row(rows - 1).1.end).step_by(4) {
        let col = col.min(cols - 4);
        while within.end < rows && columns.unclamped_start(within.end) <= col {
            within.end += 2;
        }
        while columns.unclamped_start(within.start) + (width as isize) < col + 4 {
            within.start += 2;
        }
        let mut from = traced.row(within.start).0.wrapping_offset(col);
        let mut to = traced.slot(within.start + first, col);
        // Only one chunk has these columns of the lowest row. A strip's part of each ends in two new lines.
        if stores != Stores::Plain && within.start == 0 {
            unrolled!(4, |index: usize| unrolled!(2, |line: usize| {
                prefetch(traced.slot(up + LINE * (line + 1) - 1, col - back + index as isize))
            }));
        }
        for _ in within.clone().step_by(2) {
            let values = inlined!(|row: usize| {
                // SAFETY: both rows of the lane have these columns.
                let [lanes, _] = unsafe { wide.load(from.add(row * width)) };
                let fall = wide.mul(lanes, wide.constant(-direction));
                traced.or_dead(wide, lanes, wide.sub(wide.constant(zero), fall))
            });
            let (a, b) = (values(first), values(1 - first));
            let pairs = wide.transpose([a, b, a, b]);
            // SAFETY: likewise, so the table has their values.
            unrolled!(4, |index: usize| unsafe {
                let to = to.byte_offset(index as isize * table.col_stride).cast::<[i64; 2]>();
                to.write(W::lanes(&[pairs[index]]).as_chunks().0[0]);
            });
            from = opaque(from.wrapping_add(2 * width).wrapping_sub(columns.lag));
            to = opaque(to.wrapping_byte_offset(2 * table.row_stride)).cast_mut();
        }
    }
}
