//! Checked views of the caller's cells.

use crate::cell::Cell;
use crate::error::{Error, Result, ensure};
use crate::hints::{apart, opaque, prefetch};
use crate::layout::{self, Layout};
use core::{marker::PhantomData, ops::Range};

/// A borrowed rectangle of cells, in any layout. Making one copies nothing.
///
/// ```
/// use dungeon_core::{Map, Solver};
///
/// // Each tile is a sprite and an effect, and the effects are the map.
/// let tiles: [i16; 8] = [1, -4, 2, -1, 1, -9, 3, 2];
/// let effects = Map::strided(&tiles, 1, [2, 2], [4, 2])?;
/// assert_eq!(Solver::default().min_hp(&effects)?, 6);
/// assert_eq!(Solver::default().min_hp(&effects.part(1..2, 0..2)?)?, 10);
/// # Ok::<(), dungeon_core::Error>(())
/// ```
///
/// A map cannot outlive its cells:
///
/// ```compile_fail,E0515
/// fn dangling() -> dungeon_core::Result<dungeon_core::Map<'static>> {
///     let cells = vec![1, 2, 3, 4];
///     dungeon_core::Map::new(&cells, 2, 2)
/// }
/// ```
// Every map has passed `layout::check`, or is a part of one that has. So it is never empty, and its
// cells are aligned, readable and unchanging for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct Map<'a> {
    layout: Layout,
    rows: usize,
    cols: usize,
    cell_size: usize,
    /// Whether this is a part of a map that is one run of memory.
    in_packed: bool,
    cells: PhantomData<&'a [u8]>,
}

// SAFETY: a map is a shared borrow of integers.
unsafe impl Send for Map<'_> {}
// SAFETY: likewise.
unsafe impl Sync for Map<'_> {}

impl<'a> Map<'a> {
    /// A map of exactly `rows * cols` cells, row after row.
    #[inline(always)]
    pub fn new<T: Cell>(cells: &'a [T], rows: usize, cols: usize) -> Result<Self> {
        ensure(rows > 0 && cols > 0, Error::Empty)?;
        ensure(rows.checked_mul(cols) == Some(cells.len()), Error::WrongShape)?;
        ensure(layout::sides_fit(rows, cols), Error::TooLarge)?;
        let size = size_of::<T>();
        let strides = [(cols * size) as isize, size as isize];
        // SAFETY: the cells are the slice, which is aligned and not too long.
        Ok(unsafe { Self::unchecked(cells.as_ptr().cast(), size, [rows, cols], strides) })
    }

    /// A map of `shape[0]` rows and `shape[1]` columns, whose cell `(i, j)` is
    /// `cells[first + i * strides[0] + j * strides[1]]`.
    ///
    /// A stride may be negative. It may be 0 only along a side of length 1.
    pub fn strided<T: Cell>(
        cells: &'a [T],
        first: usize,
        shape: [usize; 2],
        strides: [isize; 2],
    ) -> Result<Self> {
        let (origin, strides) = layout::within(cells, first, shape, strides)?;
        // SAFETY: every cell is in the slice.
        unsafe { Self::from_raw_parts(origin, size_of::<T>(), shape, strides) }
    }

    /// A map of signed integers of `cell_size` bytes, whose cell `(i, j)` lies
    /// `i * strides[0] + j * strides[1]` bytes from `origin`.
    ///
    /// # Safety
    /// If this succeeds, every cell must be readable through `origin`, and unchanged, for `'a`.
    /// Everything else is checked.
    #[inline(always)]
    pub unsafe fn from_raw_parts(
        origin: *const u8,
        cell_size: usize,
        shape: [usize; 2],
        strides: [isize; 2],
    ) -> Result<Self> {
        layout::check(origin, cell_size, shape, strides)?;
        // SAFETY: checked, and the caller vouches for the memory.
        Ok(unsafe { Self::unchecked(origin, cell_size, shape, strides) })
    }

    /// # Safety
    /// `from_raw_parts` would succeed, and would be sound.
    #[inline(always)]
    pub(crate) unsafe fn unchecked(
        origin: *const u8,
        cell_size: usize,
        [rows, cols]: [usize; 2],
        [row_stride, col_stride]: [isize; 2],
    ) -> Self {
        let layout = Layout { origin, row_stride, col_stride };
        Self { layout, rows, cols, cell_size, in_packed: false, cells: PhantomData }
    }

    /// The number of rows, which is at least 1.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns, which is at least 1.
    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The same cells, with rows and columns swapped.
    #[inline(always)]
    #[must_use]
    pub fn transposed(&self) -> Self {
        Self { layout: self.layout.transposed(), rows: self.cols, cols: self.rows, ..*self }
    }

