//! The scalar kernel for bands, of needs or of HP. It works on the caller's edge as it is, and so has nothing to convert.
//!
//! Along a row each step waits for the last, so `passes.rs` takes two or three rows together. A row by itself has the shorter
//! steps of `lone_step.rs`. If it is long, and of needs, `halves.rs` makes two rows of it.

mod halves;
mod lone_step;
mod passes;

use super::value_step::{CappedHp, CappedNeeds, Hp, Needs, Step};
use crate::rules::{MAX_EDGE, NO_WAY, Rules};
use crate::{error::Result, hints::apart, map::Map, plan::HALVED_COLS};
use passes::{BandStep, Kernel, Limits, passes};

/// Whether every live need of such a band, from any valid edge, is below `Needs::FAR`.
#[inline(always)]
pub fn takes(band: &Map) -> bool {
    const SIDES: usize = ((Needs::FAR - MAX_EDGE) >> 31) as usize;
    band.rows() + band.cols() <= SIDES
}

/// Turns `edge` from the values before a `band` that it `takes` into those of its last row. They are valid, and none is
/// above the cap.
#[inline(always)]
pub fn solve(rules: Rules, band: &Map, edge: &mut [i64]) -> Result {
    #[cfg(test)]
    super::tests::count_scalar_cells(band.len());

    assert!(edge.len() == band.cols());
    let wall = if rules.walls { band.wall() } else { i64::MAX };
    let (copies, cap) = match rules.is_reach {
        false => {
            let is_plain = apart(rules.is_plain()) && edge.last() != Some(&NO_WAY);
            (if is_plain { &NEEDS } else { &CAPPED_NEEDS }, CappedNeeds::new(rules).0 as i64)
        }
        true => (if rules.is_plain_reach() { &HP } else { &CAPPED_HP }, rules.cap().live_need()),
    };
    let (kernel, limits) =
        (copies[band.cell_size().trailing_zeros() as usize % 4], Limits { wall, cap });
    const { assert!(HALVED_COLS >= 2) };
    // SAFETY: the kernel is for the type of the cells, and the edge has their width.
    unsafe {
        // The lone steps of reach are as fast as halves.
        match apart(band.cols() >= HALVED_COLS) && apart(band.rows() == 1) && !rules.is_reach {
            true => halves::solve(band, edge, limits, kernel),
            false => kernel(band, edge, limits),
        }
    }
}

/// For cells of 1, 2, 4 and 8 bytes.
const fn copies<S: BandStep, ForI32: BandStep>() -> [Kernel; 4] {
    [passes::<i8, S>, passes::<i16, S>, passes::<i32, ForI32>, passes::<i64, S>]
}
const NEEDS: [Kernel; 4] = copies::<Needs, Needs>();
const CAPPED_NEEDS: [Kernel; 4] = copies::<CappedNeeds, CappedNeeds>();
/// To keep the library small, only `i32` has a copy of its own.
const HP: [Kernel; 4] = copies::<CappedHp, Hp>();
const CAPPED_HP: [Kernel; 4] = copies::<CappedHp, CappedHp>();
