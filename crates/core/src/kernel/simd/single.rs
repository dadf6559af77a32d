//! Packed rows of `i32` under the plain rules that are few enough for one strip.
//!
//! Such a map has no edge to keep, so it may be of any width, and there is next to nothing to set up.

use super::small::Packed;
use super::source::Source;
use super::step::Plain;
use super::strip::{Lanes, Shape, Sides, Turns};
use super::vector::{Lane, Simd};
use super::window::{Spread, Window};
use crate::arch::Task;
use crate::hints::inlined;
use crate::rules::{Debt, Rules};

/// It gives the debt of the first cell.
pub struct Single<'a>(pub Packed<'a>);

impl Task for &Single<'_> {
    type Output = Debt;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<Debt> {
        (S::Lane::BITS == 32).then_some(())?;
        run!(simd, {
            let Packed { cells, rows, cols } = self.0;
            // Two lanes make the first turn a ramp, and the rows' offsets must fit a lane.
            assert!((3..=2 * S::LANES).contains(&rows) && (4..1 << 24).contains(&cols));
            let cells = cells.get(..rows * cols)?;
            let window = Window::new(Rules::PLAIN, Spread::of_exit(Debt::ZERO), 1)?;
            let (shape, mut source) = (Shape { rows, cols, depth: 2, lag: 2 }, Source::nowhere());
            source.packed(simd, shape);
            source.end_at(cells, cols);
            let mut turns = Turns::<S, Plain, false, 2, 2>::above_exit(simd, window, shape);
            // SAFETY: the source serves every turn.
            unsafe {
                turns.take(
                    &source,
                    shape.first(),
                    shape.last(),
                    Sides::Ignored,
                    inlined!(|_: &mut Lanes<S>| {}),
                )
            };
            let lanes = turns.lanes;
            (!lanes.is_alarm(simd, &window, shape))
                .then(|| window.debt(lanes.left(shape, rows - 1)))
        })
    }
}
