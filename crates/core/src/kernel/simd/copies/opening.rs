//! The floorless step in the first ramp of a strip whose right edge is dead. That *opens* the strip.
//!
//! A masked turn takes up to twice as long as a floorless one. So here the lanes start from `IDLE`, and run with no mask. What
//! each has in its rows when it reaches the strip is then a false right edge.
//!
//! That edge can only lower debts, and only by way of the last column. If it lowers one there, it lowers all above it, as the
//! step has no floor and nothing wraps without an alarm. So it has changed nothing if the top one is right, and that one is
//! a plain sum. If it is not right, the stretch is taken back.

use super::{Below, Strip};
use crate::kernel::simd::vector::{Lane, Simd};
use crate::kernel::simd::{edge::Edge, lanes::Lanes, shape::LONGEST_RAMP};
use crate::plan::ALONG_COLS;

/// A lane that starts from here seldom gets as far as an alarm, or below `HIGHEST`.
const IDLE: i64 = 6 << 28;
/// A strip with a higher debt below its last column does not open. Those of the gain are near 2^30.
const HIGHEST: i64 = 5 << 28;

// So no call of a copy ends before every lane has reached the strip.
const _: () = assert!(ALONG_COLS > LONGEST_RAMP + 4);

/// The debt below the last column of the strip.
#[derive(Clone, Copy)]
pub struct Opening(i64);

impl Opening {
    /// Only eight lanes have been timed with it.
    #[inline(always)]
    pub const fn suits<S: Simd>() -> bool {
        S::LANES == 8 && S::Lane::BITS == 32
    }

    /// For a `strip` above this `edge`, if it can open and is likely to gain by it. Its turns in place have this `end`.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        strip: &Strip<S>,
        edge: &mut Edge<S::Lane>,
        end: isize,
    ) -> Option<Self> {
        let shape = strip.shape;
        (Self::suits::<S>() && strip.tries_floorless && strip.below == Below::ClearOfFloor)
            .then_some(())?;
        // The check needs the top edge, and a stretch in which every lane reaches the strip.
        let is_whole = end > shape.first() && !shape.unmasked(strip.keeps_left).is_empty();
        (is_whole && strip.keeps_top).then_some(())?;
        let ([a, b, c, d], dead) = (strip.lanes.debts, simd.splat(strip.window.dead()));
        let right = simd.min(simd.min(a, b), simd.min(c, d));
        (simd.bits(simd.equal(right, dead)) == (1 << S::LANES) - 1).then_some(())?;
        let debt = (*edge.lanes().last()?).into();
        (debt <= HIGHEST).then_some(Self(debt))
    }

    #[inline(always)]
    pub fn begin<S: Simd>(self, simd: S, lanes: &mut Lanes<S>) {
        lanes.debts = [simd.constant(IDLE); 4];
    }

    /// Whether the lanes of the `strip` have done no harm, if they have left this `top` of its last column and raised no alarm. Only now is the
    /// column in the cache. To sum it before the turns would take a map from memory up to a fifth longer.
    ///
    /// # Safety
    /// The strip's source is `in_place`, on cells that run forwards.
    #[inline(always)]
    pub unsafe fn was_harmless<S: Simd>(self, strip: &Strip<S>, top: S::Lane) -> bool {
        // SAFETY: as promised by the caller.
        let sum = unsafe { strip.source.last_column(strip.shape) };
        self.0 - sum == top.into()
    }
}
