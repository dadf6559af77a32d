//! What the kernel asks of an instruction set.

use crate::cell::Cell;
use crate::hints::{four, inlined};

use core::mem::MaybeUninit;

pub const MAX_LANES: usize = 16;

/// The integer in a lane: `i32` or `i64`.
pub trait Lane: Cell + Ord + 'static {
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The low bits of `value`.
    fn wrap(value: i64) -> Self;
}

impl Lane for i32 {
    #[inline(always)]
    fn wrap(value: i64) -> Self {
        value as Self
    }
}

impl Lane for i64 {
    #[inline(always)]
    fn wrap(value: i64) -> Self {
        value
    }
}

/// Four neighbouring values of one row.
pub type Quad<S> = [<S as Simd>::Lane; 4];

/// Operations on vectors of one width. A value of this type is proof that the CPU has them.
///
/// The operations are single instructions only inside `run`, so everything between `run` and them
/// must be `#[inline(always)]`, or `inlined!` if it is a closure.
///
/// # Safety
/// `V` consists of `LANES` values of `Lane`, in order, and is aligned to at most 64 bytes. `LANES` is
/// 4, 8 or 16. Of the provided methods, only `only`, `except`, `max_or_raise`, `max_unsigned`,
/// `select_by_sign`, `shift_in_low`, `shift_in_four`, `shift_in_quads`, the gathers, `scatter`, the prefetches and
/// the two for streams are replaced.
pub unsafe trait Simd: Copy {
    const LANES: usize;
    type Lane: Lane;
    type V: Copy + 'static;
    /// A truth for each lane.
    type Mask: Copy;
    /// Vectors of 32-bit and of 64-bit lanes that need no more of the CPU.
    type Narrow: Simd<Lane = i32>;
    type Wide: Simd<Lane = i64>;
    /// Likewise, of at most 32 bytes of lanes like these.
    type Few: Simd<Lane = Self::Lane>;

    fn narrow(self) -> Self::Narrow;
    fn wide(self) -> Self::Wide;
    fn few(self) -> Self::Few;

    /// Calls `work` in a function of its own, compiled for this instruction set.
    fn run<R, F: FnOnce() -> R>(self, work: F) -> R;

    fn splat(self, value: Self::Lane) -> Self::V;
    /// The vector whose lanes `4 * i..4 * i + 4` are `quad(i)`.
    fn join(self, quad: impl Fn(usize) -> [i32; 4]) -> Self::V;

    /// The low bits of `LANES` cells, and for cells wider than a lane, their high bits.
    ///
    /// # Safety
    /// The cells can be read.
    unsafe fn load<T: Cell>(self, cells: *const T) -> [Self::V; 2];

    /// For values that fit in 32 bits, as their product does.
    fn mul(self, a: Self::V, b: Self::V) -> Self::V;
    /// Wraps.
    fn sub(self, a: Self::V, b: Self::V) -> Self::V;
    /// In 64-bit lanes this and `max` need be right only for values in 2^52..2^63 - 2^52, which
    /// compare alike as floating-point numbers.
    fn min(self, a: Self::V, b: Self::V) -> Self::V;
    fn max(self, a: Self::V, b: Self::V) -> Self::V;
    fn or(self, a: Self::V, b: Self::V) -> Self::V;
    fn greater(self, a: Self::V, b: Self::V) -> Self::Mask;
    fn equal(self, a: Self::V, b: Self::V) -> Self::Mask;
    /// `a` where `mask` is true, else `b`.
    fn select(self, mask: Self::Mask, a: Self::V, b: Self::V) -> Self::V;
    /// Bit `l` is the truth of lane `l`.
    fn bits(self, mask: Self::Mask) -> u32;

    /// Moves every lane up by one and puts `first` in lane 0.
    fn shift_in(self, a: Self::V, first: Self::Lane) -> Self::V;
    fn reverse(self, a: Self::V) -> Self::V;
    /// Transposes the 4 x 4 matrix that each four lanes of the four vectors form.
    fn transpose(self, rows: [Self::V; 4]) -> [Self::V; 4];

    /// As `hints::prefetch`, but no nearer than the L2 cache.
    #[inline(always)]
    fn prefetch_far(self, address: *const u8) {
        crate::hints::prefetch(address);
    }

