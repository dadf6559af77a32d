//! The route on bare metal, in the least code.
//!
//! A sweep notes the better way on from each cell in one bit, and a walk follows the bits. The scratch
//! that a route is promised holds them for a map of up to about 190 x 190. On a larger one it holds those
//! of the next rows, and the rest of the map is swept again when the walk has passed them.

use crate::cell::{Cell, with_cell_type};
use crate::error::Result;
use crate::kernel::lean;
use crate::map::Map;
use crate::rules::{Debt, Rules};
use crate::workspace::{Scratch, exit_edge, fill, slots_in};
use core::{cmp::Ordering, mem::MaybeUninit};

/// As `route::route`. `scratch` has at least two values for each cell of the short side.
pub fn route(
    rules: Rules,
    map: &Map,
    moves: &mut [MaybeUninit<u8>],
    scratch: Scratch,
) -> Result<i64> {
    let flipped = map.rows() < map.cols();
    let mut rest = if flipped { map.transposed() } else { *map };
    let (edge, room) = scratch.split_at_mut(rest.cols());
    let (room, mut moves, mut need) = (slots_in(room), moves.iter_mut(), None);
    loop {
        let (rows, cols) = (rest.rows(), rest.cols());
        let (edge, width) = (exit_edge(&mut edge[..cols], Debt::ZERO), cols.div_ceil(8));
        let kept = (room.len() / width).min(rows);
        let bits = fill(&mut room[..kept * width], 0);
        for row in (0..rows).rev() {
            // The last row that is kept overwrites those below it.
            let bits = &mut bits[row.min(kept - 1) * width..][..width];
            with_cell_type!(rest, T => note_downs::<T>(&rules, &rest, row, flipped, edge, bits))?;
        }
        // Only the first sweep can fail here: a walk never steps on a dead cell.
        let need = *need.get_or_insert(edge[0].least_hp()?);

        let (mut row, mut col) = (0, 0);
        while row < kept {
            let Some(letter) = moves.next() else { return Ok(need) };
            let is_down = bits[row * width + col / 8] >> (col % 8) & 1 != 0;
            letter.write(if is_down == flipped { b'R' } else { b'D' });
            *(if is_down { &mut row } else { &mut col }) += 1;
        }
        rest = rest.cut(row..rows, col..cols);
    }
}

/// Solves a row, and sets the bit of each column from which the better way on is down. A tie goes
/// right, or down if the map is `flipped`.
#[inline(never)]
fn note_downs<T: Cell>(
    rules: &Rules,
    map: &Map,
    row: usize,
    flipped: bool,
    edge: &mut [Debt],
    bits: &mut [i8],
) -> Result {
    // A leading 1 leaves the byte when it is full.
    let (mut byte, mut bytes) = (1u32 << (edge.len().wrapping_neg() % 8), bits.iter_mut());
    lean::row::<T>(*rules, map, row, edge, |below| {
        byte =
            byte << 1 | u32::from(below == Ordering::Less || flipped && below == Ordering::Equal);
        if byte > 255
            && let Some(full) = bytes.next_back()
        {
            (*full, byte) = (byte as i8, 1);
        }
    })
}
