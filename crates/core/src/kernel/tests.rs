//! What no public call can show: the kernels that this machine would not pick, and how much of a map
//! leaves the lanes.

use super::simd::packed::{Fed, Packed, Single, Staged};
use super::simd::{route::Route, table::Table, tile::Alone};
use super::{scalar, tile::Job};
use crate::rules::{Debt, Goal, Rules};
use crate::{Backend, Batch, Cell, Error, Map, NO_WAY, Options, Solver};
use crate::{arch::Width, plan, sweep::panels};
use crate::{area::Area, calls::route::bits, kernel::lean, workspace::writable};
use core::mem::MaybeUninit;
use fastrand::Rng;
use std::{vec, vec::Vec};

/// Cells solved one at a time, and in 64-bit lanes.
#[derive(Clone, Copy, Default)]
struct Counts {
    scalar: usize,
    wide: usize,
}

std::thread_local!(static COUNTS: core::cell::Cell<Counts> = Default::default());

pub fn count_scalar_cells(cells: usize) {
    COUNTS.set(Counts { scalar: COUNTS.get().scalar + cells, ..COUNTS.get() });
}

pub fn count_wide_cells(cells: usize) {
    COUNTS.set(Counts { wide: COUNTS.get().wide + cells, ..COUNTS.get() });
}

fn simd_backends() -> impl Iterator<Item = Backend> {
    let real = Backend::ALL.iter().copied().filter(|&b| b != Backend::Scalar && b.is_available());
    real.chain([Backend::Emulated])
}

fn solver(options: Options, backend: Backend) -> Solver<'static> {
    Solver::new(options.backend(backend)).unwrap()
}

fn narrowed<T: Cell + TryFrom<i64>>(cells: &[i64]) -> Vec<T> {
    let top = !T::WALL.into();
    let narrow = |&cell: &i64| {
        if cell == i64::WALL { Ok(T::WALL) } else { T::try_from(cell.clamp(-top, top)) }
    };
    cells.iter().map(narrow).map(|cell| cell.ok().unwrap()).collect()
}

/// Calls `check` with `cells` in each type: as a map of `cols` columns, and as a batch of 16 small maps.
fn in_every_type(cells: &[i64], cols: usize, mut check: impl FnMut(&Map, &Batch)) {
    fn views<T: Cell>(cells: &[T], cols: usize, check: &mut impl FnMut(&Map, &Batch)) {
        let rows = cells.len() / cols;
        let batch =
            Batch::strided(cells, 0, [16, rows.min(42) / 2, 1 + rows % 11], [1, cols as isize, 1]);
        check(&Map::new(cells, rows, cols).unwrap(), &batch.unwrap());
    }
    views(&narrowed::<i8>(cells), cols, &mut check);
    views(&narrowed::<i16>(cells), cols, &mut check);
    views(&narrowed::<i32>(cells), cols, &mut check);
    views(cells, cols, &mut check);
}

fn results(options: Options, backend: Backend, map: &Map, batch: &Batch) -> impl PartialEq + use<> {
    let (mut capped, rows, cols) = (solver(options, backend), map.rows(), map.cols());
    let (mut table, mut needs) = (vec![0; rows * cols], [0; 16]);
    let top = top_edge(&mut capped, map).unwrap();
    capped.table(map, &mut table).unwrap();
    capped.batch(batch, &mut needs).unwrap();
    let (mut moves, mut reach) = (vec![0; rows + cols - 2], vec![0; rows * cols]);
    let mut bottom = vec![0; cols];
    bottom[0] = table[0].min(1 << 40);
    capped.reach(map, bottom[0], &mut reach).unwrap();
    capped.reach_band(map, &mut bottom).unwrap();
    let scalars =
        (capped.min_hp(map), capped.min_hp_without_shortcut(map), capped.route(map, &mut moves));
    (
        top,
        table,
        needs,
        moves,
        scalars,
        reach,
        bottom,
        solver(options.max_hp(None), backend).max_gain(map),
    )
}

