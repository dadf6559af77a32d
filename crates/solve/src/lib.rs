//! The parts of the `dungeon-solve` command. They are a library so that tests and the fuzzer can call
//! them, and are no stable interface.

pub mod args;
mod cells;
mod decode;
pub mod fault;
mod formats;
pub mod found;
mod legend;
mod number;
pub mod report;
mod source;
mod stated;
mod text;

pub use formats::read;
