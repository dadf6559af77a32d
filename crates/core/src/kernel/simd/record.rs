//! Copies the debts that a strip has traced to the table, as needs or as HP.

use super::vector::{Lane, Simd};
use super::{stage::Columns, window::Window};
use crate::area::Area;
use crate::hints::{in_steps, inlined, opaque};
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
        (true, _) if window.scale.falls() => {
            write::<S, true, true>(simd, window, area, rows, trace, columns, prefetch)
        }
        (true, false) if S::Lane::BITS == 32 => {
            write::<S, false, false>(simd, window, area, rows, trace, columns, prefetch)
        }
        (true, _) => write::<S, true, false>(simd, window, area, rows, trace, columns, prefetch),
        (false, _) => {}
    }
}

/// Reach has values that fall as the lanes rise, and a table that runs backwards.
#[inline(always)]
fn write<S: Simd, const RULED: bool, const REACH: bool>(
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
        let (Some(table), zero, top) = (area.table(), window.value_of_zero(), window.top().into())
        else {
            return;
        };
        let (dead, direction) = (window.scale.dead, if REACH { -1 } else { 1 });
        assert!(rows.end <= area.map().rows() && trace.len() == rows.len() * columns.width);
        let (mut lanes, mut line) = (trace.as_ptr(), table.at(rows.end.wrapping_sub(1), 0));
        for row in 0..rows.len() {
            let first = columns.unclamped_start(row);
            let start = first.max(0);
            let len = (first + columns.width as isize).min(cols) - start;
            let from = opaque(lanes.wrapping_offset(start - first));
            // SAFETY: `len` columns from `start` on are in the trace and in the area, whose table is ours.
            unsafe {
                if len >= step as isize && table.col_stride == 8 * direction {
                    let to = opaque(line.cast::<i64>().offset(direction * start)).cast_mut();
                    if prefetch {
                        for line in 0..columns.width / 8 {
                            simd.prefetch(
                                to.wrapping_offset(-direction * (8 * line + 8) as isize).cast(),
                            );
                        }
                    }
                    in_steps(
                        len as usize,
                        step,
                        inlined!(|col: usize| {
                            let [lanes, _] = wide.load(from.add(col));
                            let mut values = match REACH {
                                true => wide.sub(wide.constant(zero), lanes),
                                false => wide.sub(lanes, wide.constant(zero.wrapping_neg())),
                            };
                            if RULED {
                                values = wide.select(
                                    wide.greater(lanes, wide.constant(top)),
                                    wide.constant(dead),
                                    values,
                                );
                            }
                            let (to, values) = match REACH {
                                true => (to.sub(col + step - 1), wide.reverse(values)),
                                false => (to.add(col), values),
                            };
                            to.cast::<<S::Wide as Simd>::V>().write_unaligned(values);
                        }),
                    );
                } else {
                    let mut to = line.wrapping_offset(start * table.col_stride);
                    for col in 0..len {
                        let lane: i64 = from.offset(col).read().into();
                        to.cast_mut().cast::<i64>().write(if RULED && lane > top {
                            dead
                        } else {
                            zero.wrapping_add(direction as i64 * lane)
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
