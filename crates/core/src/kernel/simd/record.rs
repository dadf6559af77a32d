//! Copies the debts that a strip has traced to the table, as needs or as HP.

use super::vector::{Lane, Simd};
use super::{stage::Columns, window::Window};
use crate::area::Area;
use crate::hints::{in_steps, inlined, opaque, unrolled};
use core::ops::Range;

/// How the table reaches memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Stores {
    Plain,
    /// The part that comes next is asked for.
    Prefetched,
    /// Whole cache lines go past the caches, which saves reading them first.
    Streamed,
}

/// The values in a cache line.
const LINE: usize = 8;

/// Writes to the table of `area`, if it has one. `trace` has `columns` of each of the `rows`, from
/// the bottom up. Columns that lie outside the area are left out.
#[inline(always)]
pub fn record<S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    rows: Range<usize>,
    trace: &[S::Lane],
    columns: &Columns,
    stores: Stores,
) {
    match (area.has_table(), window.ruled) {
        (true, _) if window.scale.falls() => {
            write::<S, true, true>(simd, window, area, rows, trace, columns, stores)
        }
        (true, false) if S::Lane::BITS == 32 => {
            write::<S, false, false>(simd, window, area, rows, trace, columns, stores)
        }
        (true, _) => write::<S, true, false>(simd, window, area, rows, trace, columns, stores),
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
    stores: Stores,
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
            let (len, from) = (len.max(0) as usize, opaque(lanes.wrapping_offset(start - first)));
            let to =
                opaque(line.wrapping_offset(start * table.col_stride)).cast::<i64>().cast_mut();
            // SAFETY: `len` columns from `start` on are in the trace and in the area, whose table is ours.
            // Streams go to whole lines, and end below.
            unsafe {
                let vector = inlined!(|col: usize| {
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
                    match REACH {
                        true => (
                            to.sub(col + step - 1).cast::<<S::Wide as Simd>::V>(),
                            wide.reverse(values),
                        ),
                        false => (to.add(col).cast(), values),
                    }
                });
                let is_run = len >= LINE && table.col_stride == 8 * direction;
                if is_run && stores != Stores::Streamed {
                    if stores == Stores::Prefetched {
                        for line in 1..columns.width / LINE + 1 {
                            simd.prefetch(
                                to.wrapping_offset(-direction * (LINE * line) as isize).cast(),
                            );
                        }
                    }
                    in_steps(
                        len,
                        LINE,
                        inlined!(|col: usize| {
                            unrolled!(LINE / S::Wide::LANES, |index: usize| {
                                let (to, values) = vector(col + index * step);
                                to.write_unaligned(values);
                            })
                        }),
                    );
                } else {
                    // The first column of a whole line.
                    let head =
                        if REACH { to.addr() / 8 + 1 } else { (to.addr() / 8).wrapping_neg() }
                            % LINE;
                    let mut col = 0;
                    while col < len {
                        if is_run && col == head && len - col >= LINE && to.addr() % 8 == 0 {
                            simd.prefetch(
                                to.wrapping_offset(-direction * columns.width as isize).cast(),
                            );
                            let end = len - (len - col) % LINE;
                            while col < end {
                                let (to, values) = vector(col);
                                wide.stream(to, values);
                                col += step;
                            }
                            continue;
                        }
                        let lane: i64 = from.add(col).read().into();
                        to.byte_offset(col as isize * table.col_stride).write(
                            if RULED && lane > top {
                                dead
                            } else {
                                zero.wrapping_add(direction as i64 * lane)
                            },
                        );
                        col += 1;
                    }
                }
            }
            (lanes, line) = (
                lanes.wrapping_add(columns.width),
                line.wrapping_offset(table.row_stride.wrapping_neg()),
            );
        }
        if stores == Stores::Streamed {
            wide.end_stream();
        }
    })
}
