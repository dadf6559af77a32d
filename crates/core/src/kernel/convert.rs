//! Checks the values on a caller's edge, and turns them into debts and back. Beside a low band, that is much of the work.

use super::simd::vector::{Lane, Simd};
use crate::arch::{Backend, Task, Width};
use crate::hints::{branch, in_whole_steps, inlined};
use crate::plan::{self, LEAN};
use crate::rules::{Debt, MAX_EDGE, Rules, is_valid_on_edge};
use core::hint::select_unpredictable;

/// Whether each value `is_valid_on_edge`.
#[inline(always)]
pub fn are_valid(backend: Backend, dead: i64, values: &[i64]) -> bool {
    #[inline(never)]
    fn in_lanes(backend: Backend, check: &Check) -> Option<bool> {
        backend.run(Width::Few, check)
    }
    if !LEAN
        && values.len() >= plan::FEWEST_CHECKED_IN_LANES
        && let Some(verdict) = in_lanes(backend, &Check { dead, values })
    {
        return verdict;
    }
    values.iter().all(|&value| is_valid_on_edge(value, dead))
}

struct Check<'a> {
    dead: i64,
    values: &'a [i64],
}

impl Task for &Check<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<bool> {
        plan::has_all_copies(S::LANES, S::Lane::BITS).then_some(())?;
        let simd = simd.wide();
        simd.run(
            #[inline(always)]
            move || {
                // One less than a valid value has no bit from that of `MAX_EDGE` on.
                const { assert!(MAX_EDGE.count_ones() == 1) };
                let (&Check { dead, values }, mut bits) = (self, simd.constant(0));
                (values.len() >= S::Wide::LANES).then_some(())?;
                let check = inlined!(|at: usize| {
                    // SAFETY: each step lies within the values.
                    let [lanes, _] = unsafe { simd.load(values.as_ptr().add(at)) };
                    let is_dead = simd.equal(lanes, simd.constant(dead));
                    bits = simd.or(bits, simd.except(is_dead, simd.sub(lanes, simd.constant(1))));
                });
                in_whole_steps(values.len(), S::Wide::LANES, check);
                let above = simd.bits(simd.greater(bits, simd.constant(MAX_EDGE - 1)));
                Some(above | simd.bits(simd.greater(simd.constant(0), bits)) == 0)
            },
        )
    }
}

/// Turns valid values, in the caller's order, into debts in the sweep's.
#[inline(always)]
pub fn to_debts(backend: Backend, rules: Rules, edge: &mut [Debt]) {
    let (low, high) = (1, rules.cap().min(Debt::of(MAX_EDGE - 1)).live_need());
    let (below, above) = (Debt::DEAD.0, if rules.is_reach { Debt::ZERO.0 } else { Debt::DEAD.0 });
    let (base, falls) = (rules.debt(low).0, rules.is_reach);
    convert(backend, &Conversion { low, high, below, above, base, falls }, edge);
}

/// The other way.
#[inline(always)]
pub fn to_values(backend: Backend, rules: Rules, edge: &mut [Debt]) {
    let (scale, falls) = (rules.scale(), rules.is_reach);
    let (low, high, base) = (Debt::ZERO.0, Debt::HIGHEST.0, scale.of(Debt::ZERO));
    convert(backend, &Conversion { low, high, below: 0, above: scale.dead, base, falls }, edge);
}

/// From `low` to `high`, the results begin at `base`. If they fall, as they do for reach, the order is reversed too.
#[derive(Clone, Copy)]
struct Conversion {
    low: i64,
    high: i64,
    below: i64,
    above: i64,
    base: i64,
    falls: bool,
}

#[inline(never)]
fn convert(backend: Backend, how: &Conversion, values: &mut [Debt]) {
    let done = if LEAN { 0 } else { backend.run(Width::Few, Ends(how, values)).unwrap_or(0) };
    let (len, &Conversion { low, high, below, above, base, falls }) = (values.len(), how);
    let middle = &mut values[done..len - done];
    for Debt(value) in &mut *middle {
        // This keeps the loops from being unrolled.
        branch();
        let rise = value.wrapping_sub(low);
        let within = base.wrapping_add(select_unpredictable(falls, rise.wrapping_neg(), rise));
        *value = select_unpredictable(
            *value > high,
            above,
            select_unpredictable(*value < low, below, within),
        );
    }
    let mut rest = middle.iter_mut();
    while falls && let (Some(front), Some(back)) = (rest.next(), rest.next_back()) {
        branch();
        core::mem::swap(front, back);
    }
}

/// Converts whole vectors at both ends, and gives how many values that is at each.
struct Ends<'a>(&'a Conversion, &'a mut [Debt]);

impl Task for Ends<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Option<usize> {
        plan::has_all_copies(S::LANES, S::Lane::BITS).then_some(())?;
        let (simd, lanes) = (simd.wide(), S::Wide::LANES);
        simd.run(
            #[inline(always)]
            move || {
                let (Self(&Conversion { low, high, below, above, base, falls }, values), mut done) =
                    (self, 0);
                let [rising, falling] = [low.wrapping_sub(base), low.wrapping_add(base)];
                while 2 * (done + lanes) <= values.len() {
                    let ends = [done, values.len() - done - lanes];
                    let start = values.as_mut_ptr().cast::<i64>();
                    let convert = inlined!(|at: usize| {
                        // SAFETY: both ends have a vector of values.
                        let [old, _] = unsafe { simd.load(start.add(at)) };
                        let new = match falls {
                            true => simd.sub(simd.constant(falling), old),
                            false => simd.sub(old, simd.constant(rising)),
                        };
                        let new = simd.select(
                            simd.greater(simd.constant(low), old),
                            simd.constant(below),
                            new,
                        );
                        simd.select(
                            simd.greater(old, simd.constant(high)),
                            simd.constant(above),
                            new,
                        )
                    });
                    let [front, back] = [convert(ends[0]), convert(ends[1])];
                    let [front, back] = if falls {
                        [simd.reverse(back), simd.reverse(front)]
                    } else {
                        [front, back]
                    };
                    // SAFETY: likewise.
                    unsafe {
                        start.add(ends[0]).cast::<<S::Wide as Simd>::V>().write_unaligned(front);
                        start.add(ends[1]).cast::<<S::Wide as Simd>::V>().write_unaligned(back);
                    }
                    done += lanes;
                }
                Some(done)
            },
        )
    }
}
