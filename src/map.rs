//! A checked view of the caller's cells.

use core::ops::Range;

/// The integer types a cell may have.
pub trait Cell: Copy + Into<i64> {
    const LOWEST: i64 = -1 << (8 * size_of::<Self>() - 1);
}
impl Cell for i8 {}
impl Cell for i16 {}
impl Cell for i32 {}
impl Cell for i64 {}

/// Evaluates `$body` with `$T` naming the cell type that is `$size` bytes wide.
macro_rules! with_cell_type {
    ($size:expr, $T:ident => $body:expr) => {
        match $size {
            1 => {
                type $T = i8;
                $body
            }
            2 => {
                type $T = i16;
                $body
            }
            4 => {
                type $T = i32;
                $body
            }
            _ => {
                type $T = i64;
                $body
            }
        }
    };
}
pub(crate) use with_cell_type;

/// Where the elements of a rectangle lie. Strides are in bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub origin: *const u8,
    pub row_stride: isize,
    pub col_stride: isize,
}

impl Layout {
    /// The address of an element. It need not exist.
    #[inline(always)]
    pub fn at(self, row: usize, col: usize) -> *const u8 {
        self.origin
            .wrapping_offset(self.row_stride.wrapping_mul(row as isize))
            .wrapping_offset(self.col_stride.wrapping_mul(col as isize))
    }

    #[inline(always)]
    pub fn starting_at(self, row: usize, col: usize) -> Self {
        Self { origin: self.at(row, col), ..self }
    }

    pub fn transposed(self) -> Self {
        Self { row_stride: self.col_stride, col_stride: self.row_stride, ..self }
    }
}

/// A rectangle of readable, aligned cells that stay as they are while the view is in use.
#[derive(Clone, Copy)]
pub struct Map {
    layout: Layout,
    rows: usize,
    cols: usize,
    cell_size: usize,
}

// SAFETY: the cells are only read, and nothing changes them.
unsafe impl Sync for Map {}

impl Map {
    /// # Safety
    /// `cell_size` is 1, 2, 4 or 8, and the cells are as the type describes until the last view
    /// made from this one is gone.
    pub unsafe fn new(layout: Layout, rows: usize, cols: usize, cell_size: usize) -> Self {
        Self { layout, rows, cols, cell_size }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn cell_size(&self) -> usize {
        self.cell_size
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Whether cells lie closer together along a column than along a row.
    pub fn is_column_major(&self) -> bool {
        self.layout.row_stride.unsigned_abs() < self.layout.col_stride.unsigned_abs()
    }

    pub fn transposed(&self) -> Self {
        Self { layout: self.layout.transposed(), rows: self.cols, cols: self.rows, ..*self }
    }

    #[inline(always)]
    pub fn part(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && cols.end <= self.cols);
        let layout = self.layout.starting_at(rows.start, cols.start);
        Self { layout, rows: rows.len(), cols: cols.len(), ..*self }
    }

    #[inline(always)]
    pub fn get<T: Cell>(&self, row: usize, col: usize) -> i64 {
        assert!(row < self.rows && col < self.cols && size_of::<T>() == self.cell_size);
        // SAFETY: just checked.
        unsafe { self.get_unchecked::<T>(row, col) }
    }

    /// # Safety
    /// The cell exists and is a `T`.
    #[inline(always)]
    pub unsafe fn get_unchecked<T: Cell>(&self, row: usize, col: usize) -> i64 {
        debug_assert!(row < self.rows && col < self.cols && size_of::<T>() == self.cell_size);
        // SAFETY: as promised by the caller.
        unsafe { self.layout.at(row, col).cast::<T>().read() }.into()
    }
}

/// Maps of one shape, evenly spaced in memory.
#[derive(Clone, Copy)]
pub struct Stack {
    first: Map,
    count: usize,
    stride: isize,
}

impl Stack {
    /// # Safety
    /// `first`, moved by `stride` bytes any number of times below `count`, is a valid `Map`.
    pub unsafe fn new(first: Map, count: usize, stride: isize) -> Self {
        Self { first, count, stride }
    }

    pub fn stride(&self) -> isize {
        self.stride
    }

    pub fn transposed(&self) -> Self {
        Self { first: self.first.transposed(), ..*self }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Map {
        assert!(index < self.count);
        let origin = self.first.layout.origin.wrapping_offset(index as isize * self.stride);
        Map { layout: Layout { origin, ..self.first.layout }, ..self.first }
    }
}
