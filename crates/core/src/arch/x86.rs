//! Which kind of x86 CPU this is.

#[cfg(target_arch = "x86")]
use core::arch::x86::{__cpuid, __cpuid_count};
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::{__cpuid, __cpuid_count};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

// These also check that the operating system saves the wide registers.
cpufeatures::new!(avx2, "avx2");
cpufeatures::new!(avx512, "avx2", "avx512f");

/// The kinds of CPU, in such an order that each question below asks for one range. The first four lack AVX-512.
const NO_AVX2: u8 = 1;
const EARLY_ZEN: u8 = 2;
const ZEN_3: u8 = 3;
const LACKING: u8 = 4;
/// Zen 4 runs it in halves, and is up to three quarters faster with AVX2.
const HALVED: u8 = 5;
const OTHER: u8 = 6;
/// Cascade Lake has the same model number.
const SKYLAKE: u8 = 7;
const LATER_INTEL: u8 = 8;
/// One of those with an L3 cache of at least 256 MiB, as the largest Emerald Rapids have.
const VAST_INTEL: u8 = 9;

/// A hypervisor traps `cpuid`, so the kind is kept here once it is known.
static KIND: AtomicU8 = AtomicU8::new(0);

#[inline(always)]
fn true_kind() -> u8 {
    match KIND.load(Relaxed) {
        0 => find_kind(),
        known => known,
    }
}

/// The kind that the plan is told of. Which instructions may run never depends on it.
#[inline(always)]
fn kind() -> u8 {
    posed().unwrap_or_else(true_kind)
}

/// The same, or 0 if the CPU has not been asked yet.
#[inline(always)]
fn known_kind() -> u8 {
    posed().unwrap_or_else(|| KIND.load(Relaxed))
}

#[cfg(not(test))]
#[inline(always)]
fn posed() -> Option<u8> {
    None
}

#[cfg(test)]
fn posed() -> Option<u8> {
    POSED.get()
}

#[cfg(test)]
std::thread_local!(static POSED: core::cell::Cell<Option<u8>> = Default::default());

/// Calls `work` with the plan of each kind of CPU, on this thread.
#[cfg(test)]
pub fn as_each_cpu(mut work: impl FnMut()) {
    for kind in EARLY_ZEN..=VAST_INTEL {
        POSED.set(Some(kind));
        work();
    }
    POSED.set(None);
}

#[cold]
#[inline(never)]
fn find_kind() -> u8 {
    // SAFETY: a CPU with AVX2 has these leaves of `cpuid`. Newer compilers take that for granted.
    #[allow(unused_unsafe)]
    let ask = || unsafe {
        kind_of(__cpuid(0).ebx, __cpuid(1).eax, avx512::get(), || {
            let l3 = __cpuid_count(4, 3);
            cache_lines(l3.ebx, l3.ecx)
        })
    };
    let kind = if avx2::get() { ask() } else { NO_AVX2 };
    KIND.store(kind, Relaxed);
    kind
}

/// How the makers' names start.
const AMD: u32 = u32::from_le_bytes(*b"Auth");
const INTEL: u32 = u32::from_le_bytes(*b"Genu");

/// The size of a cache as Intel's leaf 4 describes it: its ways times its sets. An absent cache has one line.
fn cache_lines(ebx: u32, ecx: u32) -> u64 {
    u64::from((ebx >> 22) + 1) * (u64::from(ecx) + 1)
}

fn kind_of(maker: u32, signature: u32, has_avx512: bool, l3_lines: impl FnOnce() -> u64) -> u8 {
    let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
    match (maker, family) {
        (AMD, 0x17) => EARLY_ZEN,
        (AMD, 0x19) if !has_avx512 => ZEN_3,
        _ if !has_avx512 => LACKING,
        (INTEL, _) if signature >> 4 == 0x5065 => SKYLAKE,
        (INTEL, _) if l3_lines() >= (256 << 20) / 64 => VAST_INTEL,
        (INTEL, _) => LATER_INTEL,
        (AMD, 0x19) => HALVED,
        _ => OTHER,
    }
}

