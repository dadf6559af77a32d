//! Panels whose edge is partly on the stack and partly in scratch.

use super::*;
use crate::kernel::simd::panel::room_cols;

const SCRATCH: usize = 1200;

/// One route costs nothing, and all others something. It climbs the whole map in one column, so every edge must hold that one.
#[test]
fn a_route_may_cross_the_edge_in_any_column_near_the_join() {
    let rows = 70;
    for cols in [4600, 4603, 5119, 5120, 5121] {
        let join = plan::left_part_cols(cols, [plan::PANEL_COLS, room_cols(SCRATCH)]);
        assert!((4..cols).contains(&join));
        let mut cells = vec![-1; rows * cols];
        for col in (join - 2..join + 150).filter(|col| col % 4 == 0 || col % 4 == 3) {
            cells.fill(-1);
            cells[..col].fill(0);
            cells.iter_mut().skip(col).step_by(cols).for_each(|cell| *cell = 0);
            cells[(rows - 1) * cols + col..].fill(0);
            cells[rows * cols - 1] = -1000;
            let map = &Map::new(&cells, rows, cols).unwrap();
            check_panels(map, 1, SCRATCH, Some(Debt::of(1000)), &format!("{col} of {cols}"));
        }
    }
}

/// The left part is then shorter than a ramp.
#[test]
fn the_scratch_may_lack_only_a_few_columns() {
    let (rng, rows) = (&mut Rng::with_seed(95), 70);
    for cols in [4600, 5120, 5121] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-100..=20)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        for lack in [2, 6, 30, 100, 150] {
            let scratch = crate::kernel::simd::panel::room_len(cols - lack);
            check_panels(map, 1, scratch, exact_debt(map), &format!("{lack} of {cols}"));
        }
    }
}
