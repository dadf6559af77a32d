//! Bands that lanes take in strips of whole rows.

use super::*;
use crate::kernel::simd::broad;

/// What the kernel for bare metal makes of this `edge`.
fn exact_top(rules: Rules, map: &Map, edge: &[Debt]) -> Vec<Debt> {
    let mut edge = edge.to_vec();
    lean::sweep(&rules, &mut Area::new(*map), &mut edge).unwrap();
    edge.into_iter().map(|debt| debt.within(rules.cap())).collect()
}

/// It has one live debt or many, all near the floor or all far above it.
fn any_edge(rng: &mut Rng, rules: Rules, cols: usize) -> Vec<Debt> {
    let least = if rules.has_cap() { 0 } else { rng.choice([0, 0, 1 << 29, 1 << 40]).unwrap() };
    let (sparseness, live) = (rng.choice([1, 2, 30, usize::MAX]).unwrap(), rng.usize(..cols));
    let debt = |col| match col == live || rng.usize(..sparseness) == 0 {
        true => Debt::of(least + rng.i64(0..300)),
        false => Debt::DEAD,
    };
    (0..cols).map(debt).collect()
}

/// Between them, the bands have every height of a traced strip, every length of the short turn, and both sides of each limit
/// on the width. Lanes may refuse a plain edge whose corner is dead, as their window is then ruled. The emulated back end
/// may also refuse long rows, which only its many lanes can watch.
#[test]
fn lanes_take_the_rows_that_the_plan_gives_them() {
    let (rng, mut taken) = (&mut Rng::with_seed(70), 0);
    let widths = [6, 8, 9, 11, 12, 28, 47, 48, 110, 112, 113, 128, 129, 256, 257, 1024, 2064, 4096];
    for (case, cols) in widths.repeat(24).into_iter().enumerate() {
        let rows = if case % 3 > 0 { rng.usize(5..16) } else { rng.usize(16..70) };
        let max_hp = rng.choice([None, None, Some(400), Some(1 << 22)]).unwrap();
        let rules = Rules::new(rng.bool(), max_hp).unwrap();
        let high = rng.choice([20, 127]).unwrap();
        let cell =
            |_| if rng.u8(..40) == 0 && rules.walls { i64::WALL } else { rng.i64(-127..=high) };
        let cells: Vec<_> = (0..rows * (cols + 1)).map(cell).collect();
        let (pitch, edge) = (cols + usize::from(rng.u8(..4) == 0), any_edge(rng, rules, cols));
        in_every_type(&cells[..rows * pitch], pitch, |map, _| {
            let map = map.part(0..rows, 0..cols).unwrap();
            let map = rng.choice([map, map, map.reversed()]).unwrap();
            for backend in simd_backends() {
                let job = &Job { rules, backend, threads: 1 };
                let Some((width, rows)) = plan::band_strips(job, &Area::new(map)) else { continue };
                let (strips, mut top) = (map.last_rows(rows), edge.clone());
                if broad::band(job, width, &mut Area::new(strips), &mut top) {
                    assert_eq!(top, exact_top(rules, &strips, &edge), "case {case} on {backend:?}");
                    taken += 1;
                } else {
                    let may_refuse = rules.is_plain() && !edge[cols - 1].is_alive()
                        || cols > plan::STAGED_COLS && backend.lanes(width) < 8;
                    assert!(may_refuse && top == edge, "case {case} on {backend:?}");
                }
            }
        });
    }
    assert!(taken >= 400, "{taken}");
}

/// A whole map's strip would stop there, as nothing below it could be alive.
#[test]
fn a_strip_goes_on_past_a_dead_stretch_to_the_live_part_of_the_edge() {
    let (rows, cols, live) = (32, 1500, 100);
    let cells = vec![-1i8; rows * cols];
    let map = &Map::new(&cells, rows, cols).unwrap();
    let expected = |col| if col <= live { (1 + rows + live - col) as i64 } else { NO_WAY };
    for backend in simd_backends() {
        let mut edge = vec![NO_WAY; cols];
        edge[live] = 1;
        solver(Options::new().walls(true), backend).band(map, &mut edge).unwrap();
        assert_eq!(edge, (0..cols).map(expected).collect::<Vec<_>>(), "{backend:?}");
    }
}

/// Tiles count the cells that they try, and whole rows have none. The scalar kernel gets what is too little for a strip.
#[test]
fn a_call_takes_full_strips_and_then_traces_the_rest_or_leaves_it() {
    let options = Options::new().walls(true);
    for (rows, cols, left) in [(16, 12, 0), (34, 20, 2), (63, 112, 0), (9, 50, 0), (48, 4000, 0)] {
        let cells = vec![-1i8; rows * cols];
        let map = &Map::new(&cells, rows, cols).unwrap();
        let expected: Vec<_> = (0..cols).map(|col| (rows + cols - col) as i64).collect();
        for backend in real_simd_backends().filter(|backend| backend.lanes(Width::Few) == 8) {
            COUNTS.take();
            let top = top_edge(&mut solver(options, backend), map).unwrap();
            assert_eq!(top, expected, "{map:?} on {backend:?}");
            let Counts { scalar, narrow, wide, .. } = COUNTS.get();
            assert_eq!([scalar, narrow, wide], [left * cols, 0, 0], "{map:?} on {backend:?}");
        }
    }
}

/// Every route crosses that row, which lanes meet in their first part, their second or their last.
#[test]
fn the_rest_goes_on_from_the_last_part_that_lanes_could_take() {
    let (rows, cols) = (58, 40);
    for (row, walls) in [3, 15, 40].into_iter().flat_map(|row| [(row, false), (row, true)]) {
        let mut cells = vec![-1; rows * cols];
        cells[row * cols..][..cols].fill(-i32::MAX);
        let map = &Map::new(&cells, rows, cols).unwrap();
        let need = |col| i64::from(i32::MAX) + (rows + cols - 1 - col) as i64;
        for backend in simd_backends() {
            let top = top_edge(&mut solver(Options::new().walls(walls), backend), map);
            assert_eq!(top, Ok((0..cols).map(need).collect()), "row {row} on {backend:?}");
        }
    }
}
