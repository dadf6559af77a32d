//! The exported functions. Their comments go into the header.

// One contract covers them all, in `preface.h`: each pointer is null or valid for what its
// function says of it, and the map stays unchanged and apart from the outputs.
#![allow(clippy::missing_safety_doc)]
// The comments are written for C, where brackets are no links.
#![allow(rustdoc::broken_intra_doc_links)]

mod check;
mod tiny;
mod types;

pub use types::*;

use check::{Kind, Request, status};
use core::{ffi::c_char, mem::MaybeUninit, slice};
use dungeon_core::{
    Backend, Batch, Error, Result, is_hp_value, route_workspace_len, workspace_len,
};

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
    /// # Safety
    /// `out` can be written.
    #[inline(always)]
    unsafe fn answer(cells: &[i32], rows: usize, cols: usize, out: *mut i32) -> Result {
        // It is positive, and as unsigned takes one comparison less.
        let hp = dungeon_core::min_hp(cells, rows, cols)?.cast_unsigned();
        // SAFETY: as promised by the caller.
        hp.try_into().map(|hp| unsafe { out.write(hp) }).or(Err(Error::Overflow))
    }
    /// # Safety
    /// The header's contract.
    #[cfg_attr(not(target_os = "none"), cold, inline(never))]
    unsafe fn checked(
        cells: *const i32,
        rows: usize,
        cols: usize,
        out: *mut i32,
    ) -> dungeon_status {
        // SAFETY: as promised by the caller, and `packed` has found `out` aligned and not null.
        status(unsafe {
            check::packed(cells, rows, cols, out).and_then(|cells| answer(cells, rows, cols, out))
        })
    }
    // SAFETY: the header's contract, and the checks.
    unsafe {
        if tiny::is_short_and_good(cells, rows, cols, out) {
            status(answer(slice::from_raw_parts(cells, rows * cols), rows, cols, out))
        } else {
            checked(cells, rows, cols, out)
        }
    }
}

/// Writes the least starting HP for any map view to `*min_hp`, or returns DUNGEON_ERR_NO_ROUTE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_solve(
    map: *const dungeon_map,
    options: *const dungeon_options,
    min_hp: *mut i64,
) -> dungeon_status {
    let request = Request { map, options, kind: Kind::Need, output: min_hp, room: 1 };
    // SAFETY: the header's contract.
    unsafe {
        request.run_thin_or_any(
            #[inline(always)]
            |solver, map, out| solver.thin_min_hp(map).map(|hp| _ = out[0].write(hp)),
            #[inline(always)]
            |solver, map, out| solver.min_hp(map).map(|hp| _ = out[0].write(hp)),
        )
    }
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
    let request = Request { map, options, kind: Kind::Table, output: need, room: need_len };
    // SAFETY: the header's contract.
    unsafe {
        request.run_plain_or_any(
            #[inline(always)]
            |solver, map, out| solver.table(map, out),
        )
    }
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
    if tiny::require(!moves.is_null()).is_none() {
        return DUNGEON_ERR_NULL_POINTER;
    }
    let request = Request { map, options, kind: Kind::Need, output: min_hp, room: 1 };
    // SAFETY: the header's contract, by which `moves` has `moves_size` bytes.
    unsafe {
        request.run_plain_or_any(
            #[inline(always)]
            move |solver, map, out| {
                let (moves, len) = (moves.cast::<MaybeUninit<u8>>(), map.rows() + map.cols() - 2);
                tiny::require(len < moves_size).ok_or(Error::BufferTooSmall)?;
                let moves = slice::from_raw_parts_mut(moves, len + 1);
                out[0].write(solver.route(map, moves)?);
                moves[len].write(0);
                Ok(())
            },
        )
    }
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
    let request = Request { map, options, kind: Kind::Gain, output: gain, room: 1 };
    // SAFETY: the header's contract.
    unsafe {
        request.run_plain_or_any(
            #[inline(always)]
            |solver, map, out| solver.max_gain(map).map(|gain| _ = out[0].write(gain)),
        )
    }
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
///
/// A value can grow by 2^31 with each cell, so one that is returned may be too large to pass on. That
/// never happens if the first edge's are at most 2^62 - 2^31 * (rows + cols - 1), counting the rows
/// of all bands, or if max_hp is at most 2^62. So values up to 2^31 are safe while rows + cols is at
/// most 2^31.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_solve_band(
    band: *const dungeon_map,
    options: *const dungeon_options,
    edge: *mut i64,
    edge_len: usize,
) -> dungeon_status {
    // SAFETY: the header's contract.
    unsafe { any_band(band, options, false, edge, edge_len) }
}

