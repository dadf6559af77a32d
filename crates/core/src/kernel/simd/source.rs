//! Where the lanes of a strip find their cells: in the map, or in a staged copy.

use super::near::Near;
use super::shape::Shape;
use super::stage::Columns;
use super::step::{ALL, Step};
use super::vector::Simd;
use crate::hints::{hidden, inlined, opaque, unrolled};
use crate::{layout::Layout, map::Map};
use core::mem::MaybeUninit;

/// Rows must be fewer cells apart than this, as their offsets must fit a lane.
pub const PITCH_LIMIT: usize = 1 << 24;

/// When lane 0 is at column `col`, the cell of row `k` of a lane is `col + offsets[k][lane]` cells
/// from `origin`. Rows above the strip repeat its top one.
#[derive(Clone, Copy)]
pub struct Source<S: Simd> {
    offsets: [MaybeUninit<S::V>; 4],
    origin: *const i32,
    /// The bytes from a row to the next one up, and from a lane to the next, if they are even.
    steps: [isize; 2],
}

impl<S: Simd> Source<S> {
    /// It serves no turn.
    #[inline(always)]
    pub fn nowhere() -> Self {
        Self { offsets: [MaybeUninit::uninit(); 4], origin: core::ptr::null(), steps: [0; 2] }
    }

    /// A copy that serves only the steps that have all lanes `FILLED`.
    #[inline(always)]
    pub fn without_offsets(&self) -> Self {
        Self { origin: self.origin, steps: self.steps, ..Self::nowhere() }
    }

    /// For the strip above the row `end` of `map`, whose cells are adjacent `i32`, in rows less than
    /// `PITCH_LIMIT` apart. It serves the turns between the ramps, and all turns if the map is dense and
    /// its rows are in order. If the cells run backwards, it serves only a mirrored step.
    #[inline(always)]
    pub fn in_place(&mut self, simd: S, shape: Shape, map: &Map, end: usize) {
        let layout = map.layout();
        self.point_at(simd, shape, [layout.row_stride >> 2, layout.col_stride >> 2], 0, 0);
        self.move_to(map, end);
    }

    /// The same for adjacent cells of any size, in either order, but only for an `Unstaged` step.
    #[inline(always)]
    pub fn unstaged(&mut self, shape: Shape, map: &Map, end: usize) {
        let Layout { row_stride, col_stride, .. } = map.layout();
        self.steps =
            [-row_stride, shape.lag as isize * col_stride - shape.depth as isize * row_stride];
        self.move_to(map, end);
    }

    /// `in_place` again, for another strip of the same shape. After `packed`, it is `end_at` for cells of any size.
    #[inline(always)]
    pub fn move_to(&mut self, map: &Map, end: usize) {
        self.origin = map.layout().at(end - 1, 0).cast();
    }

    /// For strips of packed rows. It serves no turn until `end_at`.
    #[inline(always)]
    pub fn packed(&mut self, simd: S, shape: Shape) {
        self.pitched(simd, shape, shape.cols);
    }

    /// The same for rows that are `pitch` cells apart, with other cells between them. It serves no turn until `move_to` or `end_at`.
    #[inline(always)]
    pub fn pitched(&mut self, simd: S, shape: Shape, pitch: usize) {
        self.point(simd, shape, pitch as isize, inlined!(|lag| lag));
    }

    /// `packed`, but lanes that read by their offsets trail by a `gap` more. For a step that fills `HALF`, those are the upper half.
    #[inline(always)]
    pub fn packed_with_gap(&mut self, simd: S, shape: Shape, gap: usize) {
        let along = inlined!(|lag| simd.sub(lag, simd.constant(-(gap as i64))));
        self.point(simd, shape, shape.cols as isize, along);
    }

    /// Then it serves every turn of the strip whose cells have this `end`.
    #[inline(always)]
    pub fn end_at(&mut self, end: *const i32, cols: usize) {
        self.origin = end.wrapping_sub(cols);
    }

    /// For a staged copy of `columns`. It serves the turns that lie in them.
    #[inline(always)]
    pub fn staged(&mut self, simd: S, shape: Shape, staged: &[i32], columns: &Columns) {
        let last_start = shape.cols - columns.width;
        self.point_at(simd, shape, [columns.width as isize, 1], columns.first, last_start);
        self.origin = staged.as_ptr().wrapping_add((shape.rows - 1) * columns.width);
    }

