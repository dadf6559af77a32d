//! Maps under rules whose whole rows are too long to stage.

use super::*;
use crate::kernel::simd::{broad, small::lent_len};

/// What lanes of this `width` find with so many values of `scratch`, or with 0 on the stack.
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
pub fn walled(rng: &mut Rng, rows: usize, cols: usize, high: i64) -> Vec<i64> {
    let may_be_wall = |at: usize| at % cols < cols - 1 && (1..(rows - 1) * cols).contains(&at);
    let cell =
        |at| if may_be_wall(at) && rng.u8(..200) == 0 { i64::WALL } else { rng.i64(-127..=high) };
    (0..rows * cols).map(cell).collect()
}

/// These rows of `cols` cells, at this `pitch`. The cells between them are the largest.
pub fn padded(cells: &[i64], cols: usize, pitch: usize) -> Vec<i64> {
    cells
        .chunks(cols)
        .flat_map(|row| row.iter().copied().chain(vec![i64::MAX; pitch - cols]))
        .collect()
}

/// Walls around one route of -1. It sorts the `turns`, which are then the columns at which the route leaves each row.
pub fn one_route(turns: &mut [usize], cols: usize, pitch: usize) -> Vec<i64> {
    turns.sort();
    turns[turns.len() - 1] = cols - 1;
    let (mut cells, mut col) = (vec![i64::WALL; turns.len() * pitch], 0);
    for (row, &turn) in turns.iter().enumerate() {
        cells[row * pitch + col..=row * pitch + turn].fill(-1);
        col = turn;
    }
    cells
}

