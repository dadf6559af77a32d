//! The code that runs the recurrence: exactly in 64 bits, or in 32-bit SIMD lanes that report
//! when they were not enough.

// A build with no SIMD back end uses `scalar` alone.
#![cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]

/// A closure that is certain to be inlined, and so is compiled for its caller's instruction set.
macro_rules! inlined {
    ($closure:expr) => {
        core::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}

/// Evaluates `$body` inside `Simd::run`. Passed through `inlined!`, the closure would be called by
/// way of a shim that is not inlined.
macro_rules! run {
    ($simd:expr, $body:expr) => {
        $simd.run(
            #[inline(always)]
            move || $body,
        )
    };
}

mod block;
mod cells;
pub mod lanes;
pub mod scalar;
pub mod simd;
mod strip;
pub mod vector;
mod window;
