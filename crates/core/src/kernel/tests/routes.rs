//! Routes that the lanes find, in one pass or in several.

use super::*;
use crate::kernel::simd::route::{self, Route};

/// The need, and the moves of a pass that has scratch for so many `rows` of the map.
fn pass(backend: Backend, rules: &Rules, map: &Map, rows: usize) -> Option<(i64, Vec<u8>)> {
    let mut moves = vec![0u8; map.rows() + map.cols() - 2];
    let (top, turned) = (map.part(0..rows, 0..map.cols()).unwrap(), &mut None);
    let (top, read_rules) = route::as_read(&top, *rules, turned);
    let len = route::scratch_len(top, read_rules, 2 * backend.lanes(Width::Few));
    let scratch = &mut vec![MaybeUninit::uninit(); len];
    // SAFETY: only letters are written.
    let route = Route { rules, map, moves: unsafe { writable(&mut moves) }, scratch };
    let (debt, [row, col]) = backend.run(Width::Few, route)?;
    assert!(moves.drain(row + col..).all(|letter| letter == 0), "wrote beyond its walk");
    assert_eq!(moves.iter().filter(|&&letter| letter == b'D').count(), row);
    Some((debt.need(), moves))
}

/// The same by the scalar kernel, for all rows.
fn exact_route(options: Options, map: &Map) -> (i64, Vec<u8>) {
    let mut moves = vec![0; map.rows() + map.cols() - 2];
    let need = solver(options, Backend::Scalar).route(map, &mut moves);
    need.map_or((NO_WAY, vec![]), |need| (need, moves))
}

/// Most of these maps are full of ties, and some have no route.
#[test]
fn lanes_find_ordinary_routes_by_themselves() {
    let rng = &mut Rng::with_seed(47);
    for case in 0..400 {
        let widths = match case % 8 {
            0 => 250..257,
            1 | 2 => 257..760,
            _ => 8..70,
        };
        let (rows, cols) = (rng.usize(5..70), rng.usize(widths));
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1, 1), (-1, 0)]).unwrap();
        let (walls, max_hp) = (rng.bool(), rng.choice([None, None, Some(40), Some(3000)]).unwrap());
        let cell = |_| if walls && rng.u8(..25) == 0 { i64::WALL } else { rng.i64(low..=high) };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        in_every_type(&cells, cols, |map, _| {
            let map = &rng.choice([*map, map.reversed(), map.transposed()]).unwrap();
            let expected = Some(exact_route(Options::new().walls(walls).max_hp(max_hp), map));
            for backend in simd_backends() {
                let found = pass(backend, &Rules::new(walls, max_hp).unwrap(), map, map.rows());
                assert_eq!(found, expected, "case {case} on {backend:?}");
            }
        });
    }
}

#[test]
fn lanes_find_the_route_of_a_wide_packed_map() {
    let rng = &mut Rng::with_seed(48);
    for (rows, cols) in
        [(9, 257), (33, 1024), (50, 4096), (5, 4097), (16, 4900), (17, 9001), (104, 5120)]
    {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-3..=1)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        let expected = Some(exact_route(Options::new(), map));
        assert!(plan::routes_in_lanes(map, Rules::PLAIN).is_some());
        for backend in simd_backends() {
            assert_eq!(pass(backend, &Rules::PLAIN, map, rows), expected, "{backend:?}");
        }
    }
}

/// Pieces are as wide as they can be at 496 columns, or 504 in four lanes. A shorter last one starts at column 0 too.
#[test]
fn staged_rows_are_taken_in_pieces_at_any_width() {
    let rng = &mut Rng::with_seed(52);
    for cols in (253..265).chain(490..510).chain([736, 737, 4097]) {
        let (rows, walls) = (rng.usize(5..40), rng.bool());
        let cell = |at| match rng.i16(-9..=3) {
            3 if walls && at % cols > 0 && at < (rows - 1) * cols => i16::WALL,
            cell => cell,
        };
        let cells: Vec<_> = (0..rows * cols).map(cell).collect();
        let (map, rules) =
            (&Map::new(&cells, rows, cols).unwrap(), &Rules::new(walls, None).unwrap());
        let expected = Some(exact_route(Options::new().walls(walls), map));
        for backend in simd_backends() {
            assert_eq!(pass(backend, rules, map, rows), expected, "{rows} x {cols} on {backend:?}");
        }
    }
}

/// Only the last piece is followed by a look at the alarm.
#[test]
fn a_need_beyond_the_lanes_is_seen_in_any_piece() {
    let (rows, cols) = (20, 700);
    for col in [1, 230, 240, 470, 698] {
        let cell = |at| if [col, col + 1].contains(&(at % cols)) { -(1i64 << 30) } else { 0 };
        let mut cells: Vec<_> = (0..rows * cols).map(cell).collect();
        // The potions would hide a debt that has wrapped.
        (0..rows).for_each(|row| cells[row * cols + col - 1] = 5);
        let map = &Map::new(&cells, rows, cols).unwrap();
        for backend in simd_backends() {
            assert_eq!(pass(backend, &Rules::PLAIN, map, rows), None, "{col} on {backend:?}");
        }
    }
}

