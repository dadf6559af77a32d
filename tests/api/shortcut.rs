//! Maps that are built to fool the proof that skips cells. `tests/c/skips.c` shows that it skips.

use crate::grid::{Grid, backends};
use crate::oracle::{Level, NO_WAY};
use dungeon::*;
use fastrand::Rng;
use std::slice::from_ref;

const SHAPES: [(usize, usize); 8] =
    [(64, 64), (65, 200), (200, 64), (150, 151), (290, 300), (64, 3000), (520, 512), (530, 900)];

/// Good routes gain HP here. The cells fit a byte.
fn generous(rng: &mut Rng, rows: usize, cols: usize) -> Level {
    let high = rng.choice([100, 100, 100, 70, 50]).unwrap();
    let cells = (0..rows * cols).map(|_| Some(rng.i32(-100..=high))).collect();
    Level { rows, cols, cells, max_hp: 0 }
}

fn paint(level: &mut Level, mut cell: impl FnMut(usize, usize, Option<i32>) -> Option<i32>) {
    for (index, slot) in level.cells.iter_mut().enumerate() {
        *slot = cell(index / level.cols, index % level.cols, *slot);
    }
}

/// Checks the calls that try the proof, on levels of every shape after `spoil`.
fn check(seed: u64, spoil: impl Fn(&mut Rng, &mut Level)) {
    let (rng, backends) = (&mut Rng::with_seed(seed), backends());
    for (case, &(rows, cols)) in SHAPES.repeat(3).iter().chain(&SHAPES[..4].repeat(20)).enumerate()
    {
        let mut level = generous(rng, rows, cols);
        spoil(rng, &mut level);
        let need = level.table()[0];
        let expected = if need == NO_WAY { Err(DUNGEON_ERR_NO_ROUTE) } else { Ok(need) };
        let is_small = level.cells.iter().flatten().all(|cell| cell.abs() < 128);
        let cell_size = rng.choice(&[1, 2, 4, 8][if is_small { 0 } else { 2 }..]).unwrap();
        let grid = Grid::any_layout(rng, from_ref(&level), *cell_size);
        for options in &backends {
            assert_eq!(grid.solve(options), expected, "case {case}");
        }
        assert_eq!(grid.batch(&Default::default()), Ok(vec![need]), "case {case}");
        if level.max_hp == 0 && !level.cells.contains(&None) {
            let expected = i32::try_from(need).or(Err(DUNGEON_ERR_OVERFLOW));
            assert_eq!(Grid::packed(&level).min_hp(), expected, "case {case}");
        }
    }
}

fn any_harm(rng: &mut Rng) -> Option<i32> {
    rng.choice([None, Some(-127), Some(-900), Some(-3000), Some(-50_000), Some(-i32::MAX)]).unwrap()
}

#[test]
fn maps_with_nothing_to_hide() {
    check(60, |_, _| {});
}

#[test]
fn a_deadly_diagonal_with_at_most_one_gap() {
    check(61, |rng, level| {
        let (line, harm) = (rng.usize(..level.rows + level.cols - 1), any_harm(rng));
        let gap = rng.choice([usize::MAX, rng.clone().usize(..level.rows), line / 2]).unwrap();
        paint(level, |row, col, cell| if row + col == line && row != gap { harm } else { cell });
    });
}

#[test]
fn a_trap_on_the_exit_or_the_entrance() {
    check(62, |rng, level| {
        let index = rng.choice([0, level.cells.len() - 1, level.cells.len() - 1]).unwrap();
        level.cells[index] = any_harm(rng);
    });
}

#[test]
fn a_cap_that_wastes_the_potions() {
    check(63, |rng, level| {
        level.max_hp = rng.i64(1..500);
        let (line, harm) = (rng.usize(..level.rows + level.cols - 1), -rng.i32(..400).max(0));
        paint(level, |row, col, cell| if row + col == line { Some(harm) } else { cell });
    });
}

#[test]
fn walls_that_strand_the_walk() {
    check(64, |rng, level| {
        let (one_in, is_kind) = (rng.choice([4, 7, 30, 1000]).unwrap(), rng.bool());
        // A wall must not pass for the mild trap that the lowest byte would be.
        let cell = |cell| if is_kind { Some(127) } else { cell };
        paint(level, |_, _, old| cell(old).filter(|_| rng.usize(..one_in) > 0));
    });
}

/// The best route leaves the line, and perhaps the corner, before it is out of danger.
#[test]
fn a_harsh_entrance_with_a_way_round() {
    check(65, |rng, level| {
        let (side, lane) = (rng.usize(2..60), rng.usize(..12));
        paint(level, |row, col, cell| match (row, col) {
            _ if row == lane => Some(0),
            _ if row.max(col) < side => Some(rng.i32(-100..=10)),
            _ => cell,
        });
    });
}

#[test]
fn a_64_bit_cell_out_of_range_is_an_overflow_even_far_from_every_good_route() {
    let (rng, side) = (&mut Rng::with_seed(66), 100);
    let level = Level { rows: side, cols: side, cells: vec![Some(5); side * side], max_hp: 0 };
    for strides in [[0, 100, 1], [0, 1, 100], [0, -100, -1]] {
        let mut grid = Grid::new(from_ref(&level), 8, strides);
        assert_eq!(grid.solve(&Default::default()), Ok(1));
        for index in [0, side - 1, side * (side - 1), side * 50 + 50, side * side - 1] {
            let wide = rng.choice([1 << 31, -(1 << 31) - 1, i64::MAX, i64::MIN]).unwrap();
            grid.memory()[index] = wide as u64;
            assert_eq!(grid.solve(&Default::default()), Err(DUNGEON_ERR_OVERFLOW));
            assert_eq!(grid.batch(&Default::default()), Err(DUNGEON_ERR_OVERFLOW));
            grid.memory()[index] = 5;
        }
    }
}
