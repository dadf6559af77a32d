//! Copies cells of any size and stride into packed rows of `i32`.

use super::prefetch::Prefetch;
use super::vector::{Lane, Simd};
use super::window::Window;
use crate::cell::{Cell, with_cell_type};
use crate::hints::{align_short_loop, hidden, in_steps, in_whole_steps, inlined, opaque, unrolled};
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
pub struct Intake {
    walls: bool,
    /// What stands for a wall. Other cells must be in `low..=high`.
    wall: i32,
    low: i32,
    high: i32,
}

impl Intake {
    #[inline(always)]
    pub fn of<L: Lane>(window: &Window<L>) -> Self {
        let (walls, high) = (window.walls, window.limit as i32);
        match L::BITS {
            32 => Self { walls, wall: Window::<i32>::WALL as i32, low: !high, high },
            _ => Self { walls, wall: i32::MIN, low: i32::MIN + i32::from(walls), high },
        }
    }

    /// Whether all cells of the type with this `wall` are within the limit, if they fit in 32 bits. Small cells are within
    /// most limits, and then need no check.
    #[inline(always)]
    fn admits_type_of(&self, wall: i64) -> bool {
        i64::from(self.high) >= (!wall).min(i32::MAX.into())
    }
}

/// Copies `columns` of `map` to `room`, top row first. Gives nothing if a cell is beyond the window's
/// limit. Each row is a tick of `prefetch`.
#[inline(always)]
pub fn stage<'a, S: Simd>(
    simd: S,
    intake: &Intake,
    map: &Map,
    columns: &Columns,
    room: &'a mut [MaybeUninit<i32>],
    prefetch: &mut Prefetch,
) -> Option<&'a [i32]> {
    let room = &mut room[..map.rows() * columns.width];
    let fits = copy(simd.narrow(), intake, map, columns, room, prefetch);
    // SAFETY: the room has then been filled.
    fits.then(|| unsafe { assume_init(room) })
}

/// Fills `room`, which has a slot for each of those cells, unless it returns that one does not fit. One function, with one loop
/// over the rows, has the copies for all cells and rules. A loop for each would take 7 KB more, and a choice among them in each
/// caller 14 KB.
#[inline(always)]
fn copy<S: Simd<Lane = i32>>(
    simd: S,
    intake: &Intake,
    map: &Map,
    columns: &Columns,
    room: &mut [MaybeUninit<i32>],
    prefetch: &mut Prefetch,
) -> bool {
    run!(simd, {
        assert!(columns.width <= map.cols() && room.len() == map.rows() * columns.width);
        let is_one_run = columns.width == map.cols() && map.is_one_run();
        if map.has_gaps() || S::LANES > if is_one_run { room.len() } else { columns.width } {
            return match const { S::LANES > 8 } {
                true => copy(simd.few(), intake, map, columns, room, prefetch),
                false => one_by_one(simd, intake, map, columns, room, prefetch),
            };
        }
        let (rows, cols, columns) = match is_one_run {
            true => (1, room.len(), Columns::straight(0, room.len())),
            false => (map.rows(), map.cols(), *columns),
        };
        let (layout, wall) = (map.layout(), map.wall());
        let is_within = intake.admits_type_of(wall);
        // A cell that does not fit seldom comes alone.
        let is_refused = with_cell_type!(map, T => {
            !is_within && map.first::<T>().is_some_and(|cell| lane(intake, cell).is_none())
        });
        if is_refused {
            return false;
        }
        // As one number, the type and the rules cost each row a single jump.
        let kind = map.cell_size().trailing_zeros() as usize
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
                is_backwards: layout.col_stride < 0,
                len: columns.width,
                out: room.as_mut_ptr().wrapping_add(row * columns.width).cast(),
            };
            // SAFETY: those are cells of the map, which have that type, and which fill a vector with no gaps.
            unsafe {
                match hidden(kind) {
                    0 => reader.copy::<i8, false, false>(row),
                    1 => reader.copy::<i16, false, false>(row),
                    2 => reader.copy::<i32, false, false>(row),
                    3 => reader.copy::<i64, false, false>(row),
                    4 => reader.copy::<i8, true, true>(row),
                    5 => reader.copy::<i16, true, true>(row),
                    6 => reader.copy::<i32, true, true>(row),
                    7 => reader.copy::<i64, true, true>(row),
                    8 => reader.copy::<i8, true, false>(row),
                    _ => reader.copy::<i16, true, false>(row),
                }
            }
        }
        reader.all_fit(intake)
    })
}

/// So many cells, and where their lanes go.
#[derive(Clone, Copy)]
struct Row {
    cells: *const u8,
    is_backwards: bool,
    len: usize,
    out: *mut i32,
}