#[test]
fn every_vector_width_equals_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(40);
    for case in 0..100 {
        let (rows, cols) =
            (rng.usize(8..100), if case % 2 == 0 { rng.usize(27..70) } else { rng.usize(70..200) });
        let scale = rng.choice([1, 1, 3000, 1 << 21]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-3, 2)]).unwrap();
        let walls = rng.bool();
        let mut cells: Vec<_> =
            (0..rows * cols).map(|_| rng.i64(low * scale..=high * scale)).collect();
        for _ in 0..if walls { rows * cols / 30 } else { rng.usize(..3) } {
            cells[rng.usize(..rows * cols)] = if walls { i64::WALL } else { i32::MIN.into() };
        }
        let options = Options::new().walls(walls).max_hp((case % 3 == 0).then_some(900 * scale));
        in_every_type(&cells, cols, |map, batch| {
            let map = &rng.choice([*map, *map, map.transposed(), map.reversed()]).unwrap();
            let exact = results(options, Backend::Scalar, map, batch);
            for backend in simd_backends() {
                assert!(
                    results(options, backend, map, batch) == exact,
                    "case {case} on {backend:?}"
                );
            }
        });
    }
}

#[test]
fn the_kernel_for_bare_metal_equals_the_scalar_kernel() {
    let rng = &mut Rng::with_seed(41);
    for case in 0..400 {
        let (rows, cols) = (rng.usize(1..70), rng.usize(1..40));
        let scale = rng.choice([1, 1, 3000, 1 << 24]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1, 1)]).unwrap();
        let mut cells: Vec<_> =
            (0..rows * cols).map(|_| rng.i64(low * scale..=high * scale)).collect();

        let walls = rng.bool();
        for _ in 0..if walls { rows * cols / 30 } else { rng.usize(..3) } {
            cells[rng.usize(..rows * cols)] = if walls { i64::WALL } else { i32::MIN.into() };
        }
        let max_hp = rng.choice([None, None, Some(900 * scale), Some(i64::MAX)]).unwrap();
        let rules = Rules::new(walls, max_hp).unwrap();
        let mut exact = solver(Options::new().walls(walls).max_hp(max_hp), Backend::Scalar);
        let mut check = |map: Map| {
            let map = rng.choice([map, map.transposed(), map.reversed()]).unwrap();
            let (rows, cols) = (map.rows(), map.cols());
            let swept = |rules: Rules, exit| {
                let (mut edge, mut table) = (vec![Debt::DEAD; cols], vec![0; rows * cols]);
                edge[cols - 1] = rules.debt(exit);
                // SAFETY: only values are written.
                let mut area = Area::with_table(map, unsafe { writable(&mut table) });
                area.reverse_if(rules.is_reach);
                lean::sweep(&rules, &mut area, &mut edge).map(|()| table)
            };
            let (mut table, start_hp) = (vec![0; rows * cols], 1 << rng.u32(..=62));
            exact.table(&map, &mut table).unwrap();
            assert_eq!(swept(rules, 1).as_ref(), Ok(&table), "case {case}");
            exact.reach(&map, start_hp, &mut table).unwrap();
            assert_eq!(swept(rules.for_reach(), start_hp), Ok(table), "case {case}");

            // The least scratch holds the bits of only a few rows.
            let mut scratch = vec![MaybeUninit::uninit(); rows.min(cols) * rng.usize(2..5)];
            let [mut moves, mut expected] = [(); 2].map(|()| vec![0u8; rows + cols - 2]);
            // SAFETY: only letters are written.
            let need = bits::route(rules, &map, unsafe { writable(&mut moves) }, &mut scratch);
            assert_eq!((need, moves), (exact.route(&map, &mut expected), expected), "case {case}");
        };
        check(Map::new(&narrowed::<i8>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i16>(&cells), rows, cols).unwrap());
        check(Map::new(&narrowed::<i32>(&cells), rows, cols).unwrap());
        check(Map::new(&cells, rows, cols).unwrap());
    }
}

