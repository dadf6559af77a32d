//! NEON: four 32-bit lanes, or four 64-bit ones in two registers. This module is built only for targets whose every CPU has it.

use super::{Cpu, InstructionSet, Task, Width};
use crate::cell::Cell;
use crate::kernel::simd::vector::Simd;
use core::arch::aarch64::*;
use core::mem::transmute;

#[derive(Clone, Copy)]
pub struct Neon;
#[derive(Clone, Copy)]
pub struct Wide;

impl InstructionSet for Neon {
    #[inline(always)]
    fn detect(_: Cpu) -> Option<Self> {
        Some(Self)
    }

    #[inline(always)]
    fn run<T: Task>(self, width: Width, task: T) -> Option<T::Output> {
        if width == Width::Wide { task.run(Wide) } else { task.run(self) }
    }
}

// SAFETY: `int32x4_t` is four `i32`.
unsafe impl Simd for Neon {
    const LANES: usize = 4;
    type Lane = i32;
    type V = int32x4_t;
    type Mask = uint32x4_t;
    type Narrow = Self;
    type Wide = Wide;
    type Few = Self;

    #[inline(always)]
    fn narrow(self) -> Self {
        self
    }

    #[inline(always)]
    fn wide(self) -> Wide {
        Wide
    }

    #[inline(always)]
    fn few(self) -> Self {
        self
    }

    #[inline(never)]
    fn run<R, F: FnOnce() -> R>(self, work: F) -> R {
        work()
    }

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [int32x4_t; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads four cells.
        unsafe {
            match size_of::<T>() {
                1 => {
                    let bytes = vcreate_s8(cells.cast::<u32>().read_unaligned().into());
                    [vmovl_s16(vget_low_s16(vmovl_s8(bytes))); 2]
                }
                2 => [vmovl_s16(vld1_s16(cells.cast())); 2],
                4 => [vld1q_s32(cells.cast()); 2],
                _ => transmute::<int32x4x2_t, [int32x4_t; 2]>(vld2q_s32(cells.cast())),
            }
        }
    }

    intrinsics! {
        fn mul(a: int32x4_t, b: int32x4_t) -> int32x4_t { vmulq_s32(a, b) }
        fn reverse(a: int32x4_t) -> int32x4_t { vrev64q_s32(vextq_s32::<2>(a, a)) }
        fn splat(value: i32) -> int32x4_t { vdupq_n_s32(value) }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> int32x4_t { transmute::<[i32; 4], int32x4_t>(quad(0)) }
        fn sub(a: int32x4_t, b: int32x4_t) -> int32x4_t { vsubq_s32(a, b) }
        fn min(a: int32x4_t, b: int32x4_t) -> int32x4_t { vminq_s32(a, b) }
        fn max(a: int32x4_t, b: int32x4_t) -> int32x4_t { vmaxq_s32(a, b) }
        fn max_unsigned(a: int32x4_t, b: int32x4_t) -> int32x4_t {
            vreinterpretq_s32_u32(vmaxq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)))
        }
        fn or(a: int32x4_t, b: int32x4_t) -> int32x4_t { vorrq_s32(a, b) }
        fn greater(a: int32x4_t, b: int32x4_t) -> uint32x4_t { vcgtq_s32(a, b) }
        fn equal(a: int32x4_t, b: int32x4_t) -> uint32x4_t { vceqq_s32(a, b) }
        fn select(mask: uint32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t { vbslq_s32(mask, a, b) }
        fn bits(mask: uint32x4_t) -> u32 { vaddvq_u32(vandq_u32(mask, transmute::<[u32; 4], uint32x4_t>([1, 2, 4, 8]))) }
        fn shift_in(a: int32x4_t, first: i32) -> int32x4_t { vextq_s32::<3>(vdupq_n_s32(first), a) }
        fn transpose(rows: [int32x4_t; 4]) -> [int32x4_t; 4] {
            let [a, b, c, d] = rows;
            let (ac0, ac1, bd0, bd1) = (vzip1q_s32(a, c), vzip2q_s32(a, c), vzip1q_s32(b, d), vzip2q_s32(b, d));
            [vzip1q_s32(ac0, bd0), vzip2q_s32(ac0, bd0), vzip1q_s32(ac1, bd1), vzip2q_s32(ac1, bd1)]
        }
    }
}

