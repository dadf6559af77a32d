//! Copies pieces of rows, as they are, into packed rows on the stack.
//!
//! The watchful step then also serves rows with other memory between them, and rows that would compete for the cache. Unlike
//! staging, this does no work on the cells, and keeps small ones small.

use super::vector::Simd;
use crate::hints::{hidden, in_steps, inlined};
use crate::map::Map;
use core::{mem::MaybeUninit, ops::Range};

/// Copies `width` columns from `start` on, of these `rows` of adjacent cells, to `room`, top row first. They must fill a vector.
/// Gives where column 0 of the bottom row would be there.
#[inline(always)]
pub fn repack<S: Simd>(
    simd: S,
    map: &Map,
    rows: Range<usize>,
    [start, width]: [usize; 2],
    room: &mut [MaybeUninit<i32>],
) -> *const i32 {
    run!(simd, {
        let (part, size) = (map.cut(rows, start..start + width), map.cell_size());
        let (mut out, bytes) = (room.as_mut_ptr().cast::<u8>(), width * size);
        let fits =
            bytes >= size_of::<S::V>() && part.rows().saturating_mul(bytes) <= size_of_val(room);
        assert!(fits && part.has_adjacent_cells());
        for row in 0..part.rows() {
            // With a hidden row, this loop is not unrolled.
            let cells = part.layout().at(hidden(row), 0);
            // SAFETY: as just asserted, those bytes are cells of the map, and the room holds them.
            let copy = inlined!(|at: usize| unsafe {
                let vector = cells.add(at).cast::<S::V>().read_unaligned();
                out.add(at).cast::<S::V>().write_unaligned(vector)
            });
            in_steps(bytes, size_of::<S::V>(), copy);
            out = out.wrapping_add(bytes);
        }
        out.wrapping_sub((start + width) * size).cast_const().cast()
    })
}
