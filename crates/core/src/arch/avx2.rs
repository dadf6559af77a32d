//! AVX2: eight 32-bit lanes, or four 64-bit ones.

use super::{Cpu, InstructionSet, Task, Width};
use crate::cell::Cell;
use crate::hints::{four, inlined, unrolled};
use crate::kernel::simd::vector::{Quad, Simd};
#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::mem::transmute;

#[derive(Clone, Copy)]
pub struct Avx2(());
#[derive(Clone, Copy)]
pub struct Wide(());

impl From<super::avx512::Avx512> for Avx2 {
    #[inline(always)]
    fn from(_: super::avx512::Avx512) -> Self {
        Self(())
    }
}

impl From<super::avx512::Wide> for Wide {
    #[inline(always)]
    fn from(_: super::avx512::Wide) -> Self {
        Self(())
    }
}

impl InstructionSet for Avx2 {
    #[inline(always)]
    fn detect(cpu: Cpu) -> Option<Self> {
        cpu.has_avx2().then_some(Self(()))
    }

    #[inline(always)]
    fn run<T: Task>(self, width: Width, task: T) -> Option<T::Output> {
        if width == Width::Wide { task.run(Wide(())) } else { task.run(self) }
    }
}

/// Keeps the compiler from merging two shuffles into `vpermd`, which takes twice as long on AMD.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut a: __m256i) -> __m256i {
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(ymm_reg) a, options(pure, nomem, nostack, preserves_flags))
    };
    a
}

// SAFETY: `__m256i` is eight `i32`.
unsafe impl Simd for Avx2 {
    const LANES: usize = 8;
    type Lane = i32;
    type V = __m256i;
    type Mask = __m256i;

    x86_methods!("avx2", Avx2, Self, _mm256_stream_si256);

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [__m256i; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads eight cells.
        unsafe {
            match size_of::<T>() {
                1 => [_mm256_cvtepi8_epi32(_mm_loadu_si64(cells.cast())); 2],
                2 => [_mm256_cvtepi16_epi32(_mm_loadu_si128(cells.cast())); 2],
                4 => [_mm256_loadu_si256(cells.cast()); 2],
                _ => {
                    let (a, b) =
                        (_mm256_loadu_ps(cells.cast()), _mm256_loadu_ps(cells.add(4).cast()));
                    let (low, high) =
                        (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xDD>(a, b));
                    let (low, high) = (_mm256_castps_si256(low), _mm256_castps_si256(high));
                    [_mm256_permute4x64_epi64::<0xD8>(low), _mm256_permute4x64_epi64::<0xD8>(high)]
                }
            }
        }
    }

