//! The scalar kernel's loop, in passes of a few rows with an edge between them.

use super::stagger::Stagger;
use super::step::{Seen, Step};
use crate::hints::{inlined, opaque};
use crate::{cell::Cell, error::Result, layout::Layout, map::Map, rules::Debt};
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
    fn value(below: Debt, beside: Debt) -> Self::Value;
}

pub struct Nothing;

impl Output for Nothing {
    type Value = ();
    #[inline(always)]
    fn value(_: Debt, _: Debt) {}
}

/// Whether the better way on is down. A tie goes right.
pub struct Downs;

impl Output for Downs {
    type Value = bool;
    #[inline(always)]
    fn value(below: Debt, beside: Debt) -> bool {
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

impl<'a, T: Cell> Rows<'a, T, Nothing> {
    #[inline(always)]
    pub fn new(map: &Map<'a>) -> Self {
        Self::with(map, map.layout())
    }

    /// Keeps at most so many of the last `cols`, and gives the others, if there are any.
    #[inline(always)]
    pub fn keep_last(&mut self, cols: usize) -> Option<Self> {
        (cols < self.cols).then_some(())?;
        let rest = Self { cols: self.cols - cols, cells: self.cells.starting_at(0, cols), ..*self };
        self.cols = cols;
        Some(rest)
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
    /// So many rows are left. The edge has a value for each column, or one if its stride is 0, initialised if it is read.
    #[inline(always)]
    pub unsafe fn pass<S: Step, const N: usize>(
        &mut self,
        step: S,
        edge: Edge,
        side: &mut [Debt; N],
    ) -> Result {
        debug_assert!(N <= self.left);
        // With an output too, a long step has no registers to spare on x86-64, and gains little by trailing.
        let is_crowded = cfg!(target_arch = "x86_64") && S::IS_LONG && size_of::<O::Value>() > 0;
        let stagger = if is_crowded { Stagger::ABREAST } else { Stagger::<N>::USUAL };
        let (mut cells, mut values) = (stagger.skewed(self.cells), stagger.skewed(self.values));
        let mut debts = *side;
        let (mut slot, mut seen) =
            (edge.start.wrapping_add((self.cols - 1) * edge.stride), Seen::default());

        let advance = inlined!(|rows: Range<usize>| {
            stagger.each(
                &rows,
                inlined!(|row: usize| {
                    // SAFETY: these rows are left, and each moves over its `cols` columns.
                    // The caller vouches for the edge.
                    unsafe {
                        let below = if row > 0 {
                            Some(debts[N - row])
                        } else {
                            edge.is_read.then(|| slot.read())
                        };
                        let beside = debts[N - 1 - row];
                        let next = below.map_or(beside, |below| S::lesser(beside, below));
                        let debt = step.enter(next, cells.at(row, 0).cast::<T>().read(), &mut seen);
                        let value = O::value(below.unwrap_or(Debt::DEAD), beside);
                        values.at(row, 0).cast_mut().cast::<O::Value>().write(value);
                        debts[N - 1 - row] = debt;
                        if row == N - 1 {
                            slot.wrapping_add(stagger.lag(row) * edge.stride).write(debt);
                        }
                    }
                }),
            );
            slot = slot.wrapping_sub(edge.stride);
            (cells.origin, values.origin) = (opaque(cells.at(0, 1)), opaque(values.at(0, 1)));
        });
        stagger.across(self.cols, advance);

        *side = debts;
        (self.cells.origin, self.values.origin) = (self.cells.at(N, 0), self.values.at(N, 0));
        self.left -= N;
        seen.check()
    }
}
