//! The code that runs the recurrence: one cell at a time, or in SIMD lanes that report when they
//! were not enough.

pub mod convert;
pub mod in_edge;
pub mod in_table;
pub mod lean;
pub mod narrow;
mod pass;
pub mod scalar;
// A build with no SIMD back end uses `scalar` alone.
#[cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]
pub mod simd;
mod stagger;
pub mod stairs;
mod step;
#[cfg(test)]
pub mod tests;
pub mod tile;
mod value_step;
