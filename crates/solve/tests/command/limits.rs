//! Input that never ends.

use crate::{arguments, read};
use std::io::Read;

/// The same block, for ever.
struct Endless {
    block: Vec<u8>,
    given: usize,
}

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = (&self.block[self.given % self.block.len()..]).read(buffer)?;
        self.given += len;
        Ok(len)
    }
}

#[track_caller]
fn stops(start: &str, again: &str, flags: &str, cause: &str, most_megabytes: usize) {
    let mut rest = Endless { block: again.repeat(4096).into_bytes(), given: 0 };
    // A reader that does not stop would come to this end, and give the wrong cause or length.
    let input = start.as_bytes().chain(rest.by_ref().take(100 << 20));
    let message = read(input, None, flags).unwrap_err();
    assert!(
        message.contains(cause) && rest.given <= most_megabytes << 20,
        "{message}, after {} bytes",
        rest.given
    );
}

#[test]
fn what_is_known_to_be_bad_is_refused_at_once() {
    stops("1 2 3\n", "1 2\n", "", "has 2 cells", 1);
    stops("1 2 3\n", "1 ", "", "far more cells", 2);
    stops("3 3\n", "1 2 3\n", "", "do not fit", 1);
    stops("2\n1 1\n5\n1 1\n5\n", "1 1\n5\n", "", "do not fit", 1);
    stops("", "1 2 3\n", "--shape 3x3", "--shape", 1);
    stops("[[1,2],[", "1,", "", "far more cells", 1);
    stops("ncols 2\nnrows 2\n", "1\n", "", "there are more", 1);
    stops("P2 2 2 9\n", "1\n", "", "more pixels", 1);
    stops(
        "<map width=\"1\" height=\"1\"><layer><data encoding=\"csv\">",
        "1,",
        "",
        "there are more",
        1,
    );
    stops("", "\0", "", "control character", 1);
    stops("", "a=[[1]]\n", "", "limit of 250000", 3);
}

#[test]
fn what_yields_no_cells_is_refused_in_the_end() {
    let words = "yes ".repeat(20);
    stops("", &format!("{words}\n"), "", "no map", 34);
    stops("1 2\n/*", &words, "", "no map", 34);
    stops("", &format!("[1, x{}]\n", "_".repeat(80)), "", "no map", 34);
    stops("{\"a\": \"", &words, "", "no map", 66);
    stops("<map>", &words, "", "no map", 66);
}

#[test]
fn the_limit_on_cells_is_exact() {
    let mut reading = arguments("").reading;
    reading.max_cells = 6;
    let with = |text: &str| {
        dungeon_solve::read(text.as_bytes(), None, &reading).err().map(|fault| fault.message)
    };
    assert_eq!(with("1 2 3\n4 5 6"), None);
    assert_eq!(with("1 2 3 4 5 6 7").unwrap(), "the file is over the limit of 6 cells");
}
