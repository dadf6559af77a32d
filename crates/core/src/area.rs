//! A part of the map, paired with the same part of the table if one is being filled.

use crate::{cell, layout::Layout, map::Map, workspace::Scratch};
use core::{marker::PhantomData, ops::Range};

/// Like a `&mut` slice, an area is the only way to its part of the table.
pub struct Area<'a> {
    map: Map<'a>,
    /// It has the map's shape, and no two of its values overlap.
    table: Option<Layout>,
    borrow: PhantomData<Scratch<'a>>,
}

// SAFETY: an area is a map and an exclusive borrow of integers.
unsafe impl Send for Area<'_> {}

impl<'a> Area<'a> {
    #[inline(always)]
    pub fn new(map: Map<'a>) -> Self {
        Self { map, table: None, borrow: PhantomData }
    }

    /// An area whose needs go to `table`, row after row.
    #[inline(always)]
    pub fn with_table(map: Map<'a>, table: Scratch<'a>) -> Self {
        assert!(map.len() == table.len());
        let origin = table.as_mut_ptr().cast_const().cast();
        let table = Layout { origin, row_stride: 8 * map.cols() as isize, col_stride: 8 };
        Self { table: Some(table), ..Self::new(map) }
    }

    #[inline(always)]
    pub fn map(&self) -> &Map<'a> {
        &self.map
    }

    #[inline(always)]
    pub fn has_table(&self) -> bool {
        self.table.is_some()
    }

    /// Whether its dead cells need not be read. A table has a value for each.
    #[inline(always)]
    pub fn may_go_unread(&self) -> bool {
        !self.has_table() && cell::may_go_unread(self.map.cell_size())
    }

    /// Where the `i64` of each cell may be written, for as long as `self` is not used otherwise.
    #[inline(always)]
    pub fn table(&mut self) -> Option<Layout> {
        self.table
    }

    #[inline(always)]
    pub fn transpose_if(&mut self, condition: bool) {
        if condition {
            (self.map, self.table) = (self.map.transposed(), self.table.map(Layout::transposed));
        }
    }

    #[inline(always)]
    pub fn reverse_if(&mut self, condition: bool) {
        if condition {
            let (rows, cols) = (self.map.rows(), self.map.cols());
            (self.map, self.table) =
                (self.map.reversed(), self.table.map(|table| table.reversed(rows, cols)));
        }
    }

    /// `reverse_if`, in one copy for the callers that can spare the time.
    #[inline(never)]
    pub fn shared_reverse_if(&mut self, condition: bool) {
        self.reverse_if(condition)
    }

    #[inline(never)]
    pub fn cut(&mut self, rows: Range<usize>, cols: Range<usize>) -> Area<'_> {
        let table = self.table.map(|table| table.starting_at(rows.start, cols.start));
        Area { map: self.map.cut(rows, cols), table, ..*self }
    }

    /// Bands of `height` rows from the bottom up, the last perhaps lower, and their first rows.
    #[cfg(any(unix, windows))]
    pub fn bands(&mut self, height: usize) -> impl Iterator<Item = (usize, Area<'_>)> + Send {
        let (mut end, whole) = (self.map.rows(), Area { ..*self });
        core::iter::from_fn(move || {
            let (whole, rows) = (&whole, end.saturating_sub(height)..end);
            end = rows.start;
            // No two bands share a row, so each can outlive this borrow of `whole`.
            (!rows.is_empty()).then(|| {
                let table = whole.table.map(|table| table.starting_at(end, 0));
                let map = whole.map.cut(rows, 0..whole.map.cols());
                (end, Area { map, table, borrow: PhantomData })
            })
        })
    }
}
