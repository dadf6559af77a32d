//! The state of a strip between two turns.

use super::shape::Shape;
use super::vector::{MAX_LANES, Simd};
use super::window::Window;
use crate::hints::unrolled;

/// What the lanes carry from turn to turn.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    /// The last debt in each of a lane's rows, from the bottom up.
    pub debts: [S::V; 4],
    /// The top row of each lane's last block, from right to left.
    pub tops: [S::V; 4],
    /// For the alarm: the least value so far, or what a ruled step has seen of the cells.
    pub least: S::V,
}

/// The same between two pieces of a strip, for code that serves all lanes: three vectors of debts, and then `least`.
#[repr(align(64))]
pub struct Kept(pub [i32; 4 * MAX_LANES]);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn dead(simd: S, window: &Window<S::Lane>) -> Self {
        let dead = simd.splat(window.dead());
        Self { debts: [dead; 4], tops: [dead; 4], least: Self::first_least(simd, window, dead) }
    }

    /// For `Turns::take_all`. All is dead on the right of the strip, but `beside` is next to its
    /// bottom row.
    #[inline(always)]
    pub fn idle(simd: S, window: &Window<S::Lane>, beside: S::Lane) -> Self {
        let idle = simd.splat(window.idle());
        let others = simd.shift_in(idle, window.dead());
        Self {
            debts: [simd.shift_in(idle, beside), others, others, others],
            tops: [idle; 4],
            least: Self::first_least(simd, window, idle),
        }
    }

    /// Writes all that lanes with a depth and a lag of 2 carry. Their last top is the last debt of their upper row.
    #[inline(always)]
    pub fn keep(&self, kept: &mut Kept) {
        const { assert!(size_of::<[S::V; 4]>() <= size_of::<Kept>()) };
        let vectors = [self.debts[0], self.debts[1], self.tops[0], self.least];
        // SAFETY: there is room, and vectors are plain bits.
        unsafe { kept.0.as_mut_ptr().cast::<[S::V; 4]>().write_unaligned(vectors) }
    }

    #[inline(always)]
    pub fn resumed(kept: &Kept) -> Self {
        const { assert!(size_of::<[S::V; 4]>() <= size_of::<Kept>()) };
        // SAFETY: as for `keep`.
        let [lower, upper, top, least] =
            unsafe { kept.0.as_ptr().cast::<[S::V; 4]>().read_unaligned() };
        Self { debts: [lower, upper, upper, upper], tops: [top, upper, upper, upper], least }
    }

    /// For lanes that begin at `start`. In a ruled window they have seen no cell yet.
    #[inline(always)]
    fn first_least(simd: S, window: &Window<S::Lane>, start: S::V) -> S::V {
        if window.ruled { simd.constant(0) } else { start }
    }

    /// Takes over what lanes of this depth use of the `others`.
    #[inline(always)]
    pub fn update(&mut self, others: &Self, depth: usize) {
        unrolled!(4, |k: usize| if k < depth {
            self.debts[k] = others.debts[k]
        });
        (self.tops, self.least) = (others.tops, others.least);
    }

    /// Whether the top lane of a full strip has stayed above this `lane` of a plain window.
    #[inline(always)]
    pub fn top_has_cleared(&self, simd: S, lane: i64) -> bool {
        simd.bits(simd.greater(self.least, simd.constant(lane))) >> (S::LANES - 1) != 0
    }

    /// Whether it may have met the floor. By way of `top_has_cleared`, this would add 64 bytes to the peak of the stack.
    #[inline(always)]
    pub fn top_has_met_floor(&self, simd: S) -> bool {
        simd.bits(simd.equal(self.least, simd.constant(0))) >> (S::LANES - 1) != 0
    }

    /// Whether it has, or a lane is there now. Then the next turns are likely to meet it.
    #[inline(always)]
    pub fn is_near_floor(&self, simd: S) -> bool {
        let now = simd.min(self.debts[0], self.debts[1]);
        self.top_has_met_floor(simd) || simd.bits(simd.equal(now, simd.constant(0))) != 0
    }

    /// The last debt of the top row of a shallow strip.
    #[inline(always)]
    pub fn first(&self, shape: Shape) -> S::Lane {
        let debts = [self.debts[0], self.debts[1]];
        S::lanes(&debts)[Self::index(shape, shape.rows - 1) % (2 * S::LANES)]
    }

    /// Where in `debts` the row so far from the bottom is.
    #[inline(always)]
    pub fn index(shape: Shape, row: usize) -> usize {
        ((row & (shape.depth - 1)) * S::LANES + (row >> (shape.depth / 2))) % (4 * S::LANES)
    }

    /// Whether all is dead that the rows of a strip of this `shape` hand on to the next turn, in a ruled window. Its depth and its
    /// lag are 2. So beside the two that this reads, each lane hands on only the debt that it has found from them.
    #[inline(always)]
    pub fn are_dead(&self, simd: S, shape: Shape) -> bool {
        let least = simd.min(self.debts[0], self.tops[0]);
        let dead = simd.bits(simd.greater(least, simd.constant(Window::<S::Lane>::RULED_TOP)));
        dead.trailing_ones() as usize > shape.top_lane()
    }

    /// Whether a ruled step has seen a magnitude above the window's limit.
    #[inline(always)]
    pub fn has_misfit(&self, simd: S, window: &Window<S::Lane>) -> bool {
        let limit = simd.constant(window.limit);
        simd.bits(simd.equal(simd.max_unsigned(self.least, limit), limit)) != (1 << S::LANES) - 1
    }

    /// Whether a row of the strip has left a plain window.
    #[inline(always)]
    pub fn is_alarm(&self, simd: S, window: &Window<S::Lane>, shape: Shape) -> bool {
        let [a, b, c, d] = self.debts;
        let mut least = simd.min(self.least, simd.min(a, b));
        if shape.depth == 4 {
            least = simd.min(least, simd.min(c, d));
        }
        window.is_alarm(simd, least, shape.top_lane() + 1)
    }
}
