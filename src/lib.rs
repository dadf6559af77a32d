//! The C interface of [`dungeon_core`]: the least HP with which a knight can cross a grid.
//!
//! `include/dungeon.h` is its reference. A Rust program is better served by `dungeon_core` itself,
//! which is safe and brings no panic handler.

#![no_std]

// Tests and debug builds unwind, which takes `std`. Release builds abort and link only `core`.
#[cfg(any(feature = "std", panic = "unwind"))]
extern crate std;

mod ffi;
/// cbindgen:ignore
#[cfg(not(any(feature = "std", panic = "unwind")))]
mod panic;

pub use ffi::*;
