//! The optional rules, and how a call may use the machine.

use crate::arch::Backend;

/// The optional rules, and how a call may use the machine. The default is the plain puzzle on one
/// thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(crate) walls: bool,
    pub(crate) max_hp: Option<i64>,
    pub(crate) threads: usize,
    pub(crate) backend: Backend,
}

impl Options {
    /// The default.
    #[inline]
    pub const fn new() -> Self {
        Self { walls: false, max_hp: None, threads: 0, backend: Backend::Auto }
    }

    /// Whether a cell that holds [`Cell::WALL`](crate::Cell::WALL) cannot be entered.
    #[inline]
    pub const fn walls(self, walls: bool) -> Self {
        Self { walls, ..self }
    }

    /// HP never exceeds this, at the start or after a potion. It must be at least 1.
    #[inline]
    pub const fn max_hp(self, max_hp: Option<i64>) -> Self {
        Self { max_hp, ..self }
    }

    /// Use at most this many threads, the caller's included. Fewer are used for small work, and
    /// never more than the process has CPUs for. None outlives a call.
    #[inline]
    pub const fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The instructions to use.
    #[inline]
    pub const fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }
}
