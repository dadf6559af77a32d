//! The exported functions. Their comments go into the header.

// One contract covers them all, in `preface.h`: each pointer is null or valid for what its
// function says of it, and the map stays unchanged and apart from the outputs.
#![allow(clippy::missing_safety_doc)]

mod check;
mod types;

pub use types::*;

use crate::error::{self, Result};
use crate::solve::finite;
use crate::{arch::Backend, batch, route, rules::need, solve, workspace};
use crate::{map::Map, platform::HOSTED, workspace::ON_STACK};
use check::{Checked, Needs, Request};
use core::ffi::c_char;

fn status(result: Result) -> dungeon_status {
    result.map_or_else(|error| error as dungeon_status, |()| DUNGEON_OK)
}

/// Checks `request` and hands the result to `work`.
unsafe fn call(request: Request, work: impl FnOnce(Checked) -> Result) -> dungeon_status {
    // SAFETY: the pointers are a C caller's, under the header's contract.
    status(unsafe { request.check() }.and_then(work))
}

/// Writes the least starting HP for `rows * cols` packed row-major cells to `*out`.
///
/// Returns DUNGEON_ERR_OVERFLOW only if the answer itself exceeds INT32_MAX. dungeon_solve gives
/// such an answer in full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_min_hp(
    cells: *const i32,
    rows: usize,
    cols: usize,
    out: *mut i32,
) -> dungeon_status {
    // SAFETY: the header's contract.
    unsafe {
        if !HOSTED {
            // The linker can then drop every other kernel from a firmware that needs no more.
            min_hp(cells, rows, cols, out, solve::lean_debt::<ON_STACK>)
        } else if (1..=8).contains(&rows) && (1..=8).contains(&cols) {
            // Setting up would take longer than solving, and the size checks fold away.
            min_hp(cells, rows, cols, out, solve::lean_debt::<8>)
        } else {
            larger_min_hp(cells, rows, cols, out)
        }
    }
}

#[inline(never)]
unsafe fn larger_min_hp(
    cells: *const i32,
    rows: usize,
    cols: usize,
    out: *mut i32,
) -> dungeon_status {
    // SAFETY: the header's contract.
    unsafe { min_hp(cells, rows, cols, out, solve::plain_debt) }
}

#[inline(always)]
unsafe fn min_hp(
    cells: *const i32,
    rows: usize,
    cols: usize,
    out: *mut i32,
    debt: impl FnOnce(&Map) -> Result<i64>,
) -> dungeon_status {
    // SAFETY: the header's contract.
    match unsafe { check::packed(cells, rows, cols, out) }.and_then(|map| debt(&map)) {
        Ok(debt) if debt < i32::MAX.into() => {
            // SAFETY: `packed` has found `out` aligned and not null.
            unsafe { out.write(debt as i32 + 1) };
            DUNGEON_OK
        }
        Ok(_) => DUNGEON_ERR_OVERFLOW,
        Err(error) => error as dungeon_status,
    }
}

/// Writes the least starting HP for any map view to `*min_hp`, or returns DUNGEON_ERR_NO_ROUTE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_solve(
    map: *const dungeon_map,
    options: *const dungeon_options,
    min_hp: *mut i64,
) -> dungeon_status {
    let work = |c: Checked| {
        c.output[0].write(need(finite(solve::debt(&c.job, &c.stack.get(0), c.workspace)?)?));
        Ok(())
    };
    // SAFETY: the header's contract.
    unsafe { call(Request::new(map, options, min_hp), work) }
}

/// Writes the need of every cell to `need`, packed row-major whatever the map's layout.
///
/// `need_len` counts values, and must be at least rows * cols. A cell with no way to the exit gets
/// DUNGEON_NO_WAY, and the call still returns DUNGEON_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_table(
    map: *const dungeon_map,
    options: *const dungeon_options,
    need: *mut i64,
    need_len: usize,
) -> dungeon_status {
    let request = Request {
        needs: Needs::Table,
        output_len: need_len,
        scratch_len: None,
        ..Request::new(map, options, need)
    };
    // SAFETY: the header's contract.
    unsafe { call(request, |c| solve::table(&c.job, &c.stack.get(0), c.output)) }
}