fn exact_debt(map: &Map) -> Option<Debt> {
    Some(Debt::of(
        solver(Options::new(), Backend::Scalar).min_hp_without_shortcut(map).unwrap() - 1,
    ))
}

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
                // Only single rows, which are not counted, solve the map's first cells and its last rows.
                assert!(setback > 0 || deadly == 0 || deadly + 3 >= rows, "row {deadly} of {rows}");
                assert!(gap > 1 || setback <= plan::FIRST_SETBACK + 8, "row {deadly} of {rows}");
            }
        }
    }
}

/// A public call would hide a needless alarm by solving the map again.
#[test]
fn packed_lanes_solve_ordinary_maps_by_themselves() {
    let rng = &mut Rng::with_seed(44);
    for (rows, cols) in
        (3..100).flat_map(|rows| (4..40).step_by(1 + rows / 40).map(move |cols| (rows, cols)))
    {
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1_000_000, 900_000)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let (map, goal) =
            (&Map::new(&cells, rows, cols).unwrap(), [Goal::Need, Goal::Gain][rng.usize(..2)]);
        let single = &Single(Packed { cells: &cells, rows, cols, goal });
        let exact = scalar::whole(Rules::PLAIN, map, goal.exit()).ok();
        let wide: Vec<i64> = cells.iter().map(|&cell| cell.into()).collect();
        for backend in simd_backends() {
            let debt = match rows < 2 * backend.lanes(Width::Few) {
                true => backend.run(Width::Few, single),
                false => backend.run(Width::Few, &single.0),
            };
            assert_eq!(debt, exact, "{rows} x {cols} on {backend:?}");
            let is_fed = (9..=16).contains(&rows) && backend.lanes(Width::Few) == 8;
            let debt = backend.run(Width::Few, Fed(&single.0));
            assert_eq!(debt, exact.filter(|_| is_fed), "{rows} x {cols} fed on {backend:?}");
            if rows * cols <= plan::STAGE_BYTES / 4 {
                let debt =
                    backend.run(Width::Few, Staged(&Map::new(&wide, rows, cols).unwrap(), goal));
                assert_eq!(debt, exact, "{rows} x {cols} staged on {backend:?}");
            }
        }
    }
}

fn route_in_lanes(backend: Backend, rules: &Rules, map: &Map) -> (Option<i64>, Vec<u8>) {
    let mut moves = vec![0u8; map.rows() + map.cols() - 2];
    let scratch = &mut vec![MaybeUninit::uninit(); map.len()];
    // SAFETY: only letters are written.
    let route = Route { rules, map, moves: unsafe { writable(&mut moves) }, scratch };
    (backend.run(Width::Few, route).map(Debt::need), moves)
}

/// Most of these maps are full of ties, and some have no route.
#[test]
fn lanes_find_ordinary_routes_by_themselves() {
    let rng = &mut Rng::with_seed(47);
    for case in 0..400 {
        let (rows, cols) =
            (rng.usize(5..70), if case % 8 == 0 { rng.usize(250..=256) } else { rng.usize(8..70) });
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1, 1), (-1, 0)]).unwrap();
        let (walls, max_hp) = (rng.bool(), rng.choice([None, None, Some(40), Some(3000)]).unwrap());
        let cell = |_| if walls && rng.u8(..25) == 0 { i64::WALL } else { rng.i64(low..=high) };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        let mut exact = solver(Options::new().walls(walls).max_hp(max_hp), Backend::Scalar);
        in_every_type(&cells, cols, |map, _| {
            let (map, mut moves) =
                (&rng.choice([*map, map.reversed()]).unwrap(), vec![0; rows + cols - 2]);
            let expected = (exact.route(map, &mut moves).ok().or(Some(NO_WAY)), moves);
            for backend in simd_backends() {
                let found = route_in_lanes(backend, &Rules::new(walls, max_hp).unwrap(), map);
                assert_eq!(found, expected, "case {case} on {backend:?}");
            }
        });
    }
}

