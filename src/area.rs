//! A part of the map, paired with the same part of the table of needs if one is being filled.

use crate::map::{Layout, Map};
use core::{marker::PhantomData, mem::MaybeUninit, ops::Range};

/// The types that an `i64` may be written over.
pub trait Slot {}
impl Slot for i64 {}
impl Slot for MaybeUninit<i64> {}

#[derive(Clone, Copy)]
pub struct Area<'a> {
    map: Map,
    table: Option<Layout>,
    borrow: PhantomData<&'a mut [i64]>,
}

// SAFETY: threads write to the table through `record_upwards` alone, and a sweep gives each cell to one
// thread.
unsafe impl Sync for Area<'_> {}

impl<'a> Area<'a> {
    pub fn new(map: Map) -> Self {
        Self { map, table: None, borrow: PhantomData }
    }

    /// An area whose needs go to `table`, row after row.
    pub fn with_table(map: Map, table: &'a mut [impl Slot]) -> Self {
        assert!(map.rows().checked_mul(map.cols()) == Some(table.len()));
        let origin = table.as_mut_ptr().cast_const().cast();
        let table = Layout { origin, row_stride: 8 * map.cols() as isize, col_stride: 8 };
        Self { table: Some(table), ..Self::new(map) }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn has_table(&self) -> bool {
        self.table.is_some()
    }

    pub fn transposed(&self) -> Self {
        Self { map: self.map.transposed(), table: self.table.map(Layout::transposed), ..*self }
    }

    #[inline(always)]
    pub fn part(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let table = self.table.map(|table| table.starting_at(rows.start, cols.start));
        Self { map: self.map.part(rows, cols), table, ..*self }
    }

    /// Writes the need of a cell, if there is a table.
    #[inline(always)]
    pub fn record(&self, row: usize, col: usize, need: i64) {
        self.record_upwards(row, col, core::iter::once([need]), |_| {});
    }

    /// Writes `N` needs from `col` on in `bottom` and each row above it, if there is a table.
    /// `prefetch` is told what a sweep will write a little later.
    #[inline(always)]
    pub fn record_upwards<const N: usize>(
        &self,
        bottom: usize,
        col: usize,
        needs: impl Iterator<Item = [i64; N]>,
        prefetch: impl Fn(*const u8),
    ) {
        let Some(table) = self.table else { return };
        assert!(bottom < self.map.rows() && col + N <= self.map.cols());
        let rows = needs.zip((0..bottom + 1).rev());
        // SAFETY: the table has the map's shape, and came from an exclusive borrow that lasts.
        unsafe {
            if N > 1 && table.col_stride == 8 {
                for (needs, row) in rows {
                    prefetch(table.at(row, col.saturating_sub(32)));
                    table.at(row, col).cast_mut().cast::<[i64; N]>().write(needs);
                }
            } else {
                for (needs, row) in rows {
                    (0..N).for_each(|i| {
                        table.at(row, col + i).cast_mut().cast::<i64>().write(needs[i])
                    });
                }
            }
        }
    }
}
