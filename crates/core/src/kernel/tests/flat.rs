//! Strips of eight lanes with one row each, below the top of a map.

use super::*;

/// The plan of some CPU makes all strips flat at these widths. Between them, they have each length of the first turn.
const WIDTHS: [usize; 8] = [1021, 1022, 1023, 1024, 1025, 1029, 2050, 5120];

/// Under the plan of each CPU, the results must be the scalar kernel's, with no alarm that leads to 64-bit lanes.
fn check(map: &Map, case: &str) {
    let results = |solver: &mut Solver| {
        (top_edge(solver, map), solver.min_hp_without_shortcut(map), solver.max_gain(map))
    };
    let exact = results(&mut solver(Options::new(), Backend::Scalar));
    on_each_plan(|backend| {
        COUNTS.take();
        assert!(results(&mut solver(Options::new(), backend)) == exact, "{case} on {backend:?}");
        assert_eq!(COUNTS.get().wide, 0, "{case} on {backend:?}");
    });
}

#[test]
#[cfg(target_feature = "sse2")]
fn some_plan_is_flat_at_those_widths() {
    for cols in WIDTHS {
        let (cells, mut is_flat) = (vec![0; cols], false);
        as_each_cpu(|| is_flat |= plan::flattens_eight(&Map::new(&cells, 1, cols).unwrap(), cols));
        assert!(is_flat, "{cols}");
    }
}

/// A cropped map has its ramps staged.
#[test]
fn any_rows_may_be_left_over_in_a_packed_or_cropped_map() {
    let rng = &mut Rng::with_seed(96);
    for (rows, cols) in (8..=41).flat_map(|rows| WIDTHS.map(|cols| (rows, cols))) {
        let high = rng.choice([-1, 20, 45, 100]).unwrap();
        let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-125..=high)).collect();
        let left = rng.choice([0, 0, 1, 6, cols - 70]).unwrap();
        let map = Map::new(&cells, rows, cols).unwrap().cut(0..rows, left..cols);
        check(&map, &format!("{rows} x {cols} from {left}"));
    }
}

/// The potion is fenced off, so a debt that is not put back lowers the top edge.
#[test]
fn a_stretch_is_taken_back_in_any_lane_and_near_either_end() {
    let (rng, rows) = (&mut Rng::with_seed(97), 32);
    for cols in WIDTHS {
        let plain: Vec<_> = (0..rows * cols).map(|_| rng.i32(-20..=100)).collect();
        for col in (1..140).step_by(9).chain((cols - 140..cols).step_by(9)) {
            let (mut cells, at) = (plain.clone(), rng.usize(1..rows - 8) * cols + col);
            plant_potion(&mut cells, cols, at, FENCE);
            check(&Map::new(&cells, rows, cols).unwrap(), &format!("{at} in rows of {cols}"));
        }
    }
}

/// A lane that has left its row reads the potion at the end of the one above, and stores a negative debt left of the edge.
#[test]
fn a_stretch_leaves_nothing_in_the_margin_that_raises_a_false_alarm() {
    let (rows, cols) = (24, 1025);
    for (row, back) in (1..rows - 1).flat_map(|row| (2..=28).map(move |back| (row, back))) {
        let (mut cells, at) = (vec![1; rows * cols], (row + 1) * cols - back);
        (cells[at], cells[at - 1], cells[at - cols]) = (1500, -1 << 20, -1 << 20);
        cells[rows * cols - 1] = -2000;
        let map = &Map::new(&cells, rows, cols).unwrap();
        check_panels(map, 1, rows, exact_debt(map), &format!("{back} before the end of {row}"));
    }
}

/// On every CPU, the last eight rows of such a band are a flat strip that leaves its top edge.
#[test]
fn a_band_may_have_eight_rows_more_than_whole_strips() {
    let rng = &mut Rng::with_seed(98);
    for rows in [8, 24, 40] {
        for cols in (14..60).chain([255, 256, 257, 700, 1500]) {
            let high = rng.choice([20, 100]).unwrap();
            let cells: Vec<_> = (0..rows * cols).map(|_| rng.i64(-125..=high)).collect();
            in_every_type(&cells, cols, |map, _| {
                check(map, &format!("{rows} x {cols}"));
                check(&map.reversed(), &format!("{rows} x {cols}, reversed"));
            });
        }
    }
}

/// The edge moves on where it would share sets with the rows, if its room allows. These rooms begin all over a page.
#[test]
fn an_edge_fits_its_room_wherever_that_lies() {
    let (rng, rows, cols) = (&mut Rng::with_seed(99), 24, 1024);
    let cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-125..=20)).collect();
    let map = &Map::new(&cells, rows, cols).unwrap();
    let (exact, least) = (exact_debt(map), crate::kernel::simd::panel::room_len(cols));
    let scratch = &mut vec![MaybeUninit::uninit(); 2000];
    for (start, spare) in (0..512).step_by(31).flat_map(|at| [0, 159, 160].map(|it| (at, it))) {
        for backend in simd_backends() {
            let (job, room) =
                (&Job { backend, ..Job::PLAIN }, &mut scratch[start..][..least + spare]);
            assert_eq!(panels::debt(job, 1, map, Debt::ZERO, room), exact, "{start} {spare}");
        }
    }
}
