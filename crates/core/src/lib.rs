//! The least HP with which a knight can cross a grid.
//!
//! He moves right or down from the top-left cell to the bottom-right one. Each cell that he enters,
//! the first and last included, adds its value to his HP, which must stay at least 1. The HP that he
//! needs on entering a cell is its *need*.
//!
//! ```
//! let cells = [-2, -3, 3, -5, -10, 1, 0, 30, -5];
//! assert_eq!(dungeon_core::min_hp(&cells, 3, 3), Ok(7));
//! ```
//!
//! A [`Solver`] also gives routes, tables, the largest gain and the reach of a given HP, for a
//! [`Map`] of any strides or a [`Batch`] of them. [`Options`] add walls, an HP cap and threads.
//!
//! Every result is exact, and no argument makes a call panic. The crate is `no_std`, and has no
//! features, no panic handler and no need of a global allocator.
//!
//! # Memory
//!
//! Scratch comes from the stack up to a short side of 256, or 64 on bare metal, and beyond that from
//! the system's heap. A route needs the heap sooner: from 65 x 65, or 17 x 17 on bare metal.
//! WebAssembly and bare metal have none. There, give the solver a
//! [workspace](Solver::with_workspace) for larger maps, or it fails with [`Error::OutOfMemory`].

#![no_std]
#![warn(missing_docs)]

#[cfg(test)]
extern crate std;

mod arch;
mod area;
mod batch;
mod calls;
mod cell;
mod error;
mod hints;
mod kernel;
mod layout;
mod map;
mod options;
mod plan;
mod platform;
mod rules;
mod solver;
mod sweep;
mod workspace;

pub use arch::Backend;
pub use batch::Batch;
pub use cell::Cell;
pub use error::{Error, Result};
pub use layout::MAX_SIDES;
pub use map::Map;
pub use options::Options;
pub use rules::NO_WAY;
pub use solver::{Solver, is_edge_value, is_hp_value, min_hp, route_workspace_len, workspace_len};
pub use workspace::Slot;
// For the C library alone.
#[doc(hidden)]
pub use {
    hints::{apart, pinned, seldom},
    kernel::narrow::{FEW_COLS, THIN_COLS, table_of_row_or_rows},
};
