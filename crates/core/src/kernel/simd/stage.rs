//! Copies cells of any size and stride into packed rows of `i32`.

use super::prefetch::Prefetch;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::cell::{Cell, with_cell_type};
use crate::hints::{hidden, in_steps, in_whole_steps, inlined};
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

    /// Whether they are all of `map`, whose rows can then be taken as one.
    #[inline(always)]
    fn are_one_run(self, map: &Map) -> bool {
        self.width == map.cols() && map.is_one_run()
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
    let out = room.as_mut_ptr().cast::<i32>();
    let (walls, high) = (window.walls, window.limit as i32);
    let intake = &match S::Lane::BITS {
        32 => Intake { walls, wall: Window::<i32>::WALL as i32, low: !high, high },
        _ => Intake { walls, wall: i32::MIN, low: i32::MIN + i32::from(walls), high },
    };
    // Sixteen lanes have copies only for rows that have no gaps, and fill a vector.
    let is_long = columns.width >= S::Narrow::LANES
        || columns.are_one_run(map) && room.len() >= S::Narrow::LANES;
    let narrow = simd.narrow();
    // SAFETY: the room has a slot for each of those cells, and is filled if they all fit.
    unsafe {
        let fits = match S::Narrow::LANES > 8 && !(is_long && has_no_gaps(map)) {
            true => copy(narrow.few(), intake, map, columns, out, prefetch),
            false => copy(narrow, intake, map, columns, out, prefetch),
        };
        fits.then(|| assume_init(room))
    }
}

/// Whether each cell of a row is next to the last, on either side.
#[inline(always)]
fn has_no_gaps(map: &Map) -> bool {
    map.layout().col_stride.unsigned_abs() == map.cell_size()
}

/// Returns whether all cells fit. One function, with one loop over the rows, has the copies for all cells and rules. A loop
/// for each would take 7 KB more, and a choice among them in each caller 14 KB.
///
/// # Safety
/// `out` has room for the `columns` of each row.
#[inline(always)]
unsafe fn copy<S: Simd<Lane = i32>>(
    simd: S,
    intake: &Intake,
    map: &Map,
    columns: &Columns,
    out: *mut i32,
    prefetch: &mut Prefetch,
) -> bool {
    run!(simd, {
        assert!(columns.width <= map.cols());
        let (rows, cols, columns) = match columns.are_one_run(map) {
            true => (1, map.len(), Columns::straight(0, map.len())),
            false => (map.rows(), map.cols(), *columns),
        };
        assert!(S::LANES <= 8 || columns.width >= S::LANES && has_no_gaps(map));
        let (layout, wall) = (map.layout(), i64::MIN >> (64 - 8 * map.cell_size()));
        // Small cells are within most limits, and then need no check.
        let is_within = i64::from(intake.high) >= (!wall).min(i32::MAX.into());
        // A cell that does not fit seldom comes alone.
        // SAFETY: a map has a first cell, which has that type.
        let is_refused = with_cell_type!(map, T => unsafe {
            !is_within && lane::<T, true>(intake, layout.origin.cast::<T>().read()).is_none()
        });
        if is_refused {
            return false;
        }
        // As one number, the type and the rules cost each row a single jump.
        let kind = map.cell_size().ilog2() as usize
            + match (is_within, intake.walls) {
                (true, false) => 0,
                (true, true) if map.cell_size() < 4 => 8,
                _ => 4,
            };
        let mut reader = Reader::new(simd, intake, wall);
        for row in 0..rows {
            prefetch.tick(simd);
            let row = Row {
                cells: layout.at(row, columns.start(rows - 1 - row, cols)),
                stride: layout.col_stride,
                len: columns.width,
                out: out.wrapping_add(row * columns.width),
            };
            // SAFETY: those are cells of the map, which have that type, and the caller vouches for the room.
            let fits = unsafe {
                match hidden(kind) {
                    0 => reader.copy::<i8, false, false>(intake, row),
                    1 => reader.copy::<i16, false, false>(intake, row),
                    2 => reader.copy::<i32, false, false>(intake, row),
                    3 => reader.copy::<i64, false, false>(intake, row),
                    4 => reader.copy::<i8, true, true>(intake, row),
                    5 => reader.copy::<i16, true, true>(intake, row),
                    6 => reader.copy::<i32, true, true>(intake, row),
                    7 => reader.copy::<i64, true, true>(intake, row),
                    8 => reader.copy::<i8, true, false>(intake, row),
                    _ => reader.copy::<i16, true, false>(intake, row),
                }
            };
            if !fits {
                return false;
            }
        }
        reader.all_fit(intake)
    })
}

