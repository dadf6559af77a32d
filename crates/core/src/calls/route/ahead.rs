//! Brings a low, wide map into the cache just ahead of a walk.
//!
//! Its slabs take a few lines from each of many rows, so memory would be asked for each line only when the
//! kernel is waiting for it. Longer pieces of rows, read in order, come at memory's full speed.

use crate::{map::Map, plan};

/// The column up to which the map has been read, or the row if it is stored by columns.
#[derive(Default)]
pub struct Ahead(usize);

impl Ahead {
    /// Reads on, if a walk at this position is about to catch up.
    #[inline(never)]
    pub fn keep(&mut self, map: &Map, [row, col]: [usize; 2]) {
        let (map, row, col) = match plan::is_column_major(map) {
            true => (map.transposed(), col, row),
            false => (*map, row, col),
        };
        if let Some(cols) = plan::route_lead(&map, row)
            && self.0 < col + cols
        {
            let start = self.0.max(col);
            self.0 = (start + cols).min(map.cols());
            if let Ok(stretch) = map.part(row..map.rows(), start..self.0) {
                stretch.touch();
            }
        }
    }
}
