//! Why a call fails.

use core::ffi::CStr;

/// The discriminants are the status codes of the C interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Error {
    NullPointer = 1,
    Empty,
    TooLarge,
    Overflow,
    OutOfMemory,
    BufferTooSmall,
    InvalidArgument,
    Misaligned,
    NoRoute,
    Unsupported,
}

pub type Result<T = ()> = core::result::Result<T, Error>;

pub fn ensure(condition: bool, otherwise: Error) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub fn message(status: i32) -> &'static CStr {
    match status {
        0 => c"success",
        1 => c"a required pointer is null",
        2 => c"the map has no rows or no columns",
        3 => c"the map or the output is too large to address",
        4 => c"the answer or a cell does not fit in 32 bits",
        5 => c"out of memory",
        6 => c"an output buffer or the workspace is too small",
        7 => c"invalid cell size, stride, option or edge value",
        8 => c"the cells, a stride or an output are misaligned",
        9 => c"no route gets past the walls and the HP cap",
        10 => c"this CPU or build lacks the requested back end",
        _ => c"unknown status",
    }
}
