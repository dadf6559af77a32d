//! The table, the route and the gain of a tiny map of `i32`, with no options.
//!
//! One cell, one row and several rows each have a function for the checks of their sides and strides, and for the work. None
//! then pays for another's frame, and their jumps are short.

use super::{WIDEST, check_shape, checked::Tiny, require};
use crate::ffi::check::{HAS_ROOM, Kind, Request, Work};
use crate::ffi::types::*;
use core::{hint::assert_unchecked, ptr::null};
use dungeon_core::{Options, apart};

impl Request {
    /// `run`, with more copies of `work` for such maps if the output is one value. Their table is filled without `work`.
    ///
    /// # Safety
    /// As for `run`, and the request is for one value or for a table of needs.
    #[inline(always)]
    pub unsafe fn run_plain_or_any(self, work: impl Work + Copy) -> dungeon_status {
        let Self { map, kind, output, room, .. } = self;
        // SAFETY: as promised by the caller, and each shape is the map's.
        unsafe {
            if let Some([rows, cols]) = self.plain_shape() {
                if !apart(rows == 1) {
                    several_cells::<false>(map, cols, work, output, room, kind)
                } else if !apart(cols == 1) {
                    several_cells::<true>(map, cols, work, output, room, kind)
                } else {
                    Self { options: null(), ..self }.run_plain([1, 1], work)
                }
            } else {
                self.run_apart::<false>(work)
            }
        }
    }

    /// The rows and columns, if there are no options, the output is good and the cells are `i32`. They are read last, as a
    /// load can stall if it follows the caller's store of them too closely.
    ///
    /// # Safety
    /// As for `run`.
    #[inline(always)]
    unsafe fn plain_shape(self) -> Option<[usize; 2]> {
        HAS_ROOM.then_some(())?;
        require(self.options.is_null())?;
        require(!self.map.is_null())?;
        self.check_output()?;
        // SAFETY: as promised by the caller, and the map is not null.
        unsafe {
            require(field!(self.map, cell_size) == 4)?;
            Some([field!(self.map, rows), field!(self.map, cols)])
        }
    }

    /// A route has a copy for a column, as there the frame that other maps need would take a fifth of the time.
    ///
    /// # Safety
    /// As for `run_plain_or_any`, and `plain_shape` has given this shape.
    #[inline(always)]
    unsafe fn run_plain(self, [rows, cols]: [usize; 2], work: impl Work + Copy) -> dungeon_status {
        // SAFETY: as promised by the caller. `plain` passes at most `WIDEST` columns, except in one row.
        unsafe {
            match self.plain([rows, cols]) {
                Some(tiny) if self.kind == Kind::Table => match tiny.fill_table(self.room) {
                    Some(status) => status,
                    None => self.run_apart::<false>(work),
                },
                Some(tiny) if self.kind == Kind::Need && rows != 1 => match cols {
                    1 => Tiny { cols: 1, ..tiny }.run(Options::new(), work),
                    _ => tiny.run_apart::<2, WIDEST>(work),
                },
                Some(tiny) => tiny.run(Options::new(), work),
                None => self.run_apart::<false>(work),
            }
        }
    }

    /// One row may be as long as a column, and its `row_stride` is of no account.
    ///
    /// # Safety
    /// As for `run_plain`.
    #[inline(always)]
    unsafe fn plain(self, shape @ [rows, cols]: [usize; 2]) -> Option<Tiny<i32>> {
        check_shape(if rows == 1 { [cols, 1] } else { shape }, WIDEST)?;
        // SAFETY: as promised by the caller, and the type is the map's.
        unsafe { self.tiny(shape, (rows != 1).then_some(cols)) }
    }
}

/// `run_plain` for any shape but one cell. The columns take the place of the options, so the other arguments stay in the
/// registers that C gave them, and the test of the shape can jump straight here.
///
/// # Safety
/// As for `Request::run_plain`, with these columns. The map has one row exactly if `IS_ROW`, and is not one cell.
#[inline(never)]
unsafe fn several_cells<const IS_ROW: bool>(
    map: *const dungeon_map,
    cols: usize,
    work: impl Work + Copy,
    output: *mut i64,
    room: usize,
    kind: Kind,
) -> dungeon_status {
    // SAFETY: as promised by the caller.
    unsafe {
        let rows = if IS_ROW { 1 } else { field!(map, rows) };
        assert_unchecked(if IS_ROW { cols != 1 } else { rows != 1 });
        Request { map, options: null(), kind, output, room }.run_plain([rows, cols], work)
    }
}