/// Writes the most HP that he can have after each cell to `hp`, packed row-major whatever the map's
/// layout, if he enters the top-left cell with `start_hp`:
///
/// hp[i][j] = min(max_hp, max(hp[i-1][j], hp[i][j-1]) + cell[i][j])
///
/// It is 0 where he cannot stand alive: the cell is a wall, both cells before it are 0, or the sum is
/// below 1. The call returns DUNGEON_OK even if he dies, and the last value is then 0. With 7 HP, the
/// map at the top of this file gives 5 2 5 / 0 0 6 / 0 0 1.
///
/// `start_hp` must be in 1..2^62, and counts as max_hp if it is more. `hp_len` counts values, and must
/// be at least rows * cols.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_reach(
    map: *const dungeon_map,
    options: *const dungeon_options,
    start_hp: i64,
    hp: *mut i64,
    hp_len: usize,
) -> dungeon_status {
    let kind = Kind::Reach { has_valid_start: start_hp > 0 && is_hp_value(start_hp) };
    let request = Request { map, options, kind, output: hp, room: hp_len };
    // SAFETY: the header's contract.
    unsafe {
        request.run(
            #[inline(always)]
            |solver, map, out| solver.reach(map, start_hp, out),
        )
    }
}

/// Follows him down a map a band of rows at a time, top band first.
///
/// On entry edge[j] is the HP with which he can step down into column j, or 0. For the top band that
/// is the starting HP and then zeros; put it elsewhere, or in several places, for other entrances. On
/// return edge[j] is what dungeon_reach gives for the band's bottom row.
///
/// `edge_len` must be at least the band's columns. Each value must be in 0..2^62. One above max_hp
/// counts as max_hp. The same first edges are safe to carry through a whole map as for
/// dungeon_solve_band.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dungeon_reach_band(
    band: *const dungeon_map,
    options: *const dungeon_options,
    edge: *mut i64,
    edge_len: usize,
) -> dungeon_status {
    // SAFETY: the header's contract.
    unsafe { any_band(band, options, true, edge, edge_len) }
}

#[inline(never)]
unsafe fn any_band(
    band: *const dungeon_map,
    options: *const dungeon_options,
    of_hp: bool,
    edge: *mut i64,
    edge_len: usize,
) -> dungeon_status {
    let request =
        Request { map: band, options, kind: Kind::Edge { of_hp }, output: edge, room: edge_len };
    // SAFETY: the header's contract, by which the caller has initialised the edge.
    unsafe {
        request.run(
            #[inline(always)]
            |solver, band, edge| {
                let edge = slice::from_raw_parts_mut(edge.as_mut_ptr().cast(), edge.len());
                solver.any_band(of_hp, band, edge)
            },
        )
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
    let view = |map: &dungeon_map| {
        let (shape, strides) =
            ([count, map.rows, map.cols], [map_stride, map.row_stride, map.col_stride]);
        // SAFETY: the header's contract.
        unsafe { Batch::from_raw_parts(map.cells.cast(), map.cell_size, shape, strides) }
    };
    let request = Request { map: first, options, kind: Kind::Batch, output: min_hp, room: count };
    // SAFETY: the header's contract.
    unsafe { request.run_on(view, |solver, maps, out| solver.batch(maps, out)) }
}

/// The workspace, in bytes, for dungeon_solve, dungeon_max_gain and dungeon_solve_batch.
///
/// It covers every back end and alignment, and never grows between releases. SIZE_MAX on overflow.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_workspace_size(rows: usize, cols: usize) -> usize {
    check::workspace_bytes(workspace_len(rows, cols))
}

/// As dungeon_workspace_size, for dungeon_route.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_route_workspace_size(rows: usize, cols: usize) -> usize {
    check::workspace_bytes(route_workspace_len(rows, cols))
}

/// A static English description of any status value. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_status_message(status: dungeon_status) -> *const c_char {
    let otherwise = if status == DUNGEON_OK { c"success" } else { c"unknown status" };
    Error::from_code(status).map_or(otherwise, Error::message).as_ptr()
}

/// The linked library's version, as a static string "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The back end that DUNGEON_BACKEND_AUTO picks here: "scalar", "avx2", "avx512" or "neon".
#[unsafe(no_mangle)]
pub extern "C" fn dungeon_backend_name() -> *const c_char {
    Backend::Auto.name().as_ptr()
}
