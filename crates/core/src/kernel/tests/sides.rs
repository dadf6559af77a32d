//! Panels under rules, which hand their lanes on through a side.

use super::broad::{in_crops, one_route, padded, scalar_debt, walled};
use super::*;
use crate::kernel::simd::side;
use crate::sweep::ruled;

/// In all lanes that can, panels with this `crew` and just their scratch must find what the scalar kernel does. Gives that.
fn check(rules: Rules, map: &Map, goal: Goal, crew: usize, case: &str) -> Option<i64> {
    let exact = scalar_debt(rules, map, goal);
    for (backend, width) in in_place::watchful_lanes() {
        let scratch = &mut vec![MaybeUninit::uninit(); side::len(map.rows(), backend.lanes(width))];
        let found = |scratch: &mut [_]| {
            ruled::debt(&Job { rules, backend, threads: 1 }, width, crew, map, goal.exit(), scratch)
        };
        assert_eq!(found(scratch).map(Debt::amount), Some(exact), "{case}: {map:?} on {backend:?}");
        assert_eq!(found(&mut scratch[1..]), None, "{case} on {backend:?}");
    }
    exact
}

/// The maps are packed, cropped or crowded, and have every remainder of a turn.
#[test]
fn panels_equal_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(71);
    let sides = [2065, 3077, 3805, 4096, 4097, 4098, 4099, 7608, 7609, 8192, 9001];
    for (case, cols) in sides.repeat(3).into_iter().enumerate() {
        let (rows, pitch) = (rng.usize(5..=70), cols + usize::from(case / sides.len() == 1));
        let (walls, high) = (case % 3 > 0, rng.choice([20, 127]).unwrap());
        let max_hp = (case % 3 < 2).then(|| rng.choice([3000, 1 << 22]).unwrap());
        // The window of a longer gain is too narrow for 16-bit cells.
        let goal =
            if max_hp.is_none() && cols < 8000 && rng.bool() { Goal::Gain } else { Goal::Need };
        let cells = padded(&walled(rng, rows, cols, high), cols, pitch);
        let (rules, crew) = (Rules::new(walls, max_hp).unwrap(), rng.usize(1..=cols / 1024));
        in_crops(&cells, pitch, cols, |map| {
            check(rules, map, goal, crew, &format!("case {case}"));
        });
    }
}

/// One route winds through walls, and turns close to the cuts. So it is alive in one lane of a slot, and the strips below it are
/// dead on its left, and those above it on its right. In every third case, a wall breaks it there.
#[test]
fn one_route_crosses_each_cut() {
    let (rng, rules) = (&mut Rng::with_seed(72), Rules::new(true, None).unwrap());
    for case in 0..120 {
        let (rows, crew, cols) = (rng.usize(5..=100), 3, rng.usize(3072..3200));
        let (pitch, panel) = (cols + case % 2, cols.div_ceil(crew).next_multiple_of(4));
        let mut turns: Vec<_> = (0..rows)
            .map(|_| match rng.u8(..[2, 8, 200][case / 3 % 3]) {
                0 => rng.usize(..cols),
                _ => cols - panel * rng.usize(1..crew) + rng.usize(..48) - 6,
            })
            .collect();
        let mut cells = one_route(&mut turns, cols, pitch);
        if case % 3 == 0 {
            let row = rng.usize(..rows - 1);
            cells[row * pitch + turns[row]] = i64::WALL;
        }
        let (shape, strides) = ([rows, cols], [pitch as isize, 1]);
        let (bytes, words) = (narrowed::<i8>(&cells), narrowed::<i32>(&cells));
        for map in
            [Map::strided(&bytes, 0, shape, strides), Map::strided(&words, 0, shape, strides)]
        {
            let debt = check(rules, &map.unwrap(), Goal::Need, crew, &format!("case {case}"));
            assert_eq!(debt, (case % 3 > 0).then_some((rows + cols - 1) as i64), "case {case}");
        }
    }
}

