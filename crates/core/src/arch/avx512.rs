//! AVX-512F: sixteen 32-bit lanes, or eight 64-bit ones. Small maps use AVX2's.

use super::{Cpu, InstructionSet, Task, Width, avx2::Avx2, avx2::Wide as Avx2Wide};
use crate::cell::Cell;
use crate::hints::{four, hidden, inlined};
use crate::kernel::simd::vector::Simd;
#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::mem::transmute;

#[derive(Clone, Copy)]
pub struct Avx512(());
#[derive(Clone, Copy)]
pub struct Wide(());

impl InstructionSet for Avx512 {
    #[inline(always)]
    fn detect(cpu: Cpu) -> Option<Self> {
        cpu.has_avx512().then_some(Self(()))
    }

    #[inline(always)]
    fn detect_for_auto(cpu: Cpu) -> Option<Self> {
        cpu.has_full_avx512().then_some(Self(()))
    }

    #[inline(always)]
    fn run<T: Task>(self, width: Width, task: T) -> Option<T::Output> {
        match width {
            Width::Few => task.run(Avx2::from(self)),
            Width::Many => task.run(self),
            Width::Wide => task.run(Wide(())),
        }
    }
}

/// Keeps the compiler from turning a vector of signs into a mask, or shifts into shuffles.
#[inline]
#[target_feature(enable = "avx512f")]
fn opaque(mut a: __m512i) -> __m512i {
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(zmm_reg) a, options(pure, nomem, nostack, preserves_flags))
    };
    a
}

// SAFETY: `__m512i` is sixteen `i32`.
unsafe impl Simd for Avx512 {
    const LANES: usize = 16;
    type Lane = i32;
    type V = __m512i;
    type Mask = __mmask16;

    x86_methods!("avx2,avx512f", Avx512, Avx2, _mm512_stream_si512);

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [__m512i; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads sixteen cells.
        unsafe {
            match size_of::<T>() {
                1 => [_mm512_cvtepi8_epi32(_mm_loadu_si128(cells.cast())); 2],
                2 => [_mm512_cvtepi16_epi32(_mm256_loadu_si256(cells.cast())); 2],
                4 => [_mm512_loadu_si512(cells.cast()); 2],
                _ => {
                    let (a, b) =
                        (_mm512_loadu_si512(cells.cast()), _mm512_loadu_si512(cells.add(8).cast()));
                    let low = self.build(|lane| 2 * lane as i64);
                    let high = self.build(|lane| 2 * lane as i64 + 1);
                    [_mm512_permutex2var_epi32(a, low, b), _mm512_permutex2var_epi32(a, high, b)]
                }
            }
        }
    }