#[test]
fn lanes_find_the_route_of_a_wide_map_in_place() {
    let rng = &mut Rng::with_seed(48);
    for (rows, cols) in [(9, 257), (33, 1024), (50, 4096)] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-3..=1)).collect();
        let (map, mut moves) = (&Map::new(&cells, rows, cols).unwrap(), vec![0; rows + cols - 2]);
        let expected = (solver(Options::new(), Backend::Scalar).route(map, &mut moves).ok(), moves);
        assert!(plan::routes_in_lanes(map, Rules::PLAIN).is_some());
        for backend in simd_backends() {
            assert_eq!(route_in_lanes(backend, &Rules::PLAIN, map), expected, "{backend:?}");
        }
    }
}

/// The debt in the last column is the highest that a lane holds, which also stands for dead.
#[test]
fn a_walk_that_leaves_the_map_is_not_taken_for_the_route() {
    for (rows, cols) in [(16, 16), (17, 30), (33, 14), (50, 50), (200, 9)] {
        for first_tie in [0, 1, rows / 2, rows - 2] {
            // After the one potion, the route goes right as far as it can.
            let mut cells = vec![0; rows * cols];
            cells[first_tie * cols] = 1;
            cells[rows * cols - 1] = -i32::MAX;
            let down = |count| vec![b'D'; count];
            let expected = [down(first_tie), vec![b'R'; cols - 1], down(rows - 1 - first_tie)];
            let (map, mut moves) =
                (&Map::new(&cells, rows, cols).unwrap(), vec![0; rows + cols - 2]);
            for backend in simd_backends() {
                assert_eq!(
                    solver(Options::new(), backend).route(map, &mut moves),
                    Ok((1 << 31) - 1)
                );
                assert_eq!(moves, expected.concat(), "{rows} x {cols} on {backend:?}");
            }
        }
    }
}

