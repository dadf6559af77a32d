//! Writes a trace to any table. That of a column-major map has its columns in runs of memory, and gets
//! four rows at a time.

use super::Traced;
use crate::hints::{four, in_steps, inlined, unrolled};
use crate::kernel::simd::vector::{Lane, Quad, Simd};
use core::ops::Range;

#[inline(always)]
pub fn write<S: Simd>(simd: S, traced: &Traced<S::Lane>) {
    run!(simd, {
        // To keep the library small, 64-bit lanes have no such copy.
        let has_runs = S::Lane::BITS == 32 && traced.table.row_stride.unsigned_abs() == 8;
        let mut shared = 0..0;
        for row in 0..traced.rows {
            let (lanes, Range { start, end }) = traced.row(row);
            if row % 4 == 0 {
                shared = traced.row(row + 3).1.start..end;
                if !has_runs || row + 4 > traced.rows || shared.len() < S::Wide::LANES {
                    shared = 0..0;
                } else {
                    // SAFETY: no row starts or ends before the one below it, so all four have these columns.
                    unsafe { four_rows(simd.wide(), *traced, row, shared.clone()) };
                }
            }
            for cols in [start..shared.start, shared.end.max(start)..end] {
                if !cols.is_empty() {
                    let (from, to) =
                        (lanes.wrapping_offset(cols.start), traced.slot(row, cols.start));
                    // SAFETY: the row has those columns.
                    unsafe { traced.one_by_one(from, to, cols.end - cols.start) };
                }
            }
        }
    })
}

/// # Safety
/// The trace has these `cols`, at least a vector of them, of four rows from `row` up. Their values in a
/// column are next to each other.
#[inline(always)]
unsafe fn four_rows<W: Simd<Lane = i64>>(
    wide: W,
    traced: Traced<impl Lane>,
    row: usize,
    cols: Range<isize>,
) {
    let Traced { table, direction, zero, .. } = traced;
    let rows = four(inlined!(|index| row + if table.row_stride > 0 { index } else { 3 - index }));
    let lanes =
        four(inlined!(|index: usize| traced.row(rows[index]).0.wrapping_offset(cols.start)));
    let first = traced.slot(rows[0], cols.start);
    // SAFETY: as promised by the caller.
    let step = inlined!(|col: usize| unsafe {
        let quads = wide.transpose(four(inlined!(|index: usize| {
            let [lanes, _] = wide.load(lanes[index].add(col));
            let fall = wide.mul(lanes, wide.constant(-direction));
            traced.or_dead(wide, lanes, wide.sub(wide.constant(zero), fall))
        })));
        unrolled!(W::LANES / 4, |part: usize| unrolled!(4, |index: usize| {
            let to = first.byte_offset((col + 4 * part + index) as isize * table.col_stride);
            to.cast::<Quad<W>>().write(W::lanes(&[quads[index]]).as_chunks().0[part]);
        }));
    });
    in_steps(cols.len(), W::LANES, step);
}
