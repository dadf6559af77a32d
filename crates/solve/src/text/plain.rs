//! Turns UTF-8 into the few characters that the lexer tells apart: printable ASCII, tab, newline, and
//! the constants here.

use crate::fault::{Result, refuse};
use std::io::Read;

pub const END: u8 = 0;
pub const NO_BREAK_SPACE: u8 = 0x80;
pub const LETTER: u8 = 0x81;
const SYMBOL: u8 = 0x82;
const CONTROL: u8 = 0x83;

/// So many characters can always be seen.
pub const LOOKAHEAD: usize = 256;
const CHUNK: u64 = 1 << 16;

pub struct Characters<'a> {
    text: &'a mut dyn Read,
    raw: Vec<u8>,
    plain: Vec<u8>,
    at: usize,
    is_after_return: bool,
    /// From 1.
    pub line: usize,
    /// The last character that was taken.
    pub previous: u8,
}

impl<'a> Characters<'a> {
    pub fn new(text: &'a mut dyn Read) -> Result<Self> {
        let mut characters = Self {
            text,
            raw: Vec::new(),
            plain: Vec::new(),
            at: 0,
            is_after_return: false,
            line: 1,
            previous: END,
        };
        characters.refill().map(|()| characters)
    }

    /// At least `LOOKAHEAD` characters.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.plain[self.at..]
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.plain[self.at]
    }

    #[inline]
    pub fn take(&mut self) -> Result<u8> {
        let character = self.peek();
        if character == CONTROL {
            refuse!(self.line => "a control character: this is not text in the UTF-8 or UTF-16 encoding");
        }
        self.line += usize::from(character == b'\n');
        self.skip(usize::from(character != END))?;
        self.previous = character;
        Ok(character)
    }

    /// Takes characters that have been seen, among which is no newline.
    #[inline]
    pub fn skip(&mut self, len: usize) -> Result {
        self.previous = self.ahead()[..len].last().copied().unwrap_or(self.previous);
        self.at += len;
        if self.ahead().len() < LOOKAHEAD { self.refill() } else { Ok(()) }
    }

    #[cold]
    fn refill(&mut self) -> Result {
        self.plain.drain(..self.at);
        self.at = 0;
        while self.plain.len() < LOOKAHEAD {
            match (&mut *self.text).take(CHUNK).read_to_end(&mut self.raw) {
                Ok(0) => self.plain.resize(self.plain.len() + 2 * LOOKAHEAD, END),
                Ok(_) => self.convert(),
                Err(error) => return Err(crate::fault::Fault::from(error).at(self.line)),
            }
        }
        Ok(())
    }

    fn convert(&mut self) {
        // A character may go on in the next chunk.
        let text = match std::str::from_utf8(&self.raw) {
            Ok(text) => text,
            Err(_) => self.raw.utf8_chunks().next().map_or("", |chunk| chunk.valid()),
        };
        let mut rest = text;
        while !rest.is_empty() {
            let (same, after) = rest.split_at(unchanged_len(rest.as_bytes()));
            let is_second_half = self.is_after_return && same.starts_with('\n');
            self.plain.extend(&same.as_bytes()[usize::from(is_second_half)..]);
            let mut others = after.chars();
            let other = others.next();
            match other.map(plain) {
                _ if other == Some('…') => self.plain.extend(b"..."),
                Some(END) | None => {}
                Some(character) => self.plain.push(character),
            }
            (self.is_after_return, rest) = (other == Some('\r'), others.as_str());
        }
        self.raw.drain(..text.len());
    }
}

fn unchanged_len(bytes: &[u8]) -> usize {
    let stays = |byte: &u8| (b' '..=b'~').contains(byte) | (*byte == b'\n') | (*byte == b'\t');
    // Whole blocks are checked in SIMD.
    let blocks = bytes
        .as_chunks::<32>()
        .0
        .iter()
        .take_while(|block| block.iter().fold(true, |all, byte| all & stays(byte)));
    let start = 32 * blocks.count();
    start + bytes[start..].iter().take_while(|byte| stays(byte)).count()
}

/// The character that plays this one's part, or `END` for an invisible one.
pub fn plain(character: char) -> u8 {
    match u32::from(character) {
        code @ (0x09 | 0x0A | 0x20..=0x7E) => code as u8,
        // Full-width forms.
        code @ 0xFF01..=0xFF5E => (code - 0xFF01) as u8 + b'!',
        0x0D | 0x2028 | 0x2029 => b'\n',
        0x1A | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x2069 | 0xFEFF => END,
        0xA0 | 0x2009 | 0x202F => NO_BREAK_SPACE,
        0x0B | 0x0C | 0x2000..=0x200A | 0x3000 => b' ',
        0..=0x7F => CONTROL,
        0x2010..=0x2013 | 0x2212 => b'-',
        0x2018 | 0x2019 => b'\'',
        0x201C..=0x201E => b'"',
        0xD7 => b'x',
        0x2502 | 0x2503 | 0x2551 => b'|',
        0x2500..=0x257F => b'=',
        0x80..=0xBF | 0x2014..=0x2BFF => SYMBOL,
        _ => LETTER,
    }
}

pub fn is_letter(character: u8) -> bool {
    character.is_ascii_alphabetic() || character == b'_' || character == LETTER
}

pub fn is_blank(character: u8) -> bool {
    matches!(character, b' ' | b'\t' | NO_BREAK_SPACE)
}

pub fn ends_line(character: u8) -> bool {
    character == b'\n' || character == END
}

/// Whether `text`, which starts with `#`, starts with the likes of `#N/A` or `#REF!`.
pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    let len = text[1..]
        .iter()
        .take(11)
        .take_while(|character| matches!(character, b'A'..=b'Z' | b'/' | b'0'))
        .count();
    len > 2 && matches!(text.get(1 + len), Some(b'!' | b'?')) || text.starts_with(b"#N/A")
}

/// With a question mark for each character beyond ASCII.
pub fn shown(text: &[u8]) -> String {
    text.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '?' }).collect()
}
