//! A list of vectors on the stack: the cells of a piece, or one of its edges.

use crate::hints::{four, hidden, in_steps, inlined, opaque};
use crate::kernel::simd::vector::{Room, Simd};
use crate::{layout::Layout, map::Map};
use core::{mem::MaybeUninit, slice};

// The first `bytes` of the room have been written, which makes them vectors of any kind.
pub struct Vectors<'a, const BYTES: usize> {
    room: &'a mut Room<BYTES>,
    bytes: usize,
}

impl<'a, const BYTES: usize> Vectors<'a, BYTES> {
    #[inline(always)]
    pub fn new(room: &'a mut Room<BYTES>) -> Self {
        Self { room, bytes: 0 }
    }

    /// Empties the list, and gives what it held.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self) -> &[S::V] {
        let len = core::mem::take(&mut self.bytes) / size_of::<S::V>();
        // SAFETY: so many have been written.
        unsafe { slice::from_raw_parts(self.room.slots::<S::V>().as_ptr().cast(), len) }
    }

    /// Makes it a list of `len`, with `filler` in place of those that it lacks, or of all unless it `keeps` them.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, keeps: bool, len: usize, filler: S::V) -> &mut [S::V] {
        let slots = &mut self.room.slots::<S::V>()[..len];
        let mut at = if keeps { self.bytes / size_of::<S::V>() } else { 0 };
        while at < len {
            slots[at].write(filler);
            at = hidden(at + 1);
        }
        self.bytes = size_of_val(slots);
        // SAFETY: each has been written, now or before.
        unsafe { slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), len) }
    }

    /// Adds the columns of `cells`, which are adjacent `i32`, for each `S::LANES` of its rows. There may be fewer, down to four.
    /// Each quad of lanes that they do not fill then has the last four.
    #[inline(always)]
    pub fn push_columns<S: Simd>(&mut self, simd: S, cells: &Map) {
        let (layout, rows, cols) = (cells.layout(), cells.rows(), cells.cols());
        assert!(cells.cell_size() == 4 && cells.has_adjacent_cells() && rows >= 4);
        let mut top = 0;
        loop {
            let len = self.bytes / size_of::<S::V>();
            let room: &mut [MaybeUninit<S::V>] = &mut self.room.slots()[len..len + cols];
            let starts = four(inlined!(|quad: usize| layout.at((top + 4 * quad).min(rows - 4), 0)));
            let column = inlined!(|col: usize| {
                let starts =
                    four(inlined!(|quad: usize| opaque(starts[quad].wrapping_add(4 * col))));
                inlined!(move |lane: usize| Layout { origin: starts[lane / 4], ..layout }
                    .at(lane % 4, 0))
            });
            if cols < 4 {
                for (col, slot) in room.iter_mut().enumerate() {
                    let at = column(hidden(col));
                    // SAFETY: these are cells of the map, of the type asserted above.
                    slot.write(
                        simd.build(inlined!(|lane| unsafe {
                            at(lane).cast::<i32>().read().into()
                        })),
                    );
                }
            } else {
                // SAFETY: likewise, and the room has a slot for each column.
                in_steps(
                    cols,
                    4,
                    inlined!(|col: usize| unsafe {
                        let at = column(col);
                        let quads =
                            simd.gather(inlined!(|lane| at(lane).cast::<[i32; 4]>().read()));
                        room.as_mut_ptr().add(col).cast::<[S::V; 4]>().write(quads);
                    }),
                );
            }
            (self.bytes, top) = ((len + cols) * size_of::<S::V>(), top + S::LANES);
            if top >= rows {
                return;
            }
        }
    }
}
