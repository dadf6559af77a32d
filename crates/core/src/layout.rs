//! Addresses of strided arrays, and the checks that keep their arithmetic from wrapping.

use crate::cell::Cell;
use crate::error::{Error::*, Result, ensure};
use crate::hints::apart;

/// The most that the rows and the columns of a map may add up to.
pub const MAX_SIDES: usize = 1 << 31;

/// Where the elements of a rectangle lie. Strides are in bytes.
#[derive(Clone, Copy, Debug)]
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

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self { row_stride: self.col_stride, col_stride: self.row_stride, ..self }
    }

    /// The same rectangle, from its last element back to its first.
    #[inline(always)]
    pub fn reversed(self, rows: usize, cols: usize) -> Self {
        Self {
            origin: self.at(rows - 1, cols - 1),
            row_stride: self.row_stride.wrapping_neg(),
            col_stride: self.col_stride.wrapping_neg(),
        }
    }
}

/// Checks an array whose last two axes are a map's rows and columns, in the order that the C
/// header promises. Strides are in bytes. That of an axis of length 1 is ignored.
#[inline(always)]
pub fn check<const N: usize>(
    origin: *const u8,
    cell_size: usize,
    shape: [usize; N],
    strides: [isize; N],
) -> Result {
    // Most arrays pass this shorter test, which implies all the others.
    const SHORT: usize = 1 << (usize::BITS / 2 - 2);
    let (mut largest, mut low_bits) = (0, origin.addr() | cell_size);
    for (len, stride) in shape.into_iter().zip(strides) {
        largest |= len.wrapping_sub(1) | (stride as usize).wrapping_sub(1);
        low_bits |= stride as usize;
    }
    let is_usual = apart(largest < SHORT)
        && apart(!origin.is_null())
        && apart(cell_size.wrapping_sub(1) < 8)
        && low_bits & (cell_size - 1) == 0;
    if is_usual { Ok(()) } else { check_in_full(origin, cell_size, &{ shape }, &{ strides }) }
}

#[cold]
#[inline(never)]
fn check_in_full(
    origin: *const u8,
    cell_size: usize,
    shape: &[usize],
    strides: &[isize],
) -> Result {
    let &[.., rows, cols] = shape else { return Err(WrongShape) };
    ensure(shape.iter().all(|&len| len > 0), Empty)?;
    ensure(!origin.is_null(), NullPointer)?;
    ensure(matches!(cell_size, 1 | 2 | 4 | 8), InvalidArgument)?;
    let (mut span, mut low_bits) = (cell_size, origin.addr());
    for (&len, &stride) in shape.iter().zip(strides).filter(|&(&len, _)| len > 1) {
        ensure(stride != 0, InvalidArgument)?;
        span = span.saturating_add((len - 1).saturating_mul(stride.unsigned_abs()));
        low_bits |= stride as usize;
    }
    ensure(sides_fit(rows, cols) && span <= isize::MAX as usize, TooLarge)?;
    ensure(low_bits & (cell_size.min(align_of::<i64>()) - 1) == 0, Misaligned)
}

#[inline(always)]
pub fn sides_fit(rows: usize, cols: usize) -> bool {
    rows.saturating_add(cols) <= MAX_SIDES
}

/// The address of `cells[first]` and the strides in bytes, if the whole array lies in `cells`.
pub fn within<T: Cell, const N: usize>(
    cells: &[T],
    first: usize,
    shape: [usize; N],
    strides: [isize; N],
) -> Result<(*const u8, [isize; N])> {
    ensure(!shape.contains(&0), Empty)?;
    let (mut back, mut forth) = (0usize, first);
    for (len, stride) in shape.into_iter().zip(strides) {
        let extent = if stride < 0 { &mut back } else { &mut forth };
        *extent = extent.saturating_add((len - 1).saturating_mul(stride.unsigned_abs()));
    }
    ensure(back <= first && forth < cells.len(), WrongShape)?;
    // Only the ignored stride of an axis of length 1 can wrap.
    let strides = strides.map(|stride| stride.wrapping_mul(size_of::<T>() as isize));
    Ok((cells.as_ptr().wrapping_add(first).cast(), strides))
}
