//! Copies cells of any size and stride into their own slots of the table.

use super::table_of;
use crate::arch::{Backend, Task, Width};
use crate::cell::{Cell, with_cell_type};
use crate::error::{Error, Result, ensure};
use crate::hints::{in_whole_steps, inlined, opaque};
use crate::kernel::simd::vector::{Lane, Simd};
use crate::kernel::value_step::WALL;
use crate::{area::Area, kernel::step::Seen, layout::Layout, plan};
use core::hint::select_unpredictable;

/// Each of any `walls` becomes `WALL`. It fails if another cell does not fit in 32 bits.
#[inline(always)]
pub fn into_table(backend: Backend, walls: bool, area: &mut Area) -> Result {
    let (mut table, mut map) = (table_of(area), *area.map());
    if plan::is_across(table) {
        (map, table) = (map.transposed(), table.transposed());
    }
    if table.col_stride < 0 {
        (map, table) = (map.reversed(), table.reversed(map.rows(), map.cols()));
    }
    assert!(table.col_stride == 8);
    let is_one_row = map.is_packed() && table.row_stride == 8 * map.cols() as isize;
    let (rows, cols) = if is_one_row { (1, map.len()) } else { (map.rows(), map.cols()) };
    let copy =
        &Transfer { cells: map.layout(), cell_size: map.cell_size(), table, rows, cols, walls };
    let fits = backend.run(Width::Few, copy).unwrap_or_else(|| copy.one_by_one());
    ensure(fits, Error::Overflow)
}

/// So many `rows` and `cols` of cells, and of adjacent values that it alone may write. Each way to copy them returns
/// whether they all fit.
struct Transfer {
    cells: Layout,
    cell_size: usize,
    table: Layout,
    rows: usize,
    cols: usize,
    walls: bool,
}

impl Transfer {
    #[inline(always)]
    fn cell_size(&self) -> usize {
        self.cell_size
    }

    /// A wall, and what stands for it. Without walls both are 0, which spares the loop a branch.
    #[inline(always)]
    fn wall<T: Cell>(&self) -> (i64, i64) {
        if self.walls { (T::WALL.into(), WALL) } else { (0, 0) }
    }

    #[inline(always)]
    fn row<T>(&self, row: usize) -> (*const T, *mut i64) {
        (self.cells.at(row, 0).cast(), self.table.at(row, 0).cast_mut().cast())
    }

    #[inline(never)]
    fn one_by_one(&self) -> bool {
        let mut seen = Seen::default();
        with_cell_type!(self, T => for row in 0..self.rows {
            let ((wall, stand_in), (mut from, to)) = (self.wall::<T>(), self.row::<T>(row));
            for col in 0..self.cols {
                // SAFETY: the row has that cell, of this type, and that value.
                unsafe {
                    let cell = Into::<i64>::into(from.read());
                    seen.note::<T>(select_unpredictable(cell == wall, 0, cell));
                    to.add(col).write(select_unpredictable(cell == wall, stand_in, cell));
                }
                from = opaque(from.wrapping_byte_offset(self.cells.col_stride));
            }
        });
        seen.check().is_ok()
    }

    /// # Safety
    /// The cells of a row are adjacent `T`, and fill at least a vector.
    #[inline(always)]
    #[cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]
    unsafe fn in_lanes<S: Simd<Lane = i64>, T: Cell>(&self, simd: S) -> bool {
        let (this, (wall, stand_in)) = (Self { ..*self }, self.wall::<T>());
        let (shift, wall) = (simd.constant(wall - stand_in), simd.constant(wall));
        let (zero, least) = (simd.constant(0), simd.constant(i32::MIN.into()));
        // As in `Seen`.
        let mut seen = zero;
        for row in 0..this.rows {
            let (from, to) = this.row::<T>(row);
            // SAFETY: the row has those cells and values.
            let copy = inlined!(|col: usize| unsafe {
                let [lanes, _] = simd.load(from.add(col));
                let is_wall = simd.equal(lanes, wall);
                seen = simd.or(seen, simd.except(is_wall, simd.sub(lanes, least)));
                let lanes = simd.sub(lanes, simd.only(is_wall, shift));
                to.add(col).cast::<S::V>().write_unaligned(lanes);
            });
            in_whole_steps(this.cols, S::LANES, copy);
        }
        let beyond = simd.greater(seen, simd.constant(u32::MAX.into()));
        size_of::<T>() < 8 || simd.bits(beyond) | simd.bits(simd.greater(zero, seen)) == 0
    }
}

impl Task for &Transfer {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<bool> {
        let (wide, is_adjacent) = (simd.wide(), self.cells.col_stride == self.cell_size as isize);
        let has_copy = plan::has_all_copies(S::LANES, S::Lane::BITS);
        (has_copy && is_adjacent && self.cols >= S::Wide::LANES).then(|| {
            wide.run(
                #[inline(always)]
                // SAFETY: that is the cells' type, and the rest has been checked.
                move || unsafe { with_cell_type!(self, T => self.in_lanes::<_, T>(wide)) },
            )
        })
    }
}
