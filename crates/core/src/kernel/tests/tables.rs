//! Tables that the lanes write directly.

use super::*;
use crate::kernel::simd::table::Table;

/// Checks the table that the lanes write directly, and the values around it. Gives the most rows that any back end
/// leaves to scalar code after an alarm.
fn setback_rows(cells: &[i32], cols: usize) -> usize {
    let (rows, inside) = (cells.len() / cols, 8..8 + cells.len());
    let (map, mut expected) = (&Map::new(cells, rows, cols).unwrap(), vec![-7; cells.len() + 16]);
    solver(Options::new(), Backend::Scalar).table(map, &mut expected[inside.clone()]).unwrap();
    let on = |backend: Backend| {
        let mut found = vec![-7; expected.len()];
        // SAFETY: only needs are written.
        let table = unsafe { writable(&mut found[inside.clone()]) };
        COUNTS.take();
        let is_solved = backend.run(Width::Few, Table { cells, rows, cols, table }).is_some();
        assert!(is_solved && found == expected, "{rows} x {cols} on {backend:?}");
        COUNTS.get().scalar / cols
    };
    simd_backends().filter(|&backend| backend != Backend::Neon).map(on).max().unwrap()
}

/// Every length of the last turn, and every count of rows that strips leave over. A public call would hide a
/// needless alarm.
#[test]
fn lanes_write_the_table_of_an_ordinary_map_by_themselves() {
    let rng = &mut Rng::with_seed(49);
    let small = (9..=26).flat_map(|rows| (18..=29).map(move |cols| (rows, cols)));
    for (rows, cols) in small.chain([(70, 128), (35, 129), (300, 301), (12, 5000)]) {
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-90_000, 90_000)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        assert_eq!(setback_rows(&cells, cols), 0, "{rows} x {cols}");
    }
}

/// Without its streams, a table that no cache holds takes twice as long. On long rows they would overflow the L2 cache.
#[test]
fn lanes_ask_ahead_for_all_of_a_large_table_unless_its_rows_are_long() {
    for (rows, cols, share) in [(2000, 50, 1), (401, 700, 1), (32, 32, 0), (17, 20_000, 0)] {
        let cells = vec![-1; rows * cols];
        on_each_plan(|backend| {
            if backend == Backend::Neon {
                return;
            }
            let mut found = vec![0; cells.len()];
            // SAFETY: only needs are written.
            let table = unsafe { writable(&mut found) };
            COUNTS.take();
            backend.run(Width::Few, Table { cells: &cells, rows, cols, table }).unwrap();
            let asked = COUNTS.get().streamed as f64 / (12 * cells.len()) as f64;
            assert_eq!(asked.round(), f64::from(share), "{rows} x {cols} on {backend:?}");
            assert_eq!(found[0], (rows + cols) as i64);
        });
    }
}

/// A deadly row takes every need beyond 32 bits, and two rows of potions above it bring them back.
#[test]
fn lanes_go_on_with_a_table_once_its_needs_fit_again() {
    let rng = &mut Rng::with_seed(56);
    for (rows, cols) in [(9, 18), (22, 21), (35, 20), (100, 23), (107, 30)] {
        for deadly in 0..rows {
            for gap in [1, 5, 12, 13, 30, 62, rows] {
                let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-100..0)).collect();
                cells[deadly * cols..][..cols].fill(i32::MIN);
                if let Some(healing) = deadly.checked_sub(gap + 1) {
                    cells[healing * cols..][..2 * cols].fill(i32::MAX);
                }
                let setback = setback_rows(&cells, cols);
                // The first cells and the bottom rows are not counted, as scalar code solves them in any case.
                let is_bottom = deadly + plan::bottom_table_rows(rows, cols, 8) >= rows;
                assert!(setback > 0 || deadly == 0 || is_bottom, "row {deadly} of {rows}");
                assert!(gap > 1 || setback <= plan::FIRST_SETBACK + 8, "row {deadly} of {rows}");
            }
        }
    }
}

/// Two deadly rows add 2^32 to each need, so its low half looks ordinary.
#[test]
fn lanes_never_start_from_a_row_whose_needs_do_not_fit() {
    let rng = &mut Rng::with_seed(57);
    for rows in 41..=48 {
        for deadly in 9..rows - 1 {
            let mut cells: Vec<_> = (0..rows * 20).map(|_| rng.i32(-100..0)).collect();
            cells[deadly * 20..][..40].fill(i32::MIN);
            assert!(setback_rows(&cells, 20) > 0, "row {deadly} of {rows}");
        }
    }
}