/// One panel with its edge on the stack, and in scratch, where its own rows may be prefetched; one pass of two
/// panels; passes of one and of two, even and uneven; and threads with room of their own for one pass, for several, and with none.
#[test]
fn panels_solve_ordinary_maps_by_themselves() {
    let rng = &mut Rng::with_seed(45);
    for (rows, cols, threads, scratch) in [
        (70, 3072, 1, 70),
        (33, 5001, 1, 2600),
        (70, 5121, 1, 2700),
        (5, 3073, 1, 5),
        (257, 6500, 1, 257),
        (131, 9000, 1, 1200),
        (64, 7423, 1, 700),
        (131, 4001, 1, 1000),
        (700, 4183, 1, 700),
        (300, 10_001, 1, 2200),
        (259, 17_003, 2, 1500),
        (513, 4099, 2, 4000),
        (321, 7001, 2, 321),
        (261, 8300, 2, 5000),
    ] {
        let (low, high) = rng.choice([(-100, 20), (-100, 90)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let (map, scratch) =
            (&Map::new(&cells, rows, cols).unwrap(), &mut vec![MaybeUninit::uninit(); scratch]);
        let exact = exact_debt(map);
        for backend in simd_backends() {
            let job = Job { backend, threads, ..Job::PLAIN };
            assert_eq!(
                panels::debt(&job, map, Debt::ZERO, scratch),
                exact,
                "{rows} x {cols} on {backend:?}"
            );
        }
    }
}

/// The map has two passes of two panels, and a column that takes every debt beyond 32 bits lies in each in turn.
#[test]
fn an_alarm_in_any_panel_ends_the_attempt() {
    let (rows, cols) = (67, 8000);
    for col in [7000, 5000, 3000, 0] {
        let mut cells = vec![-1; rows * cols];
        cells.iter_mut().skip(col).step_by(cols).for_each(|cell| *cell = i32::MIN);
        let map = &Map::new(&cells, rows, cols).unwrap();
        for backend in simd_backends() {
            let (job, scratch) =
                (&Job { backend, ..Job::PLAIN }, &mut [MaybeUninit::uninit(); 1200]);
            assert_eq!(panels::debt(job, map, Debt::ZERO, scratch), None, "{col} on {backend:?}");
        }
    }
}

/// The top strip has one, two or four rows to a lane, and need not fill them. It is read in place, with a side or
/// none, and staged in whole or in its ramps.
#[test]
fn a_top_strip_of_any_height_is_exact() {
    let rng = &mut Rng::with_seed(47);
    for rows in 5..=72 {
        let cols = rng.choice([901, 1023, 1024, 3075, 3088, 4096]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-100, 90)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let small: Vec<_> = cells.iter().map(|&cell| cell as i16).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        let padded = Map::strided(&cells, 0, [rows, 700], [cols as isize, 1]).unwrap();
        let staged = Map::new(&small, rows, cols).unwrap().cut(0..rows, 0..700);
        let (exact, of_part) = (exact_debt(map), exact_debt(&padded));
        for backend in simd_backends() {
            let job = &Job { backend, ..Job::PLAIN };
            let debt = panels::debt(job, map, Debt::ZERO, &mut [MaybeUninit::uninit(); 72]);
            assert_eq!(debt, exact, "{rows} x {cols} on {backend:?}");
            for part in [padded, staged] {
                let (rules, area) = (&Rules::PLAIN, &mut Area::new(part));
                let debt = backend.run(Width::Many, Alone { rules, area, exit: Debt::ZERO });
                assert_eq!(
                    debt,
                    of_part,
                    "{rows} rows of {} bytes on {backend:?}",
                    part.cell_size()
                );
            }
        }
    }
}

/// A potion breaks the floorless step in any stretch of any strip. Mostly it is fenced off, and the exit is
/// dear. So debts fall leftwards, and any that the attempt left behind would lower the answer. With no fence, the
/// answer depends on the floor.
#[test]
fn a_stretch_that_meets_the_floor_is_taken_back() {
    let rng = &mut Rng::with_seed(46);
    for case in 0..240 {
        let cols = rng
            .choice([600, 1023, 1024, 1027, 1030, 1283, 2047, 2048, 2100, 3072, 3301, 4096])
            .unwrap();
        let rows = rng.choice([16, 25, 28, 30, 32, 35, 63, 64, 130]).unwrap();
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-20..=100)).collect();
        let at = rng.usize(cols..rows * cols - 1);
        let fence = if case % 3 == 0 { 0 } else { -1 << 24 };
        (cells[at], cells[at - 1], cells[at - cols]) = (1 << 23, fence, fence);
        cells[rows * cols - 1] = -1 << 22;
        let map = &Map::new(&cells, rows, cols).unwrap();
        let exact = exact_debt(map);
        for backend in simd_backends() {
            let (job, side) = (&Job { backend, ..Job::PLAIN }, &mut [MaybeUninit::uninit(); 130]);
            let debt = panels::debt(job, map, Debt::ZERO, side);
            assert_eq!(debt, exact, "case {case} on {backend:?}");
        }
    }
}

/// The top edge of a band with an exit under its last cell.
fn top_edge(solver: &mut Solver, map: &Map) -> crate::Result<Vec<i64>> {
    let mut edge = vec![NO_WAY; map.cols()];
    edge[map.cols() - 1] = 1;
    solver.band(map, &mut edge).map(|()| edge)
}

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
                        top_edge(solver, map),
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

