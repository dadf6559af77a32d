//! Copies cells of any size and stride into packed rows of `i32`.

use super::prefetch::Prefetch;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::cell::{Cell, with_cell_type};
use crate::hints::{in_steps, in_whole_steps, inlined};
use crate::workspace::assume_init;
use crate::{layout::Layout, map::Map};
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

/// What a window takes.
#[derive(Clone, Copy)]
struct Intake {
    walls: bool,
    /// What stands for a wall. Other cells must be in `low..=high`.
    wall: i32,
    low: i32,
    high: i32,
}

/// Copies `columns` of `map` to `room`, top row first. Gives nothing if a cell is beyond the window's
/// limit. Each row is a tick of `prefetch`.
#[inline(always)]
pub fn stage<'a, S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    map: &Map,
    columns: &Columns,
    room: &'a mut [MaybeUninit<i32>],
    prefetch: &mut Prefetch,
) -> Option<&'a [i32]> {
    let room = &mut room[..map.rows() * columns.width];
    let (len, out) = (room.len(), room.as_mut_ptr().cast::<i32>());
    let (walls, high) = (window.walls, window.limit as i32);
    let intake = &match S::Lane::BITS {
        32 => Intake { walls, wall: Window::<i32>::WALL as i32, low: !high, high },
        _ => Intake { walls, wall: i32::MIN, low: i32::MIN + i32::from(walls), high },
    };
    // One function has all the copies. A choice among them in each caller would take 14 KB more.
    let narrow = simd.narrow();
    let fits = run!(narrow, {
        let (mut rows, mut cols, mut columns) = (map.rows(), map.cols(), *columns);
        assert!(columns.width <= cols);
        if columns.width == cols && map.is_one_run() {
            (rows, cols, columns) = (1, len, Columns::straight(0, len));
        }
        let rows = Rows { intake, layout: map.layout(), rows, cols, columns, out };
        // Small cells are within most limits, and then need no check.
        let is_within = |largest: i64| i64::from(intake.high) >= largest.min(i32::MAX.into());
        // SAFETY: those are cells of the map, which have that type, and the room has a slot for each.
        unsafe {
            with_cell_type!(map, T => match (is_within(!Into::<i64>::into(T::WALL)), intake.walls) {
                (true, false) => rows.copy::<_, T, false, false>(narrow, prefetch),
                (true, true) if size_of::<T>() < 4 => rows.copy::<_, T, true, false>(narrow, prefetch),
                _ => rows.copy::<_, T, true, true>(narrow, prefetch),
            })
        }
    });
    // SAFETY: the room has been filled.
    fits.then(|| unsafe { assume_init(room) })
}

/// The `columns` of each of so many `rows`, which are `cols` long, and where they go.
struct Rows<'a> {
    intake: &'a Intake,
    layout: Layout,
    rows: usize,
    cols: usize,
    columns: Columns,
    out: *mut i32,
}

impl Rows<'_> {
    /// Returns whether all cells fit. If `RULED`, it replaces walls, and if also `CHECKED`, it holds the other
    /// cells to the limit.
    ///
    /// # Safety
    /// The rows are readable `T`, and no shorter than the columns. `out` has room for those of each row.
    #[inline(always)]
    unsafe fn copy<S: Simd<Lane = i32>, T: Cell, const RULED: bool, const CHECKED: bool>(
        self,
        simd: S,
        prefetch: &mut Prefetch,
    ) -> bool {
        let Self { intake, layout, rows, cols, columns, out } = self;
        let width = columns.width;
        let mut reader = Reader::new::<T>(simd, intake);
        // SAFETY: a map has a first cell.
        let first = unsafe { layout.origin.cast::<T>().read() };
        // A cell that does not fit seldom comes alone.
        if CHECKED && lane::<T, RULED>(intake, first).is_none() {
            return false;
        }
        let mut all_fit = true;
        for row in 0..rows {
            prefetch.tick(simd);
            let cells = layout.at(row, columns.start(rows - 1 - row, cols)).cast::<T>();
            // SAFETY: each access is among the `width` cells from `cells` on, or their lanes.
            unsafe {
                let out = out.add(row * width);
                if width < S::LANES || layout.col_stride.unsigned_abs() != size_of::<T>() {
                    all_fit &= one_by_one::<T, RULED>(intake, cells, layout.col_stride, out, width);
                } else if layout.col_stride > 0 {
                    in_whole_steps(
                        width,
                        S::LANES,
                        inlined!(|col: usize| {
                            let lanes =
                                reader.lanes::<T, RULED, CHECKED>(simd.load(cells.add(col)));
                            out.add(col).cast::<S::V>().write_unaligned(lanes);
                        }),
                    );
                } else {
                    in_steps(
                        width,
                        S::LANES,
                        inlined!(|col: usize| {
                            let lanes = reader.lanes::<T, RULED, CHECKED>(
                                simd.load(cells.sub(col + S::LANES - 1)),
                            );
                            out.add(col).cast::<S::V>().write_unaligned(simd.reverse(lanes));
                        }),
                    );
                }
            }
        }
        all_fit && reader.all_fit(intake)
    }
}

