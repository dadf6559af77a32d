//! Batches equal their maps solved one by one.

use crate::grid::{Grid, backends, level};
use crate::oracle::Level;
use crate::properties::plain;
use dungeon::DUNGEON_ERR_OVERFLOW;
use fastrand::Rng;

/// Shuffles of one level, so that they share its character and its rules.
pub fn shuffles(rng: &mut Rng, mut level: Level, count: usize) -> Vec<Level> {
    let shuffle = |_| {
        rng.shuffle(&mut level.cells);
        level.clone()
    };
    (0..count).map(shuffle).collect()
}

pub fn answers(levels: &[Level]) -> Vec<i64> {
    levels.iter().map(|level| level.table()[0]).collect()
}

#[test]
fn batches_of_every_small_shape_and_layout() {
    let (rng, backends) = (&mut Rng::with_seed(20), backends());
    let sides = || (1..=13).chain([16, 17, 33, 64, 65]);
    for rows in sides() {
        for cols in sides().chain(sides()) {
            let (cell_size, count) = (rng.choice([1, 2, 4, 4, 8]).unwrap(), rng.usize(1..40));
            let level = level(rng, rows, cols, cell_size);
            let levels = shuffles(rng, level, count);
            let grid = Grid::any_layout(rng, &levels, cell_size);
            for options in &backends {
                assert_eq!(grid.batch(options), Ok(answers(&levels)), "{:?}", grid.map);
            }
        }
    }
}

/// Each cell lies next to the same cell of the next map. Most counts leave a group that is not full.
#[test]
fn interleaved_batches() {
    let (rng, backends) = (&mut Rng::with_seed(22), backends());
    for (rows, cols) in [(1, 1), (1, 9), (9, 1), (3, 3), (7, 20), (20, 64), (16, 70), (17, 65)] {
        for cell_size in [1, 2, 4, 8].repeat(4) {
            let (level, count) = (level(rng, rows, cols, cell_size), rng.usize(16..50));
            let levels = shuffles(rng, level, count);
            let strides = rng.choice([[1, cols * count, count], [1, count, rows * count]]).unwrap();
            let grid = Grid::new(&levels, cell_size, strides.map(|stride| stride as isize));
            for options in &backends {
                assert_eq!(grid.batch(options), Ok(answers(&levels)), "{:?}", grid.map);
            }
        }
    }
}

#[test]
fn one_extreme_cell_anywhere_in_a_batch() {
    for cols in 4..=7 {
        for index in 0..3 * cols {
            let mut levels = vec![plain(3, &vec![-2; 3 * cols]); 50];
            levels[index].cells[index] = Some(i32::MIN);
            let mut grid = Grid::new(&levels, 8, [3 * cols as isize, cols as isize, 1]);
            assert_eq!(grid.batch(&Default::default()), Ok(answers(&levels)));
            grid.memory()[7 * index] = 1 << 32;
            assert_eq!(grid.batch(&Default::default()), Err(DUNGEON_ERR_OVERFLOW));
        }
    }
}

/// They are brought into the cache a stretch at a time. Some maps need wider lanes, so groups end out of step with those.
#[test]
fn batches_beyond_the_cache() {
    let (rng, backends) = (&mut Rng::with_seed(21), backends());
    for (rows, cols, count, direction) in [(9, 13, 12_001, 1), (45, 50, 601, -1), (8, 3001, 61, 1)]
    {
        let mut level = |_| {
            let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-100..30)).collect();
            if rng.u8(..50) == 0 {
                cells[0] = i32::MIN;
            }
            plain(rows, &cells)
        };
        let levels: Vec<_> = (0..count).map(&mut level).collect();
        let grid = Grid::new(&levels, 8, [direction * (rows * cols) as isize, cols as isize, 1]);
        let expected = Ok(answers(&levels));
        for options in &backends {
            assert!(grid.batch(options) == expected, "{:?}", grid.map);
        }
    }
}
