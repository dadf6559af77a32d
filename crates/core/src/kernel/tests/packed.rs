//! Packed `i32` cells under the plain rules, as one map and in panels.

use super::*;
use crate::kernel::simd::packed::{Packed, Single, Staged};
use crate::kernel::simd::tile::Alone;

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
            if rows * cols <= plan::STAGE_BYTES / 4 {
                let debt =
                    backend.run(Width::Few, Staged(&Map::new(&wide, rows, cols).unwrap(), goal));
                assert_eq!(debt, exact, "{rows} x {cols} staged on {backend:?}");
            }
        }
    }
}

/// One panel with its edge on the stack, in scratch, where its own rows may be prefetched, and in both; passes of each kind, even
/// and uneven; and threads with room of their own for one pass, for several, and with none.
#[test]
fn panels_solve_ordinary_maps_by_themselves() {
    let rng = &mut Rng::with_seed(45);
    for (rows, cols, threads, scratch) in [
        (70, plan::PANEL_COLS, 1, 70),
        (33, 5001, 1, 2700),
        (70, 5121, 1, 2700),
        (5, plan::PANEL_COLS + 1, 1, 5),
        (257, 8500, 1, 257),
        (131, 11_000, 1, 1200),
        (64, 9423, 1, 700),
        (131, 5001, 1, 1000),
        (700, 4183, 1, 700),
        (300, 13_001, 1, 2200),
        (259, 17_003, 2, 1500),
        (513, 4099, 2, 4000),
        (321, 9001, 2, 321),
        (261, 10_300, 2, 5000),
        // The top piece of a crew that `tries_touching` is nearly full, and then full.
        (287, 2100, 2, 600),
        (288, 3100, 3, 600),
    ] {
        let (low, high) = rng.choice([(-100, 20), (-100, 90)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        check_panels(map, threads, scratch, exact_debt(map), &format!("{rows} x {cols}"));
    }
}

/// The map has two panels with edges in two parts, and a column that takes every debt beyond 32 bits lies above each in turn.
#[test]
fn an_alarm_in_any_panel_ends_the_attempt() {
    let (rows, cols) = (67, 10_000);
    for col in [9000, 6000, 4000, 0] {
        let mut cells = vec![-1; rows * cols];
        cells.iter_mut().skip(col).step_by(cols).for_each(|cell| *cell = i32::MIN);
        let map = &Map::new(&cells, rows, cols).unwrap();
        check_panels(map, 1, 1200, None, &format!("{col}"));
    }
}

/// Each of these is near a limit between two kernels on some CPU.
#[test]
fn low_maps_are_exact_whichever_kernel_takes_them() {
    let long = [8, 9, 15, 16]
        .into_iter()
        .flat_map(|rows| [500, 501, 640, 641, 1029, 4100].map(|cols| (rows, cols)));
    let short = [16, 17, 32, 33, 48].into_iter();
    let short = short.flat_map(|rows| [144, 145, 199, 200, 640].map(|cols| (rows, cols)));
    let large = [0, 1].map(|more| (13, plan::L3_CELLS / 13 + more));
    let relayed = [4, 5, 10, 11, 16].into_iter();
    let relayed =
        relayed.flat_map(|rows| [159, 160, 1022, 1023, 1028, 1032].map(|cols| (rows, cols)));
    assert_exact_at(49, long.chain(short).chain(large).chain(relayed));
}

/// These are near a Zen 3's limits for packed strips, and beyond where some CPUs begin to prefetch and to lead.
#[test]
fn maps_beyond_the_l2_cache_are_exact_however_they_are_fed() {
    let packed = [767, 768, 896, 897].map(|cols| (plan::L3_CELLS / 8 / cols, cols));
    let fed = [1001, 1022, 1024, 1028, 1029, 2046, 7001]
        .map(|cols| (plan::L3_CELLS / 2 / cols + 1, cols));
    let led = [(2 * plan::L3_CELLS / 1201 + 1, 1201), (3 * plan::L3_CELLS / 9001 + 1, 9001)];
    let flat = [(4 * plan::L3_CELLS / 2058 + 1, 2058)];
    assert_exact_at(51, packed.into_iter().chain(fed).chain(led).chain(flat));
}

/// Sixteen lanes then ask in each of their ways: in deep strips, and once or twice for a line in shallow and in flat ones.
#[test]
fn sixteen_lanes_are_exact_however_they_ask_ahead() {
    let deep = [(300, 1028), (130, 2053)];
    let limit = |cols: usize| [0, 1].map(|more| (plan::L3_CELLS / cols + more, cols));
    assert_exact_at(57, deep.into_iter().chain(limit(1000)).chain(limit(1025)));
}

/// Each shape comes twice, under the plan of each CPU. The second time, a column takes every debt beyond 32 bits.
fn assert_exact_at(seed: u64, shapes: impl Iterator<Item = (usize, usize)>) {
    let rng = &mut Rng::with_seed(seed);
    for ((rows, cols), outgrows) in shapes.flat_map(|it| [(it, false), (it, true)]) {
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-100..=50)).collect();
        if outgrows {
            cells.iter_mut().skip(rng.usize(..cols)).step_by(cols).for_each(|it| *it = i32::MIN);
        }
        let map = &Map::new(&cells, rows, cols).unwrap();
        let both = |backend| {
            let mut solver = solver(Options::new(), backend);
            (solver.min_hp(map).unwrap(), solver.max_gain(map).unwrap())
        };
        let exact = both(Backend::Scalar);
        let check = |backend| assert_eq!(both(backend), exact, "{rows} x {cols} on {backend:?}");
        on_each_plan(check);
        as_each_cpu(|| check(Backend::Auto));
    }
}

