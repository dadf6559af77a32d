//! The least HP with which a knight can cross a grid, behind a C ABI.
//!
//! `include/dungeon.h` is the reference manual, and `docs/architecture.md` the map of this crate.

#![no_std]

// Tests and debug builds unwind, which takes `std`. Release builds abort and link only `core`.
#[cfg(any(feature = "std", panic = "unwind"))]
extern crate std;

// The Python build runs cbindgen on the whole crate, which would export these modules' constants.
/// cbindgen:ignore
mod arch;
mod area;
mod batch;
mod error;
mod ffi;
/// cbindgen:ignore
mod kernel;
/// cbindgen:ignore
mod map;
/// cbindgen:ignore
mod platform;
mod route;
/// cbindgen:ignore
mod rules;
mod solve;
mod sweep;
mod threads;
/// cbindgen:ignore
mod tile;
/// cbindgen:ignore
mod workspace;

pub use ffi::*;
