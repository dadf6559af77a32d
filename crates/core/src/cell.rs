//! The types that cells may have.

mod sealed {
    pub trait Sealed: Sized {
        /// The same slice, if this type is `i32`.
        #[inline(always)]
        fn as_i32(_: &[Self]) -> Option<&[i32]> {
            None
        }
    }

    impl Sealed for i8 {}
    impl Sealed for i16 {}
    impl Sealed for i64 {}
    impl Sealed for i32 {
        #[inline(always)]
        fn as_i32(cells: &[Self]) -> Option<&[i32]> {
            Some(cells)
        }
    }
}

/// The types that cells may have: `i8`, `i16`, `i32` and `i64`. No other type can implement this.
///
/// An `i64` cell must hold a value that fits in `i32`, or a wall.
pub trait Cell: Copy + Into<i64> + Sync + sealed::Sealed {
    /// The type's lowest value, which is a wall under [`Options::walls`](crate::Options::walls).
    const WALL: Self;
}

macro_rules! cells {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            const WALL: Self = Self::MIN;
        }
    )*};
}
cells!(i8, i16, i32, i64);

/// Evaluates `$body` with `$T` naming the type of `$map`'s cells.
macro_rules! with_cell_type {
    ($map:expr, $T:ident => $body:expr) => {
        match $map.cell_size() {
            4 => {
                type $T = i32;
                $body
            }
            1 => {
                type $T = i8;
                $body
            }
            2 => {
                type $T = i16;
                $body
            }
            _ => {
                type $T = i64;
                $body
            }
        }
    };
}
pub(crate) use with_cell_type;

/// Whether a call may skip cells of this `size` that cannot change its answer. One of 8 bytes may be out of range, which is a fault.
#[inline(always)]
pub const fn may_go_unread(size: usize) -> bool {
    size < 8
}
