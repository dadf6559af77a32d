//! The least HP with which a knight can cross a grid, behind a C ABI.
//!
//! `include/dungeon.h` is the reference manual, and `docs/architecture.md` the map of this crate.

#![no_std]

// Tests and debug builds unwind, which takes `std`. Release builds abort and link only `core`.
#[cfg(any(feature = "std", panic = "unwind"))]
extern crate std;

mod arch;
mod area;
mod batch;
mod error;
mod ffi;
mod kernel;
mod map;
mod platform;
mod route;
mod rules;
mod solve;
mod sweep;
mod threads;
mod tile;
mod workspace;

pub use ffi::*;