    intrinsics! {
        fn mul(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi32(a, b) }
        fn reverse(a: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(_mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), a)
        }
        fn splat(value: i32) -> __m512i { _mm512_set1_epi32(value) }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> __m512i {
            let first = _mm512_castsi128_si512(transmute::<[i32; 4], __m128i>(quad(0)));
            let two = _mm512_inserti32x4::<1>(first, transmute::<[i32; 4], __m128i>(quad(1)));
            let three = _mm512_inserti32x4::<2>(two, transmute::<[i32; 4], __m128i>(quad(2)));
            _mm512_inserti32x4::<3>(three, transmute::<[i32; 4], __m128i>(quad(3)))
        }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn min(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epi32(a, b) }
        fn max(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epi32(a, b) }
        fn max_or_raise(mask: __mmask16, a: __m512i, b: __m512i, raised: __m512i) -> __m512i {
            _mm512_mask_max_epi32(raised, !mask, a, b)
        }
        fn max_unsigned(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epu32(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn greater(a: __m512i, b: __m512i) -> __mmask16 { _mm512_cmpgt_epi32_mask(a, b) }
        fn equal(a: __m512i, b: __m512i) -> __mmask16 { _mm512_cmpeq_epi32_mask(a, b) }
        fn select(mask: __mmask16, a: __m512i, b: __m512i) -> __m512i { _mm512_mask_blend_epi32(mask, b, a) }
        // On a Zen 5, the wait for a mask register would cost the ruled step up to a sixth of its speed.
        fn select_by_sign(sign: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<0xCA>(opaque(_mm512_srai_epi32::<31>(sign)), a, b)
        }
        fn shift_in(a: __m512i, first: i32) -> __m512i { _mm512_alignr_epi32::<15>(a, _mm512_set1_epi32(first)) }
        // This has half the loads of two gathers.
        fn gather_pair(quads: impl Fn(usize) -> [[i32; 4]; 2]) -> [[__m512i; 4]; 2] {
            let one = inlined!(|lane| transmute::<[[i32; 4]; 2], __m256i>(quads(lane)));
            let two = inlined!(|lane: usize| opaque(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(one(lane)), one(lane + 4))));
            let rows = four(inlined!(|row: usize| {
                let (a, b) = (two(row), two(row + 8));
                [_mm512_shuffle_i32x4::<0x88>(a, b), _mm512_shuffle_i32x4::<0xDD>(a, b)]
            }));
            let half = inlined!(|half: usize| Self(()).transpose(four(inlined!(|row: usize| rows[row][half]))));
            [half(0), half(1)]
        }
        // As with AVX2, four small cells are loaded into every lane. The masks are hidden, or they would become shuffles.
        fn gather_i8(quad: impl Fn(usize) -> [i8; 4]) -> [__m512i; 4] {
            let blend = inlined!(|mask, a, b| _mm512_mask_blend_epi32(hidden(mask) as u16, a, b));
            let one = inlined!(|lane| _mm512_set1_epi32(transmute::<[i8; 4], i32>(quad(lane))));
            let two = inlined!(|lane: usize| blend(0xAAAA, one(lane), one(lane + 1)));
            let quarter = inlined!(|lane: usize| blend(0xCCCC, two(lane), two(lane + 2)));
            let half = inlined!(|lane: usize| blend(0xF0F0, quarter(lane), quarter(lane + 4)));
            let all = blend(0xFF00, half(0), half(8));
            let tops = [_mm512_slli_epi32::<24>(all), _mm512_slli_epi32::<16>(all), _mm512_slli_epi32::<8>(all), all];
            four(inlined!(|col: usize| _mm512_srai_epi32::<24>(tops[col])))
        }
        fn gather_i16(quad: impl Fn(usize) -> [i16; 4]) -> [__m512i; 4] {
            let blend = inlined!(|mask, a, b| _mm512_mask_blend_epi64(hidden(mask) as u8, a, b));
            let one = inlined!(|lane| _mm512_set1_epi64(transmute::<[i16; 4], i64>(quad(lane))));
            let two = inlined!(|lane: usize| blend(0xAA, one(lane), one(lane + 1)));
            let quarter = inlined!(|lane: usize| blend(0xCC, two(lane), two(lane + 4)));
            let half = inlined!(|lane: usize| _mm512_castsi512_ps(blend(0xF0, quarter(lane), quarter(lane + 8))));
            // These have two columns each.
            let (a, b) = (half(0), half(2));
            let left = _mm512_castps_si512(_mm512_shuffle_ps::<0x88>(a, b));
            let right = _mm512_castps_si512(_mm512_shuffle_ps::<0xDD>(a, b));
            let tops = [_mm512_slli_epi32::<16>(left), left, _mm512_slli_epi32::<16>(right), right];
            four(inlined!(|col: usize| _mm512_srai_epi32::<16>(tops[col])))
        }
        fn transpose(rows: [__m512i; 4]) -> [__m512i; 4] {
            let [a, b, c, d] = rows;
            let (ab0, ab1) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let (cd0, cd1) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            [
                _mm512_unpacklo_epi64(ab0, cd0), _mm512_unpackhi_epi64(ab0, cd0),
                _mm512_unpacklo_epi64(ab1, cd1), _mm512_unpackhi_epi64(ab1, cd1),
            ]
        }
    }

    // A Zen 5 gets up to a fifth less from memory if these prefetches lie 8 bytes apart, as the compiler would mostly have
    // them. The choice of registers and the idle prefix make that 9.
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    #[inline(always)]
    unsafe fn prefetch_each<const STEP: usize, const FAR: bool>(
        self,
        base: *const i32,
        offsets: *const i32,
    ) {
        // SAFETY: it reads only those offsets, as the caller allows. A prefetch never faults.
        unsafe {
            core::arch::asm!(
                ".irp lane, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
                r".if \lane % {step} == 0",
                r"{{disp8}} movsxd {offset}, dword ptr [{offsets} + 4 * \lane]",
                ".byte 0x3E",
                "prefetcht{level} [{base} + 4 * {offset}]",
                ".endif",
                ".endr",
                offset = out(reg_abcd) _,
                offsets = in(reg) offsets,
                base = in(reg_abcd) base,
                step = const STEP,
                level = const FAR as u8,
                options(readonly, nostack, preserves_flags),
            )
        }
    }

