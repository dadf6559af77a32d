//! A piece of text, and what it can be in a map.

use super::plain::{is_letter, shown};
use crate::cells::Cells;
use crate::fault::{Fault, Result, excerpt, fault};
use crate::legend::{Entry, Legend};
use crate::number::{self, NOT_A_NUMBER, Notation};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// It stands where a number should, as 2.5 or NaN.
    BadNumber,
    Word,
    /// A line drawn with characters.
    Rule,
    /// The puzzle's (K) or (P), for the knight and the princess.
    Mark,
    Delimiter,
    /// `:` or `=`.
    Assign,
    Open,
    Close,
    Newline,
    End,
}

/// One more than a message quotes, so that it knows when there is more.
const KEPT: usize = 33;

/// The blanks before a token.
#[derive(Clone, Copy, Default)]
pub struct Blanks {
    pub tabs: usize,
    pub has_space: bool,
    pub has_no_break: bool,
    /// A no-break space between a digit and three more.
    pub is_like_thousands: bool,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub line: usize,
    pub blanks: Blanks,
    /// Of a `Number`, unless it is a word of the legend.
    pub value: i32,
    pub entry: Option<Entry>,
    /// Why it is no cell, if it is none.
    pub why: &'static str,
    text: [u8; KEPT],
    len: usize,
}

impl Token {
    pub fn new(kind: Kind, text: &[u8], line: usize, blanks: Blanks) -> Self {
        let (mut kept, len) = ([0; KEPT], text.len().min(KEPT));
        kept[..len].copy_from_slice(&text[..len]);
        Self { kind, line, blanks, value: 0, entry: None, why: NOT_A_NUMBER, text: kept, len }
    }

    /// This token as a number, a word or a rule, if all its text is `text`.
    pub fn classified(self, text: &[u8], notation: Notation, legend: &Legend) -> Self {
        let why = match number::of_text(text, notation) {
            Ok(value) => return Self { kind: Kind::Number, value, ..self },
            Err(why) => why,
        };
        if let entry @ Some(_) = std::str::from_utf8(text).ok().and_then(|word| legend.word(word)) {
            return Self { kind: Kind::Number, entry, ..self };
        }
        if text.starts_with(b"..") {
            return Self {
                kind: Kind::BadNumber,
                why: "shows that the print-out was shortened: save the whole map",
                ..self
            };
        }
        let core =
            text.iter().find(|&&character| is_letter(character) || character.is_ascii_digit());
        let name = if b"+-#".contains(&text[0]) { &text[1..] } else { text };
        let is_missing = ["nan", "inf", "na", "n/a", "null", "none", "true", "false"]
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word.as_bytes()));
        let kind = match text {
            [_, _, ..] if text.iter().all(|character| b"-=+:~*_`".contains(character)) => {
                Kind::Rule
            }
            [b'-' | b'+' | b'?'] | [b'#', .., b'!' | b'?'] => Kind::BadNumber,
            _ if is_missing || core.is_some_and(u8::is_ascii_digit) => Kind::BadNumber,
            _ => Kind::Word,
        };
        Self { kind, why, ..self }
    }

    /// The start of its text.
    pub fn bytes(&self) -> &[u8] {
        &self.text[..self.len]
    }

    pub fn first(&self) -> u8 {
        self.text[0]
    }

    pub fn text(&self) -> String {
        excerpt(&shown(self.bytes()))
    }

    pub fn is_one_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.bytes().eq_ignore_ascii_case(word.as_bytes()))
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::End)
    }

    pub fn is_no_cell(&self) -> Fault {
        let (text, why) = (self.text(), self.why);
        let fault = fault!(self.line => "\"{text}\" {why}");
        match self.is_one_of(&["#", "x", "nan", "na", "null", "none"]) {
            true => fault.advising(&format!("if it is a wall, pass --legend '{text}=wall'")),
            false => fault,
        }
    }

    pub fn push_to(&self, cells: &mut Cells) -> Result {
        let pushed = match self.entry {
            _ if self.kind != Kind::Number => return Err(self.is_no_cell()),
            Some(entry) => cells.push_entry(entry),
            None => cells.push(self.value),
        };
        pushed.map_err(|fault| fault.at(self.line))
    }
}