#[test]
fn lanes_read_a_part_of_a_packed_map_in_place() {
    let rng = &mut Rng::with_seed(49);
    let cells: Vec<_> = (0..60 * 700).map(|_| rng.i32(-3..=1)).collect();
    let whole = Map::new(&cells, 60, 700).unwrap();
    for (top, left) in [(0, 1), (1, 0), (7, 300), (44, 443), (20, 600), (3, 696)] {
        let map = &whole.part(top..60, left..700).unwrap();
        let expected = Some(exact_route(Options::new(), map));
        // So no scratch is lent for the edge, and wide rows could not be staged.
        assert!(plan::can_route_in_place(map) && !plan::stages_route(map));
        for backend in simd_backends() {
            assert_eq!(pass(backend, &Rules::PLAIN, map, 60 - top), expected, "{backend:?}");
        }
    }
}

#[test]
fn a_pass_walks_through_the_strips_that_its_scratch_holds() {
    let rng = &mut Rng::with_seed(50);
    for (rows, cols) in [(96, 40), (81, 300), (95, 4100)] {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-3..=1)).collect();
        let map = &Map::new(&cells, rows, cols).unwrap();
        let (need, moves) = exact_route(Options::new(), map);
        for (backend, noted) in simd_backends().flat_map(|backend| [(backend, 32), (backend, 64)]) {
            // The top strip has the rows that are left over.
            let downs = noted - rows.wrapping_neg() % (2 * backend.lanes(Width::Few));
            let last = (0..moves.len()).filter(|&at| moves[at] == b'D').nth(downs - 1).unwrap();
            let expected = Some((need, moves[..=last].to_vec()));
            assert_eq!(pass(backend, &Rules::PLAIN, map, noted), expected, "{rows} on {backend:?}");
            assert_eq!(pass(backend, &Rules::PLAIN, map, 16), None, "{rows} on {backend:?}");
        }
    }
}

/// It would not move the walk.
#[test]
fn a_pass_refuses_scratch_that_holds_no_strip() {
    let (cells, scratch) = (vec![-1; 8 * 384], &mut [MaybeUninit::uninit(); 90]);
    let (map, moves) = (&Map::new(&cells, 8, 384).unwrap(), &mut [MaybeUninit::uninit(); 390]);
    for backend in simd_backends() {
        let route = Route { rules: &Rules::PLAIN, map, moves, scratch };
        assert_eq!(backend.run(Width::Few, route), None, "{backend:?}");
    }
}

/// The routes follow the diagonal, or run along two sides. What a pass leaves can then be as wide as the map, or one column.
#[test]
fn a_route_goes_on_where_a_pass_ends() {
    let rng = &mut Rng::with_seed(51);
    for (rows, cols, walls) in [
        (256, 256, false),
        (256, 256, true),
        (330, 301, false),
        (280, 600, true),
        (900, 250, true),
        (240, 4200, false),
    ] {
        for way in 0..3 {
            let is_free = |row, col| match way {
                0 => false,
                1 => col == 0 || row == rows - 1,
                _ => row == 0 || col == cols - 1,
            };
            let cell = |at| match rng.i32(-30..=-1) {
                _ if is_free(at / cols, at % cols) => 0,
                -30 if walls && (2 * cols..(rows - 2) * cols).contains(&at) => i32::WALL,
                cell => cell,
            };
            let (cells, options): (Vec<_>, _) =
                ((0..rows * cols).map(cell).collect(), Options::new().walls(walls));
            let by_rows = Map::new(&cells, rows, cols).unwrap();
            // Slabs take the plainest maps that are stored by columns, where four lanes would need three passes.
            for map in [by_rows].into_iter().chain(walls.then(|| by_rows.transposed())) {
                let (expected, mut moves) = (exact_route(options, &map), vec![0; rows + cols - 2]);
                for backend in simd_backends() {
                    let case = format!("{} x {}, {way} on {backend:?}", map.rows(), map.cols());
                    COUNTS.take();
                    let need = solver(options, backend).route(&map, &mut moves).unwrap();
                    assert_eq!((need, moves.clone()), expected, "{case}");
                    let Counts { scalar, narrow, .. } = COUNTS.get();
                    assert_eq!(scalar + narrow, 0, "swept {case}");
                }
            }
        }
    }
}

/// Such a map is read under a cap of its own, which must not bind.
#[test]
fn a_map_that_is_stored_by_columns_may_need_more_than_its_lanes_hold() {
    for loss in [1 << 22, 1 << 23, 1 << 24, 1 << 25] {
        let (cells, mut moves) = ([-loss; 30 * 34], [0; 62]);
        let map = &Map::new(&cells, 30, 34).unwrap().transposed();
        for backend in simd_backends() {
            let need = solver(Options::new(), backend).route(map, &mut moves);
            assert_eq!(need, Ok(63 * i64::from(loss) + 1), "{backend:?}");
            assert_eq!(moves[..], [&[b'R'; 29][..], &[b'D'; 33]].concat(), "{backend:?}");
        }
    }
}

/// Every debt is the highest that a lane holds, which also stands for dead.
#[test]
fn a_route_stays_on_the_map() {
    let (mut cells, mut moves) = ([0; 16 * 16], [0; 30]);
    cells[16 * 16 - 1] = -i32::MAX;
    for backend in simd_backends() {
        let need =
            solver(Options::new(), backend).route(&Map::new(&cells, 16, 16).unwrap(), &mut moves);
        assert_eq!(
            (need, moves.to_vec()),
            (Ok(1 << 31), [[b'R'; 15], [b'D'; 15]].concat()),
            "{backend:?}"
        );
    }
}

/// The same, where the route enters the last column in any strip.
#[test]
fn a_walk_that_leaves_the_map_is_not_taken_for_the_route() {
    for (rows, cols) in [(16, 16), (17, 30), (33, 14), (50, 50), (200, 9), (300, 260)] {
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
