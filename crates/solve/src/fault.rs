//! What is wrong with a file, or doubtful in it.

use std::fmt::{self, Display, Write};
use std::io;

#[derive(Clone, Debug)]
pub struct Fault {
    /// From 1, in a format that has lines.
    pub line: Option<usize>,
    /// It may quote the file, so it is printed through `Escaped`.
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Fault>;

/// A `Fault` with a formatted message, after `LINE =>` if it has a line.
macro_rules! fault {
    ($line:expr => $($format:tt)*) => {
        $crate::fault::Fault { line: Some($line), message: format!($($format)*) }
    };
    ($($format:tt)*) => {
        $crate::fault::Fault { line: None, message: format!($($format)*) }
    };
}
pub(crate) use fault;

macro_rules! refuse {
    ($($fault:tt)*) => {
        return Err($crate::fault::fault!($($fault)*))
    };
}
pub(crate) use refuse;

impl Fault {
    /// This fault, on `line` unless it has one.
    pub fn at(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    /// This fault, with advice after it.
    pub fn advising(self, advice: &str) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(_) => fault!("cannot read: {error}"),
            None => fault!("{error}"),
        }
    }
}

/// Text that cannot control a terminal.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            ' '..='~' => out.write_char(character),
            _ => character.escape_debug().fmt(out),
        })
    }
}

/// As much of a piece of a file as a message should quote.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(32) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// "1 cell" or "2 cells".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
