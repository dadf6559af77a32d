//! The code that runs the recurrence: exactly in 64 bits, or in 32-bit SIMD lanes that report
//! when they were not enough.

// A build with no SIMD back end uses `scalar` alone.
#![cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]

mod block;
mod cells;
pub mod lanes;
pub mod scalar;
pub mod simd;
mod strip;
pub mod vector;
mod window;