type Pair = [int64x2_t; 2];

// SAFETY: a `Pair` is four `i64`.
unsafe impl Simd for Wide {
    const LANES: usize = 4;
    type Lane = i64;
    type V = Pair;
    type Mask = [uint64x2_t; 2];
    type Narrow = Neon;
    type Wide = Self;
    type Few = Self;

    #[inline(always)]
    fn narrow(self) -> Neon {
        Neon
    }

    #[inline(always)]
    fn wide(self) -> Self {
        self
    }

    #[inline(always)]
    fn few(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<R, F: FnOnce() -> R>(self, work: F) -> R {
        Simd::run(Neon, work)
    }

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [Pair; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads four cells.
        [unsafe {
            if size_of::<T>() == 8 {
                cells.cast::<Pair>().read_unaligned()
            } else {
                let [narrow, _] = Neon.load(cells);
                [vmovl_s32(vget_low_s32(narrow)), vmovl_high_s32(narrow)]
            }
        }; 2]
    }

    intrinsics! {
        fn splat(value: i64) -> Pair { [vdupq_n_s64(value); 2] }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> Pair {
            let cells = transmute::<[i32; 4], int32x4_t>(quad(0));
            [vmovl_s32(vget_low_s32(cells)), vmovl_high_s32(cells)]
        }
        fn mul(a: Pair, b: Pair) -> Pair { [0, 1].map(|i| vmull_s32(vmovn_s64(a[i]), vmovn_s64(b[i]))) }
        fn sub(a: Pair, b: Pair) -> Pair { [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1])] }
        fn min(a: Pair, b: Pair) -> Pair {
            [0, 1].map(|i| vreinterpretq_s64_f64(vminq_f64(vreinterpretq_f64_s64(a[i]), vreinterpretq_f64_s64(b[i]))))
        }
        fn max(a: Pair, b: Pair) -> Pair {
            [0, 1].map(|i| vreinterpretq_s64_f64(vmaxq_f64(vreinterpretq_f64_s64(a[i]), vreinterpretq_f64_s64(b[i]))))
        }
        fn or(a: Pair, b: Pair) -> Pair { [vorrq_s64(a[0], b[0]), vorrq_s64(a[1], b[1])] }
        fn greater(a: Pair, b: Pair) -> Self::Mask { [vcgtq_s64(a[0], b[0]), vcgtq_s64(a[1], b[1])] }
        fn equal(a: Pair, b: Pair) -> Self::Mask { [vceqq_s64(a[0], b[0]), vceqq_s64(a[1], b[1])] }
        fn select(mask: Self::Mask, a: Pair, b: Pair) -> Pair {
            [vbslq_s64(mask[0], a[0], b[0]), vbslq_s64(mask[1], a[1], b[1])]
        }
        fn bits(mask: Self::Mask) -> u32 { Neon.bits(vcombine_u32(vmovn_u64(mask[0]), vmovn_u64(mask[1]))) }
        fn shift_in(a: Pair, first: i64) -> Pair { [vextq_s64::<1>(vdupq_n_s64(first), a[0]), vextq_s64::<1>(a[0], a[1])] }
        fn reverse(a: Pair) -> Pair { [vextq_s64::<1>(a[1], a[1]), vextq_s64::<1>(a[0], a[0])] }
        fn transpose(rows: [Pair; 4]) -> [Pair; 4] {
            let [a, b, c, d] = rows;
            [
                [vzip1q_s64(a[0], b[0]), vzip1q_s64(c[0], d[0])], [vzip2q_s64(a[0], b[0]), vzip2q_s64(c[0], d[0])],
                [vzip1q_s64(a[1], b[1]), vzip1q_s64(c[1], d[1])], [vzip2q_s64(a[1], b[1]), vzip2q_s64(c[1], d[1])],
            ]
        }
    }
}
