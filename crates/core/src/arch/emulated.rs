//! Lanes in plain arrays, so that every machine tests the kernel at AVX-512's widths and at NEON's.

use super::{Task, Width};
use crate::cell::Cell;
use crate::kernel::simd::vector::{Lane, Simd};
use core::{array::from_fn, marker::PhantomData};

pub fn run<T: Task>(width: Width, task: T) -> Option<T::Output> {
    match width {
        Width::Few => task.run(Emulated::<i32, 4>(PhantomData)),
        Width::Many => task.run(Emulated::<i32, 16>(PhantomData)),
        Width::Wide => task.run(Emulated::<i64, 8, 4>(PhantomData)),
    }
}

#[derive(Clone, Copy)]
struct Emulated<L, const N: usize, const FEW: usize = 8>(PhantomData<L>);

/// Holds the kernel to the range in which AVX2 can compare 64-bit lanes.
fn comparable<L: Lane>(lane: L) -> L {
    assert!(L::BITS == 32 || (1 << 52..i64::MAX - (1 << 52)).contains(&lane.into()));
    lane
}

// SAFETY: a vector is an array of its lanes.
unsafe impl<L: Lane, const N: usize, const FEW: usize> Simd for Emulated<L, N, FEW> {
    const LANES: usize = N;
    type Lane = L;
    type V = [L; N];
    type Mask = [bool; N];
    type Narrow = Emulated<i32, N>;
    type Wide = Emulated<i64, 8, 4>;
    type Few = Emulated<L, FEW, FEW>;

    fn narrow(self) -> Self::Narrow {
        Emulated(PhantomData)
    }

    fn wide(self) -> Self::Wide {
        Emulated(PhantomData)
    }

    fn few(self) -> Self::Few {
        Emulated(PhantomData)
    }

    #[inline(never)]
    fn run<R, F: FnOnce() -> R>(self, work: F) -> R {
        work()
    }
    fn splat(self, value: L) -> [L; N] {
        [value; N]
    }
    fn join(self, quad: impl Fn(usize) -> [i32; 4]) -> [L; N] {
        from_fn(|i| L::wrap(quad(i / 4)[i % 4].into()))
    }
    unsafe fn load<T: Cell>(self, cells: *const T) -> [[L; N]; 2] {
        // SAFETY: as promised by the caller.
        [0, 32].map(|shift| from_fn(|i| L::wrap(unsafe { cells.add(i).read() }.into() >> shift)))
    }
    fn mul(self, a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| L::wrap(i32::try_from(a[i].into() * b[i].into()).unwrap().into()))
    }
    fn reverse(self, a: [L; N]) -> [L; N] {
        from_fn(|i| a[N - 1 - i])
    }
    fn sub(self, a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| L::wrap(a[i].into().wrapping_sub(b[i].into())))
    }
    fn min(self, a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| comparable(a[i]).min(comparable(b[i])))
    }
    fn max(self, a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| comparable(a[i]).max(comparable(b[i])))
    }
    fn or(self, a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| L::wrap(a[i].into() | b[i].into()))
    }
    fn greater(self, a: [L; N], b: [L; N]) -> [bool; N] {
        from_fn(|i| a[i] > b[i])
    }
    fn equal(self, a: [L; N], b: [L; N]) -> [bool; N] {
        from_fn(|i| a[i] == b[i])
    }
    fn select(self, mask: [bool; N], a: [L; N], b: [L; N]) -> [L; N] {
        from_fn(|i| if mask[i] { a[i] } else { b[i] })
    }
    fn bits(self, mask: [bool; N]) -> u32 {
        (0..N).map(|i| u32::from(mask[i]) << i).sum()
    }
    fn shift_in(self, a: [L; N], first: L) -> [L; N] {
        from_fn(|i| if i == 0 { first } else { a[i - 1] })
    }
    fn transpose(self, rows: [[L; N]; 4]) -> [[L; N]; 4] {
        from_fn(|col| from_fn(|i| rows[i % 4][i / 4 * 4 + col]))
    }
}
