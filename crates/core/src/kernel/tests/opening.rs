//! Strips that take their first ramp with no mask, from a false right edge.

use super::*;

/// Between them, the widths have each length of the first turn and each lag, in one stretch or panel and in several.
#[test]
fn strips_that_open_give_the_right_results_and_stay_in_the_lanes() {
    let rng = &mut Rng::with_seed(90);
    for cols in (900..904).chain(1022..=1028).chain([1040, 1041, 1071, 2049, 2051, 4097, 7170]) {
        let rows = rng.usize(97..130);
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-125..=-1)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        let results =
            |solver: &mut Solver| (top_edge(solver, map), solver.min_hp(map), solver.max_gain(map));
        let exact = results(&mut solver(Options::new(), Backend::Scalar));
        let work = |solver: &mut Solver| {
            assert!(results(solver) == exact, "{rows} x {cols}");
            assert_eq!(COUNTS.get().taken_back, 0, "{rows} x {cols}");
        };
        assert_eq!(shares(Options::new(), map, work), (0, 0), "{rows} x {cols}");
    }
}

/// A trap lifts the last column above the false edge, and a potion just above it brings it down again. So the debts
/// at both ends of the strip are low, and nothing raises the alarm.
#[test]
fn a_false_right_edge_that_lowers_a_debt_is_noticed() {
    let (rows, exit, trap) = (96, 300_000_000, 1_500_000_000);
    for cols in [900, 901, 902, 903, 1024, 1501] {
        for row in 1..rows - 1 {
            let mut cells = vec![-1; rows * cols];
            for (row, cell) in [(rows - 1, -exit), (row, -trap), (row - 1, trap)] {
                cells[row * cols + cols - 1] = cell;
            }
            let map = &Map::new(&cells, rows, cols).unwrap();
            on_each_plan(|backend| {
                let edge = top_edge(&mut solver(Options::new(), backend), map).unwrap();
                let need = 1 + i64::from(exit) + rows as i64 - 3;
                assert_eq!(edge[cols - 1], need, "row {row} of {cols} columns on {backend:?}");
            });
        }
    }
}
