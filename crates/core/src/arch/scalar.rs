//! No vectors, which leaves all work to the scalar kernel.

use super::{Cpu, InstructionSet, Task, Width};

pub struct Scalar;

impl InstructionSet for Scalar {
    #[inline(always)]
    fn detect(_: Cpu) -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn run<T: Task>(self, _: Width, _: T) -> Option<T::Output> {
        None
    }
}
