//! The back ends: which ones this CPU has, and which vectors each uses for a piece of work.

use crate::kernel::simd::vector::Simd;
use core::ffi::CStr;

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

/// Defines the `Simd` methods that differ between x86 vectors in their CPU features alone.
#[allow(unused_macros)]
macro_rules! x86_methods {
    ($features:literal, $narrow:ident, $few:ident, $stream:ident) => {
        type Narrow = $narrow;
        type Wide = Wide;
        type Few = $few;

        #[inline(always)]
        fn narrow(self) -> $narrow {
            $narrow(())
        }

        #[inline(always)]
        fn wide(self) -> Wide {
            Wide(())
        }

        #[inline(always)]
        fn few(self) -> $few {
            self.into()
        }

        #[inline(always)]
        fn run<R, F: FnOnce() -> R>(self, work: F) -> R {
            #[target_feature(enable = $features)]
            fn enter<R, F: FnOnce() -> R>(work: F) -> R {
                work()
            }
            // If it were not hidden, it would be inlined into a caller with the same features, whatever
            // its attributes.
            let enter = crate::hints::opaque(enter::<R, F> as *const ());
            // SAFETY: that is the function above, and `self` proves that the CPU has its features.
            unsafe { core::mem::transmute::<*const (), unsafe fn(F) -> R>(enter)(work) }
        }

        #[inline(always)]
        unsafe fn stream(self, to: *mut Self::V, a: Self::V) {
            // SAFETY: `self` proves the instruction, and the caller vouches for the rest.
            unsafe { $stream(to, a) }
        }

        intrinsics! {
            fn end_stream() -> () { _mm_sfence() }
            fn prefetch_far(address: *const u8) -> () { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
        }
    };
}

#[cfg(target_feature = "sse2")]
mod avx2;
#[cfg(target_feature = "sse2")]
mod avx512;
#[cfg(test)]
mod emulated;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(target_feature = "sse2")]
mod x86;

/// The kinds of vector that a task can ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// At most eight 32-bit lanes.
    Few,
    /// As many 32-bit lanes as the CPU has.
    Many,
    /// 64-bit lanes.
    Wide,
}

/// Work that can be done with any vectors, and that may find them not enough.
pub trait Task {
    type Output;
    #[cfg_attr(not(any(target_feature = "sse2", target_feature = "neon")), allow(dead_code))]
    fn run<S: Simd>(self, simd: S) -> Option<Self::Output>;
}

/// Proof that the CPU has a back end.
trait InstructionSet: Sized {
    fn detect(cpu: Cpu) -> Option<Self>;
    /// The same, unless the next back end is faster on this CPU.
    #[inline(always)]
    fn detect_for_auto(cpu: Cpu) -> Option<Self> {
        Self::detect(cpu)
    }
    /// Runs `task`, if there are any vectors.
    fn run<T: Task>(self, width: Width, task: T) -> Option<T::Output>;
}

macro_rules! backends {
    ($($(#[$doc:meta])* $variant:ident, $constant:ident = $code:literal, $name:literal,
       $built:meta => $module:ident::$proof:ident;)*) => {
        /// The instructions that a call uses. All give the same results.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Backend {
            /// The fastest that this CPU has.
            #[default]
            Auto = 0,
            $($(#[$doc])* $variant = $code,)*
            /// Sixteen lanes in plain arrays.
            #[cfg(test)]
            Emulated = -1,
        }

        impl Backend {
            /// Every back end but `Auto`, whether this CPU has it or not, the fastest first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The back end with this number in the C interface.
            #[inline]
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    0 => Some(Self::Auto),
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The name in lower case. For `Auto` it is that of the back end that it picks here.
            pub fn name(self) -> &'static CStr {
                match self {
                    $(Self::$variant => $name,)*
                    _ => Self::best().name(),
                }
            }

            /// Whether this CPU and this build have it.
            #[inline(never)]
            pub fn is_available(self) -> bool {
                let cpu = Cpu::get();
                match self {
                    Self::Auto => true,
                    $(#[cfg($built)] Self::$variant => $module::$proof::detect(cpu).is_some(),)*
                    #[cfg(test)]
                    Self::Emulated => true,
                    _ => false,
                }
            }

            /// The back end that `Auto` picks here.
            pub fn best() -> Self {
                let cpu = Cpu::get();
                $(
                    #[cfg($built)]
                    if $module::$proof::detect_for_auto(cpu).is_some() {
                        return Self::$variant;
                    }
                )*
                Self::Scalar
            }

            /// Runs `task`, if the back end has such vectors.
            #[inline(always)]
            pub(crate) fn run<T: Task>(self, width: Width, task: T) -> Option<T::Output> {
                // AVX-512 has AVX2's few lanes. So a task that wants only those has one copy.
                let stand_in = |backend| match backend {
                    Self::Avx512 if width == Width::Few => Self::Avx2,
                    _ => backend,
                };
                let cpu = Cpu::get();
                $(
                    #[cfg($built)]
                    if let Some(proof) = match stand_in(self) {
                        _ if stand_in(Self::$variant) != Self::$variant => None,
                        Self::Auto => $module::$proof::detect_for_auto(cpu),
                        Self::$variant => $module::$proof::detect(cpu),
                        _ => None,
                    } {
                        return InstructionSet::run(proof, width, task);
                    }
                )*
                #[cfg(test)]
                if self == Self::Emulated {
                    return emulated::run(width, task);
                }
                None
            }
        }
    };
}
include!("../lists/backends.rs");

#[cfg(target_feature = "sse2")]
use x86::Cpu;

/// Other targets have only the back ends that all their CPUs have.
#[cfg(not(target_feature = "sse2"))]
#[derive(Clone, Copy)]
struct Cpu;

#[cfg(not(target_feature = "sse2"))]
impl Cpu {
    #[inline(always)]
    fn get() -> Self {
        Self
    }
}

#[cfg(target_feature = "sse2")]
pub use x86::{
    has_vast_cache, is_early_amd, is_known_newest_amd, is_known_recent_amd, is_known_zen_3,
    is_newest_amd, is_recent_amd, is_recent_intel, is_zen_3,
};
#[cfg(not(target_feature = "sse2"))]
pub use {
    never as has_vast_cache, never as is_early_amd, never as is_known_newest_amd,
    never as is_known_recent_amd, never as is_newest_amd, never as is_recent_amd,
    never as is_recent_intel, never as is_zen_3, never as is_known_zen_3,
};

#[cfg(all(test, target_feature = "sse2"))]
pub use x86::as_each_cpu;

/// Other targets have one plan.
#[cfg(all(test, not(target_feature = "sse2")))]
pub fn as_each_cpu(mut work: impl FnMut()) {
    work();
}

#[cfg(not(target_feature = "sse2"))]
#[inline(always)]
pub fn never() -> bool {
    false
}

impl Backend {
    /// Only `Auto` picks its lanes by the CPU's maker, so that a back end that is asked for has the same ones on
    /// every CPU.
    #[inline(always)]
    pub(crate) fn is_auto_on_intel_avx512(self) -> bool {
        #[cfg(target_feature = "sse2")]
        if self == Self::Auto {
            return x86::is_intel_with_avx512();
        }
        false
    }

    /// Its lanes of this `width`, or 0.
    #[inline(never)]
    pub(crate) fn lanes(self, width: Width) -> usize {
        struct Count;
        impl Task for Count {
            type Output = usize;
            fn run<S: Simd>(self, _: S) -> Option<usize> {
                Some(S::LANES)
            }
        }
        self.run(width, Count).unwrap_or(0)
    }
}
