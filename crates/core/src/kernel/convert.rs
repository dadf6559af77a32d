//! Checks the values on a caller's edge, and turns them into debts and back. Beside a low band, that is much of the work.

use super::simd::vector::{Lane, Simd};
use crate::arch::{Backend, Task, Width};
use crate::hints::{branch, in_steps, inlined};
use crate::plan::{self, LEAN};
use crate::rules::{Debt, Rules, is_valid_on_edge};
use core::hint::select_unpredictable;

/// Whether each value `is_valid_on_edge`.
#[inline(always)]
pub fn are_valid(backend: Backend, dead: i64, highest: i64, values: &[i64]) -> bool {
    #[inline(never)]
    fn in_lanes(backend: Backend, check: &Check) -> Option<bool> {
        backend.run(Width::Few, check)
    }
    if !LEAN
        && values.len() >= plan::FEWEST_CHECKED_IN_LANES
        && let Some(verdict) = in_lanes(backend, &Check { dead, highest, values })
    {
        return verdict;
    }
    values.iter().all(|&value| is_valid_on_edge(value, dead, highest))
}

struct Check<'a> {
    dead: i64,
    highest: i64,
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
                let (&Check { dead, highest, values }, lanes) = (self, S::Wide::LANES);
                (values.len() >= 2 * lanes).then_some(())?;
                let faults_at = inlined!(|at: usize| {
                    // SAFETY: each step lies within the values.
                    let [values, _] = unsafe { simd.load(values.as_ptr().add(at)) };
                    // As debts, the values below 1 wrap round to the top.
                    let debts = simd.sub(values, simd.constant(Debt::ZERO.0 + 1));
                    let is_beyond = simd.greater(debts, simd.constant(Debt::of(highest - 1).0));
                    let is_dead = simd.equal(values, simd.constant(dead));
                    simd.except(is_dead, simd.only(is_beyond, simd.constant(-1)))
                });
                // On a Zen 5, each `or` with the faults so far takes two cycles, so a step has two vectors.
                let mut faults = simd.constant(0);
                let check = inlined!(|at: usize| {
                    faults = simd.or(faults, simd.or(faults_at(at), faults_at(at + lanes)));
                });
                in_steps(values.len(), 2 * lanes, check);
                Some(simd.bits(simd.greater(simd.constant(0), faults)) == 0)
            },
        )
    }
}

/// Turns valid values, in the caller's order, into debts in the sweep's.
#[inline(always)]
pub fn to_debts(backend: Backend, rules: Rules, edge: &mut [Debt]) {
    let (low, high) = (1, rules.highest_on_edge());
    let (below, above) = (Debt::DEAD.0, if rules.is_reach { Debt::ZERO.0 } else { Debt::DEAD.0 });
    // This is `rules.debt(low)`, in less code.
    let (base, falls) = (if rules.is_reach { rules.cap() } else { Debt::ZERO }.0, rules.is_reach);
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
