//! The scalar kernel's loop.
//!
//! Along a row each step waits for the last. So a *pass* keeps a few rows' debts in registers and
//! takes those rows together, a column at a time, which lets the CPU overlap their steps.

use super::step::{Seen, Step};
use crate::hints::{inlined, opaque, unrolled};
use crate::{area::Area, cell::Cell, error::Result, layout::Layout, map::Map, rules::Debt};
use core::{marker::PhantomData, mem::MaybeUninit, ops::Range};

/// Where a pass finds the debts below it, and puts those of its top row.
#[derive(Clone, Copy)]
pub struct Edge {
    pub start: *mut Debt,
    /// If not, all is dead below.
    pub is_read: bool,
    /// 1, or 0 to keep only the first column.
    pub stride: usize,
}

impl Edge {
    #[inline(always)]
    pub fn whole(start: *mut Debt) -> Self {
        Self { start, is_read: true, stride: 1 }
    }
}

/// What a pass writes for each cell.
pub trait Output: Sized {
    type Value;
    fn value(step: impl Step, below: Debt, beside: Debt, debt: Debt) -> Self::Value;
}

pub struct Nothing;

impl Output for Nothing {
    type Value = ();
    #[inline(always)]
    fn value(_: impl Step, _: Debt, _: Debt, _: Debt) {}
}

pub struct Table;

impl Output for Table {
    type Value = i64;
    #[inline(always)]
    fn value(step: impl Step, _: Debt, _: Debt, debt: Debt) -> i64 {
        step.value(debt)
    }
}

/// Whether the better way on is down. A tie goes right.
pub struct Downs;

impl Output for Downs {
    type Value = bool;
    #[inline(always)]
    fn value(_: impl Step, below: Debt, beside: Debt, _: Debt) -> bool {
        below < beside
    }
}

/// The rows of a map that are still to be solved.
pub struct Rows<'a, T, O> {
    left: usize,
    cols: usize,
    /// Both start at the last column of the lowest such row, and run up and to the left.
    cells: Layout,
    values: Layout,
    borrow: PhantomData<(&'a [T], &'a mut O)>,
}

impl<'a, T: Cell> Rows<'a, T, Downs> {
    /// `downs` has a slot for each cell, row after row.
    #[inline(always)]
    pub fn with_downs(map: &Map<'a>, downs: &'a mut [MaybeUninit<bool>]) -> Self {
        assert!(downs.len() == map.len());
        let values = Layout {
            origin: downs.as_mut_ptr().cast_const().cast(),
            row_stride: map.cols() as isize,
            col_stride: 1,
        };
        Self::with(map, values)
    }
}

/// An output that an area has the room for.
pub trait InArea: Output {
    fn rows<'a, T: Cell>(area: &'a mut Area) -> Rows<'a, T, Self>;
}

impl InArea for Nothing {
    #[inline(always)]
    fn rows<'a, T: Cell>(area: &'a mut Area) -> Rows<'a, T, Self> {
        Rows::with(area.map(), area.map().layout())
    }
}

impl InArea for Table {
    #[inline(always)]
    fn rows<'a, T: Cell>(area: &'a mut Area) -> Rows<'a, T, Self> {
        let Some(table) = area.table() else { unreachable!() };
        Rows::with(area.map(), table)
    }
}

impl<T: Cell, O: Output> Rows<'_, T, O> {
    #[inline(always)]
    fn with(map: &Map, values: Layout) -> Self {
        assert!(size_of::<T>() == map.cell_size());
        let (left, cols) = (map.rows(), map.cols());
        let (cells, values) = (map.layout().reversed(left, cols), values.reversed(left, cols));
        Self { left, cols, cells, values, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn left(&self) -> usize {
        self.left
    }

    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Each value keeps its place, but `Downs` then tells of the transposed map.
    #[inline(always)]
    pub fn transpose_if(&mut self, condition: bool) {
        if condition {
            (self.left, self.cols) = (self.cols, self.left);
            (self.cells, self.values) = (self.cells.transposed(), self.values.transposed());
        }
    }

    /// Solves the lowest `N` rows, at most 4, and turns `side` from the debts right of them into those
    /// of their first column. Four rows must be at least four cells long.
    ///
    /// # Safety
    /// The edge has a value for each column, or one if its stride is 0, initialised if it is read.
    #[inline(always)]
    pub unsafe fn pass<S: Step, const N: usize>(
        &mut self,
        step: S,
        edge: Edge,
        side: &mut [Debt; N],
    ) -> Result {
        // Four rows are more than a CPU's scheduler overlaps by itself, so each trails the one below
        // it by a column.
        let lag = usize::from(N == 4);
        assert!(N <= self.left && N * lag <= self.cols);
        let skewed = |rows: Layout| Layout {
            row_stride: rows.row_stride.wrapping_sub(rows.col_stride.wrapping_mul(lag as isize)),
            ..rows
        };
        let (mut debts, mut cells, mut values) = (*side, skewed(self.cells), skewed(self.values));
        let (mut slot, mut seen) =
            (edge.start.wrapping_add((self.cols - 1) * edge.stride), Seen::default());

        // Moves these rows, counted from the bottom, on by a column.
        let mut advance = inlined!(|rows: Range<usize>| {
            unrolled!(N, |index: usize| {
                let row = if lag == 0 { index } else { N - 1 - index };
                if !rows.contains(&row) {
                    return;
                }
                // SAFETY: these rows are left, and the loops below move each over its `cols` columns.
                // The caller vouches for the edge.
                unsafe {
                    let below = if row > 0 {
                        Some(debts[N - row])
                    } else {
                        edge.is_read.then(|| slot.read())
                    };
                    let beside = debts[N - 1 - row];
                    let next = below.map_or(beside, |below| below.min(beside));
                    let debt = step.enter(next, cells.at(row, 0).cast::<T>().read(), &mut seen);
                    let value = O::value(step, below.unwrap_or(Debt::DEAD), beside, debt);
                    values.at(row, 0).cast_mut().cast::<O::Value>().write(value);
                    debts[N - 1 - row] = debt;
                    if row == N - 1 {
                        slot.wrapping_add(row * lag * edge.stride).write(debt);
                    }
                }
            });
            slot = slot.wrapping_sub(edge.stride);
            (cells.origin, values.origin) = (opaque(cells.at(0, 1)), opaque(values.at(0, 1)));
        });
        unrolled!(if N == 4 { 3 } else { 0 }, |started: usize| advance(0..started + 1));
        for _ in (N - 1) * lag..self.cols {
            advance(0..N);
        }
        unrolled!(if N == 4 { 3 } else { 0 }, |ended: usize| advance(ended + 1..N));

        *side = debts;
        (self.cells.origin, self.values.origin) = (self.cells.at(N, 0), self.values.at(N, 0));
        self.left -= N;
        seen.check()
    }
}