/// So many cells, `stride` bytes apart, and where their lanes go.
#[derive(Clone, Copy)]
struct Row {
    cells: *const u8,
    stride: isize,
    len: usize,
    out: *mut i32,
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
    /// The halves of a wall, and what stands for it. Without walls all are 0, which spares the loop a branch.
    wall: [S::V; 2],
    stand_in: S::V,
    /// The least and the largest of the other cells.
    least: S::V,
    most: S::V,
    /// Not 0 in a lane that has had a cell beyond 32 bits.
    misfits: S::V,
}

impl<S: Simd<Lane = i32>> Reader<S> {
    #[inline(always)]
    fn new(simd: S, intake: &Intake, wall: i64) -> Self {
        let (wall, stand_in) = if intake.walls { (wall, intake.wall) } else { (0, 0) };
        let zero = simd.constant(0);
        Self {
            simd,
            wall: [simd.constant(wall), simd.constant(wall >> 32)],
            stand_in: simd.splat(stand_in),
            least: zero,
            most: zero,
            misfits: zero,
        }
    }

    /// If `RULED`, it replaces walls, and if also `CHECKED`, it holds the other cells to the limit. One that does not fit
    /// makes this return false, or else `all_fit`.
    ///
    /// # Safety
    /// The row's cells are readable `T`, and there is room for their lanes. With more than eight lanes, they have no gaps
    /// and fill a vector.
    #[inline(always)]
    unsafe fn copy<T: Cell, const RULED: bool, const CHECKED: bool>(
        &mut self,
        intake: &Intake,
        Row { cells, stride, len, out }: Row,
    ) -> bool {
        let (simd, cells) = (self.simd, cells.cast::<T>());
        // SAFETY: each access is among those cells or their lanes.
        unsafe {
            let mut read = inlined!(|at| self.lanes::<T, RULED, CHECKED>(simd.load(at)));
            let write =
                inlined!(|col: usize, lanes| out.add(col).cast::<S::V>().write_unaligned(lanes));
            if S::LANES <= 8 && (len < S::LANES || stride.unsigned_abs() != size_of::<T>()) {
                return one_by_one::<T, RULED>(intake, cells, stride, out, len);
            } else if stride > 0 {
                in_whole_steps(
                    len,
                    S::LANES,
                    inlined!(|col: usize| write(col, read(cells.add(col)))),
                );
            } else {
                in_steps(
                    len,
                    S::LANES,
                    inlined!(|col: usize| write(
                        col,
                        simd.reverse(read(cells.sub(col + S::LANES - 1)))
                    )),
                );
            }
        }
        true
    }

    /// As `lane`, for what `Simd::load` gives.
    #[inline(always)]
    fn lanes<T: Cell, const RULED: bool, const CHECKED: bool>(
        &mut self,
        [mut lanes, high]: [S::V; 2],
    ) -> S::V {
        let (simd, [wall, high_wall]) = (self.simd, self.wall);
        let (zero, has_high) = (simd.constant(0), size_of::<T>() == 8);
        // A 64-bit cell fits in 32 if its high half repeats the sign of its low one.
        let mut misfits = if has_high { simd.sub(high, simd.sign(lanes)) } else { zero };
        if RULED && !CHECKED {
            lanes =
                simd.sub(lanes, simd.only(simd.equal(lanes, wall), simd.sub(wall, self.stand_in)));
        } else if RULED {
            let is_wall = match has_high {
                true => simd.equal(simd.or(lanes, simd.sub(high, high_wall)), zero),
                false => simd.equal(lanes, wall),
            };
            let others = simd.except(is_wall, lanes);
            (self.least, self.most) = (simd.min(self.least, others), simd.max(self.most, others));
            misfits = simd.except(is_wall, misfits);
            lanes = simd.or(others, simd.only(is_wall, self.stand_in));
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
