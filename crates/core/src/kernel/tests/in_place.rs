//! Cells that are read in place though they are of another type, reversed, or under rules.

use super::*;
use crate::{Error, kernel::simd::tile::Alone};

/// The cells fill the range of the small types. The maps are packed, padded and flipped each way, have one tile and
/// several, and have rows that are 4 KiB apart in each type. A needless alarm would show in the counts.
#[test]
fn cells_of_every_type_are_read_in_place() {
    let rng = &mut Rng::with_seed(57);
    for cols in (98..106).chain([300, 512, 513, 1023, 1024, 1100, 2048, 2049, 4096]) {
        let rows = rng.choice([16, 17, 31, 32, 50]).unwrap();
        let (low, high) = rng.choice([(-130, 130), (-130, 20), (-33_000, 33_000)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i64(low..=high)).collect();
        fn check<T: Cell>(cells: &[T], rows: usize, cols: usize) {
            let (down, last_row) = (cols as isize, (rows - 1) * cols);
            for map in [
                Map::new(cells, rows, cols),
                Map::strided(cells, 1, [rows, cols - 1], [down, 1]),
                Map::strided(cells, last_row, [rows, cols], [-down, 1]),
                Map::strided(cells, cols - 1, [rows, cols], [down, -1]),
                Map::new(cells, rows, cols).map(|map| map.reversed()),
            ] {
                let map = &map.unwrap();
                let results = |solver: &mut Solver| {
                    (
                        but_for_its_top(map, || top_edge(solver, map)),
                        solver.min_hp_without_shortcut(map),
                        solver.max_gain(map),
                    )
                };
                let exact = results(&mut solver(Options::new(), Backend::Scalar));
                let work = |solver: &mut Solver| assert!(results(solver) == exact, "{map:?}");
                assert_eq!(shares(Options::new(), map, work), (0, 0), "{map:?}");
            }
        }
        let clipped =
            |bits: u32| cells.iter().map(move |&cell| cell.clamp(-1 << bits, !(-1 << bits)));
        check(&clipped(7).map(|cell| cell as i8).collect::<Vec<_>>(), rows, cols);
        check(&clipped(15).map(|cell| cell as i16).collect::<Vec<_>>(), rows, cols);
        check(&narrowed::<i32>(&cells), rows, cols);
        check(&cells, rows, cols);
    }
}

pub(super) fn watchful_lanes() -> impl Iterator<Item = (Backend, Width)> {
    simd_backends()
        .flat_map(|backend| [(backend, Width::Few), (backend, Width::Many)])
        .filter(|&(backend, width)| plan::watches(backend.lanes(width), 32))
}

/// What lanes of this `width` find under rules, with no sweep, and their edge on the stack.
pub(super) fn in_whole_rows(job: &Job, width: Width, map: &Map, goal: Goal) -> Option<Option<i64>> {
    if map.cols() > plan::STAGED_COLS && !matches!(width, Width::Wide) {
        return broad::in_lanes(job, width, map, goal, 0);
    }
    let (rules, area) = (&job.rules, &mut Area::new(*map));
    job.backend.run(width, Alone { rules, area, exit: goal.exit() }).map(Debt::amount)
}

/// Between them, the maps have every height of the top strip and every length of the short turn.
#[test]
fn lanes_read_a_packed_map_of_any_type_in_place_with_no_rules() {
    let (rng, rules) = (&mut Rng::with_seed(59), &Rules::PLAIN);
    for (rows, cols) in (5..=48).flat_map(|rows| [4, 5, 10, 11, 63, 256].map(|cols| (rows, cols))) {
        let (low, high) = rng.choice([(-130, 130), (-130, 20), (-33_000, 33_000)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i64(low..=high)).collect();
        let exit = rng.choice([Goal::Need, Goal::Gain]).unwrap().exit();
        let check = |map: Map| {
            for backend in simd_backends() {
                let debt =
                    backend.run(Width::Few, Alone { rules, area: &mut Area::new(map), exit });
                assert_eq!(debt, scalar::whole(*rules, &map, exit).ok(), "{map:?} on {backend:?}");
            }
        };
        check(Map::new(&narrowed::<i8>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i16>(&cells), rows, cols).unwrap());
        check(Map::new(&cells, rows, cols).unwrap());
    }
}

/// No tile is so wide, so only whole rows can give an answer.
#[test]
fn eight_lanes_read_the_long_rows_of_a_low_map_in_place_with_no_rules() {
    let (rng, rules, exit) = (&mut Rng::with_seed(71), &Rules::PLAIN, Debt::ZERO);
    for rows in 9..32 {
        let (cols, high) =
            (rng.choice([1100, 2500, 4080]).unwrap() + rows % 4, [20, 127][rows % 2]);
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i64(-127..=high)).collect();
        in_every_type(&cells, cols, |map, _| {
            let exact = scalar::whole(*rules, map, exit).ok().filter(|_| map.cell_size() != 4);
            for backend in simd_backends().filter(|backend| backend.lanes(Width::Few) == 8) {
                let area = &mut Area::new(*map);
                let debt = backend.run(Width::Few, Alone { rules, area, exit });
                assert_eq!(debt, exact, "{map:?} on {backend:?}");
            }
        });
    }
}

/// Only a step that reads them in place can take most of these in whole rows. Each type's lowest value is among the cells,
/// as a wall or not.
#[test]
fn lanes_read_a_packed_map_in_place_under_rules() {
    let rng = &mut Rng::with_seed(58);
    for case in 0..150 {
        let rows = rng.usize(5..=64);
        let cols = rng.choice([9, 10, 11, 12, 255, 1100, 1101, 1102, 1103, 4080]).unwrap();
        let walls = case % 3 > 0;
        let max_hp = (case % 3 < 2).then(|| rng.choice([150, 9000, 1 << 22]).unwrap());
        let (low, high) = rng.choice([(-130, 130), (-130, 20), (-33_000, 33_000)]).unwrap();
        let cell = |_| if rng.u8(..200) == 0 { i64::WALL } else { rng.i64(low..=high) };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        let rules = &Rules::new(walls, max_hp).unwrap();
        let goal =
            if max_hp.is_none() && high < 200 && rng.bool() { Goal::Gain } else { Goal::Need };
        in_every_type(&cells, cols, |map, _| {
            for (backend, width) in watchful_lanes() {
                if map.cell_size() < 8 {
                    let exact = scalar::whole(*rules, map, goal.exit()).ok();
                    let debt = in_whole_rows(
                        &Job { rules: *rules, backend, threads: 1 },
                        width,
                        map,
                        goal,
                    );
                    assert_eq!(debt, exact.map(Debt::amount), "case {case}");
                }
            }
        });
    }
}

/// One cell in any lane and column of a turn is too large for the window. Walls make every route cross it.
#[test]
fn a_cell_that_is_read_in_place_under_rules_is_held_to_the_limit() {
    let (rows, cols) = (19, 300);
    let misfits = [i32::MIN + 1, -1 << 30, -900_000_000, 1 << 30, i32::MAX];
    for (row, col) in (0..rows).flat_map(|row| [0, 1, 150, 151, 298, 299].map(|col| (row, col))) {
        for misfit in misfits {
            let mut cells = vec![i32::WALL; rows * cols];
            (0..row).for_each(|above| cells[above * cols] = -1);
            (row..rows).for_each(|below| cells[below * cols + cols - 1] = -1);
            cells[row * cols..][..cols].fill(-1);
            cells[row * cols + col] = misfit;
            let (map, before) = (&Map::new(&cells, rows, cols).unwrap(), (row + col) as i64);
            let after = (rows + cols - 2) as i64 - before;
            for backend in simd_backends() {
                let found = solver(Options::new().walls(true), backend).min_hp(map);
                let need = 1 + before + (after - i64::from(misfit)).max(0);
                assert_eq!(found, Ok(need), "{misfit} at {row}, {col} on {backend:?}");
            }
        }
    }
}

/// The magnitude of that cell does not fit a lane. With so much HP, he survives it.
#[test]
fn the_mirrored_step_refuses_the_lowest_cell() {
    let (rows, cols, start) = (32, 100, 1 << 40);
    let mut cells = vec![-1; rows * cols];
    cells[20 * cols..][..cols].fill(i32::MIN);
    let map = &Map::new(&cells, rows, cols).unwrap();
    for backend in simd_backends() {
        let mut edge = vec![start; cols];
        solver(Options::new(), backend).reach_band(map, &mut edge).unwrap();
        assert_eq!(edge, vec![start - 31 - (1 << 31); cols], "{backend:?}");
    }
}

/// Its need is more than a window of 32-bit lanes holds under rules, though no cell is large.
#[test]
fn small_cells_are_read_in_place_only_if_the_window_admits_them_all() {
    let (rows, cols) = (30_000, 12);
    let cells = vec![-i16::MAX; rows * cols];
    let map = &Map::new(&cells, rows, cols).unwrap();
    for backend in simd_backends() {
        let found = solver(Options::new().walls(true), backend).min_hp(map);
        assert_eq!(found, Ok(1 + 32_767 * 30_011), "{backend:?}");
    }
}

/// Its routes are too long for the window to admit every `i16`, and its rows too long for sixteen lanes to stage.
#[test]
fn eight_lanes_stage_what_sixteen_cannot_read_in_place() {
    let (rows, cols, rules) = (17_000, 130, &Rules::new(true, None).unwrap());
    let cells = vec![-3i16; rows * cols];
    for (backend, width) in watchful_lanes() {
        let area = &mut Area::new(Map::new(&cells, rows, cols).unwrap());
        let debt = backend.run(width, Alone { rules, area, exit: Debt::ZERO });
        assert_eq!(debt, Some(Debt::of(3 * 17_129)), "{backend:?} with {width:?}");
    }
}

/// The low half of each such cell is harmless.
#[test]
fn a_64_bit_cell_that_is_read_in_place_is_held_to_32_bits() {
    let (rows, cols) = (16, 120);
    let misfits = [1 << 32, -1 << 32, (1 << 32) - 1, i64::MIN, i64::MAX, 1 << 48, -1 - (1 << 32)];
    for (row, col) in (0..rows).flat_map(|row| (56..60).map(move |col| (row, col))) {
        for misfit in misfits {
            let mut cells = vec![-1; rows * cols];
            cells[row * cols + col] = misfit;
            let map = &Map::new(&cells, rows, cols).unwrap();
            for backend in simd_backends() {
                let found = top_edge(&mut solver(Options::new(), backend), map);
                assert_eq!(found, Err(Error::Overflow), "{misfit} at {row}, {col} on {backend:?}");
            }
        }
    }
}

/// The top strip of these maps leaves lanes idle, and the alarm for a cell need not be in the lane of its row.
#[test]
fn a_64_bit_cell_is_held_to_32_bits_anywhere_in_a_whole_map() {
    for (rows, cols) in [(17, 125), (18, 126), (23, 127), (31, 128)] {
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let mut cells = vec![-1i64; rows * cols];
            cells[row * cols + col] = (1 << 32) - 1;
            let (area, rules) =
                (&mut Area::new(Map::new(&cells, rows, cols).unwrap()), &Rules::PLAIN);
            for backend in simd_backends() {
                let debt = backend.run(Width::Few, Alone { rules, area, exit: Debt::ZERO });
                assert_eq!(debt, None, "{row}, {col} of {rows} rows on {backend:?}");
            }
        }
    }
}
