//! The scalar kernel: the recurrence one cell at a time, in 64 bits. It is exact for every map.
//!
//! Each call here picks the copy of `pass.rs` for its type of cell, its rules and its output. Tables have
//! `in_table`.

use super::narrow;
use super::pass::{Edge, Nothing, Output, Rows};
use super::step::{Live, Plain, Ruled, Step, Walled};
use crate::cell::{Cell, may_go_unread, with_cell_type};
use crate::error::{Error, Result, ensure};
use crate::plan::{self, SCALAR_ROWS};
use crate::rules::{Debt, Goal, Rules};
use crate::{hints::seldom, map::Map};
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

/// The first pass has nothing below it, and none has anything beside it, so nothing is filled in. It gives up at a dead column or
/// row. It looks for those between passes, as a test within their loop would cost that its registers.
#[inline(never)]
fn alone<T: Cell, S: Step>(step: S, map: &Map, exit: Debt) -> Result<Debt> {
    let mut rows = Rows::<T, Nothing>::new(map);
    rows.transpose_if(plan::transposes_scalar_whole(map));
    let mut edge = [MaybeUninit::<Debt>::uninit(); plan::SCALAR_SIDE];
    let (is_kept, may_stop) = (rows.left() > 4, S::KILLS && may_go_unread(size_of::<T>()));
    let is_dead = |debt: Debt| !S::result(debt).is_alive();
    assert!(!is_kept || rows.cols() <= edge.len());
    let (start, mut side) = (edge.as_mut_ptr().cast(), [S::OUTSIDE, S::OUTSIDE, S::OUTSIDE, exit]);
    // SAFETY: a map has a row, and the first pass leaves a multiple of four. It fills the edge for the columns that are then
    // left, if that is long enough and will be read, and else only its first value.
    unsafe {
        let first = Edge { start, is_read: false, stride: is_kept.into() };
        loop {
            let stretch = if may_stop { plan::scalar_stretch(rows.cols()) } else { rows.cols() };
            let rest = rows.keep_last(stretch);
            match rows.left() % 4 {
                1 => rows.pass::<S, 1>(step, first, lowest(&mut side)),
                2 => rows.pass::<S, 2>(step, first, lowest(&mut side)),
                3 => rows.pass::<S, 3>(step, first, lowest(&mut side)),
                _ => rows.pass(step, first, &mut side),
            }?;
            let Some(rest) = rest else { break };
            seldom();
            if is_dead(side.into_iter().fold(S::OUTSIDE, S::lesser)) {
                return Ok(Debt::DEAD);
            }
            rows = rest;
        }
        while rows.left() > 0 {
            rows.pass(step, Edge::whole(start), &mut [S::OUTSIDE; 4])?;
            if may_stop
                && plan::ends_scalar_stretch(rows.left())
                && (0..rows.cols()).all(|col| is_dead(start.add(col).read()))
            {
                break;
            }
        }
        Ok(S::result(start.read()))
    }
}

#[inline(always)]
fn lowest<const N: usize>(side: &mut [Debt; 4]) -> &mut [Debt; N] {
    side.last_chunk_mut().unwrap()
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
