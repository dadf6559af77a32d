//! Ways to get the machine code that the kernels are written for. None changes a result.

/// A closure that is certain to be inlined, and so is compiled for its caller's instruction set.
macro_rules! inlined {
    ($closure:expr) => {
        core::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}
pub(crate) use inlined;

/// A closure that is never inlined, and so has one copy for all its callers.
macro_rules! outlined {
    ($closure:expr) => {
        core::convert::identity(
            #[inline(never)]
            $closure,
        )
    };
}
pub(crate) use outlined;

/// `core::array::from_fn`, but certain to be inlined.
#[inline(always)]
pub fn four<T>(mut item: impl FnMut(usize) -> T) -> [T; 4] {
    [item(0), item(1), item(2), item(3)]
}

/// Calls `$work` for each index below `$count`, a constant of at most 4, and is certain to be
/// unrolled. The calls beyond the count never reach the optimiser, which keeps builds quick.
macro_rules! unrolled {
    ($count:expr, $work:expr) => {{
        #[allow(unused_mut)]
        let mut work = $crate::hints::inlined!($work);
        const { assert!($count <= 4) };
        $crate::hints::unrolled!(@call work, $count, 0 1 2 3);
    }};
    (@call $work:ident, $count:expr, $($index:literal)*) => {
        $(if const { $index < $count } {
            $work($index);
        })*
    };
}
pub(crate) use unrolled;

/// Calls `work` with the start of each `step` of `len`, which is at least one step long. The second
/// step may overlap the first.
#[inline(always)]
pub fn in_steps(len: usize, step: usize, mut work: impl FnMut(usize)) {
    let (mut start, mut end) = (0, (len - 1) % step + 1);
    loop {
        work(start);
        (start, end) = (end, end + step);
        if start == len {
            return;
        }
    }
}

/// As `in_steps`, but it is the last step that may overlap, so the others stay aligned. The loop is
/// shorter, at the price of a second copy of `work`.
#[inline(always)]
pub fn in_whole_steps(len: usize, step: usize, mut work: impl FnMut(usize)) {
    let mut start = 0;
    while start < len - step {
        work(start);
        start = hidden(start + step);
    }
    work(len - step);
}

/// Hides how `pointer` was computed. Without this the compiler steps a pointer for each row, where
/// one serves them all, and unrolls loops that are better left small.
#[inline(always)]
#[allow(unused_mut, clippy::pointers_in_nomem_asm_block)]
pub fn opaque<T>(mut pointer: *const T) -> *const T {
    #[cfg(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "arm"
    ))]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) pointer, options(pure, nomem, nostack, preserves_flags))
    };
    pointer
}

/// `opaque`, for a number.
#[inline(always)]
pub fn hidden(number: usize) -> usize {
    opaque(core::ptr::without_provenance::<u8>(number)).addr()
}

/// `hidden`, but it is not moved. Past a test that finds `number` equal to another, the compiler could take that other instead.
#[inline(always)]
#[allow(unused_mut)]
pub fn pinned(mut number: usize) -> usize {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) number, options(nomem, nostack, preserves_flags))
    };
    number
}

/// `hidden`, where a register holds 64 bits.
#[inline(always)]
pub fn hidden_value(value: i64) -> i64 {
    if usize::BITS == 64 { hidden(value as usize) as i64 } else { value }
}

/// Aligns its caller's frame for vectors of 32 bytes, if `V` is one. The compiler does that for variables, but not for what it
/// spills. At one in 64 positions of the stack, a spill then straddles two pages, and a Zen 3 takes a half longer over a strip.
/// It costs a register, so it is not done for wider vectors, whose 32 registers spare their loops the spills.
#[inline(always)]
pub fn align_frame<V>() {
    #[cfg(target_feature = "sse2")]
    if const { size_of::<V>() == 32 } {
        let slot = core::mem::MaybeUninit::<V>::uninit();
        // SAFETY: the assembly is empty.
        unsafe {
            core::arch::asm!("/* {} */", in(reg) &raw const slot, options(readonly, nostack, preserves_flags))
        };
    }
}

/// Pads the code to the start of a 64-byte line, unless it is just past one. A loop of up to 48 bytes that follows then lies in one line.
#[inline(always)]
pub fn align_short_loop() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assembly is only idle instructions.
    unsafe {
        core::arch::asm!(".p2align 6, , 55", options(nomem, nostack, preserves_flags))
    };
}

/// Pads the code to 9 bytes past a multiple of 32. A loop with 13 to 23 bytes of set-up then starts at the next multiple, as
/// the compiler pads the rest.
#[inline(always)]
pub fn align_loop_after_set_up() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assembly is only idle instructions.
    unsafe {
        core::arch::asm!(".p2align 5", ".nops 9", options(nomem, nostack, preserves_flags))
    };
}

/// Asks for the cache line at `address`, which need not be valid, if the CPU can.
#[inline(always)]
#[allow(unused_variables)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_feature = "sse2")]
    // SAFETY: the target has the instruction, which never faults.
    unsafe {
        #[cfg(target_arch = "x86")]
        use core::arch::x86::{_MM_HINT_T0, _mm_prefetch};
        #[cfg(target_arch = "x86_64")]
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast())
    };
    #[cfg(target_arch = "aarch64")]
    // SAFETY: likewise.
    unsafe {
        core::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
    };
}

/// Marks its caller's branch as seldom taken.
#[cold]
#[inline(always)]
pub fn seldom() {}

/// Keeps its caller's branch from becoming a conditional move, or from being merged with the next.
#[inline(always)]
pub fn branch() {
    #[cfg(any(target_arch = "arm", target_arch = "riscv32", target_arch = "x86_64"))]
    // SAFETY: the assembly is empty.
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags))
    };
}

/// Gives `condition` a jump of its own. Merged with the next test, it would take two instructions more.
#[inline(always)]
pub fn apart(condition: bool) -> bool {
    condition.then(branch).is_some()
}

/// The lesser of two numbers whose difference fits `i64`, with no branch. On x86-64 the compiler would make one where
/// it finds a long chain of these, and even `select_unpredictable` does not stop it. The move reads the sign of the
/// difference, as on Zen 5 one that reads two flags takes twice as long.
#[inline(always)]
#[allow(unused_mut)]
pub fn lesser(mut a: i64, b: i64) -> i64 {
    #[cfg(not(target_arch = "x86_64"))]
    return a.min(b);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assembly changes only that register and the flags.
    unsafe {
        core::arch::asm!("cmp {0}, {1}", "cmovns {0}, {1}", inout(reg) a, in(reg) b, options(pure, nomem, nostack));
        a
    }
}

/// Likewise the greater.
#[inline(always)]
#[allow(unused_mut)]
pub fn greater(mut a: i64, b: i64) -> i64 {
    #[cfg(not(target_arch = "x86_64"))]
    return a.max(b);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assembly changes only that register and the flags.
    unsafe {
        core::arch::asm!("cmp {0}, {1}", "cmovs {0}, {1}", inout(reg) a, in(reg) b, options(pure, nomem, nostack));
        a
    }
}
