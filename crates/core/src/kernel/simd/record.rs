//! Copies the debts that a strip has traced to the table, as needs.

use super::{stage::Columns, vector::Simd, window::Window};
use crate::hints::{in_steps, inlined, opaque};
use crate::{area::Area, rules::NO_WAY};
use core::ops::Range;

/// Writes to the table of `area`, if it has one. `trace` has `columns` of each of the `rows`, from
/// the bottom up. Columns that lie outside the area are left out. `prefetch` asks for
/// the part of the table that comes next.
#[inline(always)]
pub fn record<S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    rows: Range<usize>,
    trace: &[S::Lane],
    columns: &Columns,
    prefetch: bool,
) {
    match (area.has_table(), window.ruled) {
        (true, true) => write::<S, true>(simd, window, area, rows, trace, columns, prefetch),
        (true, false) => write::<S, false>(simd, window, area, rows, trace, columns, prefetch),
        (false, _) => {}
    }
}

#[inline(always)]
fn write<S: Simd, const RULED: bool>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    rows: Range<usize>,
    trace: &[S::Lane],
    columns: &Columns,
    prefetch: bool,
) {
    run!(simd, {
        let (wide, step, cols, columns) =
            (simd.wide(), S::Wide::LANES, area.map().cols() as isize, *columns);
        let (Some(table), to_need, top) = (area.table(), window.to_need(), window.top().into())
        else {
            return;
        };
        assert!(rows.end <= area.map().rows() && trace.len() == rows.len() * columns.width);
        let (mut lanes, mut line) = (trace.as_ptr(), table.at(rows.end.wrapping_sub(1), 0));
        for row in 0..rows.len() {
            let first = columns.unclamped_start(row);
            let start = first.max(0);
            let len = (first + columns.width as isize).min(cols) - start;
            let from = opaque(lanes.wrapping_offset(start - first));
            // SAFETY: `len` columns from `start` on are in the trace and in the area, whose table is ours.
            unsafe {
                if len >= step as isize && table.col_stride == 8 {
                    let to = opaque(line.cast::<i64>().offset(start)).cast_mut();
                    if prefetch {
                        for line in 0..columns.width / 8 {
                            simd.prefetch(to.wrapping_sub(8 * line + 8).cast());
                        }
                    }
                    in_steps(
                        len as usize,
                        step,
                        inlined!(|col: usize| {
                            let [lanes, _] = wide.load(from.add(col));
                            let mut needs = wide.sub(lanes, wide.constant(to_need.wrapping_neg()));
                            if RULED {
                                needs = wide.select(
                                    wide.greater(lanes, wide.constant(top)),
                                    wide.constant(NO_WAY),
                                    needs,
                                );
                            }
                            to.add(col).cast::<<S::Wide as Simd>::V>().write_unaligned(needs);
                        }),
                    );
                } else {
                    let mut to = line.wrapping_offset(start * table.col_stride);
                    for col in 0..len {
                        let lane: i64 = from.offset(col).read().into();
                        to.cast_mut().cast::<i64>().write(if RULED && lane > top {
                            NO_WAY
                        } else {
                            lane.wrapping_add(to_need)
                        });
                        to = opaque(to.wrapping_offset(table.col_stride));
                    }
                }
            }
            (lanes, line) = (
                lanes.wrapping_add(columns.width),
                line.wrapping_offset(table.row_stride.wrapping_neg()),
            );
        }
    })
}
