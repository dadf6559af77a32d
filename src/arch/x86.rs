//! AVX2 and AVX-512, and the 128-bit vectors that both use for narrow tiles.

use crate::kernel::simd::{Quad, Simd};
#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use core::mem::transmute;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

// These also check that the operating system saves the wide registers.
cpufeatures::new!(has_avx2, "avx2");
cpufeatures::new!(has_avx512, "avx2", "avx512f");

/// Whether this is an AMD CPU before Zen 2. Wide vectors do no more per cycle there, so narrow
/// ones win: they need no moves across the halves, and fewer lanes idle at a strip's ends.
pub fn is_128_bits_wide() -> bool {
    // `cpuid` takes microseconds in a virtual machine. 0 is no answer yet.
    static CACHE: AtomicU8 = AtomicU8::new(0);
    if CACHE.load(Relaxed) == 0 {
        let is_amd = __cpuid(0).ebx == u32::from_le_bytes(*b"Auth");
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        let model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
        CACHE.store(1 + u8::from(is_amd && (family, model) < (0x17, 0x30)), Relaxed);
    }
    CACHE.load(Relaxed) == 2
}

#[derive(Clone, Copy)]
pub struct Avx512(());
#[derive(Clone, Copy)]
pub struct Avx2(());
#[derive(Clone, Copy)]
pub struct HalfAvx2(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        has_avx512::get().then_some(Self(()))
    }

    pub fn half(self) -> Avx2 {
        Avx2(())
    }
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        has_avx2::get().then_some(Self(()))
    }

    pub fn half(self) -> HalfAvx2 {
        HalfAvx2(())
    }
}

