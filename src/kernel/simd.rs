//! What the kernel asks of an instruction set.

pub const MAX_LANES: usize = 16;

/// Four neighbouring values of one row: 128 bits, the unit in which cells are loaded.
pub type Quad = [i32; 4];

/// Operations on vectors of `i32`. A value of this type is proof that the CPU has them.
///
/// The operations are single instructions only inside `run`, so everything between `run` and them,
/// must be `#[inline(always)]`, or `inlined!` if it is a closure.
pub trait Simd: Copy {
    /// A multiple of 4, at most `MAX_LANES`.
    const LANES: usize;
    /// `LANES` integers and nothing else.
    type V: Copy;

    /// Calls `work` in a function of its own, compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: i32) -> Self::V;
    /// The vector whose lanes `4 * i..4 * i + 4` are `quad(i)`.
    fn join(self, quad: impl Fn(usize) -> Quad) -> Self::V;

    /// Wraps.
    fn sub(self, a: Self::V, b: Self::V) -> Self::V;
    /// Leaves `i32::MIN` as it is.
    fn abs(self, a: Self::V) -> Self::V;
    fn min(self, a: Self::V, b: Self::V) -> Self::V;
    fn max(self, a: Self::V, b: Self::V) -> Self::V;
    fn min_unsigned(self, a: Self::V, b: Self::V) -> Self::V;
    fn or(self, a: Self::V, b: Self::V) -> Self::V;
    /// `(a << left) >> right`, keeping the sign.
    fn bits(self, a: Self::V, left: i32, right: i32) -> Self::V;
    /// -1 where `a` equals `b`, else 0.
    fn eq(self, a: Self::V, b: Self::V) -> Self::V;
    /// `a` where `test` is negative, else `b`.
    fn if_negative(self, test: Self::V, a: Self::V, b: Self::V) -> Self::V;
    fn any_negative(self, a: Self::V) -> bool;

    /// Moves every lane up by one and puts `first` in lane 0.
    fn shift_in(self, a: Self::V, first: i32) -> Self::V;
    /// Transposes the 4 x 4 matrix that each 128 bits of the four vectors form.
    fn transpose(self, rows: [Self::V; 4]) -> [Self::V; 4];

    /// Asks for the cache line at `address`, which need not be valid.
    fn prefetch(self, address: *const u8);

    #[inline(always)]
    fn build(self, lane: impl Fn(usize) -> i32) -> Self::V {
        self.join(inlined!(|i| [lane(4 * i), lane(4 * i + 1), lane(4 * i + 2), lane(4 * i + 3)]))
    }

    /// Four vectors whose lane `l` holds the four values of `quad(l)`.
    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self::V; 4] {
        self.transpose(four(inlined!(|row| { self.join(inlined!(|i| quad(4 * i + row)),) })))
    }

    #[inline(always)]
    fn lanes(a: &mut Self::V) -> &mut [i32] {
        const { assert!(size_of::<Self::V>() == 4 * Self::LANES && align_of::<Self::V>() >= 4) };
        // SAFETY: a vector is its lanes in order, and any bits are valid for both.
        unsafe { core::slice::from_raw_parts_mut(core::ptr::from_mut(a).cast(), Self::LANES) }
    }

    #[inline(always)]
    fn quad(self, mut a: Self::V, index: usize) -> Quad {
        Self::lanes(&mut a).as_chunks().0[index]
    }
}

/// `core::array::from_fn`, but certain to be inlined.
#[inline(always)]
pub fn four<T>(mut item: impl FnMut(usize) -> T) -> [T; 4] {
    [item(0), item(1), item(2), item(3)]
}
