//! A size that a file states beside its cells.

use crate::fault::{Fault, Result, fault, refuse};
use crate::found::View;
use std::fmt;

pub const ROWS: &[&str] = &["rows", "nrows", "n_rows", "num_rows", "numRows", "rowCount"];
pub const COLS: &[&str] =
    &["cols", "columns", "ncols", "n_cols", "num_cols", "numCols", "colCount", "columnCount"];
pub const HEIGHT: &[&str] = &["height", "h", "ny", "mapHeight", "gridHeight"];
pub const WIDTH: &[&str] = &["width", "w", "nx", "mapWidth", "gridWidth"];

#[derive(Clone, Copy)]
pub struct Stated {
    pub rows: usize,
    pub cols: usize,
    /// Whether it is known which number is which, and that they count cells.
    is_ordered: bool,
    is_in_cells: bool,
}

impl Stated {
    pub fn in_cells((rows, cols): (usize, usize)) -> Self {
        Self { rows, cols, is_ordered: true, is_in_cells: true }
    }

    pub fn in_pixels_or_cells(size: (usize, usize)) -> Self {
        Self { is_in_cells: false, ..Self::in_cells(size) }
    }

    pub fn either_way_round(size: (usize, usize)) -> Self {
        Self { is_ordered: false, ..Self::in_pixels_or_cells(size) }
    }

    pub fn area(self) -> Option<usize> {
        self.rows.checked_mul(self.cols)
    }

    pub fn agrees(self, view: &View) -> bool {
        let size = (self.rows, self.cols);
        size == (view.rows, view.cols) || !self.is_ordered && size == (view.cols, view.rows)
    }

    /// Refuses a map whose rows plainly disagree, and warns of one where the size may mean something else.
    pub fn check(self, view: &View) -> Result<Option<Fault>> {
        let (rows, cols) = (view.rows, view.cols);
        let message = format!("the size says {self}, but the map is {rows} x {cols}");
        // A tile is at least a few pixels wide.
        let may_be_pixels = !self.is_in_cells && self.rows.min(self.cols) >= 4 * rows.min(cols);
        match self.agrees(view) {
            true => Ok(None),
            false if may_be_pixels => {
                Ok(Some(fault!("{message}, so it was taken for one in pixels")))
            }
            false if (self.cols, self.rows) == (rows, cols) => {
                Ok(Some(fault!("{message}: if its lists are columns, swap R and D in the route")))
            }
            false => Err(Fault { line: view.line, message }),
        }
    }

    /// The rows and columns of a flat list of this size. `given` is that of `--shape`.
    pub fn shape_of_flat(self, given: Option<(usize, usize)>) -> Result<(usize, usize)> {
        let Self { rows, cols, .. } = self;
        if given == Some((cols, rows)) && !self.is_ordered {
            return Ok((cols, rows));
        } else if given.is_none() && !self.is_ordered && rows != cols {
            refuse!(
                "the size {self} may have the rows or the columns first: pass --shape {rows}x{cols} or --shape {cols}x{rows}"
            );
        }
        Ok((rows, cols))
    }
}

impl fmt::Display for Stated {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} x {}", self.rows, self.cols)
    }
}
