//! Maps with at most one route, on which a call must not give up too soon. `tests/c/skips.c` shows that it gives up.

use crate::grid::{Grid, backends};
use crate::oracle::Level;
use dungeon::*;
use fastrand::Rng;
use std::slice::from_ref;

/// All is blocked but one route, which often keeps to the border, and in half of the levels is blocked too. The cells fit a byte.
fn corridor(rng: &mut Rng, rows: usize, cols: usize) -> Level {
    let mut downs = [vec![true; rows - 1], vec![false; cols - 1]].concat();
    match rng.u8(..4) {
        0 => {}
        1 => downs.reverse(),
        _ => rng.shuffle(&mut downs),
    }
    let mut route = vec![0];
    for down in downs {
        route.push(route[route.len() - 1] + if down { cols } else { 1 });
    }
    let (block, max_hp) = rng.choice([(None, 0), (None, 100), (Some(-127), 100)]).unwrap();
    let mut cells = vec![block; rows * cols];
    for &index in &route {
        cells[index] = Some(rng.i32(-3..=9));
    }
    if rng.bool() {
        cells[route[rng.usize(..route.len())]] = block;
    }
    Level { rows, cols, cells, max_hp }
}

/// Checks every call on a corridor of each shape, either way round.
fn check(seed: u64, shapes: impl Iterator<Item = (usize, usize)>, options: &[dungeon_options]) {
    let rng = &mut Rng::with_seed(seed);
    for (rows, cols) in shapes.flat_map(|(rows, cols)| [(rows, cols), (cols, rows)]) {
        let (mut level, cell_size) = (corridor(rng, rows, cols), rng.choice([1, 2, 4, 8]).unwrap());
        if cell_size >= 4 && rng.bool() {
            // Only 64-bit lanes take such cells.
            level.cells.iter_mut().flatten().for_each(|cell| *cell <<= 24);
            level.max_hp <<= 24;
        }
        let grid = match rng.bool() {
            true => Grid::new(from_ref(&level), cell_size, [0, cols as isize, 1]),
            false => Grid::any_layout(rng, from_ref(&level), cell_size),
        };
        grid.check(&level, options);
    }
}

#[test]
fn corridors_on_thin_maps() {
    let shapes = (1..=9).flat_map(|rows| (60..200).chain([1000]).map(move |cols| (rows, cols)));
    check(110, shapes, &backends());
}

#[test]
fn corridors_through_several_strips() {
    let rng = &mut Rng::with_seed(111);
    check(112, (0..150).map(|_| (rng.usize(17..140), rng.usize(10..330))), &backends());
}

#[test]
fn corridors_through_several_tiles() {
    let shapes = [(6, 4200), (40, 4200), (300, 1100), (600, 600)];
    check(113, shapes.repeat(5).into_iter(), &backends());
    let threads = dungeon_options { threads: 2, ..Default::default() };
    check(114, [(1100, 2100); 3].into_iter(), &[threads]);
}

#[test]
fn a_64_bit_cell_out_of_range_is_an_overflow_even_where_no_route_leads() {
    for (rows, cols) in [(1, 300), (300, 3), (300, 5), (100, 30), (100, 300), (600, 1100)] {
        let level = Level { rows, cols, cells: vec![None; rows * cols], max_hp: 0 };
        let mut grid = Grid::new(from_ref(&level), 8, [0, cols as isize, 1]);
        for (cell, status) in [(5, DUNGEON_ERR_NO_ROUTE), (1 << 31, DUNGEON_ERR_OVERFLOW)] {
            grid.memory()[1] = cell;
            for options in &backends() {
                assert_eq!(grid.solve(options), Err(status), "{rows} x {cols}");
                assert_eq!(grid.gain(options), Err(status), "{rows} x {cols}");
                assert_eq!(grid.route(options), Err(status), "{rows} x {cols}");
            }
        }
    }
}
