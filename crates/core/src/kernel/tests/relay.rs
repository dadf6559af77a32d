//! One strip whose halves are a gap apart. A public call would hide a needless alarm by solving the map again.

use super::*;
use crate::arch::Task;
use crate::kernel::simd::relay::{FEWEST_COLS, Relayed};
use crate::kernel::simd::{packed::Packed, vector::Simd};
use crate::plan::{Relay, WIDE_GAP};

/// Gives a task eight lanes on a back end whose widest has sixteen, so that the emulated one takes it too.
struct InEight<T>(T);

impl<T: Task> Task for InEight<T> {
    type Output = T::Output;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<T::Output> {
        self.0.run(simd.few())
    }
}

#[track_caller]
fn check(map: Packed, relay: Relay, expected: Option<Debt>) {
    let (Packed { rows, cols, .. }, gap) = (map, relay.gap);
    for backend in simd_backends() {
        let debt = backend.run(Width::Many, InEight(Relayed(&map, relay)));
        let expected = expected.filter(|_| backend.lanes(Width::Many) >= 8);
        assert_eq!(debt, expected, "{rows} x {cols} with a gap of {gap} on {backend:?}");
    }
}

fn exact(Packed { cells, rows, cols, goal }: Packed) -> Option<Debt> {
    scalar::whole(Rules::PLAIN, &Map::new(cells, rows, cols).unwrap(), goal.exit()).ok()
}

#[test]
fn a_relay_solves_ordinary_maps_by_itself() {
    let rng = &mut Rng::with_seed(53);
    for (rows, more) in (4..=16).flat_map(|rows| (0..70).map(move |more| (rows, more))) {
        let cols = FEWEST_COLS + more;
        let (low, high) = rng.choice([(-100, 20), (-20, 100), (-1_000_000, 900_000)]).unwrap();
        let mut cells: Vec<_> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        // With such an exit, a lane that had kept what it found off the strip would seem to have a better way on.
        if rng.bool() {
            cells[rows * cols - 1] = -(1 << 28);
        }
        let map =
            Packed { cells: &cells, rows, cols, goal: [Goal::Need, Goal::Gain][more / 4 % 2] };
        check(map, Relay { gap: 4 << rng.u32(..5), asks: rng.bool() }, exact(map));
    }
}

/// The only cheap route turns down in each column in turn, so every slot and the short turn must carry the right debt.
#[test]
fn a_route_may_cross_the_gap_in_any_column() {
    for (rows, gap) in [(5, 16), (8, WIDE_GAP), (9, WIDE_GAP), (16, 16)] {
        for (cols, turn) in (96..100).flat_map(|cols| (0..cols).map(move |turn| (cols, turn))) {
            let mut cells = vec![-1000; rows * cols];
            cells[..turn].fill(-1);
            cells[(rows - 1) * cols + turn..].fill(-1);
            cells.iter_mut().skip(turn).step_by(cols).for_each(|cell| *cell = -1);
            let map = Packed { cells: &cells, rows, cols, goal: Goal::Need };
            check(map, Relay { gap, asks: false }, Some(Debt::of((rows + cols - 1) as i64)));
        }
    }
}

#[test]
fn a_debt_beyond_32_bits_in_any_row_of_a_relay_raises_the_alarm() {
    for (rows, cols) in [(4, 97), (7, 98), (9, 99), (16, 100)] {
        for (row, col) in (0..rows).flat_map(|row| [0, 50, cols - 1].map(|col| (row, col))) {
            let mut cells = vec![-1; rows * cols];
            cells[row * cols + col] = i32::MIN;
            let map = Packed { cells: &cells, rows, cols, goal: Goal::Need };
            check(map, Relay { gap: 16, asks: false }, Some(Debt::DEAD));
        }
    }
}

/// With any of these, a load would leave the map or a store the relay.
#[test]
fn a_relay_refuses_other_shapes_and_gaps() {
    let cells = &[0; 17 * 100][..];
    for (len, rows, cols, gap) in [
        (300, 3, 100, 16),
        (1700, 17, 100, 16),
        (1700, 16, FEWEST_COLS - 1, WIDE_GAP),
        (1599, 16, 100, 16),
        (1600, 16, 100, 2),
        (1600, 16, 100, 24),
        (1600, 16, 100, 2 * WIDE_GAP),
    ] {
        let map = Packed { cells: &cells[..len], rows, cols, goal: Goal::Need };
        check(map, Relay { gap, asks: false }, None);
    }
}
