//! Each call as an arrangement of tiles and sweeps.

pub mod band;
pub mod batch;
pub mod route;
mod shortcut;
pub mod solve;
pub mod table;
