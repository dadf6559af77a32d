//! NEON. This module is built only for targets whose every CPU has it.

use crate::kernel::simd::{Quad, Simd};
use core::arch::{aarch64::*, asm};
use core::mem::transmute;

#[derive(Clone, Copy)]
pub struct Neon;

impl Simd for Neon {
    const LANES: usize = 4;
    type V = int32x4_t;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    intrinsics! {
        fn splat(value: i32) -> int32x4_t { vdupq_n_s32(value) }
        fn join(quad: impl Fn(usize) -> Quad) -> int32x4_t { transmute::<Quad, int32x4_t>(quad(0)) }
        fn sub(a: int32x4_t, b: int32x4_t) -> int32x4_t { vsubq_s32(a, b) }
        fn abs(a: int32x4_t) -> int32x4_t { vabsq_s32(a) }
        fn min(a: int32x4_t, b: int32x4_t) -> int32x4_t { vminq_s32(a, b) }
        fn max(a: int32x4_t, b: int32x4_t) -> int32x4_t { vmaxq_s32(a, b) }
        fn min_unsigned(a: int32x4_t, b: int32x4_t) -> int32x4_t {
            vreinterpretq_s32_u32(vminq_u32(vreinterpretq_u32_s32(a), vreinterpretq_u32_s32(b)))
        }
        fn or(a: int32x4_t, b: int32x4_t) -> int32x4_t { vorrq_s32(a, b) }
        fn bits(a: int32x4_t, left: i32, right: i32) -> int32x4_t {
            vshlq_s32(vshlq_s32(a, vdupq_n_s32(left)), vdupq_n_s32(-right))
        }
        fn eq(a: int32x4_t, b: int32x4_t) -> int32x4_t { vreinterpretq_s32_u32(vceqq_s32(a, b)) }
        fn if_negative(test: int32x4_t, a: int32x4_t, b: int32x4_t) -> int32x4_t { vbslq_s32(vcltzq_s32(test), a, b) }
        fn any_negative(a: int32x4_t) -> bool { vminvq_s32(a) < 0 }
        fn shift_in(a: int32x4_t, first: i32) -> int32x4_t { vextq_s32::<3>(vdupq_n_s32(first), a) }
        fn transpose(rows: [int32x4_t; 4]) -> [int32x4_t; 4] {
            let [a, b, c, d] = rows;
            let (ac0, ac1, bd0, bd1) = (vzip1q_s32(a, c), vzip2q_s32(a, c), vzip1q_s32(b, d), vzip2q_s32(b, d));
            [vzip1q_s32(ac0, bd0), vzip2q_s32(ac0, bd0), vzip1q_s32(ac1, bd1), vzip2q_s32(ac1, bd1)]
        }
        fn prefetch(address: *const u8) -> () {
            asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        }
    }
}
