//! Writes a trace to a table whose rows are runs of memory.

use super::{LINE, Stores, Traced};
use crate::hints::{in_steps, inlined, opaque, prefetch, unrolled};
use crate::kernel::simd::vector::Simd;
use core::ops::Range;

/// The rows run backwards for `REACH`, and else forwards. Unless they are `RULED`, no lane is dead.
#[inline(always)]
pub fn write<S: Simd, const RULED: bool, const REACH: bool>(
    simd: S,
    traced: &Traced<S::Lane>,
    stores: Stores,
) {
    let col_stride = 8 * Writer::<S, RULED, REACH>::DIRECTION;
    assert!(traced.table.col_stride == col_stride);
    run!(simd, {
        let writer = Writer::<S, RULED, REACH> { wide: simd.wide(), traced: *traced };
        let Traced { columns, rows, cols, table, .. } = writer.traced;
        let (mut from, mut line, width) = (traced.lanes, traced.slot(0, 0), columns.width);

        // A small table has whole rows in the trace, and would spend a fifth of its time on clipping them.
        let is_whole = writer.traced.is_whole();
        if is_whole && cols >= LINE as isize && stores == Stores::Plain {
            for row in 0..rows {
                let lanes = opaque(from.wrapping_offset(-columns.unclamped_start(row)));
                // SAFETY: the row has all columns.
                unsafe { writer.by_lines(lanes, line, cols as usize) };
                from = from.wrapping_add(width);
                line = opaque(line.wrapping_byte_offset(table.row_stride)).cast_mut();
            }
            return;
        }

        // What comes before a chunk of a row is the next chunk. Before a whole row is the next row, which is too near.
        let ahead = if is_whole { table.row_stride.wrapping_mul(rows as isize - 1) } else { 0 };
        for row in 0..rows {
            let (lanes, Range { start, end }) = writer.traced.row(row);
            let (from, len) = (opaque(lanes.wrapping_offset(start)), end - start);
            let to = opaque(line.wrapping_byte_offset(start * col_stride)).cast_mut();
            // SAFETY: the row has those columns. Streams end below.
            unsafe {
                if len < LINE as isize {
                    traced.one_by_one(from, to, len);
                } else if stores == Stores::Streamed && to.addr().is_multiple_of(8) {
                    writer.prefetch(to, width);
                    writer.streamed(traced, from, to, len as usize);
                } else {
                    if stores == Stores::Prefetched {
                        let to = to.wrapping_byte_offset(ahead);
                        (1..width / LINE + 1)
                            .for_each(inlined!(|line| writer.prefetch(to, LINE * line)));
                    }
                    writer.by_lines(from, to, len as usize);
                }
            }
            line = line.wrapping_byte_offset(table.row_stride);
        }
        if stores == Stores::Streamed {
            simd.end_stream();
        }
    })
}

type Values<S> = <<S as Simd>::Wide as Simd>::V;

/// Turns the lanes of a row into values. Its methods that are unsafe read lanes from `from` on, and write
/// as many values from `to` on, which for reach is backwards.
#[derive(Clone, Copy)]
struct Writer<'a, S: Simd, const RULED: bool, const REACH: bool> {
    wide: S::Wide,
    /// A copy, which can stay in registers.
    traced: Traced<'a, S::Lane>,
}

impl<S: Simd, const RULED: bool, const REACH: bool> Writer<'_, S, RULED, REACH> {
    const DIRECTION: isize = if REACH { -1 } else { 1 };

    /// Asks for the value so many columns before `to`.
    #[inline(always)]
    fn prefetch(self, to: *const i64, cols: usize) {
        prefetch(opaque(to.wrapping_offset(-Self::DIRECTION * cols as isize)));
    }

    /// The vector of values from `col` on, and where it goes.
    ///
    /// # Safety
    /// The row has those columns.
    #[inline(always)]
    unsafe fn vector(
        self,
        from: *const S::Lane,
        to: *mut i64,
        col: usize,
    ) -> (*mut Values<S>, Values<S>) {
        let Self { wide, traced } = self;
        // SAFETY: as promised by the caller.
        unsafe {
            let [lanes, _] = wide.load(from.add(col));
            let live = match REACH {
                true => wide.sub(wide.constant(traced.zero), lanes),
                false => wide.sub(lanes, wide.constant(traced.zero.wrapping_neg())),
            };
            let values = if RULED { traced.or_dead(wide, lanes, live) } else { live };
            match REACH {
                true => (to.sub(col + S::Wide::LANES - 1).cast(), wide.reverse(values)),
                false => (to.add(col).cast(), values),
            }
        }
    }

    /// # Safety
    /// The row has `len` columns, at least `LINE`.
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

    /// Streams the values that fill cache lines, and leaves the others to `traced`.
    ///
    /// # Safety
    /// As for `by_lines`, and `to` is a multiple of 8. The caller ends the stream.
    #[inline(always)]
    unsafe fn streamed(
        self,
        traced: &Traced<S::Lane>,
        from: *const S::Lane,
        to: *mut i64,
        len: usize,
    ) {
        let head = if REACH { to.addr() / 8 + 1 } else { (to.addr() / 8).wrapping_neg() } % LINE;
        let (mut col, tail) = (head, (len - head) % LINE);
        // SAFETY: as promised by the caller. The lines are aligned.
        unsafe {
            traced.one_by_one(from, to, head as isize);
            while col < len - tail {
                let (to, values) = self.vector(from, to, col);
                self.wide.stream(to, values);
                col += S::Wide::LANES;
            }
            let rest = to.wrapping_offset(col as isize * Self::DIRECTION);
            traced.one_by_one(from.add(col), rest, tail as isize);
        }
    }
}