/// Writes the least starting HP to `*min_hp` and a route that achieves it to `moves`, or returns
/// DUNGEON_ERR_NO_ROUTE.
///
/// The route is a string of 'R' and 'D'. With its NUL it takes rows + cols - 1 bytes. Each step goes
/// to the neighbour with the smaller need, and right on a tie.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_route(
    map: *const dungeon_map,
    options: *const dungeon_options,
    moves: *mut c_char,
    moves_size: usize,
    min_hp: *mut i64,
) -> dungeon_status {
    let request = Request {
        moves: Some((moves.cast(), moves_size)),
        scratch_len: Some(route::scratch_len),
        ..Request::new(map, options, min_hp)
    };
    let work = |c: Checked| {
        c.output[0].write(route::route(&c.job, &c.stack.get(0), c.moves, c.workspace)?);
        Ok(())
    };
    // SAFETY: the header's contract.
    unsafe { call(request, work) }
}

/// Writes the largest sum of cells over all routes to `*gain`, with no rule about dying, or returns
/// DUNGEON_ERR_NO_ROUTE.
///
/// Walls are respected. A max_hp other than 0 is DUNGEON_ERR_INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_max_gain(
    map: *const dungeon_map,
    options: *const dungeon_options,
    gain: *mut i64,
) -> dungeon_status {
    let work = |c: Checked| {
        c.output[0].write(solve::max_gain(&c.job, &c.stack.get(0), c.workspace)?);
        Ok(())
    };
    // SAFETY: the header's contract.
    unsafe { call(Request { takes_cap: false, ..Request::new(map, options, gain) }, work) }
}

/// Solves a map a band of rows at a time, bottom band first.
///
/// On entry edge[j] is the need of the cell below column j. For the bottom band that is
/// DUNGEON_NO_WAY with a final 1; put the 1 elsewhere, or in several places, for other exits. On
/// return edge[j] is the need in the band's top row, or DUNGEON_NO_WAY, and the call still returns
/// DUNGEON_OK. After the top band, edge[j] is the answer for an entrance in column j.
///
/// `edge_len` must be at least the band's columns. Each value must be in 1..2^62 or
/// DUNGEON_NO_WAY. One above max_hp counts as DUNGEON_NO_WAY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_solve_band(
    band: *const dungeon_map,
    options: *const dungeon_options,
    edge: *mut i64,
    edge_len: usize,
) -> dungeon_status {
    let request = Request {
        needs: Needs::Edge,
        output_len: edge_len,
        scratch_len: None,
        ..Request::new(band, options, edge)
    };
    // SAFETY: the header's contract, by which the caller has initialised the edge.
    unsafe {
        call(request, |c| {
            let edge =
                core::slice::from_raw_parts_mut(c.output.as_mut_ptr().cast(), c.output.len());
            solve::band(&c.job, &c.stack.get(0), edge)
        })
    }
}

/// Writes the least starting HP of `count` maps to min_hp[0] through min_hp[count - 1].
///
/// Each map has the shape and strides of `first`, and starts `map_stride` bytes after the one
/// before. A map with no route gets DUNGEON_NO_WAY, and the call still returns DUNGEON_OK. With
/// `count` 0 only `first` is checked, for NULL: its cells and `min_hp` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_solve_batch(
    first: *const dungeon_map,
    count: usize,
    map_stride: isize,
    options: *const dungeon_options,
    min_hp: *mut i64,
) -> dungeon_status {
    if count == 0 && !first.is_null() {
        return DUNGEON_OK;
    }
    let request = Request {
        stack: (count, map_stride),
        output_len: count,
        ..Request::new(first, options, min_hp)
    };
    // SAFETY: the header's contract.
    unsafe { call(request, |c| batch::solve(&c.job, &c.stack, c.output, c.workspace)) }
}

/// The workspace, in bytes, for dungeon_solve, dungeon_max_gain and dungeon_solve_batch.
///
/// It covers every back end and alignment, and never grows between releases. SIZE_MAX on overflow.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_workspace_size(rows: usize, cols: usize) -> usize {
    workspace::bytes(solve::scratch_len(rows, cols))
}

/// As dungeon_workspace_size, for dungeon_route.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_route_workspace_size(rows: usize, cols: usize) -> usize {
    workspace::bytes(route::scratch_len(rows, cols))
}

/// A static English description of any status value. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_status_message(status: dungeon_status) -> *const c_char {
    error::message(status).as_ptr()
}

/// The linked library's version, as a static string "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The back end that DUNGEON_BACKEND_AUTO picks here: "scalar", "avx2", "avx512" or "neon".
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_backend_name() -> *const c_char {
    Backend::NAMES[Backend::best().0 as usize - 1].as_ptr()
}
