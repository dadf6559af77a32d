//! Where strips try the floorless step. A wrong guess changes no result, but costs a whole stretch.

use super::*;
use crate::kernel::simd::tile::Alone;

/// How many stretches are taken back on a map of small losses with these `potions`, which are counted from the exit.
fn taken_back(rows: usize, potions: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    const COLS: usize = 1000;
    let mut cells = vec![-1; rows * COLS];
    potions.for_each(|(up, back)| cells[(rows - up) * COLS - 1 - back] = 1_000_000);
    let map = Map::new(&cells, rows, COLS).unwrap();
    let count = |backend: Backend| {
        let (rules, area) = (&Rules::PLAIN, &mut Area::new(map));
        COUNTS.take();
        let debt = backend.run(Width::Few, Alone { rules, area, exit: Debt::ZERO });
        assert_eq!(debt, exact_debt(&map), "{rows} rows on {backend:?}");
        COUNTS.get().taken_back
    };
    simd_backends().map(count).collect()
}

/// Where gains and losses nearly balance, debts meet the floor about the diagonal through the exit.
#[test]
fn no_stretch_is_taken_back_where_the_floor_follows_the_diagonal() {
    for rows in [32, 64, 256] {
        let counts = taken_back(rows, (15..rows).map(|up| (up, 10 + up)));
        assert!(counts.iter().all(|&count| count == 0), "{rows} rows: {counts:?}");
    }
}

#[test]
fn a_floor_that_comes_unannounced_costs_a_tile_one_stretch() {
    let counts = taken_back(256, [(40, 500), (200, 700)].into_iter());
    assert!(counts.iter().all(|&count| count == 1), "{counts:?}");
}
