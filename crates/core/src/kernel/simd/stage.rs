//! Copies cells of any size and stride into packed rows of lanes, with walls as `Window::WALL`.

use super::prefetch::Prefetch;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::cell::{Cell, with_cell_type};
use crate::hints::{in_steps, inlined};
use crate::map::Map;
use crate::workspace::assume_init;
use core::{hint::select_unpredictable, mem::MaybeUninit};

/// The columns to take from each row: `width` of them, from `start(row)` on.
#[derive(Clone, Copy)]
pub struct Columns {
    /// Where the bottom row would start, if the map had no end.
    pub first: isize,
    pub width: usize,
    /// Every 2^`log_depth` rows upwards, the start moves `lag` columns to the right.
    pub log_depth: usize,
    pub lag: usize,
}

impl Columns {
    #[inline(always)]
    pub fn straight(first: usize, width: usize) -> Self {
        Self { first: first as isize, width, log_depth: 0, lag: 0 }
    }

    /// The first column of the row so far from the bottom.
    #[inline(always)]
    pub fn unclamped_start(self, row: usize) -> isize {
        self.first.wrapping_add_unsigned((row >> self.log_depth) * self.lag)
    }

    /// That column, moved so that the row's columns lie among the first `cols`.
    #[inline(always)]
    fn start(self, row: usize, cols: usize) -> usize {
        (self.unclamped_start(row).max(0) as usize).min(cols - self.width)
    }
}

/// Copies `columns` of `map` to `room`, top row first. Gives nothing if a cell is beyond the window's
/// limit. Each row is a tick of `prefetch`.
#[inline(always)]
pub fn stage<'a, S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    map: &Map,
    columns: &Columns,
    room: &'a mut [MaybeUninit<S::Lane>],
    prefetch: &mut Prefetch,
) -> Option<&'a [S::Lane]> {
    let room = &mut room[..map.rows() * columns.width];
    // Small cells with no walls are within most limits, and then need no check.
    let fits = with_cell_type!(map, T => match S::Lane::BITS == 64 || window.ruled && (window.walls || window.limit < !Into::<i64>::into(T::WALL)) {
        true => copy::<S, T, true>(simd, window, map, columns, room, prefetch),
        false => copy::<S, T, false>(simd, window, map, columns, room, prefetch),
    });
    // SAFETY: the room has been filled.
    fits.then(|| unsafe { assume_init(room) })
}

/// Fills `room`, and returns whether all cells fit.
#[inline(always)]
fn copy<S: Simd, T: Cell, const RULED: bool>(
    simd: S,
    window: &Window<S::Lane>,
    map: &Map,
    columns: &Columns,
    room: &mut [MaybeUninit<S::Lane>],
    prefetch: &mut Prefetch,
) -> bool {
    run!(simd, {
        let (mut rows, mut cols, mut columns, layout) =
            (map.rows(), map.cols(), *columns, map.layout());
        assert!(
            size_of::<T>() == map.cell_size()
                && columns.width <= cols
                && room.len() == rows * columns.width
        );
        if columns.width == cols && map.is_one_run() {
            (rows, cols, columns) = (1, room.len(), Columns::straight(0, room.len()));
        }
        let (width, out) = (columns.width, room.as_mut_ptr().cast::<S::Lane>());
        let mut reader = Reader { simd, window: *window, misfits: simd.constant(0) };
        // SAFETY: a map has a first cell.
        let first = unsafe { layout.origin.cast::<T>().read() };
        // A cell that does not fit seldom comes alone.
        if RULED && lane::<_, T, RULED>(window, first).is_none() {
            return false;
        }
        let mut all_fit = true;
        for row in 0..rows {
            prefetch.tick(simd);
            let cells = layout.at(row, columns.start(rows - 1 - row, cols)).cast::<T>();
            // SAFETY: each access is among the `width` cells from `cells` on, or their lanes.
            unsafe {
                let out = out.add(row * width);
                // Small cells need wide lanes only beside extreme edges.
                let is_rare = size_of::<T>() < 4 && S::Lane::BITS == 64;
                if is_rare || width < S::LANES || layout.col_stride.unsigned_abs() != size_of::<T>()
                {
                    all_fit &=
                        one_by_one::<_, T, RULED>(window, cells, layout.col_stride, out, width);
                } else if layout.col_stride > 0 {
                    in_steps(
                        width,
                        S::LANES,
                        inlined!(|col: usize| {
                            out.add(col).cast::<S::V>().write_unaligned(
                                reader.lanes::<T, RULED>(simd.load(cells.add(col))),
                            );
                        }),
                    );
                } else {
                    in_steps(
                        width,
                        S::LANES,
                        inlined!(|col: usize| {
                            let lanes =
                                reader.lanes::<T, RULED>(simd.load(cells.sub(col + S::LANES - 1)));
                            out.add(col).cast::<S::V>().write_unaligned(simd.reverse(lanes));
                        }),
                    );
                }
            }
        }
        all_fit && simd.bits(simd.equal(reader.misfits, simd.constant(0))) == (1 << S::LANES) - 1
    })
}

