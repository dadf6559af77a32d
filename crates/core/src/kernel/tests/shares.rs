//! How much of a map leaves the 32-bit lanes.

use super::*;
use crate::kernel::tile::Job;

fn shares_of_min_hp(options: Options, map: &Map) -> (usize, usize) {
    shares(options, map, |solver| assert_ne!(solver.min_hp_without_shortcut(map), Ok(0)))
}

#[test]
fn the_counts_see_the_slower_kernels() {
    let cells = [i32::MIN + 1; 40 * 40];
    let (small, large) = (Map::new(&cells[..9], 3, 3).unwrap(), Map::new(&cells, 40, 40).unwrap());
    assert_eq!(shares_of_min_hp(Options::new(), &small), (100, 0));
    assert_eq!(shares_of_min_hp(Options::new(), &large), (0, 100));
}

/// The planner looks at the last four cells of the top row.
#[test]
fn one_large_cell_keeps_only_a_walled_map_from_an_attempt_in_32_bit_lanes() {
    let (walled, large) = (Options::new().walls(true), -13_000_000);
    let (scalar, narrow, wide) = ([1, 0, 0], [0, 1, 0], [0, 0, 1]);
    // Who takes the map where there are four 64-bit lanes, and where there are eight.
    for (rows, cols, cell, options, takers) in [
        (14, 15, large, walled, [scalar; 2]),
        (17, 20, large, walled, [scalar; 2]),
        (16, 16, large, walled, [scalar, wide]),
        (16, 16, -12_500_000, walled, [narrow; 2]),
        (16, 16, i32::MIN, walled, [narrow; 2]),
        (16, 16, large, walled.max_hp(Some(5000)), [narrow; 2]),
        (16, 16, large, Options::new(), [narrow; 2]),
        (25, 25, large, walled, [wide; 2]),
        (300, 8, large, walled, [scalar; 2]),
        (300, 19, large, walled, [scalar, wide]),
        (300, 19, -9, walled, [narrow; 2]),
        (13, 300, large, walled, [scalar, wide]),
    ] {
        for (backend, col) in simd_backends().flat_map(|b| [(b, cols - 4), (b, cols - 1)]) {
            let mut cells = vec![-1; rows * cols];
            cells[col] = cell;
            let map = &Map::new(&cells, rows, cols).unwrap();
            COUNTS.take();
            let need = solver(options, backend).min_hp_without_shortcut(map);
            assert_eq!(need, Ok((rows + cols) as i64));
            let Counts { scalar, narrow, wide, .. } = COUNTS.get();
            assert_eq!(
                [scalar, narrow, wide].map(|cells| cells.div_ceil(map.len())),
                takers[usize::from(backend.lanes(Width::Wide) == 8)],
                "{map:?} {cell} {options:?} on {backend:?}"
            );
        }
    }
}

/// The planner looks at the last two cells of the top row. Here a route goes round them, so an attempt would succeed.
#[test]
fn two_huge_cells_keep_a_small_map_from_an_attempt_in_32_bit_lanes() {
    let (huge, capped) = ((1 << 27) + 1, Options::new().max_hp(Some(5000)));
    for (rows, cols, sample, is_spared) in [
        (16, 16, [-huge, -huge], true),
        (20, 32, [-huge, -huge], true),
        (21, 32, [-huge, -huge], false),
        (16, 16, [-huge, 1 - huge], false),
        (16, 16, [-1, -huge], false),
    ] {
        let mut cells = vec![-1; rows * cols];
        cells[cols - 2..cols].copy_from_slice(&sample);
        let wider = narrowed::<i64>(&cells);
        let cells = narrowed::<i32>(&cells);
        for map in [Map::new(&cells, rows, cols).unwrap(), Map::new(&wider, rows, cols).unwrap()] {
            for options in [Options::new(), capped, capped.walls(true)] {
                for backend in simd_backends() {
                    COUNTS.take();
                    assert_eq!(solver(options, backend).min_hp(&map), Ok((rows + cols) as i64));
                    let Counts { scalar, narrow, wide, .. } = COUNTS.get();
                    let shown = format!("{map:?} {sample:?} {options:?} on {backend:?}");
                    assert_eq!(scalar + wide, if is_spared { map.len() } else { 0 }, "{shown}");
                    assert!(!is_spared || narrow == 0, "{shown}");
                }
            }
        }
    }
}

