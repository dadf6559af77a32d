//! Turns the debts of an edge into the lanes of a window, or back. Both ways are the same sum.

use super::vector::{Lane, Simd};
use super::window::Window;
use crate::hints::{branch, hidden};
use crate::{rules::Debt, workspace::writable};
use core::mem::MaybeUninit;

/// Writes the lanes of these `debts` to the first `slots`, and returns those. There is one copy for each kind of vector.
#[inline(always)]
pub fn to_lanes<'a, S: Simd>(
    simd: S,
    window: &Window<S::Lane>,
    debts: &mut [Debt],
    slots: &'a mut [MaybeUninit<S::Lane>],
) -> &'a mut [S::Lane] {
    run!(simd, window.to_lanes().of_all(simd.wide(), Debt::values(debts), slots))
}

/// The other way, for as many `lanes` as there are `debts`.
#[inline(always)]
pub fn to_debts<S: Simd>(simd: S, window: &Window<S::Lane>, lanes: &[S::Lane], debts: &mut [Debt]) {
    run!(simd, {
        let lanes = &lanes[..debts.len()];
        // SAFETY: only debts are written.
        window.to_debts().of_all(simd.wide(), lanes, unsafe { writable(Debt::values(debts)) });
    })
}

/// A value up to `high` is lowered `by` so much, which may wrap. Any other becomes `dead`.
#[derive(Clone, Copy)]
pub struct Shift {
    pub high: i64,
    pub by: i64,
    pub dead: i64,
}

impl Shift {
    /// Writes the result of each of the `values` to the first `slots`, and returns those. Left to vectorise this by itself,
    /// the compiler would make it twice as long, and slower.
    #[inline(always)]
    pub fn of_all<'a, S: Simd<Lane = i64>, A: Lane, B: Lane>(
        self,
        simd: S,
        values: &[A],
        slots: &'a mut [MaybeUninit<B>],
    ) -> &'a mut [B] {
        let (Self { high, by, dead }, slots, mut done) = (self, &mut slots[..values.len()], 0);
        while done + S::LANES <= values.len() {
            // SAFETY: a vector of values is left.
            let [old, _] = unsafe { simd.load(values.as_ptr().add(done)) };
            let is_dead = simd.greater(old, simd.constant(high));
            let new = [simd.select(is_dead, simd.constant(dead), simd.sub(old, simd.constant(by)))];
            for (lane, &value) in S::lanes(&new).iter().enumerate() {
                // SAFETY: each value has a slot.
                unsafe { slots.get_unchecked_mut(done + lane) }.write(B::wrap(value));
            }
            done = hidden(done + S::LANES);
        }
        for at in done..values.len() {
            // This keeps the loop from being unrolled.
            branch();
            let old: i64 = values[at].into();
            slots[at].write(B::wrap(if old > high { dead } else { old.wrapping_sub(by) }));
        }
        // SAFETY: the two loops have written every slot.
        unsafe { core::slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), slots.len()) }
    }
}
