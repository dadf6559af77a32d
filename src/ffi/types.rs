//! The constants and structs of the C interface. Their comments go into the header.

#![allow(non_camel_case_types)]

use core::ffi::c_void;

/// DUNGEON_OK or a DUNGEON_ERR_ code. Not an enum, so that -fshort-enums cannot change it.
pub type dungeon_status = i32;

/// Success.
pub const DUNGEON_OK: i32 = 0;
/// The map, its cells or an output is NULL.
pub const DUNGEON_ERR_NULL_POINTER: i32 = 1;
/// rows or cols is 0.
pub const DUNGEON_ERR_EMPTY: i32 = 2;
/// rows + cols exceeds 2^31, or the input or the output spans more than PTRDIFF_MAX bytes.
pub const DUNGEON_ERR_TOO_LARGE: i32 = 3;
/// The answer of dungeon_min_hp, or a 64-bit cell other than a wall, does not fit in int32_t.
pub const DUNGEON_ERR_OVERFLOW: i32 = 4;
/// Scratch memory could not be allocated.
pub const DUNGEON_ERR_OUT_OF_MEMORY: i32 = 5;
/// An output array or the workspace is too small.
pub const DUNGEON_ERR_BUFFER_TOO_SMALL: i32 = 6;
/// An unknown cell size, flag or back end; a stride of 0 along a dimension longer than 1; a
/// negative max_hp; a bad struct_size; or an edge value out of range.
pub const DUNGEON_ERR_INVALID_ARGUMENT: i32 = 7;
/// The cells, a stride or an output is not aligned for its type.
pub const DUNGEON_ERR_MISALIGNED: i32 = 8;
/// Walls or max_hp leave no route.
pub const DUNGEON_ERR_NO_ROUTE: i32 = 9;
/// This CPU or build lacks the requested back end.
pub const DUNGEON_ERR_UNSUPPORTED: i32 = 10;

/// A cell that holds its type's lowest value (-128 for int8_t) cannot be entered.
pub const DUNGEON_FLAG_WALLS: u32 = 1;

/// The fastest back end that this CPU has.
pub const DUNGEON_BACKEND_AUTO: u32 = 0;
/// No SIMD. Always available.
pub const DUNGEON_BACKEND_SCALAR: u32 = 1;
/// x86 with AVX2.
pub const DUNGEON_BACKEND_AVX2: u32 = 2;
/// x86 with AVX-512F.
pub const DUNGEON_BACKEND_AVX512: u32 = 3;
/// 64-bit Arm.
pub const DUNGEON_BACKEND_NEON: u32 = 4;

/// A view of cells that the caller owns. Cell (i, j) lies i * row_stride + j * col_stride bytes
/// from `cells`. No call copies the map or keeps a pointer to it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dungeon_map {
    /// The top-left cell.
    pub cells: *const c_void,
    pub rows: usize,
    pub cols: usize,
    /// In bytes, as in NumPy. May be negative. Ignored if there is one row.
    pub row_stride: isize,
    /// In bytes. May be negative. Ignored if there is one column.
    pub col_stride: isize,
    /// 1, 2, 4 or 8: cells are signed integers of that many bytes. 8-byte cells must hold values
    /// that fit in int32_t, or walls.
    pub cell_size: usize,
}

/// Start from DUNGEON_OPTIONS_INIT. A NULL pointer in place of options means all defaults.
///
/// New options go at the end, and the struct has no padding on any target. A struct from an older
/// program keeps working. A longer one works if its extra bytes are zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct dungeon_options {
    /// sizeof(dungeon_options).
    pub struct_size: u32,
    /// 0 or DUNGEON_FLAG_WALLS.
    pub flags: u32,
    /// Use at most this many threads, the caller's included. 0 or 1 means the calling thread only.
    /// Fewer are used for small work, and never more than there are CPUs.
    pub threads: u32,
    /// A DUNGEON_BACKEND_ constant.
    pub backend: u32,
    /// HP never exceeds this, at the start or after a potion, so any need above it is infinite.
    /// 0 means no cap.
    pub max_hp: i64,
    /// Scratch memory of any alignment, or NULL to let the library allocate. With a workspace a
    /// call allocates nothing and starts no thread.
    pub workspace: *mut c_void,
    /// In bytes: at least what the call's workspace size function returns. Ignored without a
    /// workspace.
    pub workspace_size: usize,
}

impl Default for dungeon_options {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            flags: 0,
            threads: 0,
            backend: DUNGEON_BACKEND_AUTO,
            max_hp: 0,
            workspace: core::ptr::null_mut(),
            workspace_size: 0,
        }
    }
}
