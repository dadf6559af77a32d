//! Steps that let dead lanes drift must neither wrap them nor bring them back to life.

use super::*;
use crate::kernel::simd::small::lent_len;
use crate::kernel::simd::window::{Spread, Window};

/// The only route takes the first column and the last row. All other cells are dead, and as far from 0 as they can be.
fn walled_off<T: Cell + TryFrom<i64>>(rows: usize, cols: usize, extreme: i64) -> Vec<T> {
    let cell = |at: usize| match (at / cols, at % cols) {
        (row, col) if col == 0 || row == rows - 1 => -1,
        (row, _) if row == rows - 2 => i64::WALL,
        _ => extreme,
    };
    narrowed(&(0..rows * cols).map(cell).collect::<Vec<_>>())
}

/// Lanes of this `width` must find that route, and none once it is blocked.
fn check<T: Cell + TryFrom<i64>>(backend: Backend, width: Width, rows: usize, cols: usize) {
    let job = &Job { rules: Rules::new(true, None).unwrap(), backend, threads: 1 };
    for extreme in [i32::MAX, -i32::MAX] {
        let mut cells = walled_off::<T>(rows, cols, extreme.into());
        for expected in [Some((rows + cols - 1) as i64), None] {
            let map = &Map::new(&cells, rows, cols).unwrap();
            let debt = in_place::in_whole_rows(job, width, map, Goal::Need);
            assert_eq!(debt, Some(expected), "{rows} x {cols} of {extreme} on {backend:?}");
            cells[(rows - 2) * cols] = T::WALL;
        }
    }
}

#[test]
fn small_cells_leave_the_dead_dead_on_long_rows() {
    for (backend, width) in in_place::watchful_lanes() {
        for (rows, cols) in [(35, 4080), (67, 4079), (3000, 9)] {
            check::<i8>(backend, width, rows, cols);
            check::<i16>(backend, width, rows, cols);
        }
    }
}

/// One column more is refused. The cap lets the window admit the cells on routes of any length.
#[test]
fn small_cells_leave_the_dead_dead_on_the_broadest_maps() {
    fn check<T: Cell + TryFrom<i64>>(cols: usize, lanes: impl Iterator<Item = (Backend, Width)>) {
        let (rows, rules) = (3, Rules::new(true, Some(1 << 23)).unwrap());
        let cells = [cols, cols + 1].map(|cols| walled_off::<T>(rows, cols, -i64::from(i32::MAX)));
        for (backend, width) in lanes {
            let found = cells.each_ref().map(|cells| {
                let map = &Map::new(cells, rows, cells.len() / rows).unwrap();
                let (job, scratch) = (&Job { rules, backend, threads: 1 }, lent_len(map.cols()));
                broad::in_lanes(job, width, map, Goal::Need, scratch)
            });
            assert_eq!(found, [Some(Some((rows + cols - 1) as i64)), None], "{backend:?}");
        }
    }
    check::<i16>((1 << 14) - 1, in_place::watchful_lanes());
    check::<i8>(
        (1 << 22) - 1,
        in_place::watchful_lanes().filter(|lanes| lanes.0 != Backend::Emulated),
    );
}

#[test]
fn large_cells_leave_the_dead_dead_on_tall_maps() {
    for backend in simd_backends() {
        for (rows, cols) in [(3000, 9), (3001, 22), (77, 64), (100, 300)] {
            check::<i32>(backend, Width::Wide, rows, cols);
            check::<i64>(backend, Width::Wide, rows, cols);
        }
    }
}

/// A map with a stride of 0 can have such routes.
#[test]
fn no_open_window_has_routes_that_could_revive_the_dead() {
    let (rules, spread) = (Rules::new(true, None).unwrap(), Spread::of_exit(Goal::Need.exit()));
    let gap = Window::<i64>::DEAD - Window::<i64>::RULED_TOP;
    let has_window = |steps: &usize| Window::<i64>::new(rules, spread, *steps).is_some();
    let longest = (1..32).map(|bits| usize::MAX >> (usize::BITS - bits)).rfind(has_window).unwrap();
    assert!(longest as i64 * i64::from(i32::MAX) < gap && longest > 1 << 27);
}
