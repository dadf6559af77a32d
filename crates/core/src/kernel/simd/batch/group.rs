//! The lanes that solve a group of maps, one map in each.

use super::{passes, vectors::Vectors};
use crate::hints::pinned;
use crate::kernel::simd::step::{Open, Plain, Ruled};
use crate::kernel::simd::vector::{Lane, Room, Simd};
use crate::kernel::simd::window::Window;
use crate::plan::{BATCH_COLS, BATCH_PIECE, BATCH_ROWS};
use crate::{map::Map, workspace::Scratch};

/// Lanes of any kind. They take the pieces of their maps from the exit to the entrance. Where a piece is a whole map, they can
/// take several full groups at a time.
pub trait Group {
    /// Adds `cells` to the piece. They are adjacent `i32`, with a row for each map.
    fn take(&self, piece: &mut Piece, cells: &Map);
    /// Solves the piece, and forgets its cells. It writes the `needs` on entering it, if any are wanted, and leaves the slots that it
    /// has not written. It returns false if a debt has outgrown its lane.
    fn solve(&self, piece: &mut Piece, needs: &mut Scratch) -> bool;
}

pub struct Piece<'a> {
    pub rows: usize,
    pub cols: usize,
    /// Only one side of a map is cut, so the piece before lies below this one or on its right. The first has neither.
    pub has_below: bool,
    pub has_right: bool,
    /// A vector for each cell, row after row.
    cells: Vectors<'a, CELL_BYTES>,
    /// The top and left edges of the piece before.
    bottom: Vectors<'a, BOTTOM_BYTES>,
    side: Vectors<'a, SIDE_BYTES>,
}

const CELL_BYTES: usize = 64 * BATCH_PIECE;
const BOTTOM_BYTES: usize = 64 * BATCH_COLS;
const SIDE_BYTES: usize = 64 * BATCH_ROWS;

impl<'a> Piece<'a> {
    #[inline(always)]
    pub fn new(
        cells: &'a mut Room<CELL_BYTES>,
        bottom: &'a mut Room<BOTTOM_BYTES>,
        side: &'a mut Room<SIDE_BYTES>,
    ) -> Self {
        let (cells, bottom, side) = (Vectors::new(cells), Vectors::new(bottom), Vectors::new(side));
        Self { rows: 0, cols: 0, has_below: false, has_right: false, cells, bottom, side }
    }
}

pub struct Lanes<'a, S: Simd> {
    pub simd: S,
    pub window: &'a Window<S::Lane>,
}

impl<S: Simd> Group for Lanes<'_, S> {
    fn take(&self, piece: &mut Piece, cells: &Map) {
        let simd = self.simd;
        run!(simd, piece.cells.push_columns(simd, cells))
    }

    fn solve(&self, piece: &mut Piece, needs: &mut Scratch) -> bool {
        run!(self.simd, {
            let (simd, window, mut groups) = (self.simd, self.window, piece.cells.take::<S>());
            while !groups.is_empty() {
                // Else the compiler would prepare every pass before the loop, which mostly has one turn.
                let (rows, cols) = (pinned(piece.rows), pinned(piece.cols));
                let dead = simd.splat(window.dead());
                let bottom = piece.bottom.renew::<S>(piece.has_below, cols, dead);
                let side = piece.side.renew::<S>(piece.has_right, rows, dead);
                assert!(rows > 0 && cols > 0);
                if !piece.has_below && !piece.has_right {
                    // The window's base is the debt 0.
                    bottom[cols - 1] = simd.constant(window.floor);
                }
                let cells;
                (cells, groups) = groups.split_at(rows * cols);
                if S::Lane::BITS == 32 && !window.ruled {
                    let least = passes::solve::<S, Plain>(simd, *window, cells, bottom, side);
                    if window.is_alarm(simd, least, S::LANES) {
                        return false;
                    }
                } else if window.is_open() {
                    passes::solve::<S, Open>(simd, *window, cells, bottom, side);
                } else {
                    passes::solve::<S, Ruled>(simd, *window, cells, bottom, side);
                }

                let count = needs.len().min(S::LANES);
                if count >= 4
                    && let Some(needs) = needs.split_off_mut(..count)
                {
                    let lanes = S::lanes_mut(&mut side[..1]);
                    if count < S::LANES {
                        // The last quad has the last four maps.
                        lanes.copy_within(S::LANES - 4.., count - 4);
                    }
                    window.to_needs().of_all(simd.wide(), &lanes[..count], needs);
                }
            }
            true
        })
    }
}