    /// The same cells, with the entrance and the exit swapped: the return trip.
    #[inline(always)]
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { layout: self.layout.reversed(self.rows, self.cols), ..*self }
    }

    /// A rectangle within this one.
    #[inline(always)]
    pub fn part(&self, rows: Range<usize>, cols: Range<usize>) -> Result<Self> {
        ensure(!rows.is_empty() && !cols.is_empty(), Error::Empty)?;
        ensure(rows.end <= self.rows && cols.end <= self.cols, Error::WrongShape)?;
        Ok(Self {
            layout: self.layout.starting_at(rows.start, cols.start),
            rows: rows.end - rows.start,
            cols: cols.end - cols.start,
            in_packed: self.is_dense() || self.transposed().is_one_run(),
            ..*self
        })
    }

    /// `part`, where failure would be a bug. Its callers have far more work to do, and copies would take 3 KB.
    #[inline(never)]
    pub(crate) fn cut(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let Ok(part) = self.part(rows, cols) else { unreachable!() };
        part
    }

    /// So many of its first rows, which are at least one.
    #[inline(always)]
    pub(crate) fn first_rows(&self, rows: usize) -> Self {
        assert!((1..=self.rows).contains(&rows));
        Self { rows, ..*self }
    }

    /// So many of its last rows, which are at least one.
    #[inline(always)]
    pub(crate) fn last_rows(&self, rows: usize) -> Self {
        assert!((1..=self.rows).contains(&rows));
        Self { layout: self.layout.starting_at(self.rows - rows, 0), rows, ..*self }
    }

    /// The other rows, if there are any.
    #[inline(always)]
    pub(crate) fn without_last_rows(&self, rows: usize) -> Option<Self> {
        (rows < self.rows).then(|| self.first_rows(self.rows - rows))
    }

    /// 1, 2, 4 or 8.
    #[inline(always)]
    pub(crate) fn cell_size(&self) -> usize {
        self.cell_size
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of cells, or `usize::MAX`.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        // The sides add up to at most 2^31, so 64 bits hold their product.
        (self.rows as u64 * self.cols as u64).try_into().unwrap_or(usize::MAX)
    }

    /// Whether each cell of a row follows the one before it in memory.
    #[inline(always)]
    pub(crate) fn has_adjacent_cells(&self) -> bool {
        self.layout.col_stride == self.cell_size as isize
    }

    /// Whether other bytes lie between the cells of a row, as they do in an array of structs.
    #[inline(always)]
    pub(crate) fn has_gaps(&self) -> bool {
        self.layout.col_stride.unsigned_abs() != self.cell_size
    }

    /// Whether the cells are one run of memory, row after row.
    #[inline(always)]
    pub(crate) fn is_packed(&self) -> bool {
        apart(self.has_adjacent_cells())
            && self.layout.row_stride == self.layout.col_stride.wrapping_mul(self.cols as isize)
    }

    /// Whether this map or its reverse is packed.
    #[inline(always)]
    pub(crate) fn is_one_run(&self) -> bool {
        !self.has_gaps()
            && self.layout.row_stride == self.layout.col_stride.wrapping_mul(self.cols as isize)
    }

    /// The cells, if they are packed `T`.
    #[inline(always)]
    pub(crate) fn as_slice<T: Cell>(&self) -> Option<&'a [T]> {
        // SAFETY: the cells of a packed map are one run of memory.
        (apart(self.cell_size == size_of::<T>()) && self.is_packed()).then(|| unsafe {
            core::slice::from_raw_parts(self.layout.origin.cast(), self.rows * self.cols)
        })
    }

    /// The cells in the order of memory, if they are `T` packed by rows or by columns.
    #[inline(always)]
    pub(crate) fn as_run<T: Cell>(&self) -> Option<&'a [T]> {
        self.as_slice().or_else(|| self.transposed().as_slice())
    }

    /// The top-left cell, if the cells are `T`.
    #[inline(always)]
    pub(crate) fn first<T: Cell>(&self) -> Option<T> {
        // SAFETY: a map has that cell, which is of this type.
        (size_of::<T>() == self.cell_size).then(|| unsafe { self.layout.origin.cast::<T>().read() })
    }

    /// The cells of a row, from right to left.
    #[inline(always)]
    pub(crate) fn row_backwards<T: Cell>(&self, row: usize) -> impl Iterator<Item = T> {
        assert!(size_of::<T>() == self.cell_size && row < self.rows);
        // SAFETY: it is a cell of the map, and of this type.
        (0..self.cols).rev().map(move |col| unsafe { self.layout.at(row, col).cast::<T>().read() })
    }

    /// Reads a byte from each 64 of every row, which brings adjacent cells into the cache. Prefetches were slower.
    #[inline(never)]
    pub(crate) fn touch(&self) {
        let step = 64 >> self.cell_size.trailing_zeros();
        for row in 0..self.rows {
            let mut col = 0;
            while col < self.cols {
                // SAFETY: it is the first byte of a cell of the map.
                unsafe { opaque(self.layout.at(row, col)).read_volatile() };
                col += step;
            }
        }
    }

    /// Asks for the cells of a packed map, from the first on if `forwards`, and else from the last.
    #[inline(never)]
    pub(crate) fn prefetch(&self, forwards: bool) {
        let (origin, bytes) = (self.layout.origin, self.len() * self.cell_size);
        let (mut line, step) =
            if forwards { (origin, 64) } else { (origin.wrapping_add(bytes - 1), -64) };
        for _ in 0..bytes.div_ceil(128) {
            prefetch(line);
            prefetch(line.wrapping_offset(step));
            line = opaque(line.wrapping_offset(2 * step));
        }
    }

    /// The lowest value of its type of cell.
    #[inline(always)]
    pub(crate) fn wall(&self) -> i64 {
        i64::MIN >> (64 - 8 * self.cell_size)
    }

    /// Whether it is dense, and each row lies after the one above it. A read that runs off a row then lands among cells.
    #[inline(always)]
    pub(crate) fn has_rows_in_order(&self) -> bool {
        self.is_dense() && self.layout.row_stride >= (self.cell_size * self.cols) as isize
    }

    /// Whether all memory between any two cells may be read, as it holds other cells.
    #[inline(always)]
    pub(crate) fn is_dense(&self) -> bool {
        self.in_packed || self.is_one_run()
    }
}
