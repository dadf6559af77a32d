//! Where strips try the floorless step. A wrong guess changes no result, but costs a whole stretch.

use super::*;
use crate::kernel::simd::{packed::Packed, tile::Alone};

/// A map of small losses with these `potions`, which are counted from the exit.
fn with_potions(
    [rows, cols]: [usize; 2],
    potions: impl IntoIterator<Item = (usize, usize, i32)>,
) -> Vec<i32> {
    let mut cells = vec![-1; rows * cols];
    potions.into_iter().for_each(|(up, back, hp)| cells[(rows - up) * cols - 1 - back] = hp);
    cells
}

/// How many stretches each back end takes back, as it finds the first debt of `map` by `solve`.
fn taken_back_by(map: &Map, solve: impl Fn(Backend) -> Option<Debt>) -> Vec<usize> {
    let count = |backend: Backend| {
        COUNTS.take();
        assert_eq!(solve(backend), exact_debt(map), "{} rows on {backend:?}", map.rows());
        COUNTS.get().taken_back
    };
    simd_backends().map(count).collect()
}

/// For a tile with large `potions`.
fn taken_back(rows: usize, potions: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let cells = with_potions([rows, 1000], potions.map(|(up, back)| (up, back, 1_000_000)));
    let map = Map::new(&cells, rows, 1000).unwrap();
    taken_back_by(&map, |backend| {
        let (rules, area) = (&Rules::PLAIN, &mut Area::new(map));
        backend.run(Width::Few, Alone { rules, area, exit: Debt::ZERO })
    })
}

/// For a packed map of 96 x 40.
fn packed_strips_taken_back(potions: impl IntoIterator<Item = (usize, usize, i32)>) -> Vec<usize> {
    let (rows, cols) = (96, 40);
    let cells = &with_potions([rows, cols], potions);
    taken_back_by(&Map::new(cells, rows, cols).unwrap(), |backend| {
        backend.run(Width::Few, &Packed { cells, rows, cols, goal: Goal::Need })
    })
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

/// The last column but one costs nothing, so its debts are all 1.
#[test]
fn a_packed_map_keeps_the_floor_while_its_debts_are_close_to_it() {
    let counts = packed_strips_taken_back((0..96).map(|up| (up, 1, 0)).chain([(40, 9, 1000)]));
    assert!(counts.iter().all(|&count| count == 0), "{counts:?}");
}

#[test]
fn a_floor_that_comes_unannounced_costs_a_packed_map_one_strip() {
    let counts = packed_strips_taken_back([(20, 9, 1000), (70, 30, 1000)]);
    assert!(counts.iter().all(|&count| count == 1), "{counts:?}");
}
