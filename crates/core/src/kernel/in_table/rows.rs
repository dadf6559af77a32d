//! The loop that fills a table, a few rows in each pass.

use super::table_of;
use crate::hints::{inlined, opaque, prefetch, unrolled};
use crate::kernel::{stagger::Stagger, step::Seen, value_step::Step};
use crate::{area::Area, cell::Cell, error::Result, layout::Layout, rules::Debt};
use core::{marker::PhantomData, ops::Range};

/// The values along one side of an area, from the `last` to the first, `stride` bytes apart.
#[derive(Clone, Copy)]
pub struct Line {
    pub last: *const i64,
    /// It is 0 only if they are all dead.
    pub stride: isize,
}

impl Line {
    /// A line of any length that is dead throughout.
    #[inline(always)]
    pub fn dead<S: Step>() -> Self {
        Self { last: const { &S::DEAD }, stride: 0 }
    }

    #[inline(always)]
    pub fn backwards(values: &[Debt]) -> Self {
        Self { last: values.as_ptr_range().end.wrapping_sub(1).cast(), stride: -8 }
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        let last = self.last.wrapping_byte_offset(self.stride.wrapping_mul(count as isize));
        Self { last, ..self }
    }
}

/// The rows of an area that are still to be solved.
pub struct Rows<'a> {
    left: usize,
    cols: usize,
    /// Both start at the last column of the lowest such row, and run up and to the left.
    cells: Layout,
    table: Layout,
    below: Line,
    beside: Line,
    /// If it is alive, it replaces the first value of `beside`.
    exit: i64,
    /// The part of the table to prefetch, which starts where the area ends.
    ahead: *const i64,
    borrow: PhantomData<&'a mut i64>,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn new(area: &'a mut Area, [below, beside]: [Line; 2], exit: i64, transpose: bool) -> Self {
        let (left, cols, table) = (area.map().rows(), area.map().cols(), table_of(area));
        let (ahead, borrow) = (table.origin.cast(), PhantomData);
        let (cells, table) = (area.map().layout().reversed(left, cols), table.reversed(left, cols));
        let rows = Self { left, cols, cells, table, below, beside, exit, ahead, borrow };
        if !transpose {
            return rows;
        }
        let (cells, table) = (cells.transposed(), table.transposed());
        Self { left: cols, cols: left, cells, table, below: beside, beside: below, ..rows }
    }

    /// Four rows or more must be at least four cells long.
    ///
    /// # Safety
    /// The cells are `T`, unless `IN_PLACE`, when the table holds them. The lines are as long as their sides, and have
    /// no value in the table.
    #[inline(always)]
    pub unsafe fn solve<T: Cell, S: Step, const IN_PLACE: bool>(mut self, step: S) -> Result {
        // SAFETY: as promised by the caller.
        unsafe {
            match self.left % 4 {
                0 => Ok(()),
                1 if self.below.stride == 0 => self.pass::<T, S, IN_PLACE, 1, true>(step),
                1 => self.pass::<T, S, IN_PLACE, 1, false>(step),
                2 => self.pass::<T, S, IN_PLACE, 2, false>(step),
                _ => self.pass::<T, S, IN_PLACE, 3, false>(step),
            }?;
            while self.left > 0 {
                self.pass::<T, S, IN_PLACE, 4, false>(step)?;
            }
        }
        Ok(())
    }

    /// Solves the lowest `N` rows. They are `IN_LINE` if there is one, and all is dead below it.
    ///
    /// # Safety
    /// As for `solve`, and so many rows are left.
    #[inline(always)]
    unsafe fn pass<T: Cell, S: Step, const IN_PLACE: bool, const N: usize, const IN_LINE: bool>(
        &mut self,
        step: S,
    ) -> Result {
        let stagger = Stagger::<N>::USUAL;
        let (mut cells, mut table) = (stagger.skewed(self.cells), stagger.skewed(self.table));
        let (mut below, mut states, mut seen) = (self.below, [0; N], Seen::default());
        unrolled!(N, |row: usize| {
            // SAFETY: the line has a value for each row that is left.
            let beside = unsafe { self.beside.skip(row).last.read() };
            states[row] = S::state::<IN_LINE>(if row == 0 && self.exit != S::DEAD {
                self.exit
            } else {
                beside
            });
        });
        let advance = inlined!(|rows: Range<usize>| {
            // SAFETY: these rows are left, and each moves over its `cols` columns. The caller vouches for the rest.
            stagger.each(
                &rows,
                inlined!(|row: usize| unsafe {
                    let next = match row {
                        _ if IN_LINE => states[row],
                        0 => S::better(states[row], S::state::<IN_LINE>(below.last.read())),
                        _ => S::better(states[row], states[row - 1]),
                    };
                    let slot = table.at(row, 0).cast::<i64>().cast_mut();
                    let cell = if IN_PLACE {
                        slot.read()
                    } else {
                        cells.at(row, 0).cast::<T>().read().into()
                    };
                    if !IN_PLACE {
                        seen.note::<T>(cell);
                    }
                    let (state, value) = step.enter::<IN_LINE>(next, cell);
                    states[row] = state;
                    slot.write(value);
                }),
            );
            // Else the copy of the next piece would wait for memory, with no other work to do.
            if IN_PLACE && rows.len() == N {
                prefetch(self.ahead);
                self.ahead = opaque(
                    self.ahead.wrapping_offset(if S::IS_REACH { 1 } else { -1 } * N as isize),
                );
            }
            (cells.origin, table.origin) = (opaque(cells.at(0, 1)), opaque(table.at(0, 1)));
            below = below.skip(1);
        });
        stagger.across(self.cols, advance);

        self.below = Line { last: self.table.at(N - 1, 0).cast(), stride: self.table.col_stride };
        (self.cells.origin, self.table.origin) = (self.cells.at(N, 0), self.table.at(N, 0));
        (self.beside, self.left, self.exit) = (self.beside.skip(N), self.left - N, S::DEAD);
        seen.check()
    }
}