/// This CPU. Each place that asks for it has code for the first time, so a choice among back ends asks only once.
#[derive(Clone, Copy)]
pub struct Cpu(u8);

impl Cpu {
    #[inline(always)]
    pub fn get() -> Self {
        Self(true_kind())
    }

    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        self.0 > NO_AVX2
    }

    #[inline(always)]
    pub fn has_avx512(self) -> bool {
        self.0 > LACKING
    }

    /// Whether it has AVX-512, and does not run it in halves.
    #[inline(always)]
    pub fn has_full_avx512(self) -> bool {
        self.0 > HALVED
    }
}

// The questions that only larger maps ask are out of line, which keeps the library small.

/// Whether it has AVX-512 and is Intel's.
#[inline(never)]
pub fn is_intel_with_avx512() -> bool {
    kind() >= SKYLAKE
}

/// Whether it is also later than a Skylake or a Cascade Lake.
#[inline(never)]
pub fn is_recent_intel() -> bool {
    kind() >= LATER_INTEL
}

/// Whether it also has an L3 cache of at least 256 MiB.
#[inline(always)]
pub fn has_vast_cache() -> bool {
    kind() == VAST_INTEL
}

/// Whether it is a Zen 1 or a Zen 2.
#[inline(never)]
pub fn is_early_amd() -> bool {
    kind() == EARLY_ZEN
}

#[inline(never)]
pub fn is_zen_3() -> bool {
    kind() == ZEN_3
}

/// Whether it has AVX-512 and is AMD's, and so is a Zen 4 or later.
#[inline(never)]
pub fn is_recent_amd() -> bool {
    matches!(kind(), HALVED | OTHER)
}

/// Whether it is later than a Zen 4.
#[inline(never)]
pub fn is_newest_amd() -> bool {
    kind() == OTHER
}

// These make no call, and so are false until one of the other functions has asked the CPU.

#[inline(always)]
pub fn is_known_zen_3() -> bool {
    known_kind() == ZEN_3
}

#[inline(always)]
pub fn is_known_recent_amd() -> bool {
    matches!(known_kind(), HALVED | OTHER)
}

#[inline(always)]
pub fn is_known_newest_amd() -> bool {
    known_kind() == OTHER
}

#[test]
fn each_cpu_has_its_kind() {
    let (naples, rome, milan) = (0x80_0F12, 0x83_0F10, 0xA0_0F11);
    let (genoa, raphael, turin) = (0xA1_0F11, 0xA6_0F12, 0xB0_0F21);
    let (skylake, cascade_lake, ice_lake, emerald_rapids) =
        (0x5_0654, 0x5_0657, 0x6_06A6, 0xC_06F2);
    let amd = |has_avx512| move |cpu| kind_of(AMD, cpu, has_avx512, || 1);
    assert_eq!(
        [naples, rome, milan, turin].map(amd(false)),
        [EARLY_ZEN, EARLY_ZEN, ZEN_3, LACKING]
    );
    assert_eq!([genoa, raphael, turin].map(amd(true)), [HALVED, HALVED, OTHER]);
    assert_eq!(
        [skylake, cascade_lake, ice_lake, emerald_rapids].map(|cpu| kind_of(
            INTEL,
            cpu,
            true,
            || 1
        )),
        [SKYLAKE, SKYLAKE, LATER_INTEL, LATER_INTEL]
    );
    assert_eq!(kind_of(INTEL, ice_lake, false, || 1), LACKING);

    let lines = |ways: u32, sets: u32| cache_lines((ways - 1) << 22 | 63, sets - 1);
    let (usual, vast) = (lines(15, 65_536), lines(20, 212_992));
    assert_eq!([usual, vast].map(|lines| (lines * 64) >> 20), [60, 260]);
    let kinds = [usual, vast].map(|lines| kind_of(INTEL, emerald_rapids, true, || lines));
    assert_eq!(kinds, [LATER_INTEL, VAST_INTEL]);
}