/// Only a step that reads them in place can take most of these as one tile. Each type's lowest value is among the cells,
/// as a wall or not.
#[test]
fn eight_lanes_read_a_packed_map_in_place_under_rules() {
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
            for backend in simd_backends().filter(|backend| backend.lanes(Width::Few) == 8) {
                if map.cell_size() < 8 {
                    let exact = scalar::whole(*rules, map, goal.exit()).ok();
                    let area = &mut Area::new(*map);
                    let debt = backend.run(Width::Few, Alone { rules, area, exit: goal.exit() });
                    assert_eq!(debt.map(Debt::amount), exact.map(Debt::amount), "case {case}");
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

/// The percentages of `map`'s cells that `work` leaves to each slower kernel, on the worst back end.
fn shares(options: Options, map: &Map, work: impl Fn(&mut Solver)) -> (usize, usize) {
    let percent = |cells: usize| (100 * cells).div_ceil(map.len());
    simd_backends().fold((0, 0), |(scalar, wide), backend| {
        COUNTS.take();
        work(&mut solver(options, backend));
        (scalar.max(percent(COUNTS.get().scalar)), wide.max(percent(COUNTS.get().wide)))
    })
}

fn shares_of_min_hp(options: Options, map: &Map) -> (usize, usize) {
    shares(options, map, |solver| assert_ne!(solver.min_hp_without_shortcut(map), Ok(0)))
}

#[test]
fn the_back_end_that_every_such_cpu_has_is_tested() {
    assert_eq!(simd_backends().any(|b| b == Backend::Neon), cfg!(target_arch = "aarch64"));
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    assert_eq!(simd_backends().any(|b| b == Backend::Avx2), std::is_x86_feature_detected!("avx2"));
}

#[test]
fn the_counts_see_the_slower_kernels() {
    let cells = [i32::MIN + 1; 40 * 40];
    let (small, large) = (Map::new(&cells[..9], 3, 3).unwrap(), Map::new(&cells, 40, 40).unwrap());
    assert_eq!(shares_of_min_hp(Options::new(), &small), (100, 0));
    assert_eq!(shares_of_min_hp(Options::new(), &large), (0, 100));
}

/// The planner looks at the end of the top row. Lanes could take each of these maps.
#[test]
fn a_large_cell_keeps_only_a_small_or_thin_walled_map_out_of_the_lanes() {
    let (walled, large) = (Options::new().walls(true), -9_000_000);
    for (rows, cols, cell, options, scalar) in [
        (16, 16, large, walled, 100),
        (16, 16, -1 << 23, walled, 0),
        (16, 16, i32::MIN, walled, 0),
        (16, 16, large, walled.max_hp(Some(5000)), 0),
        (16, 16, large, Options::new(), 0),
        (25, 25, large, walled, 0),
        (300, 19, large, walled, 100),
        (300, 19, -9, walled, 0),
        (13, 300, large, walled, 100),
    ] {
        let mut cells = vec![-1; rows * cols];
        cells[cols - 1] = cell;
        let map = &Map::new(&cells, rows, cols).unwrap();
        let solve = |solver: &mut Solver| {
            assert_eq!(solver.min_hp_without_shortcut(map), Ok((rows + cols) as i64));
        };
        assert_eq!(shares(options, map, solve), (scalar, 0), "{map:?} {cell} {options:?}");
    }
}

#[test]
fn ordinary_maps_never_leave_the_32_bit_lanes() {
    let rng = &mut Rng::with_seed(41);
    for (rows, cols, low, high) in [
        (32, 32, -100, 20),
        (37, 50, -20, 100),
        (207, 131, -100, 20),
        (290, 70, -20, 100),
        (48, 48, -100, 20),
        (45, 60, -20, 100),
    ] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i64(low..=high)).collect();
        in_every_type(&cells, cols, |map, batch| {
            for map in [*map, map.transposed(), map.reversed()] {
                for (walls, max_hp) in
                    [(false, None), (true, None), (false, Some(5000)), (true, Some(1 << 40))]
                {
                    // `plan::table_cells_per_step` gives this one reach to the scalar kernel.
                    let skips_reach =
                        rows == 37 && map.cell_size() == 4 && !walls && max_hp.is_none();
                    let every_call = |solver: &mut Solver| {
                        assert_ne!(solver.min_hp_without_shortcut(&map), Ok(0));
                        assert_eq!(solver.max_gain(&map).is_ok(), max_hp.is_none());
                        solver.band(&map, &mut vec![1 << 35; map.cols()]).unwrap();
                        solver.table(&map, &mut vec![0; map.len()]).unwrap();
                        solver.batch(batch, &mut [0; 16]).unwrap();
                        if !skips_reach {
                            solver.reach(&map, 900, &mut vec![0; map.len()]).unwrap();
                        }
                        solver.reach_band(&map, &mut vec![1 << 35; map.cols()]).unwrap();
                    };
                    let options = Options::new().walls(walls).max_hp(max_hp);
                    assert_eq!(shares(options, &map, every_call), (0, 0), "{map:?} {options:?}");
                }
            }
        });
    }
}

#[test]
fn thin_maps_stay_in_the_lanes() {
    let cells = vec![-3i32; 10 * 3000];
    for (rows, cols) in [(10, 3000), (3000, 10)] {
        assert_eq!(
            shares_of_min_hp(Options::new(), &Map::new(&cells, rows, cols).unwrap()),
            (0, 0)
        );
    }
}

#[test]
fn walls_of_every_cell_size_stay_in_the_lanes() {
    let cells: Vec<i64> = (0..64 * 128).map(|i| if i % 37 == 5 { i64::WALL } else { -3 }).collect();
    in_every_type(&cells, 128, |map, _| {
        let solve =
            |solver: &mut Solver| assert_eq!(solver.min_hp_without_shortcut(map), Ok(3 * 191 + 1));
        assert_eq!(shares(Options::new().walls(true), map, solve), (0, 0));
    });
}

#[test]
fn large_cells_never_fall_to_the_scalar_kernel() {
    let (rows, cols, rng) = (300, 1100, &mut Rng::with_seed(43));
    let mut cells = |cell: fn(&mut Rng) -> i32| -> Vec<i32> {
        (0..rows * cols).map(|_| if rng.u8(..33) == 0 { i32::WALL } else { cell(rng) }).collect()
    };
    for cells in [
        cells(|rng| rng.i32(0..10_000_000)),
        cells(|rng| rng.i32(-4_000_000..4_000_000)),
        cells(|rng| if rng.u16(..1000) == 0 { -1_000_000_000 } else { rng.i32(-100..20) }),
    ] {
        let map = Map::new(&cells, rows, cols).unwrap();
        for options in [Options::new(), Options::new().walls(true)] {
            assert_eq!(shares_of_min_hp(options, &map).0, 0);
            assert_eq!(shares(options, &map, |solver| _ = solver.max_gain(&map)).0, 0);
        }
    }
}

/// In the last column it raises every need above it, so the tiles there need wide lanes too.
#[test]
fn one_extreme_cell_slows_only_some_tiles() {
    let (side, rng) = (1024, &mut Rng::with_seed(42));
    let mut cells: Vec<i32> = (0..side * side).map(|_| rng.i32(-1000..=200)).collect();
    for (row, col) in [(500, 500), (side - 1, side - 1), (side - 1, 700), (700, side - 1), (0, 0)] {
        for (extreme, walls) in [(i32::MIN, false), (i32::MAX, false), (i32::MAX, true)] {
            let before = core::mem::replace(&mut cells[row * side + col], extreme);
            let (scalar, wide) = shares_of_min_hp(
                Options::new().walls(walls),
                &Map::new(&cells, side, side).unwrap(),
            );
            assert!(scalar == 0 && wide <= 50, "{extreme} at {row}, {col}: {scalar}%, {wide}%");
            cells[row * side + col] = before;
        }
    }
}
