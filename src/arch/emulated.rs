//! Sixteen lanes in a plain array, so that every machine tests the kernel at AVX-512's width.

use crate::kernel::simd::{Quad, Simd};
use core::array::from_fn;

#[derive(Clone, Copy)]
pub struct Emulated;

type V = [i32; 16];

impl Simd for Emulated {
    const LANES: usize = 16;
    type V = V;

    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
    fn splat(self, value: i32) -> V {
        [value; 16]
    }
    fn join(self, quad: impl Fn(usize) -> Quad) -> V {
        from_fn(|i| quad(i / 4)[i % 4])
    }
    fn sub(self, a: V, b: V) -> V {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }
    fn abs(self, a: V) -> V {
        a.map(i32::wrapping_abs)
    }
    fn min(self, a: V, b: V) -> V {
        from_fn(|i| a[i].min(b[i]))
    }
    fn max(self, a: V, b: V) -> V {
        from_fn(|i| a[i].max(b[i]))
    }
    fn min_unsigned(self, a: V, b: V) -> V {
        from_fn(|i| (a[i] as u32).min(b[i] as u32) as i32)
    }
    fn or(self, a: V, b: V) -> V {
        from_fn(|i| a[i] | b[i])
    }
    fn bits(self, a: V, left: i32, right: i32) -> V {
        a.map(|lane| (lane << left) >> right)
    }
    fn eq(self, a: V, b: V) -> V {
        from_fn(|i| -i32::from(a[i] == b[i]))
    }
    fn if_negative(self, test: V, a: V, b: V) -> V {
        from_fn(|i| if test[i] < 0 { a[i] } else { b[i] })
    }
    fn any_negative(self, a: V) -> bool {
        a.iter().any(|&lane| lane < 0)
    }
    fn shift_in(self, a: V, first: i32) -> V {
        from_fn(|i| if i == 0 { first } else { a[i - 1] })
    }
    fn transpose(self, rows: [V; 4]) -> [V; 4] {
        from_fn(|col| from_fn(|i| rows[i % 4][i / 4 * 4 + col]))
    }
    fn prefetch(self, _: *const u8) {}
}
