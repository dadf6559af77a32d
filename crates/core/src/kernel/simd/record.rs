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
        let (Some(table), cols, columns) = (area.table(), area.map().cols() as isize, *columns)
        else {
            return;
        };
        let width = columns.width;
        assert!(rows.end <= area.map().rows() && trace.len() == rows.len() * width);
        let writer = Writer::<S, RULED, REACH>::new(simd, window);
        let is_run = table.col_stride == if REACH { -8 } else { 8 };
        let (mut from, mut line) =
            (trace.as_ptr(), table.at(rows.end.wrapping_sub(1), 0).cast::<i64>().cast_mut());
        let up = table.row_stride.wrapping_neg();

        // A small table has whole rows in the trace, and would spend a fifth of its time on clipping them.
        let is_whole = columns.unclamped_start(rows.len().saturating_sub(1)) <= 0
            && columns.first + width as isize >= cols;
        if is_whole && is_run && cols >= LINE as isize && stores == Stores::Plain {
            for row in 0..rows.len() {
                // SAFETY: the row is in the trace and in the area, whose table is ours.
                unsafe {
                    writer.by_lines(
                        opaque(from.offset(-columns.unclamped_start(row))),
                        line,
                        cols as usize,
                    )
                };
                (from, line) =
                    (from.wrapping_add(width), opaque(line.wrapping_byte_offset(up)).cast_mut());
            }
            return;
        }

        for row in 0..rows.len() {
            let first = columns.unclamped_start(row);
            let start = first.max(0);
            let len = ((first + width as isize).min(cols) - start).max(0) as usize;
            let lanes = opaque(from.wrapping_offset(start - first));
            let to = opaque(line.wrapping_byte_offset(start * table.col_stride)).cast_mut();
            // SAFETY: `len` columns from `start` on are in the trace and in the area, whose table is ours.
            // Streams end below.
            unsafe {
                if is_run && len >= LINE && stores != Stores::Streamed {
                    if stores == Stores::Prefetched {
                        (1..width / LINE + 1)
                            .for_each(inlined!(|line| writer.prefetch(to, LINE * line)));
                    }
                    writer.by_lines(lanes, to, len);
                } else {
                    if is_run {
                        writer.prefetch(to, width);
                    }
                    writer.streamed(lanes, to, table.col_stride, len, is_run);
                }
            }
            (from, line) = (from.wrapping_add(width), line.wrapping_byte_offset(up));
        }
        if stores == Stores::Streamed {
            simd.end_stream();
        }
    })
}

/// Turns the lanes of a row into values. Its methods that are unsafe read lanes from `from` on, and write
/// as many values from `to` on, which for reach is backwards.
#[derive(Clone, Copy)]
struct Writer<S: Simd, const RULED: bool, const REACH: bool> {
    wide: S::Wide,
    /// The value of a lane of 0, and that of a lane above `top`.
    zero: i64,
    dead: i64,
    top: i64,
}

type Values<S> = <<S as Simd>::Wide as Simd>::V;

impl<S: Simd, const RULED: bool, const REACH: bool> Writer<S, RULED, REACH> {
    const DIRECTION: isize = if REACH { -1 } else { 1 };

    #[inline(always)]
    fn new(simd: S, window: &Window<S::Lane>) -> Self {
        Self {
            wide: simd.wide(),
            zero: window.value_of_zero(),
            dead: window.scale.dead,
            top: window.top().into(),
        }
    }

    /// Asks for the value so many columns before `to`.
    #[inline(always)]
    fn prefetch(self, to: *const i64, cols: usize) {
        self.wide.prefetch(opaque(to.wrapping_offset(-Self::DIRECTION * cols as isize)).cast());
    }

    /// The vector of values from `col` on, and where it goes.
    ///
    /// # Safety
    /// The row has those columns, next to each other.
    #[inline(always)]
    unsafe fn vector(
        self,
        from: *const S::Lane,
        to: *mut i64,
        col: usize,
    ) -> (*mut Values<S>, Values<S>) {
        let Self { wide, zero, dead, top } = self;
        // SAFETY: as promised by the caller.
        unsafe {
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
                true => (to.sub(col + S::Wide::LANES - 1).cast(), wide.reverse(values)),
                false => (to.add(col).cast(), values),
            }
        }
    }

    /// # Safety
    /// The row has `len` columns, at least `LINE`, next to each other.
    #[inline(always)]
    unsafe fn by_lines(self, from: *const S::Lane, to: *mut i64, len: usize) {
        in_steps(
            len,
            LINE,
            inlined!(|col: usize| {
                // SAFETY: as promised by the caller.
                unrolled!(LINE / S::Wide::LANES, |index: usize| unsafe {
                    let (to, values) = self.vector(from, to, col + index * S::Wide::LANES);
                    to.write_unaligned(values);
                })
            }),
        );
    }

    /// Writes values one by one, but if the row `is_run`, streams those that fill cache lines.
    ///
    /// # Safety
    /// The row has `len` columns, `stride` bytes apart, and next to each other if it `is_run`. The caller
    /// ends the stream.
    #[inline(always)]
    unsafe fn streamed(
        self,
        from: *const S::Lane,
        to: *mut i64,
        stride: isize,
        len: usize,
        is_run: bool,
    ) {
        let head = if REACH { to.addr() / 8 + 1 } else { (to.addr() / 8).wrapping_neg() } % LINE;
        let lines_end = if is_run && to.addr().is_multiple_of(8) && len > head {
            len - (len - head) % LINE
        } else {
            0
        };
        let mut col = 0;
        // SAFETY: as promised by the caller. The lines are aligned.
        unsafe {
            while col < len {
                if (head..lines_end).contains(&col) {
                    while col < lines_end {
                        let (to, values) = self.vector(from, to, col);
                        self.wide.stream(to, values);
                        col += S::Wide::LANES;
                    }
                    continue;
                }
                let lane: i64 = from.add(col).read().into();
                let live = self.zero.wrapping_add(Self::DIRECTION as i64 * lane);
                to.byte_offset(col as isize * stride).write(if RULED && lane > self.top {
                    self.dead
                } else {
                    live
                });
                col += 1;
            }
        }
    }
}
