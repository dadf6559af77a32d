//! Small maps side by side, one in each lane.
//!
//! The maps are cut along their long side into pieces of up to a few hundred cells. A piece's cells are
//! transposed into a vector for each, and then solved as the scalar kernel would solve one map.
//! The cutting is here, in one copy. What depends on the kind of vector is behind [`Group`].

mod group;
mod passes;
mod vectors;

use super::prefetch::Prefetch;
use super::stage::{Columns, Intake, stage};
use super::vector::{Room, Simd};
use super::window::{Spread, Window};
use crate::arch::{Backend, Task, Width};
use crate::plan::{self, BATCH_FEWEST, BATCH_PIECE};
use crate::rules::{Debt, Rules};
use crate::{batch::Batch, map::Map, workspace::Scratch};
use core::mem::MaybeUninit;
use group::{Group, Lanes, Piece};

/// Writes the needs of maps that `plan::batch_lanes` allows, and gives how many it wrote. That falls
/// short if the next few need wider lanes.
pub struct SideBySide<'a> {
    pub backend: Backend,
    pub rules: Rules,
    pub maps: Batch<'a>,
    pub needs: Scratch<'a>,
}

impl Task for &mut SideBySide<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        let steps = self.maps.first().rows() + self.maps.first().cols();
        // Taken by value, the window would be copied.
        let window = Window::shared_new(self.rules, Spread::of_exit(Debt::ZERO), steps);
        let window = window.as_ref()?;
        let kind = Kind {
            lanes: S::LANES as u8,
            vector_bytes: size_of::<S::V>() as u8,
            reads_in_place: window.reads_in_place(),
        };
        Some(self.in_groups(&Lanes { simd, window }, kind, &Intake::of(window)))
    }
}

/// What the cutting must know of the lanes. It fits a register.
#[derive(Clone, Copy)]
struct Kind {
    lanes: u8,
    vector_bytes: u8,
    reads_in_place: bool,
}

impl SideBySide<'_> {
    #[inline(never)]
    fn in_groups(&mut self, group: &dyn Group, kind: Kind, intake: &Intake) -> usize {
        let (map, count, lanes) = (self.maps.first(), self.needs.len(), usize::from(kind.lanes));
        let Some(last_start) = count.checked_sub(BATCH_FEWEST) else { return 0 };
        let (height, width) = plan::batch_piece(map.rows(), map.cols(), kind.vector_bytes.into());
        let is_one_run = map.is_packed() && width == map.cols();
        let is_staged = !(kind.reads_in_place && map.cell_size() == 4 && map.has_adjacent_cells());
        let mut staged = Room::<{ 64 * BATCH_PIECE }>::new();
        let (mut cells, mut bottom, mut side) = (Room::new(), Room::new(), Room::new());
        let piece = &mut Piece::new(&mut cells, &mut bottom, &mut side);

        let (mut done, most) = (0, lanes * plan::batch_groups(map));
        while done < count {
            // Full groups go first. If too few maps are then left, some are solved again with them.
            done = done.min(last_start);
            let left = count - done;
            let end = done + if left < lanes { left } else { most.min(left & !(lanes - 1)) };
            let maps = self.maps.cut(done..end);
            let (mut row_end, mut col_end) = (map.rows(), map.cols());
            while row_end > 0 {
                let (rows, cols) = (row_end.min(height), col_end.min(width));
                let (row, col) = (row_end - rows, col_end - cols);
                #[cfg(test)]
                crate::kernel::tests::count_lane_cells(
                    maps.count() * rows * cols,
                    8 * u32::from(kind.vector_bytes / kind.lanes),
                );
                let (runs, len) = if is_one_run { (1, rows * cols) } else { (rows, cols) };
                for run in 0..runs {
                    let mut cells = maps.across(row + run, col, len);
                    if is_staged {
                        let task = Staging { intake, cells: &cells, room: staged.slots() };
                        let copy = self.backend.run(Width::Many, task);
                        match copy.and_then(|copy| Map::new(copy, cells.rows(), len).ok()) {
                            Some(copy) => cells = copy,
                            None => return done,
                        }
                    }
                    group.take(piece, &cells);
                }
                (piece.rows, piece.cols) = (rows, cols);
                (piece.has_below, piece.has_right) = (row_end < map.rows(), col_end < map.cols());
                let needs = if (row, col) == (0, 0) { &mut self.needs[done..end] } else { &mut [] };
                let (wanted, needs) = (needs.len(), &mut { needs });
                if !group.solve(piece, needs) {
                    return done + wanted - needs.len();
                }
                if col > 0 { col_end = col } else { row_end = row }
            }
            done = end;
        }
        done
    }
}

/// `stage`, for whole rows.
struct Staging<'a, 'b> {
    intake: &'a Intake,
    cells: &'a Map<'a>,
    room: &'b mut [MaybeUninit<i32>],
}

impl<'b> Task for Staging<'_, 'b> {
    type Output = &'b [i32];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<&'b [i32]> {
        let columns = &Columns::straight(0, self.cells.cols());
        stage(simd, self.intake, self.cells, columns, self.room, &mut { Prefetch::NOTHING })
    }
}
