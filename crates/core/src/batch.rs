//! A checked view of many maps of one shape.

use crate::error::{Error, Result, ensure};
use crate::{cell::Cell, layout, map::Map};
use core::ops::Range;

/// One or more maps of one shape, evenly spaced in memory.
// Each of the maps has passed `layout::check`, and so has the whole.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    first: Map<'a>,
    count: usize,
    stride: isize,
}

impl<'a> Batch<'a> {
    /// The maps of `rows * cols` packed cells that make up `cells`, one after another.
    pub fn new<T: Cell>(cells: &'a [T], rows: usize, cols: usize) -> Result<Self> {
        let area = rows.saturating_mul(cols);
        ensure(area > 0, Error::Empty)?;
        ensure(cells.len().is_multiple_of(area), Error::WrongShape)?;
        Self::strided(cells, 0, [cells.len() / area, rows, cols], [area as isize, cols as isize, 1])
    }

    /// As [`Map::strided`], with a first axis that counts the maps.
    pub fn strided<T: Cell>(
        cells: &'a [T],
        first: usize,
        shape: [usize; 3],
        strides: [isize; 3],
    ) -> Result<Self> {
        let (origin, strides) = layout::within(cells, first, shape, strides)?;
        // SAFETY: every cell is in the slice.
        unsafe { Self::from_raw_parts(origin, size_of::<T>(), shape, strides) }
    }

    /// As [`Map::from_raw_parts`], with a first axis that counts the maps.
    ///
    /// # Safety
    /// If this succeeds, every cell must be readable through `origin`, and unchanged, for `'a`.
    #[inline]
    pub unsafe fn from_raw_parts(
        origin: *const u8,
        cell_size: usize,
        shape: [usize; 3],
        strides: [isize; 3],
    ) -> Result<Self> {
        layout::check(origin, cell_size, shape, strides)?;
        let ([count, shape @ ..], [stride, strides @ ..]) = (shape, strides);
        // SAFETY: checked, and the caller vouches for the memory.
        let first = unsafe { Map::unchecked(origin, cell_size, shape, strides) };
        Ok(Self { first, count, stride })
    }

    /// The number of maps, which is at least 1.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The map at `index`, if there is one.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Map<'a>> {
        (index < self.count).then(|| self.cut(index..index + 1).first)
    }

    #[inline(always)]
    pub(crate) fn first(&self) -> &Map<'a> {
        &self.first
    }

    /// The bytes from one map to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> isize {
        self.stride
    }

    #[inline(always)]
    pub(crate) fn transposed(&self) -> Self {
        Self { first: self.first.transposed(), ..*self }
    }

    #[inline(always)]
    pub(crate) fn cut(&self, maps: Range<usize>) -> Self {
        assert!(maps.start < maps.end && maps.end <= self.count);
        let (map, layout) = (&self.first, self.first.layout());
        let origin = layout.origin.wrapping_offset(self.stride.wrapping_mul(maps.start as isize));
        let (shape, strides) = ([map.rows(), map.cols()], [layout.row_stride, layout.col_stride]);
        // SAFETY: it is one of the maps.
        let first = unsafe { Map::unchecked(origin, map.cell_size(), shape, strides) };
        Self { first, count: maps.end - maps.start, ..*self }
    }

    /// A view with a row for each map, which holds `len` of its cells from `(row, col)` on. In
    /// packed maps these may run on into the following rows.
    #[inline(always)]
    pub(crate) fn across(&self, row: usize, col: usize, len: usize) -> Map<'a> {
        let (map, layout) = (&self.first, self.first.layout());
        assert!(row < map.rows() && col < map.cols() && layout::sides_fit(self.count, len));
        let rows = if map.is_packed() { map.rows() - row } else { 1 };
        assert!(0 < len && len <= rows * map.cols() - col);
        let (shape, strides) = ([self.count, len], [self.stride, layout.col_stride]);
        // SAFETY: as just asserted, each of its cells is a cell of one of the maps.
        unsafe { Map::unchecked(layout.at(row, col), map.cell_size(), shape, strides) }
    }
}