/// With 64-bit cells, every CPU prefetches such a tile. With others, only a Zen 5 does.
#[test]
fn a_whole_tile_that_is_prefetched_is_exact() {
    let rng = &mut Rng::with_seed(50);
    for (rows, cols) in [(256, 1024), (200, 700), (145, 1023)] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-100..=50)).collect();
        let wide: Vec<i64> = cells.iter().map(|&cell| cell.into()).collect();
        let (map, wide) =
            (Map::new(&cells, rows, cols).unwrap(), Map::new(&wide, rows, cols).unwrap());
        assert!(plan::prefetches(&wide));
        for map in [map, map.reversed(), wide] {
            let exact = exact_debt(&map);
            for backend in simd_backends() {
                let (rules, area) = (&Rules::PLAIN, &mut Area::new(map));
                let debt = backend.run(Width::Many, Alone { rules, area, exit: Debt::ZERO });
                assert_eq!(debt, exact, "{rows} x {cols} on {backend:?}");
            }
        }
    }
}

/// The top strip has one, two or four rows to a lane, and need not fill them. It is read in place, with a side or
/// none, and staged in whole or in its ramps.
#[test]
fn a_top_strip_of_any_height_is_exact() {
    let rng = &mut Rng::with_seed(47);
    for rows in 5..=72 {
        let cols = rng.choice([901, 1022, 1023, 1024, 2049, 2053, 4111, 4124, 5120]).unwrap();
        let (low, high) = rng.choice([(-100, 20), (-100, 90)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let small: Vec<_> = cells.iter().map(|&cell| cell as i16).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        let padded = Map::strided(&cells, 0, [rows, 700], [cols as isize, 1]).unwrap();
        let staged = Map::new(&small, rows, cols).unwrap().cut(0..rows, 0..700);
        check_panels(map, 1, 72, exact_debt(map), &format!("{rows} x {cols}"));
        let of_part = exact_debt(&padded);
        for backend in simd_backends() {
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

/// Sixteen lanes are flat at the widths just over a multiple of 512, and at 2048 too if the map is large or low. At the others they
/// take pairs of turns, of which a strip may have any number. The scratch leaves two panels, which have sides, or an edge in two parts.
#[test]
fn sixteen_lanes_that_lead_are_exact_at_any_height_and_width() {
    let rng = &mut Rng::with_seed(48);
    let flat = (16..=113).map(|rows| (rows, [1025, 1026, 1539, 5121][rows % 4]));
    let paired = (4600..4608).map(|cols| (64, cols));
    for (rows, cols) in flat.chain(paired).chain([(1300, 2048), (130, 6145), (16, 5120)]) {
        let (low, high) = rng.choice([(-100, 20), (-100, 20), (-100, 90)]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        assert_eq!(plan::prefers_flat(map, map.len()), !(4600..4608).contains(&cols), "{cols}");
        let exact = exact_debt(map);
        for scratch in [rows, 1500, 4000] {
            check_panels(map, 1, scratch, exact, &format!("{rows} x {cols}"));
        }
    }
}
