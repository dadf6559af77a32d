//! Maps under rules whose whole rows have their edge in scratch.

use super::*;
use crate::kernel::simd::{broad, small::lent_len};

/// What lanes of this `width` find with so many values of `scratch`.
pub fn in_lanes(
    job: &Job,
    width: Width,
    map: &Map,
    goal: Goal,
    scratch: usize,
) -> Option<Option<i64>> {
    let scratch = &mut vec![MaybeUninit::uninit(); scratch];
    broad::debt(job, width, &mut Area::new(*map), goal.exit(), scratch).map(Debt::amount)
}

/// One cell in 200 is a wall, but none in the last row or column.
fn walled(rng: &mut Rng, rows: usize, cols: usize, high: i64) -> Vec<i64> {
    let may_be_wall = |at: usize| at % cols < cols - 1 && (1..(rows - 1) * cols).contains(&at);
    let cell =
        |at| if may_be_wall(at) && rng.u8(..200) == 0 { i64::WALL } else { rng.i64(-127..=high) };
    (0..rows * cols).map(cell).collect()
}

#[test]
fn lanes_need_just_the_scratch_for_their_edge() {
    let rng = &mut Rng::with_seed(61);
    for case in 0..24 {
        let (rows, cols, high) = (rng.usize(5..=64), 4097 + case * 131, [20, 127][case % 2]);
        let max_hp = [None, None, Some(300), Some(1 << 22)][case / 2 % 4];
        let goal = if case / 2 % 4 == 0 { Goal::Gain } else { Goal::Need };
        let rules = Rules::new(true, max_hp).unwrap();
        in_every_type(&walled(rng, rows, cols, high), cols, |map, _| {
            let exact = scalar::whole(rules, map, goal.exit());
            let expected = (map.cell_size() < 8).then(|| exact.unwrap().amount());
            for (backend, width) in in_place::watchful_lanes() {
                let found = |scratch| {
                    in_lanes(&Job { rules, backend, threads: 1 }, width, map, goal, scratch)
                };
                assert_eq!(found(lent_len(cols)), expected, "case {case} on {backend:?}");
                assert_eq!(found(lent_len(cols) - 1), None, "case {case} on {backend:?}");
            }
        });
    }
}

/// Tiles count the cells that they try, and a broad map has none.
#[test]
fn a_call_takes_whole_rows_if_its_scratch_holds_their_edge() {
    let (rows, cols, options) = (40, 5000, Options::new().walls(true));
    let cells = narrowed::<i8>(&walled(&mut Rng::with_seed(62), rows, cols, 20));
    let map = &Map::new(&cells, rows, cols).unwrap();
    let exact = solver(options, Backend::Scalar).min_hp(map).unwrap();
    for (backend, _) in in_place::watchful_lanes() {
        for (len, in_tiles) in [(lent_len(cols), false), (lent_len(cols) - 1, true)] {
            let workspace = &mut vec![0; len];
            COUNTS.take();
            assert_eq!(solver(options, backend).with_workspace(workspace).min_hp(map), Ok(exact));
            assert_eq!(COUNTS.get().narrow > 0, in_tiles, "{len} values on {backend:?}");
        }
    }
}

/// The lanes have written all their scratch by the time they meet that cell, which every route crosses.
#[test]
fn tiles_start_afresh_after_a_cell_that_is_too_large() {
    let (rows, cols) = (70, 4500);
    let mut cells = vec![-1; rows * cols];
    (cells[1], cells[cols]) = (i32::WALL, -i32::MAX);
    let map = &Map::new(&cells, rows, cols).unwrap();
    for backend in simd_backends() {
        let workspace = &mut vec![0; cols];
        let found =
            solver(Options::new().walls(true), backend).with_workspace(workspace).min_hp(map);
        assert_eq!(found, Ok(i64::from(i32::MAX) + (rows + cols - 1) as i64), "{backend:?}");
    }
}