    /// `point`, in one copy for all callers. Rows and columns are these `steps` apart, in cells. Lane 0's rows are stored
    /// from the column `first` on, and each other's from as much later as it trails, but within `0..=last_start`.
    #[inline(always)]
    fn point_at(
        &mut self,
        simd: S,
        shape: Shape,
        steps: [isize; 2],
        first: isize,
        last_start: usize,
    ) {
        run!(simd, {
            let along = inlined!(|lag| {
                let start =
                    simd.clamp(simd.sub(lag, simd.constant(-first as i64)), 0, last_start as i64);
                simd.sub(simd.mul(lag, simd.constant(steps[1] as i64)), start)
            });
            self.point(simd, shape, steps[0], along)
        })
    }

    /// `along` gives the offset within its row of a lane that trails so far.
    #[inline(always)]
    fn point(&mut self, simd: S, shape: Shape, pitch: isize, along: impl Fn(S::V) -> S::V) {
        self.steps = [-4 * pitch, 4 * (shape.lag as isize - shape.depth as isize * pitch)];
        let times = inlined!(|factor: usize| simd
            .mul(simd.build(inlined!(|lane| lane as i64)), simd.constant(factor as i64)));
        let (bottoms, along) =
            (times(shape.depth), along(simd.clamp(times(shape.lag), 0, shape.ramp() as i64)));
        for (k, offsets) in self.offsets.iter_mut().enumerate().take(shape.depth) {
            let rows =
                simd.clamp(simd.sub(bottoms, simd.constant(-(k as i64))), 0, shape.rows as i64 - 1);
            offsets.write(simd.sub(along, simd.mul(rows, simd.constant(pitch as i64))));
        }
    }

    #[inline(always)]
    pub fn at<K: Step>(&self, col: isize) -> *const i32 {
        let cells = if K::MIRRORED { -3 - col } else { col };
        opaque(self.origin.wrapping_byte_offset(cells * K::CELL_BYTES as isize))
    }

    /// The sum of the cells in the last column of a strip of this `shape`.
    ///
    /// # Safety
    /// This is `in_place` for that strip, whose cells run forwards.
    #[inline(always)]
    pub unsafe fn last_column(&self, shape: Shape) -> i64 {
        let (mut cell, mut sum, mut rows) =
            (self.origin.wrapping_add(shape.cols - 1), 0, shape.rows);
        while rows > 0 {
            // SAFETY: as promised by the caller, it is a cell of the strip.
            sum += i64::from(unsafe { cell.read() });
            (cell, rows) = (cell.wrapping_byte_offset(self.steps[0]), hidden(rows - 1));
        }
        sum
    }

    /// Calls `Near::ask_rows` for a strip of so many `rows` that is read in place.
    #[inline(always)]
    pub fn ask_rows<const D: usize>(&self, simd: S, near: &Near, rows: usize, col: isize) {
        near.ask_rows::<D>(simd, self.origin.wrapping_offset(col), self.steps[0], rows, col);
    }

    /// In the turn `col` of a strip of this depth, lets `near` ask for the rows of every `STEP`th lane from `lane` on. Spare
    /// lanes ask for the top row. Rows above it would take memory's time, which costs a low map up to two fifths of its speed.
    ///
    /// # Safety
    /// This serves the step at that depth. There are sixteen lanes, and `lane` is below the `STEP`, which is 1 or 4.
    #[inline(always)]
    pub unsafe fn ask<K: Step, const D: usize, const STEP: usize>(
        &self,
        simd: S,
        near: &Near,
        col: isize,
        lane: usize,
    ) {
        let (origin, ahead) = (self.at::<K>(col), near.ahead(col));
        // Evenly spaced rows share their `groups` with the loads. Others share one base, which saves an instruction for each.
        if K::FILLED != ALL {
            let base = origin.wrapping_byte_offset(ahead);
            // SAFETY: as promised by the caller, those lanes have offsets.
            return unrolled!(D, |k: usize| unsafe {
                Near::ask_each::<S, D, STEP>(simd, base, self.offsets(k).add(lane))
            });
        }
        unrolled!(4 / STEP, |more: usize| {
            let across = (lane + more).wrapping_mul(self.steps[1] as usize);
            let ahead = hidden(across.wrapping_add_signed(ahead));
            unrolled!(D, |k: usize| {
                let groups = self.groups(origin, k);
                unrolled!(4, |group: usize| {
                    Near::ask::<D>(simd, groups[group].wrapping_byte_add(ahead).cast())
                })
            })
        });
    }

    /// `load` for the turn `origin`, and for the one on its right.
    ///
    /// # Safety
    /// As for `load`, of both turns. The cells are `i32`, and the strip fills all lanes.
    #[inline(always)]
    pub unsafe fn load_pair(&self, simd: S, origin: *const i32, k: usize) -> [[S::V; 4]; 2] {
        let (groups, next) = (self.groups(origin, k), self.steps[1]);
        // SAFETY: as promised by the caller.
        simd.gather_pair(inlined!(|lane: usize| unsafe {
            groups[lane / 4]
                .wrapping_byte_offset((lane % 4) as isize * next)
                .cast::<[[i32; 4]; 2]>()
                .read()
        }))
    }