    /// Asks for the cells that every `STEP`th of sixteen `offsets` from `base` leads to, as `prefetch_far` does if they are
    /// `FAR`, and else as `hints::prefetch`.
    ///
    /// # Safety
    /// Those `offsets` can be read.
    #[inline(always)]
    unsafe fn prefetch_each<const STEP: usize, const FAR: bool>(
        self,
        base: *const i32,
        offsets: *const Self::Lane,
    ) {
        for lane in (0..16).step_by(STEP) {
            // SAFETY: as promised by the caller.
            let offset: i64 = unsafe { offsets.add(lane).read() }.into();
            let cell = base.wrapping_offset(offset as isize);
            if FAR { self.prefetch_far(cell.cast()) } else { crate::hints::prefetch(cell) }
        }
    }

    /// `shift_in`, but lane 4 may get `spare` and not lane 3, if that is faster.
    #[inline(always)]
    fn shift_in_low(self, a: Self::V, first: Self::Lane, _spare: Self::Lane) -> Self::V {
        self.shift_in(a, first)
    }

    /// `shift_in` for four vectors, with the values of `quad` from the last to the first.
    #[inline(always)]
    fn shift_in_four(self, a: [Self::V; 4], quad: &Quad<Self>) -> [Self::V; 4] {
        four(inlined!(|j: usize| self.shift_in(a[j], quad[3 - j])))
    }

    /// Moves the lanes of each quad up by one, and puts the last lane of that quad of `carry` first.
    #[inline(always)]
    fn shift_in_quads(self, a: Self::V, carry: Self::V) -> Self::V {
        let both = [a, carry];
        let from =
            |lane: usize| if lane.is_multiple_of(4) { Self::LANES + lane + 3 } else { lane - 1 };
        self.build(|lane| Self::lanes(&both)[from(lane)].into())
    }

    /// Writes `a` past the caches, if the CPU can.
    ///
    /// # Safety
    /// `to` is aligned and can be written. That memory is not used again before `end_stream`.
    #[inline(always)]
    unsafe fn stream(self, to: *mut Self::V, a: Self::V) {
        // SAFETY: as promised by the caller.
        unsafe { to.write(a) }
    }

    #[inline(always)]
    fn end_stream(self) {}

    #[inline(always)]
    fn constant(self, value: i64) -> Self::V {
        self.splat(Self::Lane::wrap(value))
    }

    /// `a` where `mask` is true, else 0.
    #[inline(always)]
    fn only(self, mask: Self::Mask, a: Self::V) -> Self::V {
        self.select(mask, a, self.constant(0))
    }

    /// 0 where `mask` is true, else `a`.
    #[inline(always)]
    fn except(self, mask: Self::Mask, a: Self::V) -> Self::V {
        self.select(mask, self.constant(0), a)
    }

    /// `max`, but where `mask` is true it is `raised`, or perhaps `a` if that is more. Only one instruction waits for `a`.
    #[inline(always)]
    fn max_or_raise(self, mask: Self::Mask, a: Self::V, b: Self::V, raised: Self::V) -> Self::V {
        self.max(a, self.select(mask, raised, b))
    }

    /// For 32-bit lanes.
    #[inline(always)]
    fn max_unsigned(self, a: Self::V, b: Self::V) -> Self::V {
        let flip = inlined!(|a| self.sub(a, self.constant(i32::MIN.into())));
        flip(self.max(flip(a), flip(b)))
    }

    /// For 32-bit lanes. The lowest value stays as it is.
    #[inline(always)]
    fn abs(self, a: Self::V) -> Self::V {
        self.max(a, self.sub(self.constant(0), a))
    }

    /// `a` where `sign` is negative, else `b`.
    #[inline(always)]
    fn select_by_sign(self, sign: Self::V, a: Self::V, b: Self::V) -> Self::V {
        self.select(self.greater(sign, self.constant(-1)), b, a)
    }

    /// -1 where `a` is negative, else 0.
    #[inline(always)]
    fn sign(self, a: Self::V) -> Self::V {
        self.select(self.greater(self.constant(0), a), self.constant(-1), self.constant(0))
    }

