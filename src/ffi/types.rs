//! The constants and structs of the C interface. Their comments go into the header.

#![allow(non_camel_case_types)]

use core::ffi::c_void;

// The statuses and back ends, which build.rs takes from the core's lists.
include!(concat!(env!("OUT_DIR"), "/constants.rs"));

/// DUNGEON_OK or a DUNGEON_ERR_ code. Not an enum, so that -fshort-enums cannot change it.
pub type dungeon_status = i32;

/// A cell that holds its type's lowest value (-128 for int8_t) cannot be entered.
pub const DUNGEON_FLAG_WALLS: u32 = 1;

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
    /// Fewer are used for small work, and never more than the process has CPUs for, by its affinity
    /// and, on Linux, by the quota that /proc/self/cgroup and /sys/fs/cgroup give.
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
