//! Routes that the lanes find in one pass.

use super::*;
use crate::kernel::simd::route::{self, Route};

fn route_in_lanes(backend: Backend, rules: &Rules, map: &Map) -> (Option<i64>, Vec<u8>) {
    let mut moves = vec![0u8; map.rows() + map.cols() - 2];
    let len = route::scratch_len(map.rows(), map.cols(), 2 * backend.lanes(Width::Few));
    let scratch = &mut vec![MaybeUninit::uninit(); len];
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
    for (rows, cols) in
        [(9, 257), (33, 1024), (50, 4096), (5, 4097), (16, 4900), (17, 9001), (104, 5120)]
    {
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-3..=1)).collect();
        let (map, mut moves) = (&Map::new(&cells, rows, cols).unwrap(), vec![0; rows + cols - 2]);
        let expected = (solver(Options::new(), Backend::Scalar).route(map, &mut moves).ok(), moves);
        assert!(plan::routes_in_lanes(map, Rules::PLAIN).is_some());
        for backend in simd_backends() {
            assert_eq!(route_in_lanes(backend, &Rules::PLAIN, map), expected, "{backend:?}");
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