/// The methods that differ between the widths in their intrinsics' names alone.
macro_rules! common {
    ($feature:literal, $splat:ident, $sub:ident, $abs:ident, $min:ident, $max:ident, $minu:ident,
     $or:ident, $sll:ident, $sra:ident, $low32:ident, $high32:ident, $low64:ident, $high64:ident) => {
        // `enter` itself would be inlined into a caller with the same features, attribute or not.
        #[inline(never)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = $feature)]
            fn enter<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` proves that the CPU has the feature.
            unsafe { enter(work) }
        }

        intrinsics! {
            fn splat(value: i32) -> Self::V { $splat(value) }
            fn sub(a: Self::V, b: Self::V) -> Self::V { $sub(a, b) }
            fn abs(a: Self::V) -> Self::V { $abs(a) }
            fn min(a: Self::V, b: Self::V) -> Self::V { $min(a, b) }
            fn max(a: Self::V, b: Self::V) -> Self::V { $max(a, b) }
            fn min_unsigned(a: Self::V, b: Self::V) -> Self::V { $minu(a, b) }
            fn or(a: Self::V, b: Self::V) -> Self::V { $or(a, b) }
            fn bits(a: Self::V, left: i32, right: i32) -> Self::V {
                $sra($sll(a, _mm_cvtsi32_si128(left)), _mm_cvtsi32_si128(right))
            }
            fn prefetch(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
            fn transpose(rows: [Self::V; 4]) -> [Self::V; 4] {
                let [a, b, c, d] = rows;
                let (ab0, ab1, cd0, cd1) = ($low32(a, b), $high32(a, b), $low32(c, d), $high32(c, d));
                [$low64(ab0, cd0), $high64(ab0, cd0), $low64(ab1, cd1), $high64(ab1, cd1)]
            }
        }
    };
}

#[inline(always)]
fn xmm(quad: Quad) -> __m128i {
    // SAFETY: both are 128 plain bits.
    unsafe { transmute(quad) }
}

impl Simd for HalfAvx2 {
    const LANES: usize = 4;
    type V = __m128i;

    common!(
        "avx2",
        _mm_set1_epi32,
        _mm_sub_epi32,
        _mm_abs_epi32,
        _mm_min_epi32,
        _mm_max_epi32,
        _mm_min_epu32,
        _mm_or_si128,
        _mm_sll_epi32,
        _mm_sra_epi32,
        _mm_unpacklo_epi32,
        _mm_unpackhi_epi32,
        _mm_unpacklo_epi64,
        _mm_unpackhi_epi64
    );

    #[inline(always)]
    fn join(self, quad: impl Fn(usize) -> Quad) -> __m128i {
        xmm(quad(0))
    }

    intrinsics! {
        fn eq(a: __m128i, b: __m128i) -> __m128i { _mm_cmpeq_epi32(a, b) }
        fn if_negative(test: __m128i, a: __m128i, b: __m128i) -> __m128i {
            let float = _mm_castsi128_ps;
            _mm_castps_si128(_mm_blendv_ps(float(b), float(a), float(test)))
        }
        fn any_negative(a: __m128i) -> bool { _mm_movemask_ps(_mm_castsi128_ps(a)) != 0 }
        fn shift_in(a: __m128i, first: i32) -> __m128i { _mm_alignr_epi8::<12>(a, _mm_set1_epi32(first)) }
    }
}

impl Simd for Avx2 {
    const LANES: usize = 8;
    type V = __m256i;

    common!(
        "avx2",
        _mm256_set1_epi32,
        _mm256_sub_epi32,
        _mm256_abs_epi32,
        _mm256_min_epi32,
        _mm256_max_epi32,
        _mm256_min_epu32,
        _mm256_or_si256,
        _mm256_sll_epi32,
        _mm256_sra_epi32,
        _mm256_unpacklo_epi32,
        _mm256_unpackhi_epi32,
        _mm256_unpacklo_epi64,
        _mm256_unpackhi_epi64
    );

    intrinsics! {
        fn join(quad: impl Fn(usize) -> Quad) -> __m256i { _mm256_setr_m128i(xmm(quad(0)), xmm(quad(1))) }
        fn eq(a: __m256i, b: __m256i) -> __m256i { _mm256_cmpeq_epi32(a, b) }
        fn if_negative(test: __m256i, a: __m256i, b: __m256i) -> __m256i {
            let float = _mm256_castsi256_ps;
            _mm256_castps_si256(_mm256_blendv_ps(float(b), float(a), float(test)))
        }
        fn any_negative(a: __m256i) -> bool { _mm256_movemask_ps(_mm256_castsi256_ps(a)) != 0 }
        fn shift_in(a: __m256i, first: i32) -> __m256i {
            let carry = _mm256_setr_m128i(_mm_set1_epi32(first), _mm256_castsi256_si128(a));
            _mm256_alignr_epi8::<12>(a, carry)
        }
    }
}

impl Simd for Avx512 {
    const LANES: usize = 16;
    type V = __m512i;

    common!(
        "avx2,avx512f",
        _mm512_set1_epi32,
        _mm512_sub_epi32,
        _mm512_abs_epi32,
        _mm512_min_epi32,
        _mm512_max_epi32,
        _mm512_min_epu32,
        _mm512_or_si512,
        _mm512_sll_epi32,
        _mm512_sra_epi32,
        _mm512_unpacklo_epi32,
        _mm512_unpackhi_epi32,
        _mm512_unpacklo_epi64,
        _mm512_unpackhi_epi64
    );

    intrinsics! {
        fn join(quad: impl Fn(usize) -> Quad) -> __m512i {
            let low = _mm256_setr_m128i(xmm(quad(0)), xmm(quad(1)));
            let high = _mm256_setr_m128i(xmm(quad(2)), xmm(quad(3)));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
        fn eq(a: __m512i, b: __m512i) -> __m512i { _mm512_maskz_set1_epi32(_mm512_cmpeq_epi32_mask(a, b), -1) }
        fn if_negative(test: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_mask_blend_epi32(_mm512_cmplt_epi32_mask(test, _mm512_setzero_si512()), b, a)
        }
        fn any_negative(a: __m512i) -> bool { _mm512_cmplt_epi32_mask(a, _mm512_setzero_si512()) != 0 }
        fn shift_in(a: __m512i, first: i32) -> __m512i { _mm512_alignr_epi32::<15>(a, _mm512_set1_epi32(first)) }
    }
}
