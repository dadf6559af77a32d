//! Why a call fails.

use core::{ffi::CStr, fmt};

macro_rules! statuses {
    ($($(#[$c_doc:meta])* $variant:ident, $constant:ident = $code:literal, $message:literal;)*) => {
        /// Why a call fails.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        // As wide as a register, which lets results travel in registers. As no value is below 1, the compiler takes 0 for
        // `Ok(())`. A result is then its own status, so a C function can end by jumping to the one that does the work.
        #[repr(isize)]
        pub enum Error {
            $(
                #[doc = concat!("`", stringify!($constant), "`: ", $message, ".")]
                $variant = $code,
            )*
            /// A shape does not fit its slice, or a part does not fit its map. C has no slices, and
            /// so never sees this.
            WrongShape,
        }

        impl Error {
            /// The error with this status code of the C interface.
            #[inline]
            pub const fn from_code(code: i32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// A description in English.
            pub const fn message(self) -> &'static CStr {
                match self {
                    $(Self::$variant => const { c_string(concat!($message, "\0")) },)*
                    Self::WrongShape => c"the shape does not fit the cells",
                }
            }
        }
    };
}
include!("lists/statuses.rs");

const fn c_string(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("a message has a NUL in it"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.message().to_str().or(Err(fmt::Error))?)
    }
}

impl core::error::Error for Error {}

/// What every call returns.
pub type Result<T = ()> = core::result::Result<T, Error>;

#[inline(always)]
pub fn ensure(condition: bool, otherwise: Error) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}
