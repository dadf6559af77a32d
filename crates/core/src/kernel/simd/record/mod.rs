//! Copies the debts that a strip has traced to the table, as needs or as HP.

mod across;
mod along;

use super::vector::{Lane, Simd};
use super::{stage::Columns, window::Window};
use crate::{area::Area, hints::opaque, layout::Layout, plan};
use core::{hint::select_unpredictable, marker::PhantomData, ops::Range};

/// The values in a cache line.
const LINE: usize = 8;

/// How the table reaches memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Stores {
    Plain,
    /// The part that comes next is asked for.
    Prefetched,
    /// Whole cache lines go past the caches, which saves reading them first.
    Streamed,
}

/// Writes to the table of `area`, if it has one. `trace` has `columns` of each of the `rows`, from
/// the bottom up. Columns that lie outside the area are left out.
#[inline(never)]
pub fn record<S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    area: &mut Area,
    rows: Range<usize>,
    trace: &[S::Lane],
    columns: &Columns,
    stores: Stores,
) {
    let Some(table) = area.table() else { return };
    assert!(rows.end <= area.map().rows() && trace.len() == rows.len() * columns.width);
    let lowest = table.starting_at(rows.end.wrapping_sub(1), 0);
    let traced = &Traced {
        lanes: trace.as_ptr(),
        columns: *columns,
        rows: rows.len(),
        cols: area.map().cols() as isize,
        table: Layout { row_stride: table.row_stride.wrapping_neg(), ..lowest },
        direction: if window.scale.falls() { -1 } else { 1 },
        zero: window.value_of_zero(),
        dead: window.scale.dead,
        top: window.top().into(),
        borrow: PhantomData,
    };
    if table.col_stride != 8 * traced.direction as isize {
        across::write(simd, traced, stores)
    } else if window.scale.falls() {
        along::write::<S, true, true>(simd, traced, stores)
    } else if plan::has_all_copies(S::LANES, S::Lane::BITS) && !window.ruled {
        along::write::<S, false, false>(simd, traced, stores)
    } else {
        along::write::<S, true, false>(simd, traced, stores)
    }
}

/// A trace with its `columns` of so many `rows`, and as many rows of `cols` values that it alone may write.
/// In both, rows count from the bottom.
#[derive(Clone, Copy)]
struct Traced<'a, L> {
    lanes: *const L,
    columns: Columns,
    rows: usize,
    cols: isize,
    table: Layout,
    /// -1 for reach, whose values fall as the lanes rise, and whose table runs backwards. Else 1.
    direction: i64,
    /// The value of a lane of 0, and that of a lane above `top`.
    zero: i64,
    dead: i64,
    top: i64,
    borrow: PhantomData<&'a [L]>,
}

impl<L: Lane> Traced<'_, L> {
    /// Where the trace would have column 0 of `row`, and the columns of the table that it does have.
    #[inline(always)]
    fn row(&self, row: usize) -> (*const L, Range<isize>) {
        let (first, width) = (self.columns.unclamped_start(row), self.columns.width);
        let lanes = self.lanes.wrapping_add(row * width).wrapping_offset(-first);
        (lanes, first.max(0)..(first + width as isize).min(self.cols))
    }

    /// Whether every row has all columns.
    #[inline(always)]
    fn is_whole(&self) -> bool {
        self.columns.unclamped_start(self.rows.saturating_sub(1)) <= 0
            && self.columns.first + self.columns.width as isize >= self.cols
    }

    #[inline(always)]
    fn slot(&self, row: usize, col: isize) -> *mut i64 {
        self.table.at(row, col as usize).cast::<i64>().cast_mut()
    }

    /// The `live` values, where these `lanes` are alive.
    #[inline(always)]
    fn or_dead<W: Simd>(&self, wide: W, lanes: W::V, live: W::V) -> W::V {
        wide.select(wide.greater(lanes, wide.constant(self.top)), wide.constant(self.dead), live)
    }

    /// Writes `len` values from `to` on.
    ///
    /// # Safety
    /// They are in one row of the table, and their lanes are those from `from` on.
    #[inline(never)]
    unsafe fn one_by_one(&self, mut from: *const L, mut to: *mut i64, len: isize) {
        let Self { direction, zero, dead, top, table, .. } = *self;
        for _ in 0..len {
            // SAFETY: as promised by the caller.
            unsafe {
                let lane: i64 = from.read().into();
                let live = zero.wrapping_add(direction * lane);
                to.write(select_unpredictable(lane > top, dead, live));
            }
            (from, to) = (opaque(from.wrapping_add(1)), to.wrapping_byte_offset(table.col_stride));
        }
    }
}
