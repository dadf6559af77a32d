//! Stretches of the floorless step that are taken back.

use super::*;

/// Mostly the `potion` is fenced off, and the exit is dear. So debts fall leftwards, and any that the attempt left behind would
/// lower the answer. With no fence, the answer depends on the floor.
fn check(rng: &mut Rng, [rows, cols]: [usize; 2], potion: usize, scratch: usize) {
    let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(-20..=100)).collect();
    let fence = if rng.u8(..3) == 0 { 0 } else { FENCE };
    plant_potion(&mut cells, cols, potion, fence);
    let map = &Map::new(&cells, rows, cols).unwrap();
    check_panels(map, 1, scratch, exact_debt(map), &format!("{potion} of {rows} x {cols}"));
}

/// The widest maps have two panels, or with more scratch, an edge in two parts.
#[test]
fn a_potion_may_lie_in_any_stretch_of_any_strip() {
    let rng = &mut Rng::with_seed(46);
    let widths = [600, 1023, 1024, 1027, 1030, 1283, 2047, 2048, 2049, 2562, 4301, 5120, 5121];
    for _ in 0..300 {
        let rows = rng.choice([9, 12, 15, 16, 25, 28, 30, 32, 35, 63, 64, 80, 130]).unwrap();
        let (cols, scratch) = (rng.choice(widths).unwrap(), rng.choice([130, 1300]).unwrap());
        let potion = rng.usize(cols..rows * cols - 1);
        check(rng, [rows, cols], potion, scratch);
    }
}

/// The top edge shows every debt that was not put back. Between them, the widths have each lag and depth.
#[test]
fn all_that_a_stretch_overwrites_is_put_back() {
    let (rng, rows) = (&mut Rng::with_seed(94), 128);
    for cols in [900, 901, 1022, 1023, 1024] {
        let plain: Vec<_> = (0..rows * cols).map(|_| rng.i32(-20..=100)).collect();
        for col in (1..200).step_by(7).chain((cols - 200..cols).step_by(7)) {
            let (mut cells, at) = (plain.clone(), rng.usize(1..rows - 16) * cols + col);
            plant_potion(&mut cells, cols, at, FENCE);
            let map = &Map::new(&cells, rows, cols).unwrap();
            let exact = top_edge(&mut solver(Options::new(), Backend::Scalar), map);
            on_each_plan(|backend| {
                let edge = top_edge(&mut solver(Options::new(), backend), map);
                assert!(edge == exact, "{at} in rows of {cols} on {backend:?}");
            });
        }
    }
}