/// The lane for `cell`, if the window takes it.
#[inline(always)]
fn lane<T: Cell>(intake: &Intake, cell: T) -> Option<i32> {
    let cell = cell.into();
    let is_wall = intake.walls & (cell == T::WALL.into());
    let fits = is_wall | (intake.low.into()..=intake.high.into()).contains(&cell);
    fits.then_some(select_unpredictable(is_wall, intake.wall, cell as i32))
}

/// `copy`, for rows that are short or have gaps. To keep the loop over the cells short, vectors apply the rules afterwards
/// where they can.
#[inline(always)]
fn one_by_one<S: Simd<Lane = i32>>(
    simd: S,
    intake: &Intake,
    map: &Map,
    columns: &Columns,
    room: &mut [MaybeUninit<i32>],
    prefetch: &mut Prefetch,
) -> bool {
    run!(simd, {
        let (layout, rows, cols, columns) = (map.layout(), map.rows(), map.cols(), *columns);
        assert!((1..=cols).contains(&columns.width) && room.len() == rows * columns.width);
        let (len, out) = (columns.width, room.as_mut_ptr().cast::<i32>());
        let defers_rules = map.cell_size() < 8 && len >= 4 && room.len() >= S::LANES;
        for row in 0..rows {
            prefetch.tick(simd);
            let cells = layout.starting_at(row, columns.start(rows - 1 - row, cols));
            // SAFETY: those are cells of the map, which have that type, and the room has a slot for each.
            unsafe {
                let out = out.add(row * len);
                with_cell_type!(map, T => if size_of::<T>() < 8 && defers_rules {
                    copy_as_they_are::<T>(cells, out, len)
                } else if !copy_by_rules::<T>(intake, cells, out, len) {
                    return false;
                })
            }
        }
        let wall = map.wall();
        if !defers_rules || !intake.walls && intake.admits_type_of(wall) {
            return true;
        }
        let (mut reader, last) = (Reader::new(simd, intake, wall), room.len() - S::LANES);
        // SAFETY: the room has been filled, and holds a vector.
        unsafe {
            let mut read =
                inlined!(|at: usize| reader.lanes::<i32, true, true>(simd.load(out.add(at))));
            // The last vector may overlap the one before, whose walls must not be read once they are replaced.
            let (mut at, last_lanes) = (0, read(last));
            while at < last {
                out.add(at).cast::<S::V>().write_unaligned(read(at));
                at = hidden(at + S::LANES);
            }
            out.add(last).cast::<S::V>().write_unaligned(last_lanes);
        }
        reader.all_fit(intake)
    })
}

/// Returns whether all cells fit.
///
/// # Safety
/// The first row of `cells` has `len` readable `T`, and `out` has room for as many lanes.
#[inline(always)]
unsafe fn copy_by_rules<T: Cell>(
    intake: &Intake,
    mut cells: Layout,
    out: *mut i32,
    len: usize,
) -> bool {
    for col in 0..len {
        // SAFETY: as promised by the caller.
        unsafe {
            let Some(lane) = lane(intake, cells.origin.cast::<T>().read()) else { return false };
            out.add(col).write(lane);
        }
        cells.origin = opaque(cells.at(0, 1));
    }
    true
}

/// # Safety
/// As for `copy_by_rules`, and there are at least four.
#[inline(always)]
unsafe fn copy_as_they_are<T: Cell>(cells: Layout, out: *mut i32, len: usize) {
    let four = inlined!(|col: usize| {
        let cells = Layout { origin: opaque(cells.at(0, col)), ..cells };
        // SAFETY: as promised by the caller. Volatile stores keep the compiler from gathering the cells into a vector.
        unrolled!(4, |i: usize| unsafe {
            let cell: i64 = cells.at(0, i).cast::<T>().read().into();
            out.add(col + i).write_volatile(cell as i32);
        });
    });
    in_steps(len, 4, four);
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

    /// If `RULED`, it replaces walls, and if also `CHECKED`, it holds the other cells to the limit.
    ///
    /// # Safety
    /// The row's cells are readable `T` that fill a vector with no gaps, and there is room for their lanes.
    #[inline(always)]
    unsafe fn copy<T: Cell, const RULED: bool, const CHECKED: bool>(
        &mut self,
        Row { cells, is_backwards, len, out }: Row,
    ) {
        let (simd, cells) = (self.simd, cells.cast::<T>());
        // SAFETY: each access is among those cells or their lanes.
        unsafe {
            let mut read = inlined!(|at| self.lanes::<T, RULED, CHECKED>(simd.load(at)));
            let write =
                inlined!(|col: usize, lanes| out.add(col).cast::<S::V>().write_unaligned(lanes));
            if !is_backwards {
                // Across two lines, this loop would cost a Zen 5 up to a tenth of a tile. Sixteen lanes take too few turns in it.
                if RULED && !CHECKED && S::LANES == 8 {
                    align_short_loop();
                }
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
