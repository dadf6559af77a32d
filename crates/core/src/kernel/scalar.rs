//! The scalar kernel: the recurrence one cell at a time, in 64 bits. It is exact for every map.
//!
//! Each call here picks the copy of `pass.rs` for its type of cell, its rules and its output. Tables have
//! `in_table`.

use super::narrow;
use super::pass::{Edge, Nothing, Output, Rows};
use super::step::{Live, Plain, Ruled, Step, Walled};
use crate::cell::{Cell, with_cell_type};
use crate::error::{Error, Result, ensure};
use crate::map::Map;
use crate::plan::{self, SCALAR_ROWS};
use crate::rules::{Debt, Goal, Rules};
use core::mem::MaybeUninit;

/// Calls the copy of `$function` for the map's type of cell and the fewest rules that will do, with the
/// step `$plain`, or those for a `$whole` map or for any. Walls alone have a copy only for `i32`, to keep the library small.
macro_rules! specialised {
    ($plain:ident, $whole:literal, $function:ident($rules:expr, $map:expr $(, $argument:expr)*)) => {
        with_cell_type!($map, T => if $rules.is_plain() {
            $function::<T, _>($plain, $map $(, $argument)*)
        } else if size_of::<T>() == 4 && !$rules.has_cap() && Walled::<$whole>::takes($map) {
            $function::<T, _>(Walled::<$whole>, $map $(, $argument)*)
        } else {
            $function::<T, _>(Ruled::<$whole>::new::<T>($rules), $map $(, $argument)*)
        })
    };
}

/// Turns the bottom and right edges of `map` into its top and left edges.
#[inline(never)]
pub fn tile(rules: Rules, map: &Map, bottom: &mut [Debt], right: &mut [Debt]) -> Result {
    #[cfg(test)]
    super::tests::count_scalar_cells(map.len());

    specialised!(Plain, false, between(rules, map, bottom, right))
}

/// As `tile`, and fills `room` with a flag for each cell, row after row: whether the better way on
/// is down, or if `transposed`, whether it is down in the transposed map. A tie gives false.
#[inline(always)]
pub fn ways(
    rules: Rules,
    map: &Map,
    transposed: bool,
    edges: [&mut [Debt]; 2],
    room: &mut [MaybeUninit<bool>],
) -> Result {
    #[inline(never)]
    fn ways<T: Cell, S: Step>(
        step: S,
        map: &Map,
        transposed: bool,
        [bottom, right]: [&mut [Debt]; 2],
        room: &mut [MaybeUninit<bool>],
    ) -> Result {
        passes(step, Rows::<T, _>::with_downs(map, room), transposed, bottom, right)
    }
    with_cell_type!(map, T => match size_of::<T>() >= 4 && rules.is_plain() {
        true => ways::<T, _>(Plain, map, transposed, edges, room),
        false => ways::<T, _>(<Ruled>::new::<T>(rules), map, transposed, edges, room),
    })
}

/// The debt of the top-left cell of a map that `plan::fits_scalar_whole`, if the `exit` of a `Goal`
/// follows its last.
#[inline(always)]
pub fn whole(rules: Rules, map: &Map, exit: Debt) -> Result<Debt> {
    #[cfg(test)]
    super::tests::count_scalar_cells(map.len());

    specialised!(Live, true, alone(rules, map, exit))
}

/// `whole`, in one copy for the callers that can spare the time.
#[inline(never)]
pub fn shared_whole(rules: Rules, map: &Map, exit: Debt) -> Result<Debt> {
    whole(rules, map, exit)
}

/// `whole` for the least HP, with no passes to set up. It supports a packed map of at most `narrow::THIN_COLS` columns.
#[inline(always)]
pub fn thin(rules: Rules, map: &Map) -> Result<Debt> {
    #[inline(always)]
    fn packed<T: Cell, S: Step>(step: S, map: &Map) -> Result<Debt> {
        narrow::any_debt(map.as_slice::<T>().ok_or(Error::Unsupported)?, map.cols(), step)
    }
    ensure(map.cols() <= narrow::THIN_COLS, Error::Unsupported)?;
    if map.cell_size() == 4 && rules.is_plain() {
        Ok(narrow::debt(map.as_slice().ok_or(Error::Unsupported)?, map.cols(), Goal::Need))
    } else {
        specialised!(Live, true, packed(rules, map))
    }
}

/// The first pass has nothing below it, and none has anything beside it, so nothing is filled in.
#[inline(never)]
fn alone<T: Cell, S: Step>(step: S, map: &Map, exit: Debt) -> Result<Debt> {
    let mut rows = Rows::<T, Nothing>::new(map);
    rows.transpose_if(plan::transposes_scalar_whole(map));
    let mut edge = [MaybeUninit::<Debt>::uninit(); plan::SCALAR_SIDE];
    let is_kept = rows.left() > 4;
    assert!(!is_kept || rows.cols() <= edge.len());
    let start = edge.as_mut_ptr().cast();
    // SAFETY: a map has a row, and the first pass leaves a multiple of four. It fills the edge if that is long enough and
    // will be read, and else only its first value.
    unsafe {
        let first = Edge { start, is_read: false, stride: is_kept.into() };
        match rows.left() % 4 {
            1 => rows.pass(step, first, &mut [exit]),
            2 => rows.pass(step, first, &mut [S::OUTSIDE, exit]),
            3 => rows.pass(step, first, &mut [S::OUTSIDE, S::OUTSIDE, exit]),
            _ => rows.pass(step, first, &mut [S::OUTSIDE, S::OUTSIDE, S::OUTSIDE, exit]),
        }?;
        while rows.left() > 0 {
            rows.pass(step, Edge::whole(start), &mut [S::OUTSIDE; 4])?;
        }
        Ok(S::result(start.read()))
    }
}

#[inline(never)]
fn between<T: Cell, S: Step>(
    step: S,
    map: &Map,
    bottom: &mut [Debt],
    right: &mut [Debt],
) -> Result {
    let transpose = plan::transposes_scalar_tile(map);
    passes(step, Rows::<T, Nothing>::new(map), transpose, bottom, right)
}

/// Takes `SCALAR_ROWS` at a time while it can.
#[inline(always)]
fn passes<T: Cell, S: Step, O: Output>(
    step: S,
    mut rows: Rows<T, O>,
    transpose: bool,
    bottom: &mut [Debt],
    right: &mut [Debt],
) -> Result {
    let (edge, side) = if transpose { (right, bottom) } else { (bottom, right) };
    rows.transpose_if(transpose);
    assert!(side.len() == rows.left() && edge.len() == rows.cols());
    let grouped = if edge.len() < SCALAR_ROWS { 0 } else { side.len() / SCALAR_ROWS * SCALAR_ROWS };
    let (rest, groups) = side.split_at_mut(side.len() - grouped);
    let (edge, groups) = (Edge::whole(edge.as_mut_ptr()), groups.as_chunks_mut::<SCALAR_ROWS>().0);
    // SAFETY: the edge is as long as a row, and each row has a debt of the side.
    unsafe {
        for debts in groups.iter_mut().rev() {
            rows.pass(step, edge, debts)?;
        }

        let (odd, pairs) = rest.as_rchunks_mut::<2>();
        for debts in pairs.iter_mut().rev() {
            rows.pass(step, edge, debts)?;
        }
        odd.first_chunk_mut::<1>().map_or(Ok(()), |debts| rows.pass(step, edge, debts))
    }
}
