//! The recurrence in SIMD lanes. `strip.rs` is the kernel, and opens with an outline of it.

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

pub mod batch;
pub mod broad;
mod chunks;
mod copies;
mod edge;
mod feed;
mod lanes;
mod near;
pub mod packed;
pub mod panel;
mod piece;
mod prefetch;
mod record;
pub mod relay;
mod repack;
pub mod route;
mod shape;
mod shift;
pub mod side;
pub mod small;
pub mod source;
mod stage;
mod step;
mod strip;
mod strips;
pub mod table;
pub mod tile;
pub mod vector;
pub mod window;
