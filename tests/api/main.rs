//! Seeded property tests of the C interface against independent oracles.

// Every `unsafe` here is a call of the C interface.
#![allow(clippy::undocumented_unsafe_blocks)]

mod batches;
mod boundaries;
mod dead_ends;
mod grid;
mod oracle;
mod properties;
mod reach;
mod refusals;
mod shortcut;
mod tables;
mod threads;