    /// `a` held to `low..=high`, which unlike `min` and `max` takes any values.
    #[inline(always)]
    fn clamp(self, a: Self::V, low: i64, high: i64) -> Self::V {
        let (low, high) = (self.constant(low), self.constant(high));
        if Self::Lane::BITS == 32 {
            return self.min(self.max(a, low), high);
        }
        self.select(self.greater(a, high), high, self.select(self.greater(low, a), low, a))
    }

    /// The vector of the low bits of `lane(l)`. It is slow unless they are constants.
    #[inline(always)]
    fn build(self, lane: impl Fn(usize) -> i64) -> Self::V {
        let mut lanes = [Self::Lane::wrap(0); MAX_LANES];
        for (index, slot) in lanes[..Self::LANES].iter_mut().enumerate() {
            *slot = Self::Lane::wrap(lane(index));
        }
        // SAFETY: a vector is so many lanes.
        unsafe { lanes.as_ptr().cast::<Self::V>().read_unaligned() }
    }

    /// Four vectors whose lane `l` holds the four values of `quad(l)`.
    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> [i32; 4]) -> [Self::V; 4] {
        self.transpose(four(inlined!(|row| self.join(inlined!(|i| quad(4 * i + row))))))
    }

    /// `gather` with fewer shuffles, but longer code.
    #[inline(always)]
    fn gather_by_blends(self, quad: impl Fn(usize) -> [i32; 4]) -> [Self::V; 4] {
        self.gather(quad)
    }

    /// `gather` for each of two neighbouring quads.
    #[inline(always)]
    fn gather_pair(self, quads: impl Fn(usize) -> [[i32; 4]; 2]) -> [[Self::V; 4]; 2] {
        [self.gather(|lane| quads(lane)[0]), self.gather(|lane| quads(lane)[1])]
    }

    /// `gather` for cells of another type.
    #[inline(always)]
    fn gather_i8(self, quad: impl Fn(usize) -> [i8; 4]) -> [Self::V; 4] {
        self.gather(|lane| quad(lane).map(i32::from))
    }

    #[inline(always)]
    fn gather_i16(self, quad: impl Fn(usize) -> [i16; 4]) -> [Self::V; 4] {
        self.gather(|lane| quad(lane).map(i32::from))
    }

    /// If a cell is beyond 32 bits, it makes some lane of `alarm` negative, which need not be that cell's.
    #[inline(always)]
    fn gather_i64(self, quad: impl Fn(usize) -> [i64; 4], alarm: &mut Self::V) -> [Self::V; 4] {
        if (0..Self::LANES).flat_map(&quad).any(|cell| i32::try_from(cell).is_err()) {
            *alarm = self.constant(-1);
        }
        self.gather(|lane| quad(lane).map(|cell| cell as i32))
    }

    /// Gives `quad` each lane `l` and its four values, widened. It need be right only if none is negative.
    #[inline(always)]
    fn scatter(self, vectors: [Self::V; 4], quad: impl Fn(usize, [i64; 4])) {
        for lane in 0..Self::LANES {
            quad(
                lane,
                four(inlined!(|i: usize| Self::lanes(&vectors)[i * Self::LANES + lane].into())),
            );
        }
    }

    /// The lanes of `vectors`, one vector after another.
    #[inline(always)]
    fn lanes(vectors: &[Self::V]) -> &[Self::Lane] {
        // SAFETY: a vector is its lanes in order.
        unsafe { core::slice::from_raw_parts(vectors.as_ptr().cast(), vectors.len() * Self::LANES) }
    }

    #[inline(always)]
    fn lanes_mut(vectors: &mut [Self::V]) -> &mut [Self::Lane] {
        let len = vectors.len() * Self::LANES;
        // SAFETY: a vector is its lanes in order, and any bits are valid for both.
        unsafe { core::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), len) }
    }
}

/// Stack space for vectors. An array cannot have a length that depends on their width.
#[repr(C, align(64))]
pub struct Room<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> Room<BYTES> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn slots<T>(&mut self) -> &mut [MaybeUninit<T>] {
        const { assert!(align_of::<T>() <= 64) };
        // SAFETY: so many fit, they are aligned, and they need not be initialised.
        unsafe {
            core::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), BYTES / size_of::<T>())
        }
    }
}
