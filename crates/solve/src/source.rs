//! The bytes of a file, which may not go on for long without yielding cells.

use std::cell::Cell;
use std::io::{self, Chain, Cursor, Read};
use std::rc::Rc;

/// Enough for a cell on a line of its own, deep in an indented file.
const BYTES_FOR_A_CELL: u64 = 100;
/// What a file may have beyond that, and what an editor's file may, which holds more than its maps.
const SPARE_BYTES: u64 = 32 << 20;
const EDITOR_SPARE_BYTES: u64 = 64 << 20;

/// How much is looked at to tell a file's format and labels.
pub const HEAD_BYTES: usize = 1 << 18;

#[derive(Default)]
pub struct Budget {
    cells: Cell<u64>,
    is_editors: Cell<bool>,
}

impl Budget {
    pub fn allow_for(&self, cells: usize) {
        self.cells.set(cells as u64);
    }

    pub fn allow_for_an_editor(&self) {
        self.is_editors.set(true);
    }
}

pub struct Metered<R> {
    inner: R,
    bytes: u64,
    budget: Rc<Budget>,
}

impl<R> Metered<R> {
    pub fn new(inner: R, budget: Rc<Budget>) -> Self {
        Self { inner, bytes: 0, budget }
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let spare = if self.budget.is_editors.get() { EDITOR_SPARE_BYTES } else { SPARE_BYTES };
        if self.bytes > spare + BYTES_FOR_A_CELL * self.budget.cells.get() {
            let megabytes = self.bytes >> 20;
            return Err(io::Error::other(format!(
                "{megabytes} MB have yielded few cells or none, so this is no map"
            )));
        }
        let len = self.inner.read(buffer)?;
        self.bytes += len as u64;
        Ok(len)
    }
}

/// A reader that has been given back what was read from it.
pub type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

/// The start of `reader`, and a reader that still has it.
pub fn peek<R: Read>(mut reader: R) -> io::Result<(Vec<u8>, Rewound<R>)> {
    let mut head = Vec::new();
    reader.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}