    #[inline(always)]
    fn bits(self, mask: __mmask16) -> u32 {
        mask.into()
    }
}

// SAFETY: `__m512i` is eight `i64`.
unsafe impl Simd for Wide {
    const LANES: usize = 8;
    type Lane = i64;
    type V = __m512i;
    type Mask = __mmask8;

    x86_methods!("avx2,avx512f", Avx512, Avx2Wide, _mm512_stream_si512);

    #[inline(always)]
    unsafe fn load<T: Cell>(self, cells: *const T) -> [__m512i; 2] {
        // SAFETY: `self` proves the instructions, and each arm reads eight cells.
        [unsafe {
            match size_of::<T>() {
                1 => _mm512_cvtepi8_epi64(_mm_loadu_si64(cells.cast())),
                2 => _mm512_cvtepi16_epi64(_mm_loadu_si128(cells.cast())),
                4 => _mm512_cvtepi32_epi64(_mm256_loadu_si256(cells.cast())),
                _ => _mm512_loadu_si512(cells.cast()),
            }
        }; 2]
    }

    intrinsics! {
        fn mul(a: __m512i, b: __m512i) -> __m512i { _mm512_mul_epi32(a, b) }
        fn reverse(a: __m512i) -> __m512i { _mm512_permutexvar_epi64(_mm512_set_epi64(0, 1, 2, 3, 4, 5, 6, 7), a) }
        fn splat(value: i64) -> __m512i { _mm512_set1_epi64(value) }
        fn join(quad: impl Fn(usize) -> [i32; 4]) -> __m512i {
            let (low, high) = (transmute::<[i32; 4], __m128i>(quad(0)), transmute::<[i32; 4], __m128i>(quad(1)));
            _mm512_cvtepi32_epi64(_mm256_setr_m128i(low, high))
        }
        // On Intel's cores, the port for shuffles also takes each `min`, `max` and comparison. So this shuffles only twice,
        // which leaves two columns in each lane, and shifts part them.
        fn gather(quad: impl Fn(usize) -> [i32; 4]) -> [__m512i; 4] {
            let half = inlined!(|lane: usize| opaque(Avx512(()).join(inlined!(|i| quad(lane + i)))));
            let (low, high) = (half(0), half(4));
            let pair = inlined!(|first: i64| {
                opaque(_mm512_permutex2var_epi64(low, Self(()).build(|lane| 2 * lane as i64 + first), high))
            });
            let (left, right) = (pair(0), pair(1));
            let tops = [_mm512_slli_epi64::<32>(left), left, _mm512_slli_epi64::<32>(right), right];
            four(inlined!(|col: usize| _mm512_srai_epi64::<32>(opaque(tops[col]))))
        }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi64(a, b) }
        fn min(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epi64(a, b) }
        fn max(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epi64(a, b) }
        fn max_or_raise(mask: __mmask8, a: __m512i, b: __m512i, raised: __m512i) -> __m512i {
            _mm512_mask_max_epi64(raised, !mask, a, b)
        }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn greater(a: __m512i, b: __m512i) -> __mmask8 { _mm512_cmpgt_epi64_mask(a, b) }
        fn equal(a: __m512i, b: __m512i) -> __mmask8 { _mm512_cmpeq_epi64_mask(a, b) }
        fn select(mask: __mmask8, a: __m512i, b: __m512i) -> __m512i { _mm512_mask_blend_epi64(mask, b, a) }
        fn shift_in(a: __m512i, first: i64) -> __m512i { _mm512_alignr_epi64::<7>(a, _mm512_set1_epi64(first)) }
        fn transpose(rows: [__m512i; 4]) -> [__m512i; 4] {
            let [a, b, c, d] = rows;
            let (ab0, ab1) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
            let (cd0, cd1) = (_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d));
            let (low, high) = (_mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15));
            [
                _mm512_permutex2var_epi64(ab0, low, cd0), _mm512_permutex2var_epi64(ab1, low, cd1),
                _mm512_permutex2var_epi64(ab0, high, cd0), _mm512_permutex2var_epi64(ab1, high, cd1),
            ]
        }
    }

    #[inline(always)]
    fn bits(self, mask: __mmask8) -> u32 {
        mask.into()
    }
}
