//! Whole edges must go into a window and back just as single debts do.

use super::*;
use crate::arch::Task;
use crate::kernel::simd::vector::{Lane, Simd};
use crate::kernel::simd::window::{Spread, Window};

struct Compare<'a>(Rules, Debt, &'a mut Rng);

impl Task for Compare<'_> {
    type Output = ();

    fn run<S: Simd>(self, simd: S) -> Option<()> {
        let Self(rules, exit, rng) = self;
        let window = Window::<S::Lane>::new(rules, Spread::of_exit(exit), 100)?;
        let [floor, top] = [S::Lane::wrap(window.floor), window.top()].map(|at| window.debt(at).0);
        let limits = [floor, exit.0, top, top + 1, top + (1 << 32), -1, 0, Debt::DEAD.0, i64::MAX];
        for len in 0..40 {
            let debts: Vec<_> = (0..len).map(|_| rng.choice(limits).unwrap()).collect();
            let mut room = [MaybeUninit::uninit(); 40];
            let lanes: &[S::Lane] = window.to_lanes().of_all(simd.wide(), &debts, &mut room);
            assert!(lanes.iter().copied().eq(debts.iter().map(|&debt| window.lane(Debt(debt)))));
            let mut room = [MaybeUninit::uninit(); 40];
            let back: &[i64] = window.to_debts().of_all(simd.wide(), lanes, &mut room);
            assert!(back.iter().copied().eq(lanes.iter().map(|&lane| window.debt(lane).0)));
        }
        Some(())
    }
}

#[test]
fn vectors_and_single_values_agree_at_the_limits_of_each_window() {
    let rng = &mut Rng::with_seed(94);
    for (walls, room) in [(false, None), (true, None), (false, Some(900)), (true, Some(1 << 40))] {
        for exit in [0, 1 << 31, 1 << 62, i64::MAX - (1 << 41)] {
            let rules = Rules::new(walls, room.map(|room| exit + room)).unwrap();
            for backend in simd_backends() {
                for width in [Width::Few, Width::Wide] {
                    let outcome = backend.run(width, Compare(rules, Debt::of(exit), rng));
                    assert_eq!(outcome, Some(()), "{exit} with {room:?} on {backend:?}");
                }
            }
        }
    }
}