/// A window for one panel would admit these cells, and its lanes would then take the large debts for dead ones.
#[test]
fn the_window_is_for_the_whole_map() {
    let (rows, cols) = (20, 9000);
    let cells = vec![-100_000; rows * cols];
    for backend in simd_backends() {
        let found = solver(Options::new().walls(true), backend)
            .min_hp(&Map::new(&cells, rows, cols).unwrap());
        assert_eq!(found, Ok(1 + 100_000 * (rows + cols - 1) as i64), "{backend:?}");
    }
}

/// With hundreds of panels, their rounded widths can leave the last one a few columns.
#[test]
fn a_narrow_remnant_joins_the_panel_before() {
    let (rows, rules) = (5, Rules::new(true, Some(1 << 28)).unwrap());
    let cells = narrowed::<i8>(&walled(&mut Rng::with_seed(73), rows, 1 << 20, 20));
    let crop = |cols| Map::strided(&cells, 0, [rows, cols], [1 << 20, 1]).unwrap();
    for remnant in [1, 256, 257] {
        let leaves_it =
            |&cols: &usize| cols % plan::ruled_tiling(&crop(cols), 1, 8).height == remnant;
        let cols = (4096..1 << 20).find(leaves_it).unwrap();
        check(rules, &crop(cols), Goal::Need, 1, &format!("{remnant} columns"));
    }
}

/// Tiles count the cells that they try, and panels have none. Every route crosses the large cell, which only the last panel meets.
#[test]
fn a_call_takes_a_wide_map_in_panels_unless_a_cell_is_too_large() {
    let cols = 5000;
    for (rows, second) in [(33, -1), (256, -1), (257, -1), (256, -i32::MAX), (257, -i32::MAX)] {
        let mut cells = vec![-1; rows * cols];
        (cells[1], cells[cols]) = (i32::WALL, second);
        let map = &Map::new(&cells, rows, cols).unwrap();
        for (backend, _) in in_place::watchful_lanes() {
            let (options, workspace) = (Options::new().walls(true), &mut vec![0; rows]);
            COUNTS.take();
            let found = solver(options, backend).with_workspace(workspace).min_hp(map);
            assert_eq!(found, Ok((rows + cols - 1) as i64 - i64::from(second)), "{backend:?}");
            assert_eq!(COUNTS.get().narrow > 0, second < -1, "{rows} rows on {backend:?}");
        }
    }
}

/// The scratch would hold the edge of these rows, but their dead lanes could drift too far.
#[test]
fn a_call_takes_long_rows_of_16_bit_cells_in_panels() {
    let (rows, cols) = (20, 17_000);
    let cells = vec![-1i16; rows * cols];
    for (backend, _) in in_place::watchful_lanes() {
        let (options, workspace) = (Options::new().max_hp(Some(1 << 20)), &mut vec![0; cols]);
        COUNTS.take();
        let mut solver = solver(options, backend).with_workspace(workspace);
        let found = solver.min_hp(&Map::new(&cells, rows, cols).unwrap());
        assert_eq!((found, COUNTS.get().narrow), (Ok((rows + cols) as i64), 0), "{backend:?}");
    }
}

/// A thread that gives up must not leave the others waiting for its slots.
#[test]
fn threads_stop_at_a_cell_that_is_too_large() {
    let (rows, cols, rules) = (100, 4000, Rules::new(true, None).unwrap());
    for col in [500, 2000, 3500] {
        let mut cells = vec![-1; rows * cols];
        cells[rows / 2 * cols + col] = i32::MAX;
        let map = &Map::new(&cells, rows, cols).unwrap();
        for (backend, width) in in_place::watchful_lanes() {
            let scratch = &mut vec![MaybeUninit::uninit(); 2 * rows];
            let job = &Job { rules, backend, threads: 3 };
            assert_eq!(ruled::debt(job, width, 3, map, Debt::ZERO, scratch), None, "{backend:?}");
        }
    }
}
