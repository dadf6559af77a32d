//! The back ends: which ones this CPU has, and which vectors each uses for a piece of work.

use crate::kernel::simd::Simd;

/// Defines `Simd` methods whose bodies are intrinsics of the implementing instruction set.
#[allow(unused_macros)]
macro_rules! intrinsics {
    ($(fn $name:ident($($arg:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $type),*) -> $result {
            // SAFETY: `self` proves that the CPU has the instructions. None of them accesses
            // memory, and a vector is the same plain bits as an array of its lanes.
            unsafe { $body }
        }
    )*};
}

#[cfg(test)]
pub mod emulated;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
#[cfg(target_feature = "sse2")]
mod x86;

/// A back end that this CPU has.
#[derive(Clone, Copy)]
pub enum Backend {
    Scalar,
    #[cfg(target_feature = "sse2")]
    Avx2(x86::Avx2),
    /// AVX2 on a CPU that runs 256-bit instructions in two halves.
    #[cfg(target_feature = "sse2")]
    SplitAvx2(x86::Avx2),
    #[cfg(target_feature = "sse2")]
    Avx512(x86::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon(neon::Neon),
    #[cfg(test)]
    Emulated(emulated::Emulated),
}

/// Work that can be done with vectors of any width.
#[cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]
pub trait Kernel {
    type Output;
    /// Whether lanes work together on strips, where the best width depends on the shape. Other
    /// work is bound by gathering cells, and has one copy for all of x86.
    #[cfg_attr(not(target_feature = "sse2"), allow(dead_code))]
    const STRIPS: bool;
    /// Whether this many lanes would be put to good use.
    fn suits(&self, lanes: usize) -> bool;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl Backend {
    /// The names in the order of the `DUNGEON_BACKEND_` numbers, from 1.
    pub const NAMES: [&core::ffi::CStr; 4] = [c"scalar", c"avx2", c"avx512", c"neon"];

    /// The back end with this `DUNGEON_BACKEND_` number, if the CPU and the build have it.
    #[inline]
    pub fn numbered(number: u32) -> Option<Self> {
        match number {
            0 => Some(Self::best().1),
            1 => Some(Self::Scalar),
            #[cfg(target_feature = "sse2")]
            2 => x86::Avx2::detect().map(|simd| {
                if x86::is_128_bits_wide() { Self::SplitAvx2(simd) } else { Self::Avx2(simd) }
            }),
            #[cfg(target_feature = "sse2")]
            3 => x86::Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            4 => Some(Self::Neon(neon::Neon)),
            _ => None,
        }
    }

    /// The fastest back end, and its number.
    pub fn best() -> (u32, Self) {
        let available = |number| Some((number, Self::numbered(number)?));
        [4, 3, 2].into_iter().find_map(available).unwrap_or((1, Self::Scalar))
    }

    /// Runs `kernel` with the widest vectors that suit it, if any do.
    #[inline(always)]
    #[allow(unused_variables)]
    pub fn run<K: Kernel>(self, kernel: K) -> Option<K::Output> {
        #[allow(unused_macros)]
        macro_rules! widest {
            ($first:expr $(, $narrower:expr)*) => {
                if kernel.suits(lanes($first)) { Some(kernel.run($first)) }
                $(else if K::STRIPS && kernel.suits(lanes($narrower)) { Some(kernel.run($narrower)) })*
                else { None }
            };
        }
        match self {
            Self::Scalar => None,
            #[cfg(target_feature = "sse2")]
            Self::Avx2(simd) => widest!(simd, simd.half()),
            #[cfg(target_feature = "sse2")]
            Self::SplitAvx2(simd) => {
                if K::STRIPS {
                    widest!(simd.half())
                } else {
                    widest!(simd)
                }
            }
            #[cfg(target_feature = "sse2")]
            Self::Avx512(simd) if K::STRIPS => widest!(simd, simd.half(), simd.half().half()),
            #[cfg(target_feature = "sse2")]
            Self::Avx512(simd) => widest!(simd.half()),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            Self::Neon(simd) => widest!(simd),
            #[cfg(test)]
            Self::Emulated(simd) => widest!(simd),
        }
    }
}

#[allow(dead_code)]
fn lanes<S: Simd>(_: S) -> usize {
    S::LANES
}
