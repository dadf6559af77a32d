//! The scalar kernel's passes over a piece, with a vector for each cell.

use crate::hints::{opaque, unrolled};
use crate::kernel::simd::{step::Step, vector::Simd, window::Window};

/// Turns the bottom and right edges of a piece into its top and left edges. In a plain window, it gives the least debts that it has met.
#[inline(always)]
pub fn solve<S: Simd, K: Step>(
    simd: S,
    window: Window<S::Lane>,
    cells: &[S::V],
    bottom: &mut [S::V],
    mut side: &mut [S::V],
) -> S::V {
    assert!(side.len().checked_mul(bottom.len()) == Some(cells.len()));
    let (end, least) = (cells.as_ptr_range().end, simd.splat(window.dead()));
    let mut passes = Passes { simd, window, end, bottom, least };
    // SAFETY: each value of the side has a row of cells, as just asserted, and a pass takes as many of the one as of the other.
    unsafe {
        // The plain step is so short that two rows would mostly wait for each other.
        if !K::RULED {
            side = passes.by::<K, 4>(side);
        }
        side = passes.by::<K, 2>(side);
        passes.by::<K, 1>(side);
    }
    passes.least
}

struct Passes<'a, S: Simd> {
    simd: S,
    window: Window<S::Lane>,
    /// The end of the cells that are left. With slices, the passes would keep their checks, and take more room.
    end: *const S::V,
    bottom: &'a mut [S::V],
    least: S::V,
}

impl<S: Simd> Passes<'_, S> {
    /// Takes `N` rows at a time from the end of `side`, and gives those that are left.
    ///
    /// # Safety
    /// Before `end`, there is a row of cells as long as `bottom` for each value of `side`.
    #[inline(always)]
    unsafe fn by<'a, K: Step, const N: usize>(&mut self, side: &'a mut [S::V]) -> &'a mut [S::V] {
        let (simd, cols) = (self.simd, self.bottom.len());
        let (left_over, sides) = side.as_rchunks_mut::<N>();
        for side in sides.iter_mut().rev() {
            let mut debts = *side;
            for below in self.bottom.iter_mut().rev() {
                self.end = opaque(self.end.wrapping_sub(1));
                let mut debt = *below;
                unrolled!(N, |up: usize| {
                    let row = N - 1 - up;
                    let next = simd.min(debts[row], debt);
                    // Every debt goes into a `next` of an even row, or is the last of one.
                    if !K::RULED && row.is_multiple_of(2) {
                        self.least = simd.min(self.least, next);
                    }
                    // SAFETY: as promised by the caller, this is a cell of one of the last `N` rows.
                    let cell = unsafe { self.end.sub(up * cols).read() };
                    debt = K::enter(simd, &self.window, next, cell);
                    debts[row] = debt;
                });
                *below = debt;
            }
            if !K::RULED {
                unrolled!(N.div_ceil(2), |pair: usize| {
                    self.least = simd.min(self.least, debts[2 * pair]);
                });
            }
            (*side, self.end) = (debts, self.end.wrapping_sub((N - 1) * cols));
        }
        left_over
    }
}