    /// Where row `k` of every fourth lane is in the turn `origin`, if the rows are evenly spaced.
    #[inline(always)]
    fn groups(&self, origin: *const i32, k: usize) -> [*const i32; 4] {
        let [up, next] = self.steps;
        let mut groups = [origin.wrapping_byte_offset(k as isize * up); 4];
        unrolled!(S::LANES / 4, |group: usize| {
            let distance = if group == 0 { 0 } else { 4 * next };
            groups[group] = opaque(groups[group.max(1) - 1].wrapping_byte_offset(distance));
        });
        groups
    }

    /// Those of row `k`, one for each lane.
    #[inline(always)]
    fn offsets(&self, k: usize) -> *const S::Lane {
        opaque(self.offsets.as_ptr()).wrapping_add(k).cast()
    }

    /// Where that row of `lane` is in the turn `origin`.
    ///
    /// # Safety
    /// The `offsets` have been written, and are those of more lanes than `lane`.
    #[inline(always)]
    unsafe fn by_offset<K: Step>(
        origin: *const i32,
        offsets: *const S::Lane,
        lane: usize,
    ) -> *const i32 {
        // SAFETY: as promised by the caller. Volatile reads keep the offsets out of registers.
        let offset: i64 = unsafe { offsets.add(lane).read_volatile() }.into();
        origin.wrapping_byte_offset(offset as isize * K::CELL_BYTES as isize)
    }

    /// Row `k` of each lane, as a vector for each of four columns. Only the lowest so many `lanes` load, and
    /// the others get cells of 0. A cell beyond 32 bits makes a lane of `alarm` negative.
    ///
    /// # Safety
    /// `origin` is `at` a turn that this serves, or for the first turn, `at` `Shape::end`. `k` is
    /// below the depth, and the strip is as `Step::FILLED` asks.
    #[inline(always)]
    pub unsafe fn load<K: Step>(
        &self,
        simd: S,
        origin: *const i32,
        k: usize,
        lanes: usize,
        alarm: &mut S::V,
    ) -> [S::V; 4] {
        // SAFETY: as promised by the caller.
        let by_offset =
            inlined!(|offsets, lane| unsafe { Self::by_offset::<K>(origin, offsets, lane) });
        // As one `gather`, these cases would cost the first some spills.
        if K::FILLED == 0 {
            let offsets = self.offsets(k);
            // SAFETY: as promised by the caller.
            return unsafe {
                gather::<S, K>(simd, lanes, alarm, inlined!(|lane| by_offset(offsets, lane)))
            };
        }
        // Evenly spaced rows need no offsets, which saves a load for each.
        let (groups, next) = (self.groups(origin, k), self.steps[1]);
        let at = inlined!(|lane: usize| {
            if const { K::FILLED < ALL } && lane >= K::FILLED * S::LANES / 4 {
                by_offset(self.offsets(k), lane)
            } else {
                groups[lane / 4].wrapping_byte_offset((lane % 4) as isize * next)
            }
        });
        // SAFETY: as promised by the caller, the rows of the filled lanes are in the strip.
        unsafe { gather::<S, K>(simd, lanes, alarm, at) }
    }
}

/// `Source::load`, given where each lane's cells are.
///
/// # Safety
/// Four cells of the step's size can be read `at` each lane.
#[inline(always)]
unsafe fn gather<S: Simd, K: Step>(
    simd: S,
    lanes: usize,
    alarm: &mut S::V,
    at: impl Fn(usize) -> *const i32,
) -> [S::V; 4] {
    // SAFETY: as promised by the caller.
    let [a, b, c, d] = unsafe {
        match const { K::CELL_BYTES } {
            1 => simd.gather_i8(inlined!(|lane| at(lane).cast::<[i8; 4]>().read())),
            2 => simd.gather_i16(inlined!(|lane| at(lane).cast::<[i16; 4]>().read())),
            4 if K::BLENDS => {
                simd.gather_by_blends(inlined!(|lane| at(lane).cast::<[i32; 4]>().read()))
            }
            4 => simd.gather(inlined!(|lane: usize| match lane < lanes {
                true => at(lane).cast::<[i32; 4]>().read(),
                false => [0; 4],
            })),
            _ => simd.gather_i64(inlined!(|lane| at(lane).cast::<[i64; 4]>().read()), alarm),
        }
    };
    if K::MIRRORED { [d, c, b, a] } else { [a, b, c, d] }
}