/// Only `i32` has a scalar step for walls alone, which is about as fast as lanes on such maps.
#[test]
fn narrow_maps_with_walls_go_to_lanes_unless_they_have_a_step_of_their_own() {
    for (rows, cols) in [(200, 6), (48, 8), (30, 10)] {
        in_every_type(&vec![-1; rows * cols], cols, |map, _| {
            let scalar = if map.cell_size() == 4 { 100 } else { 0 };
            assert_eq!(shares_of_min_hp(Options::new().walls(true), map), (scalar, 0), "{map:?}");
        });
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
                        let edge = vec![1 << 35; map.cols()];
                        but_for_its_top(&map, || solver.band(&map, &mut edge.clone())).unwrap();
                        solver.table(&map, &mut vec![0; map.len()]).unwrap();
                        // The next test has narrower maps, which stay in lanes only if they are packed or not staged.
                        if batch.first().cols() >= 8 {
                            solver.batch(batch, &mut [0; 16]).unwrap();
                        }
                        if !skips_reach {
                            solver.reach(&map, 900, &mut vec![0; map.len()]).unwrap();
                        }
                        but_for_its_top(&map, || solver.reach_band(&map, &mut edge.clone()))
                            .unwrap();
                    };
                    let options = Options::new().walls(walls).max_hp(max_hp);
                    assert_eq!(shares(options, &map, every_call), (0, 0), "{map:?} {options:?}");
                }
            }
        });
    }
}

#[test]
fn batches_of_narrow_maps_stay_in_the_lanes() {
    fn check<T: Cell + TryFrom<i64>>(options: Options, cols: usize, pitch: usize) {
        let (rows, cells) = (18, narrowed::<T>(&vec![-3; 16 * 18 * pitch]));
        let strides = [rows * pitch, pitch, 1].map(|stride| stride as isize);
        let batch = &Batch::strided(&cells, 0, [16, rows, cols], strides).unwrap();
        let work = |solver: &mut Solver| {
            let mut needs = [0; 16];
            solver.batch(batch, &mut needs).unwrap();
            assert_eq!(needs, [3 * (rows + cols - 1) as i64 + 1; 16]);
        };
        assert_eq!(shares(options, batch.first(), work), (0, 0), "{batch:?} {options:?}");
    }
    for cols in 2..8 {
        check::<i32>(Options::new(), cols, 50);
        for (walls, max_hp) in
            [(false, None), (true, None), (false, Some(5000)), (true, Some(1 << 40))]
        {
            let options = Options::new().walls(walls).max_hp(max_hp);
            for check in [check::<i8>, check::<i16>, check::<i32>, check::<i64>] {
                check(options, cols, cols);
            }
        }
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

#[test]
fn only_large_maps_with_gaps_go_to_the_lanes() {
    let (cells, walled) = (vec![-3i16; 2 * 120 * 120], Options::new().walls(true));
    for (side, options, scalar) in
        [(20, walled, 100), (40, walled, 0), (40, Options::new(), 100), (120, Options::new(), 0)]
    {
        let map = &Map::strided(&cells, 0, [side, side], [240, 2]).unwrap();
        assert_eq!(shares_of_min_hp(options, map), (scalar, 0), "{map:?} {options:?}");
    }
}

#[test]
fn only_low_or_small_bands_go_to_the_scalar_kernel() {
    let cells = vec![-3; 16_000];
    for (rows, cols, scalar) in [(1, 1000, 100), (16, 16, 100), (16, 1000, 0), (32, 32, 0)] {
        let band = &Map::new(&cells[..rows * cols], rows, cols).unwrap();
        let work = |solver: &mut Solver| {
            assert_eq!(top_edge(solver, band).unwrap()[0], 3 * (rows + cols - 1) as i64 + 1);
        };
        assert_eq!(shares(Options::new(), band, work), (scalar, 0), "{band:?}");
    }
}

/// On each of these, two threads on tiles would be slower than one on the kernel that it gets.
#[test]
fn a_second_thread_that_cannot_repay_itself_changes_no_choice() {
    let (cells, walled) = (vec![0; 9_000_000], Rules::new(true, None).unwrap());
    let area = |rows, cols| Area::new(Map::new(&cells[..rows * cols], rows, cols).unwrap());
    let job = |rules, threads| Job { rules, threads, ..Job::PLAIN };
    for area in [area(6000, 1500), area(100, 90_000), area(2800, 2800)] {
        let [one, two] = [1, 2].map(|threads| plan::panel_crew(&job(Rules::PLAIN, threads), &area));
        assert_eq!(two, one, "{:?}", area.map());
    }
    let [one, two] = [1, 2].map(|threads| {
        plan::broad_on_stack(&job(walled, threads), &area(2000, 3000), 2000).is_some()
    });
    assert_eq!([one, two], [Backend::Auto.lanes(Width::Many) >= 8; 2]);
    let [one, two] =
        [1, 2].map(|threads| plan::broad_in_scratch(&job(walled, threads), &area(800, 5000), 800));
    assert_eq!(
        (two, one.map(|broad| broad.crew)),
        (one, (Backend::Auto.lanes(Width::Many) >= 8).then_some(1))
    );
    assert_eq!(plan::Tiling::new(area(6000, 1000).map(), 3).crew, 1);
}
