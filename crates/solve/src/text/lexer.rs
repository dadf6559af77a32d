//! Cuts text into tokens, and passes over blanks, comments and the sizes in array types.

use super::plain::{
    Characters, END, LOOKAHEAD, NO_BREAK_SPACE, ends_line, is_blank, is_letter,
    is_spreadsheet_error, shown,
};
use super::token::Blanks;
pub use super::token::{Kind, Token};
use crate::fault::{Result, refuse};
use crate::{cells::Cells, legend::Legend, number::Notation};
use std::io::Read;

/// A comment that starts with a lone `#` and could be cells, as `#` is how a wall is drawn.
#[derive(Clone, Copy)]
pub struct Hash {
    pub line: usize,
    pub starts_line: bool,
    /// Its numbers, and those with its `#` signs.
    pub numbers: usize,
    pub fields: usize,
}

/// What separates the cells of a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Spaces,
    Tab,
    /// This, and perhaps spaces.
    Delimiter(u8),
}

pub struct Lexer<'a> {
    characters: Characters<'a>,
    legend: &'a Legend,
    /// The kind and the whole text of the last token.
    last: Kind,
    word: Vec<u8>,
    /// How many brackets are open, as the caller counts them.
    pub depth: usize,
    pub has_decimal_commas: bool,
    /// The last of these comments.
    pub hash: Option<Hash>,
    /// The sizes of the last array type, such as 2 and 3 for `m[2][3]`, or nothing for `[]` or `[N]`.
    pub dimensions: Vec<Option<usize>>,
    pub has_seen_dimension: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a mut dyn Read, legend: &'a Legend) -> Result<Self> {
        Ok(Self {
            characters: Characters::new(text)?,
            legend,
            last: Kind::Newline,
            word: Vec::new(),
            depth: 0,
            has_decimal_commas: false,
            hash: None,
            dimensions: Vec::new(),
            has_seen_dimension: false,
        })
    }

    pub fn ahead(&self) -> &[u8] {
        &self.characters.ahead()[..LOOKAHEAD]
    }

    pub fn line(&self) -> usize {
        self.characters.line
    }

    /// The last word as a number of any size.
    pub fn as_float(&self) -> Option<f64> {
        std::str::from_utf8(&self.word).ok()?.parse().ok()
    }

    pub fn next(&mut self) -> Result<Token> {
        let token = loop {
            let blanks = self.skip_to_token()?;
            let (line, ahead) = (self.line(), self.ahead());
            if let [b'(', b'K' | b'P' | b'k' | b'p', b')', ..] = ahead
                && self.depth == 0
            {
                let token = Token::new(Kind::Mark, &ahead[..3], line, blanks);
                self.characters.skip(3)?;
                break token;
            }
            if !self.ends_word(0) || ahead[0] == b'"' || self.is_number_in_parentheses() {
                match self.read_word(blanks)? {
                    Some(token) => break token,
                    None => continue,
                }
            }
            let character = self.characters.take()?;
            let kind = match character {
                END => Kind::End,
                b'\n' => Kind::Newline,
                b',' | b';' | b'|' => Kind::Delimiter,
                b'(' | b'[' | b'{' => Kind::Open,
                b')' | b']' | b'}' => Kind::Close,
                _ => Kind::Assign,
            };
            self.word.clear();
            break Token::new(kind, &[character], line, blanks);
        };
        self.last = token.kind;
        Ok(token)
    }

    /// After a number, takes further plain integers that follow this `gap`, and returns how many. It
    /// stops before any that is in doubt, or is `except`. Nearly all of a large map is read here.
    pub fn run_of_cells(
        &mut self,
        gap: Gap,
        cells: &mut Cells,
        except: Option<i32>,
    ) -> Result<usize> {
        let separator = match gap {
            Gap::Spaces => b' ',
            Gap::Tab => b'\t',
            Gap::Delimiter(b',') if self.has_decimal_commas => return Ok(0),
            Gap::Delimiter(delimiter) => delimiter,
        };
        let (text, before, mut end) = (self.characters.ahead(), cells.len(), 0);
        while text.get(end) == Some(&separator) {
            let mut start = end + 1;
            while gap != Gap::Tab && text.get(start) == Some(&b' ') {
                start += 1;
            }
            let Some((value, len)) = text[start..].first_chunk().and_then(short_integer) else {
                break;
            };
            let after = text[start + len];
            if (after != separator && after != b'\n') || Some(value) == except {
                break;
            }
            cells.push(value).map_err(|fault| fault.at(self.characters.line))?;
            end = start + len;
        }
        self.characters.skip(end)?;
        Ok(cells.len() - before)
    }

    /// Takes the line up to its end, and returns the start of that.
    pub fn rest_of_line(&mut self) -> Result<String> {
        let start: Vec<_> =
            self.ahead().iter().copied().take_while(|&character| !ends_line(character)).collect();
        while !ends_line(self.characters.peek()) {
            self.characters.take()?;
        }
        Ok(shown(&start))
    }

    pub fn skip_lines(&mut self, count: usize) -> Result {
        (0..count)
            .try_for_each(|_| self.rest_of_line().and_then(|_| self.characters.take().map(drop)))
    }

    /// Takes the first field of a line whatever it holds, and the `delimiter` after it. Returns whether
    /// it had anything in it.
    pub fn skip_label(&mut self, delimiter: Option<u8>) -> Result<bool> {
        let is_end =
            |character| delimiter.map_or(is_blank(character), |delimiter| delimiter == character);
        while is_blank(self.characters.peek()) && Some(self.characters.peek()) != delimiter {
            self.characters.take()?;
        }
        if self.starts_comment(0) {
            return Ok(false);
        }
        if delimiter == Some(b'|') && self.characters.peek() == b'|' {
            self.characters.take()?;
        }
        let (mut is_quoted, mut has_text) = (false, false);
        while !ends_line(self.characters.peek()) {
            let character = self.characters.take()?;
            is_quoted ^= character == b'"';
            if !is_quoted && is_end(character) {
                break;
            }
            has_text |= is_letter(character) || character.is_ascii_digit();
        }
        Ok(has_text)
    }

    fn skip_to_token(&mut self) -> Result<Blanks> {
        // A row in brackets may wrap.
        let mut blanks =
            Blanks { has_space: self.last == Kind::Newline && self.depth > 0, ..Blanks::default() };
        loop {
            let (ahead, previous) = (self.ahead(), self.characters.previous);
            if is_blank(ahead[0]) {
                blanks.tabs += usize::from(ahead[0] == b'\t');
                blanks.has_space |= ahead[0] == b' ';
                blanks.has_no_break |= ahead[0] == NO_BREAK_SPACE;
                blanks.is_like_thousands = ahead[0] == NO_BREAK_SPACE
                    && previous.is_ascii_digit()
                    && ahead[1..5]
                        .iter()
                        .take_while(|character| character.is_ascii_digit())
                        .count()
                        == 3;
                self.characters.skip(1)?;
            } else if self.starts_comment(previous) {
                self.skip_comment()?;
            } else if let Some(len) = self.dimension_len() {
                let size = shown(&ahead[1..len - 1]).parse().ok();
                if previous != b']' || self.dimensions.len() > 2 {
                    self.dimensions.clear();
                }
                self.dimensions.push(size);
                self.has_seen_dimension |= len > 2;
                self.characters.skip(len)?;
            } else {
                return Ok(blanks);
            }
        }
    }

    /// The length of the size in an array type, such as the `[3]` of `m[3]` or of `[3]int`.
    fn dimension_len(&self) -> Option<usize> {
        let (ahead, previous) = (self.ahead(), self.characters.previous);
        if ahead[0] != b'[' || self.last == Kind::Number {
            return None;
        }
        let is_inside = |character: &&u8| {
            character.is_ascii_digit() || is_letter(**character) || **character == b'.'
        };
        let len = 2 + ahead[1..40]
            .iter()
            .take_while(is_inside)
            .count()
            .max(usize::from(ahead[1] == b','));
        let is_attached = is_letter(previous) || previous.is_ascii_digit() || previous == b']';
        let is_type = is_attached || ahead[len] == b'[' || is_letter(ahead[len]);
        // Within a map, it could be a row of one cell.
        let is_no_row = self.depth == 0
            || !ahead[1].is_ascii_digit()
            || self.last == Kind::Word
            || is_letter(ahead[len]);
        (ahead[len - 1] == b']' && is_type && is_no_row).then_some(len)
    }

    /// A `#` starts a comment unless it is a cell, as in `1,#,3` or a spreadsheet's `#N/A` or `#REF!`.
    fn starts_comment(&self, previous: u8) -> bool {
        match self.ahead() {
            [b'/', next, ..] => matches!(next, b'/' | b'*'),
            ahead @ [b'#', ..] if !b",;|".contains(&previous) => {
                !is_spreadsheet_error(ahead) && self.legend.word("#").is_none()
            }
            _ => false,
        }
    }

    fn skip_comment(&mut self) -> Result {
        let (line, is_hash) = (self.line(), self.characters.take()? == b'#');
        if !is_hash && self.characters.take()? == b'*' {
            while !self.ahead().starts_with(b"*/") {
                if self.characters.take()? == END {
                    refuse!(line => "this comment is never closed");
                }
            }
            return self.characters.skip(2);
        }
        let mut hash =
            Hash { line, starts_line: self.last == Kind::Newline, numbers: 0, fields: 1 };
        let mut could_be_cells = is_hash;
        while !ends_line(self.characters.peek()) {
            let (before, character) = (self.characters.previous, self.characters.take()?);
            let starts_number = character.is_ascii_digit() && !before.is_ascii_digit();
            hash.numbers += usize::from(starts_number);
            hash.fields += usize::from(starts_number || character == b'#');
            could_be_cells &= !(is_letter(character) || before == b'#' && character == b'#');
        }
        if could_be_cells {
            self.hash = Some(hash);
        }
        Ok(())
    }

    /// Whether the next character ends a word that has `len` so far.
    fn ends_word(&self, len: usize) -> bool {
        let (ahead, previous) = (self.ahead(), self.characters.previous);
        match ahead[0] {
            b'0'..=b'9' => false,
            b',' if self.has_decimal_commas
                && previous.is_ascii_digit()
                && ahead[1].is_ascii_digit() =>
            {
                false
            }
            // Not within a rule such as :--: or ====.
            b':' | b'=' if b":=".contains(&ahead[1]) => false,
            b':' | b'=' if len == 0 => {
                ahead[1] != b'-' || ahead[2] == b'.' || ahead[2].is_ascii_digit()
            }
            b':' | b'=' => !b":=-".contains(&previous),
            b'/' => len > 0 && self.starts_comment(0),
            character => {
                is_blank(character) || ends_line(character) || b",;|()[]{}\"".contains(&character)
            }
        }
    }

    fn is_number_in_parentheses(&self) -> bool {
        let (ahead, previous) = (self.ahead(), self.characters.previous);
        let len = || {
            ahead[1..40]
                .iter()
                .take_while(|character| matches!(character, b'0'..=b'9' | b'.'))
                .count()
        };
        ahead[0] == b'('
            && !is_letter(previous)
            && !previous.is_ascii_digit()
            && len() > 0
            && ahead[1 + len()] == b')'
    }

    /// Reads a word or a quoted string. Gives nothing for a string with nothing in it.
    fn read_word(&mut self, blanks: Blanks) -> Result<Option<Token>> {
        let (line, first) = (self.line(), self.characters.peek());
        let quote = matches!(first, b'"' | b'\'').then_some(first);
        self.characters.skip(usize::from(quote.is_some()))?;
        self.word.clear();
        loop {
            let next = self.characters.peek();
            let is_over = match quote {
                Some(quote) => next == quote || ends_line(next),
                None if first == b'(' => self.word.ends_with(b")"),
                None => self.ends_word(self.word.len()),
            };
            if is_over {
                break;
            }
            let mut character = self.characters.take()?;
            if quote.is_some()
                && character == b'\\'
                && self.depth > 0
                && b"\"\\".contains(&self.characters.peek())
            {
                character = self.characters.take()?;
            }
            if self.word.len() < LOOKAHEAD && !(self.word.is_empty() && is_blank(character)) {
                self.word.push(character);
            }
        }
        let is_closed = quote.is_none_or(|quote| self.characters.peek() == quote);
        self.characters.skip(usize::from(quote.is_some() && is_closed))?;
        let is_whole = self.word.len() < LOOKAHEAD;
        while self.word.pop_if(|character| is_blank(*character)).is_some() {}
        if self.word.is_empty() {
            return Ok(None);
        }

        let notation =
            Notation { has_decimal_commas: self.has_decimal_commas, is_code: self.depth > 0 };
        let mut token = Token::new(Kind::Word, &self.word, line, blanks).classified(
            &self.word,
            notation,
            self.legend,
        );
        match token.kind {
            _ if first == b'(' => {
                token.why =
                    "may be a negative number in accounting style: write it with a minus sign"
            }
            Kind::Number if !is_whole => {
                (token.kind, token.why) = (Kind::BadNumber, "is too long to be a number")
            }
            Kind::Number if !is_closed => {
                (token.kind, token.why) = (Kind::BadNumber, "has no closing quote")
            }
            Kind::Word if quote.is_none() && self.word == b"/" => token.kind = Kind::Newline,
            _ => {}
        }
        Ok(Some(token))
    }
}

/// The value and the length of an integer of up to eight digits that does not start with a needless 0.
/// It takes all digits at once, as a branch on their number would often be mispredicted.
#[inline]
fn short_integer(text: &[u8; 10]) -> Option<(i32, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let sign = usize::from(text[0] == b'-');
    let digits = u64::from_le_bytes(*text[sign..].first_chunk()?) ^ (ONES * u64::from(b'0'));
    // A byte above 9 has its top bit set here. Only such a byte can carry into the next.
    let others = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80);
    let len = others.trailing_zeros() as usize / 8;
    if (len == 0) | ((len > 1) & (digits as u8 == 0)) {
        return None;
    }
    // Each step joins neighbours: digits into pairs, pairs into fours, and fours into the number.
    let digits = digits << (64 - 8 * len);
    let pairs = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    let value = (fours as u32 * 10_000 + (fours >> 32) as u32) as i32;
    Some((value * (1 - 2 * sign as i32), sign + len))
}