/// What the scalar back end finds on a map of any size.
pub fn scalar_debt(rules: Rules, map: &Map, goal: Goal) -> Option<i64> {
    let job = Job { rules, backend: Backend::Scalar, threads: 1 };
    crate::calls::solve::debt(&job, &mut Area::new(*map), goal.exit(), None).unwrap().amount()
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
fn a_call_needs_no_tiles_whether_or_not_its_scratch_holds_an_edge() {
    let (rows, cols, options) = (33, 5000, Options::new().walls(true));
    let cells = narrowed::<i8>(&walled(&mut Rng::with_seed(62), rows, cols, 20));
    let map = &Map::new(&cells, rows, cols).unwrap();
    let exact = solver(options, Backend::Scalar).min_hp(map).unwrap();
    for (backend, _) in in_place::watchful_lanes() {
        for len in [lent_len(cols), lent_len(cols) - 1, rows] {
            let workspace = &mut vec![0; len];
            COUNTS.take();
            assert_eq!(solver(options, backend).with_workspace(workspace).min_hp(map), Ok(exact));
            assert_eq!(COUNTS.get().narrow, 0, "{len} values on {backend:?}");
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

/// Calls `check` with the first `cols` of these rows of cells in each type that can be watched, and with the rows in both orders.
pub fn in_crops(cells: &[i64], pitch: usize, cols: usize, mut check: impl FnMut(&Map)) {
    fn views<T: Cell>(cells: &[T], pitch: usize, cols: usize, check: &mut impl FnMut(&Map)) {
        let (rows, down) = (cells.len() / pitch, pitch as isize);
        check(&Map::strided(cells, 0, [rows, cols], [down, 1]).unwrap());
        check(&Map::strided(cells, cells.len() - pitch, [rows, cols], [-down, 1]).unwrap());
    }
    views(&narrowed::<i8>(cells), pitch, cols, &mut check);
    views(&narrowed::<i16>(cells), pitch, cols, &mut check);
    views(&narrowed::<i32>(cells), pitch, cols, &mut check);
}

/// The maps are cropped, or have rows that compete for the cache. They have one piece to a strip and many, and their edge on
/// the stack and in scratch. The cells between the rows are the largest of their type.
#[test]
fn lanes_read_rows_that_have_been_repacked() {
    let rng = &mut Rng::with_seed(63);
    let sides = [257, 300, 468, 609, 1024, 1025, 2048, 2049, 2064, 2065, 4096];
    for (case, cols) in sides.repeat(4).into_iter().enumerate() {
        let (rows, pitch) = (rng.usize(5..=70), cols + [0, 1, 0, 33][case / sides.len()]);
        let (walls, high) = (case % 3 > 0, rng.choice([20, 127]).unwrap());
        let max_hp = (case % 3 < 2).then(|| rng.choice([300, 1 << 22]).unwrap());
        let goal = if max_hp.is_none() && rng.bool() { Goal::Gain } else { Goal::Need };
        let cells = padded(&walled(rng, rows, cols, high), cols, pitch);
        let rules = Rules::new(walls, max_hp).unwrap();
        in_crops(&cells, pitch, cols, |map| {
            let exact = Some(scalar_debt(rules, map, goal));
            for (backend, width) in in_place::watchful_lanes() {
                let found = |scratch| {
                    in_lanes(&Job { rules, backend, threads: 1 }, width, map, goal, scratch)
                };
                let fits = cols <= plan::REPACKED_COLS || !plan::repacks(map, backend.lanes(width));
                assert_eq!(found(0), exact.filter(|_| fits), "case {case} on {backend:?}");
                assert_eq!(found(lent_len(cols)), exact, "case {case} on {backend:?}");
            }
        });
    }
}

/// Each of these would else go to tiles, which count their cells.
#[test]
fn a_call_repacks_cropped_and_crowded_maps() {
    let (rng, options) = (&mut Rng::with_seed(64), Options::new().walls(true));
    for (pitch, cols) in [(301, 300), (4096, 4096), (4096, 2064)] {
        in_crops(&walled(rng, 20, pitch, 20), pitch, cols, |map| {
            let exact = solver(options, Backend::Scalar).min_hp(map);
            for (backend, _) in in_place::watchful_lanes() {
                let workspace = &mut vec![0; lent_len(cols)];
                COUNTS.take();
                assert_eq!(solver(options, backend).with_workspace(workspace).min_hp(map), exact);
                assert_eq!(COUNTS.get().narrow + COUNTS.get().wide, 0, "{map:?} on {backend:?}");
            }
        });
    }
}

/// One route winds through walls, so little is alive at any time: at a pause, perhaps only one cell of one lane. Some routes
/// stay at the right for many strips, and some cross a strip in one row.
#[test]
fn a_strip_does_not_stop_while_one_route_is_alive() {
    let (rng, rules) = (&mut Rng::with_seed(65), Rules::new(true, None).unwrap());
    for case in 0..150 {
        let (rows, cols) = (rng.usize(5..=130), rng.usize(257..=900));
        let pitch = cols + case % 2;
        // Where it leaves each row. Most of these are close to a pause.
        let mut turns: Vec<_> = (0..rows)
            .map(|_| match rng.u8(..4) {
                0 => rng.usize(..cols),
                _ => (cols - plan::FIRST_PAUSE + rng.usize(..34))
                    .saturating_sub(2 + plan::PAUSE_COLS * rng.usize(..4)),
            })
            .collect();
        let cells = one_route(&mut turns, cols, pitch);
        let check = |map: Map| {
            for (backend, width) in in_place::watchful_lanes() {
                let found =
                    in_lanes(&Job { rules, backend, threads: 1 }, width, &map, Goal::Need, 0);
                assert_eq!(
                    found,
                    Some(Some((rows + cols - 1) as i64)),
                    "case {case} on {backend:?}"
                );
            }
        };
        let (shape, strides) = ([rows, cols], [pitch as isize, 1]);
        check(Map::strided(&narrowed::<i8>(&cells), 0, shape, strides).unwrap());
        check(Map::strided(&narrowed::<i32>(&cells), 0, shape, strides).unwrap());
    }
}

/// A wall runs down these maps, below the top rows. Lanes that read the large cells left of it would give up.
#[test]
fn strips_leave_the_dead_part_of_a_map_unread() {
    let (cols, wall, rules) = (1500, 1000, Rules::new(true, None).unwrap());
    for (rows, open) in [(5, 0), (21, 0), (69, 0), (69, 5)] {
        for pitch in [cols, cols + 1] {
            let mut cells = vec![-1; rows * pitch];
            for row in cells.chunks_mut(pitch).skip(open) {
                (row[wall - 300], row[wall]) = (i32::MAX, i32::WALL);
            }
            let map = &Map::strided(&cells, 0, [rows, cols], [pitch as isize, 1]).unwrap();
            for (backend, width) in in_place::watchful_lanes() {
                let found =
                    in_lanes(&Job { rules, backend, threads: 1 }, width, map, Goal::Need, 0);
                let debt = (open > 0).then_some((rows + cols - 1) as i64);
                assert_eq!(found, Some(debt), "{map:?} on {backend:?}");
            }
        }
    }
}