    intrinsics! {
        fn mul(a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi32(a, b) }
        fn reverse(a: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(a, _mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7)) }
        fn splat(value: i32) -> __m256i { _mm256_set1_epi32(value) }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> __m256i {
            _mm256_setr_m128i(transmute::<[i32; 4], __m128i>(quad(0)), transmute::<[i32; 4], __m128i>(quad(1)))
        }
        fn sub(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn min(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epi32(a, b) }
        fn max(a: __m256i, b: __m256i) -> __m256i { _mm256_max_epi32(a, b) }
        fn max_unsigned(a: __m256i, b: __m256i) -> __m256i { _mm256_max_epu32(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn greater(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpgt_epi32(a, b) }
        fn equal(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi32(a, b) }
        fn select(mask: __m256i, a: __m256i, b: __m256i) -> __m256i { _mm256_blendv_epi8(b, a, mask) }
        fn select_by_sign(sign: __m256i, a: __m256i, b: __m256i) -> __m256i {
            _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(b), _mm256_castsi256_ps(a), _mm256_castsi256_ps(sign)))
        }
        fn only(mask: __m256i, a: __m256i) -> __m256i { _mm256_and_si256(mask, a) }
        fn except(mask: __m256i, a: __m256i) -> __m256i { _mm256_andnot_si256(mask, a) }
        fn bits(mask: __m256i) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u32 }
        fn shift_in(a: __m256i, first: i32) -> __m256i {
            let carry = _mm256_inserti128_si256::<1>(_mm256_set1_epi32(first), _mm256_castsi256_si128(a));
            _mm256_alignr_epi8::<12>(a, opaque(carry))
        }
        fn shift_in_low(a: __m256i, first: i32, spare: i32) -> __m256i {
            let carry = _mm256_blend_epi32::<0xF0>(_mm256_set1_epi32(first), _mm256_set1_epi32(spare));
            _mm256_alignr_epi8::<12>(a, opaque(carry))
        }
        fn shift_in_quads(a: __m256i, carry: __m256i) -> __m256i { _mm256_alignr_epi8::<12>(a, carry) }
        // Loads are what limits the kernel, so this makes do with one.
        fn shift_in_four(a: [__m256i; 4], quad: &Quad<Self>) -> [__m256i; 4] {
            let high = opaque(_mm256_castsi128_si256(transmute::<[i32; 4], __m128i>(*quad)));
            let low = opaque(_mm256_slli_si256::<8>(high));
            let firsts = [high, opaque(_mm256_slli_epi64::<32>(high)), low, opaque(_mm256_slli_epi64::<32>(low))];
            four(inlined!(|j: usize| {
                let carry = _mm256_inserti128_si256::<1>(firsts[j], _mm256_castsi256_si128(a[j]));
                _mm256_alignr_epi8::<12>(a[j], opaque(carry))
            }))
        }
        fn gather_by_blends(quad: impl Fn(usize) -> [i32; 4]) -> [__m256i; 4] {
            let half = inlined!(|lane| transmute::<[i32; 4], __m128i>(quad(lane)));
            Avx2(()).transpose(four(inlined!(|lane: usize| {
                let high = opaque(_mm256_broadcastsi128_si256(half(lane + 4)));
                _mm256_blend_epi32::<0xF0>(opaque(_mm256_castsi128_si256(half(lane))), high)
            })))
        }
        // Four small cells are loaded into every lane, which takes no shuffle, and blended into their own.
        fn gather_i8(quad: impl Fn(usize) -> [i8; 4]) -> [__m256i; 4] {
            let one = inlined!(|lane| opaque(_mm256_set1_epi32(transmute::<[i8; 4], i32>(quad(lane)))));
            let two = inlined!(|lane: usize| opaque(_mm256_blend_epi32::<0xAA>(one(lane), one(lane + 1))));
            let half = inlined!(|lane: usize| opaque(_mm256_blend_epi32::<0xCC>(two(lane), two(lane + 2))));
            let all = _mm256_blend_epi32::<0xF0>(half(0), half(4));
            let tops = [_mm256_slli_epi32::<24>(all), _mm256_slli_epi32::<16>(all), _mm256_slli_epi32::<8>(all), all];
            four(inlined!(|col: usize| _mm256_srai_epi32::<24>(tops[col])))
        }
        fn gather_i16(quad: impl Fn(usize) -> [i16; 4]) -> [__m256i; 4] {
            let one = inlined!(|lane| opaque(_mm256_set1_epi64x(transmute::<[i16; 4], i64>(quad(lane)))));
            let two = inlined!(|lane: usize| opaque(_mm256_blend_epi32::<0xCC>(one(lane), one(lane + 1))));
            let half = inlined!(|lane: usize| _mm256_blend_epi32::<0xF0>(two(lane), two(lane + 4)));
            // These have two columns each. A product with 1 widens the first.
            let (pairs, first) = (Avx2(()).unzip(half(0), half(2)), opaque(_mm256_set1_epi32(1)));
            four(inlined!(|col: usize| match col % 2 {
                0 => _mm256_madd_epi16(pairs[col / 2], first),
                _ => _mm256_srai_epi32::<16>(pairs[col / 2]),
            }))
        }
        fn gather_i64(quad: impl Fn(usize) -> [i64; 4], alarm: &mut __m256i) -> [__m256i; 4] {
            let quad = inlined!(|lane| transmute::<[i64; 4], __m256i>(quad(lane)));
            // A cell fits in 32 bits if its high half repeats the sign of its low one.
            let two = inlined!(|lane: usize| {
                let [low, high] = Avx2(()).unzip(quad(lane), quad(lane + 1));
                (low, _mm256_xor_si256(high, _mm256_srai_epi32::<31>(low)))
            });
            let half = inlined!(|lane: usize| {
                let ((a, misfits), (b, more)) = (two(lane), two(lane + 2));
                (Avx2(()).unzip(a, b), _mm256_or_si256(misfits, more))
            });
            let ((a, misfits), (b, more)) = (half(0), half(4));
            let fits = _mm256_cmpeq_epi32(_mm256_or_si256(misfits, more), _mm256_setzero_si256());
            *alarm = _mm256_or_si256(*alarm, _mm256_cmpeq_epi32(fits, _mm256_setzero_si256()));
            four(inlined!(|col: usize| match col / 2 {
                0 => _mm256_permute2x128_si256::<0x20>(a[col % 2], b[col % 2]),
                _ => _mm256_permute2x128_si256::<0x31>(a[col % 2], b[col % 2]),
            }))
        }
        // Two lanes at a time are transposed as one, and parting them widens them.
        fn scatter(vectors: [__m256i; 4], quad: impl Fn(usize, [i64; 4])) -> () {
            let pairs = Wide(()).transpose(vectors);
            unrolled!(4, |pair: usize| {
                let both = opaque(pairs[pair]);
                let even = _mm256_blend_epi32::<0xAA>(both, _mm256_setzero_si256());
                quad(2 * pair, transmute::<__m256i, [i64; 4]>(even));
                quad(2 * pair + 1, transmute::<__m256i, [i64; 4]>(_mm256_srli_epi64::<32>(both)));
            });
        }
        fn transpose(rows: [__m256i; 4]) -> [__m256i; 4] {
            let [a, b, c, d] = rows;
            let (ab0, ab1) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd0, cd1) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(ab0, cd0), _mm256_unpackhi_epi64(ab0, cd0),
                _mm256_unpacklo_epi64(ab1, cd1), _mm256_unpackhi_epi64(ab1, cd1),
            ]
        }
    }
}

