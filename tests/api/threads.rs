//! Threads change no result.

use crate::batches::{answers, shuffles};
use crate::grid::{Grid, level};
use crate::properties::plain;
use dungeon::*;
use fastrand::Rng;
use std::slice::from_ref;

fn threads(threads: u32) -> dungeon_options {
    dungeon_options { threads, ..Default::default() }
}

#[test]
fn large_maps_on_several_threads() {
    let rng = &mut Rng::with_seed(30);
    for (rows, cols, cell_size) in
        [(2100, 2100, 4), (520, 4200, 1), (4200, 1030, 4), (260, 8200, 2)]
    {
        let level = level(rng, rows, cols, cell_size);
        Grid::any_layout(rng, from_ref(&level), cell_size)
            .check(&level, &[threads(2), threads(u32::MAX)]);
    }
}

#[test]
fn plain_maps_on_several_threads() {
    let rng = &mut Rng::with_seed(32);
    let cells: Vec<_> = (0..2900 * 2900).map(|_| rng.i32(-1000..200)).collect();
    for rows in [290, 2900] {
        let level = plain(rows, &cells);
        let (grid, options) = (Grid::packed(&level), &threads(2));
        assert_eq!(grid.solve(options), Ok(level.table()[0]));
        assert_eq!(grid.gain(options).ok(), level.gain());
    }
}

#[test]
fn batches_on_several_threads() {
    let rng = &mut Rng::with_seed(31);
    for (side, count) in [(9, 30_001), (300, 25), (1500, 1)] {
        let level = level(rng, side, side, 2);
        let levels = shuffles(rng, level, count);
        assert!(Grid::any_layout(rng, &levels, 2).batch(&threads(3)) == Ok(answers(&levels)));
    }
}

#[test]
fn an_overflow_on_one_thread_stops_them_all() {
    let level = plain(1500, &vec![-1; 1500 * 1500]);
    let mut whole = Grid::new(from_ref(&level), 8, [0, 1500, 1]);
    let mut batch = Grid::new(&vec![plain(15, &[-1; 225]); 10_000], 8, [225, 15, 1]);
    for index in [0, 1_100_000, 1500 * 1500 - 1] {
        (whole.memory()[index], batch.memory()[index]) = (1 << 40, 1 << 40);
        assert_eq!(whole.solve(&threads(4)), Err(DUNGEON_ERR_OVERFLOW));
        assert_eq!(batch.batch(&threads(4)), Err(DUNGEON_ERR_OVERFLOW));
        (whole.memory()[index], batch.memory()[index]) = (0, 0);
    }
}