/// The lane for `cell`, if the window takes it.
#[inline(always)]
fn lane<L: Lane, T: Cell, const RULED: bool>(window: &Window<L>, cell: T) -> Option<L> {
    let (cell, limit) = (cell.into(), if RULED { window.limit } else { i32::MAX.into() });
    let is_wall = RULED & window.walls & (cell == T::WALL.into());
    let fits = is_wall | (!limit..=limit).contains(&cell);
    fits.then_some(L::wrap(select_unpredictable(is_wall, Window::<L>::WALL, cell)))
}

/// Copies a row that is short or spread out, and returns whether all its cells fit.
///
/// # Safety
/// There are `len` cells `stride` bytes apart, and `out` has room for as many lanes.
#[inline(never)]
unsafe fn one_by_one<L: Lane, T: Cell, const RULED: bool>(
    window: &Window<L>,
    mut cells: *const T,
    stride: isize,
    out: *mut L,
    len: usize,
) -> bool {
    let window = *window;
    for col in 0..len {
        // SAFETY: as promised by the caller.
        unsafe {
            let Some(lane) = lane::<L, T, RULED>(&window, cells.read()) else { return false };
            out.add(col).write(lane);
        }
        cells = cells.wrapping_byte_offset(stride);
    }
    true
}

/// Turns cells into lanes, and notes any that the window cannot take.
struct Reader<S: Simd> {
    simd: S,
    window: Window<S::Lane>,
    /// Not 0 in a lane that has had such a cell.
    misfits: S::V,
}

impl<S: Simd> Reader<S> {
    /// As `lane`, for what `Simd::load` gives.
    #[inline(always)]
    fn lanes<T: Cell, const RULED: bool>(&mut self, [mut lanes, high]: [S::V; 2]) -> S::V {
        let (simd, window, wall) = (self.simd, self.window, T::WALL.into());
        let (zero, has_high) = (simd.constant(0), size_of::<T>() > size_of::<S::Lane>());
        // A 64-bit cell fits in 32 if its high half repeats the sign of its low one.
        let mut misfits = if has_high { simd.sub(high, simd.sign(lanes)) } else { zero };
        if RULED {
            if S::Lane::BITS == 32 || size_of::<T>() == 8 {
                misfits = simd
                    .or(misfits, simd.sub(lanes, simd.clamp(lanes, !window.limit, window.limit)));
            }
            if window.walls {
                let is_wall = match has_high {
                    true => {
                        simd.equal(simd.or(lanes, simd.sub(high, simd.constant(wall >> 32))), zero)
                    }
                    false => simd.equal(lanes, simd.constant(wall)),
                };
                misfits = simd.select(is_wall, zero, misfits);
                lanes = simd.select(is_wall, simd.constant(Window::<S::Lane>::WALL), lanes);
            }
        }
        self.misfits = simd.or(self.misfits, misfits);
        lanes
    }
}