impl Avx2 {
    intrinsics! {
        // In each half, the even lanes of `a` and then of `b`, and likewise the odd ones.
        fn unzip(a: __m256i, b: __m256i) -> [__m256i; 2] {
            let (a, b) = (_mm256_castsi256_ps(opaque(a)), _mm256_castsi256_ps(opaque(b)));
            let (even, odd) = (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xDD>(a, b));
            [opaque(_mm256_castps_si256(even)), opaque(_mm256_castps_si256(odd))]
        }
    }
}

// SAFETY: `__m256i` is four `i64`.
unsafe impl Simd for Wide {
    const LANES: usize = 4;
    type Lane = i64;
    type V = __m256i;
    type Mask = __m256i;

    x86_methods!("avx2", Avx2, Self, _mm256_stream_si256);

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [__m256i; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads four cells.
        [unsafe {
            match size_of::<T>() {
                1 => _mm256_cvtepi8_epi64(_mm_loadu_si32(cells.cast())),
                2 => _mm256_cvtepi16_epi64(_mm_loadu_si64(cells.cast())),
                4 => _mm256_cvtepi32_epi64(_mm_loadu_si128(cells.cast())),
                _ => _mm256_loadu_si256(cells.cast()),
            }
        }; 2]
    }

    intrinsics! {
        fn mul(a: __m256i, b: __m256i) -> __m256i { _mm256_mul_epi32(a, b) }
        fn reverse(a: __m256i) -> __m256i { _mm256_permute4x64_epi64::<0x1B>(a) }
        fn splat(value: i64) -> __m256i { _mm256_set1_epi64x(value) }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> __m256i {
            _mm256_cvtepi32_epi64(transmute::<[i32; 4], __m128i>(quad(0)))
        }
        // Transposed before they are widened, the cells never cross between halves, which is slow.
        fn gather(quad: impl Fn(usize) -> [i32; 4]) -> [__m256i; 4] {
            let pair = inlined!(|lane: usize| Avx2(()).join(inlined!(|half| quad(lane + 2 * half))));
            let (even, odd) = (pair(0), pair(1));
            let (low, high) = (_mm256_unpacklo_epi32(even, odd), _mm256_unpackhi_epi32(even, odd));
            let (low, high) = (opaque(low), opaque(high));
            let (low_sign, high_sign) = (_mm256_srai_epi32::<31>(low), _mm256_srai_epi32::<31>(high));
            [
                _mm256_unpacklo_epi32(low, low_sign), _mm256_unpackhi_epi32(low, low_sign),
                _mm256_unpacklo_epi32(high, high_sign), _mm256_unpackhi_epi32(high, high_sign),
            ]
        }
        fn sub(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi64(a, b) }
        // AVX2 has these two only for floating point. Normal numbers raise no exception, in any mode.
        fn min(a: __m256i, b: __m256i) -> __m256i {
            _mm256_castpd_si256(_mm256_min_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)))
        }
        fn max(a: __m256i, b: __m256i) -> __m256i {
            _mm256_castpd_si256(_mm256_max_pd(_mm256_castsi256_pd(a), _mm256_castsi256_pd(b)))
        }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn greater(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpgt_epi64(a, b) }
        fn equal(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi64(a, b) }
        fn select(mask: __m256i, a: __m256i, b: __m256i) -> __m256i { _mm256_blendv_epi8(b, a, mask) }
        fn except(mask: __m256i, a: __m256i) -> __m256i { _mm256_andnot_si256(mask, a) }
        fn bits(mask: __m256i) -> u32 { _mm256_movemask_pd(_mm256_castsi256_pd(mask)) as u32 }
        fn shift_in(a: __m256i, first: i64) -> __m256i {
            let carry = _mm256_inserti128_si256::<1>(_mm256_set1_epi64x(first), _mm256_castsi256_si128(a));
            _mm256_alignr_epi8::<8>(a, opaque(carry))
        }
        fn transpose(rows: [__m256i; 4]) -> [__m256i; 4] {
            let [a, b, c, d] = rows;
            let (ac0, ac1) = (_mm256_permute2x128_si256::<0x20>(a, c), _mm256_permute2x128_si256::<0x31>(a, c));
            let (bd0, bd1) = (_mm256_permute2x128_si256::<0x20>(b, d), _mm256_permute2x128_si256::<0x31>(b, d));
            [
                _mm256_unpacklo_epi64(ac0, bd0), _mm256_unpackhi_epi64(ac0, bd0),
                _mm256_unpacklo_epi64(ac1, bd1), _mm256_unpackhi_epi64(ac1, bd1),
            ]
        }
    }
}
