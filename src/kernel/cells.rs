//! Brings cells of any size and stride into the form the lanes work on: `i32`, with `i32::MIN` for
//! a wall.

use super::block::{MAX_HEIGHT, Row};
use super::simd::{MAX_LANES, Simd, four};
use crate::map::{Cell, Map, with_cell_type};
use crate::workspace::Room;

/// Where each lane's block lies: its bottom-left cell is `offset` bytes from `lanes[lane]`.
#[derive(Clone, Copy)]
pub struct Place {
    pub lanes: [*const u8; MAX_LANES],
    pub offset: isize,
    pub row_stride: isize,
}

/// Reads rows of blocks, and notes any cell that has no form in the lanes.
pub struct Reader<S: Simd> {
    simd: S,
    /// What `i32::MIN` must stand for: `Some(true)` for the map's walls, `Some(false)` for nothing,
    /// and `None` for itself.
    walls: Option<bool>,
    misfit: S::V,
}

impl<S: Simd> Reader<S> {
    #[inline(always)]
    pub fn new(simd: S, walls: Option<bool>) -> Self {
        Self { simd, walls, misfit: simd.splat(0) }
    }

    #[inline(always)]
    pub fn all_fit(&self) -> bool {
        let simd = self.simd;
        !simd.any_negative(simd.or(self.misfit, simd.sub(simd.splat(0), self.misfit)))
    }

    /// One row of the blocks at `place`, counting from the bottom.
    ///
    /// # Safety
    /// In every lane, the row is four adjacent cells of type `T`.
    #[inline(always)]
    pub unsafe fn row<T: Cell>(&mut self, place: &Place, row: usize) -> Row<S> {
        let (simd, size) = (self.simd, size_of::<T>());
        let offset = opaque(place.offset - row as isize * place.row_stride);
        // The row's bytes from `start` on, as many as a quad holds.
        let gather = inlined!(|start: usize| {
            simd.gather(inlined!(|lane: usize| {
                let (mut quad, from) = ([0; 4], place.lanes[lane].wrapping_offset(offset));
                // SAFETY: the caller promises that these bytes are cells, and they fit the quad.
                unsafe {
                    from.add(start)
                        .copy_to_nonoverlapping(quad.as_mut_ptr().cast(), (4 * size).min(16))
                };
                quad
            }))
        });
        // Every SIMD target is little-endian, so the first cell is in the low bits.
        let words = gather(0);
        if size == 8 {
            let more = gather(16);
            return [
                self.narrow(words[0], words[1]),
                self.narrow(words[2], words[3]),
                self.narrow(more[0], more[1]),
                self.narrow(more[2], more[3]),
            ];
        }
        four(inlined!(|col: usize| {
            let (start, bits) = (8 * size * col, 8 * size as i32);
            let cell = simd.bits(words[start / 32], 32 - bits - start as i32 % 32, 32 - bits);
            let is_lowest = simd.eq(cell, simd.splat(T::LOWEST as i32));
            match (size, self.walls) {
                (1 | 2, Some(true)) => {
                    return simd.if_negative(is_lowest, simd.splat(i32::MIN), cell);
                }
                (4, Some(false)) => self.misfit = simd.or(self.misfit, is_lowest),
                _ => {}
            }
            cell
        }))
    }

    /// 64-bit cells from their halves.
    #[inline(always)]
    fn narrow(&mut self, low: S::V, high: S::V) -> S::V {
        let simd = self.simd;
        let (zero, lowest) = (simd.splat(0), simd.splat(i32::MIN));
        let (mut cell, mut misfit) = (low, simd.sub(high, simd.bits(low, 0, 31)));
        if let Some(walls) = self.walls {
            let is_wall = simd.if_negative(simd.eq(low, zero), simd.eq(high, lowest), zero);
            let is_wall = simd.if_negative(simd.splat(-i32::from(walls)), is_wall, zero);
            misfit = simd.if_negative(is_wall, zero, simd.or(misfit, simd.eq(low, lowest)));
            cell = simd.if_negative(is_wall, lowest, low);
        }
        self.misfit = simd.or(self.misfit, misfit);
        cell
    }
}

/// Fills `rows` from the blocks at `place`, for kernels that have no copy for this kind of map.
/// Returns whether all cells fit.
///
/// # Safety
/// The blocks, `rows.len()` deep, consist of cells that have the size and strides of `map`'s.
#[inline(always)]
pub unsafe fn stage<S: Simd>(
    simd: S,
    map: &Map,
    walls: Option<bool>,
    place: &Place,
    rows: &mut [Row<S>],
) -> bool {
    run!(simd, {
        let (mut reader, mut place, mut room) = (Reader::new(simd, walls), *place, Packed::EMPTY);
        let stride = map.layout().col_stride;
        with_cell_type!(map.cell_size(), T => {
            // SAFETY: as promised by the caller. Either way, `place` then has adjacent cells.
            unsafe {
                if stride != size_of::<T>() as isize {
                    pack::<T>(&mut place, S::LANES, rows.len(), stride, &mut room);
                }
                for (row, out) in rows.iter_mut().enumerate() {
                    *out = reader.row::<T>(&place, row);
                }
            }
        });
        reader.all_fit()
    })
}

type Packed = Room<{ 4 * 8 * MAX_HEIGHT }>;

/// Copies blocks whose cells are `stride` bytes apart to `room`, and points `place` at the copies.
///
/// # Safety
/// The blocks, `depth` deep, consist of cells of type `T`.
#[inline(never)]
unsafe fn pack<T: Cell>(
    place: &mut Place,
    lanes: usize,
    depth: usize,
    stride: isize,
    room: &mut Packed,
) {
    let slots = &mut room.slots::<[T; 4]>()[..lanes * depth];
    for (lane, slots) in place.lanes.iter_mut().zip(slots.chunks_mut(depth)) {
        for (row, slot) in slots.iter_mut().enumerate() {
            let first = lane.wrapping_offset(place.offset - row as isize * place.row_stride);
            // SAFETY: as promised by the caller.
            slot.write(four(|col| unsafe {
                first.offset(col as isize * stride).cast::<T>().read()
            }));
        }
        *lane = slots.as_ptr().cast();
    }
    (place.offset, place.row_stride) = (0, -4 * size_of::<T>() as isize);
}

/// Hides how `value` was computed. Without this the compiler steps a pointer for each lane, where
/// one offset serves them all.
#[inline(always)]
#[allow(unused_mut)]
fn opaque(mut value: isize) -> isize {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags))
    };
    value
}