/// The lane for `cell`, if the window takes it.
#[inline(always)]
fn lane<T: Cell, const RULED: bool>(intake: &Intake, cell: T) -> Option<i32> {
    let (low, high) = if RULED { (intake.low, intake.high) } else { (i32::MIN, i32::MAX) };
    let cell = cell.into();
    let is_wall = RULED & intake.walls & (cell == T::WALL.into());
    let fits = is_wall | (low.into()..=high.into()).contains(&cell);
    fits.then_some(select_unpredictable(is_wall, intake.wall, cell as i32))
}

/// Copies a row that is short or spread out, and returns whether all its cells fit.
///
/// # Safety
/// There are `len` cells `stride` bytes apart, and `out` has room for as many lanes.
#[inline(never)]
unsafe fn one_by_one<T: Cell, const RULED: bool>(
    intake: &Intake,
    mut cells: *const T,
    stride: isize,
    out: *mut i32,
    len: usize,
) -> bool {
    let intake = *intake;
    for col in 0..len {
        // SAFETY: as promised by the caller.
        unsafe {
            let Some(lane) = lane::<T, RULED>(&intake, cells.read()) else { return false };
            out.add(col).write(lane);
        }
        cells = cells.wrapping_byte_offset(stride);
    }
    true
}

/// Turns cells into lanes, and notes any that the window cannot take.
struct Reader<S: Simd> {
    simd: S,
    /// A wall, and what stands for it. Without walls both are 0, which spares the loop a branch.
    wall: i64,
    stand_in: i32,
    /// The least and the largest of the other cells.
    least: S::V,
    most: S::V,
    /// Not 0 in a lane that has had a cell beyond 32 bits.
    misfits: S::V,
}

impl<S: Simd<Lane = i32>> Reader<S> {
    #[inline(always)]
    fn new<T: Cell>(simd: S, intake: &Intake) -> Self {
        let (wall, stand_in) = if intake.walls { (T::WALL.into(), intake.wall) } else { (0, 0) };
        let zero = simd.constant(0);
        Self { simd, wall, stand_in, least: zero, most: zero, misfits: zero }
    }

    /// As `lane`, for what `Simd::load` gives.
    #[inline(always)]
    fn lanes<T: Cell, const RULED: bool, const CHECKED: bool>(
        &mut self,
        [mut lanes, high]: [S::V; 2],
    ) -> S::V {
        let (simd, wall) = (self.simd, self.wall);
        let (zero, has_high) = (simd.constant(0), size_of::<T>() == 8);
        // A 64-bit cell fits in 32 if its high half repeats the sign of its low one.
        let mut misfits = if has_high { simd.sub(high, simd.sign(lanes)) } else { zero };
        if RULED && !CHECKED {
            lanes = simd.replace(lanes, wall, self.stand_in.into());
        } else if RULED {
            let is_wall = match has_high {
                true => simd.equal(simd.or(lanes, simd.sub(high, simd.constant(wall >> 32))), zero),
                false => simd.equal(lanes, simd.constant(wall)),
            };
            let others = simd.except(is_wall, lanes);
            (self.least, self.most) = (simd.min(self.least, others), simd.max(self.most, others));
            misfits = simd.except(is_wall, misfits);
            lanes = simd.or(others, simd.only(is_wall, simd.splat(self.stand_in)));
        }
        self.misfits = simd.or(self.misfits, misfits);
        lanes
    }

    #[inline(always)]
    fn all_fit(&self, intake: &Intake) -> bool {
        let simd = self.simd;
        let below = simd.bits(simd.greater(simd.splat(intake.low), self.least));
        let above = simd.bits(simd.greater(self.most, simd.splat(intake.high)));
        below | above == 0
            && simd.bits(simd.equal(self.misfits, simd.constant(0))) == (1 << S::LANES) - 1
    }
}
