//! The table of a tiny map, whose length is the last thing to be checked.

use super::{checked::Tiny, require};
use crate::ffi::{check::status, types::*};
use core::{hint::assert_unchecked, slice};
use dungeon_core::{apart, pinned, seldom, table_of_row_or_rows};

impl Tiny<i32> {
    /// Fills the table, unless it has too little `room`.
    ///
    /// # Safety
    /// `Request::tiny` has given it, for a table with that room and no options.
    #[inline(always)]
    pub unsafe fn fill_table(self, room: usize) -> Option<dungeon_status> {
        let Self { cells, rows, cols, output } = self;
        let len = match [rows, cols] {
            [1, 1] => require(room >= 1).map(|()| 1)?,
            _ => table_len(rows * cols, room)?,
        };
        // SAFETY: the request vouches for the memory, and the checks for the sides, the alignment and the room.
        let (cells, table) = unsafe {
            assert_unchecked(len > 0);
            (slice::from_raw_parts(cells, len), slice::from_raw_parts_mut(output.cast(), len))
        };
        Some(status(table_of_row_or_rows(cells, [rows, cols], table)))
    }
}

/// `len`, if there is `room` for it.
///
/// A table is filled from its end, so every step waits for the length. The sides come late if the caller has just stored them,
/// while `room` is in a register. So the length is taken from there if it is the same.
#[inline(always)]
fn table_len(len: usize, room: usize) -> Option<usize> {
    let early = pinned(room);
    if !apart(len == room) {
        seldom();
        return require(len < room).map(|()| len);
    }
    Some(early)
}
