//! Gathers the cells of a row. A row must keep to one separator, as a second kind is most likely part
//! of a number.

use super::lexer::{Gap, Lexer, Token};
use crate::cells::Cells;
use crate::fault::{Fault, Result, counted, fault, refuse};

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub len: usize,
    /// The delimiters since the last cell, and the last of them.
    pub delimiters: usize,
    delimiter: u8,
    /// The delimiters that every row starts with, and the line of the first row.
    pub margin: Option<(usize, usize)>,
    /// That of the last row with two cells: a delimiter, or a space.
    pub separator: u8,
    is_spaced: bool,
    is_like_thousands: bool,
}

impl Row {
    pub fn delimit(&mut self, token: &Token) {
        (self.delimiters, self.delimiter) = (self.delimiters + 1, token.first());
    }

    /// Adds `token`, and any plain cells that follow it in the same way. Returns how many those are.
    pub fn add(&mut self, token: &Token, lexer: &mut Lexer, cells: &mut Cells) -> Result<usize> {
        let (line, blanks) = (token.line, token.blanks);
        let separator = if self.delimiters > 0 { self.delimiter } else { b' ' };
        token.push_to(cells)?;
        if self.len == 0 {
            let (margin, first_line) = *self.margin.get_or_insert((self.delimiters, line));
            if self.delimiters != margin {
                let line = if self.delimiters > margin { line } else { first_line };
                refuse!(line => "an empty cell starts this row; if the table has labels, pass --labels both");
            }
            (self.is_spaced, self.is_like_thousands) = (false, false);
        } else if self.delimiters > 1 {
            refuse!(line => "an empty cell follows cell {}", self.len);
        } else if self.delimiters == 0
            && !blanks.has_space
            && blanks.tabs == 0
            && !blanks.has_no_break
        {
            refuse!(line => "nothing separates \"{}\" from the cell before it", token.text());
        } else {
            self.is_spaced |= self.delimiters == 0 && (blanks.has_space || blanks.tabs > 0);
            self.is_like_thousands |= blanks.is_like_thousands;
            if self.is_spaced && self.is_like_thousands {
                refuse!(line => "a no-break space in this row may be a thousands separator");
            } else if self.len > 1 && separator != self.separator {
                let (one, other) = (char::from(self.separator), char::from(separator));
                refuse!(line => "both '{one}' and '{other}' separate cells here: one may mark a fraction or thousands, or a cell may be missing");
            }
            self.separator = separator;
        }
        let gap = match separator {
            _ if self.len == 0 => None,
            b' ' if blanks.has_space => Some(Gap::Spaces),
            b' ' => (blanks.tabs == 1).then_some(Gap::Tab),
            // In brackets that ends a row.
            b';' if lexer.depth > 0 => None,
            delimiter => Some(Gap::Delimiter(delimiter)),
        };
        let more = gap.map_or(Ok(0), |gap| lexer.run_of_cells(gap, cells, None))?;
        (self.len, self.delimiters) = (self.len + 1 + more, 0);
        Ok(more)
    }

    /// Returns its length, and starts the next.
    pub fn end(&mut self) -> usize {
        self.delimiters = 0;
        std::mem::take(&mut self.len)
    }

    /// Refuses a row that has run far beyond `cols`, without waiting for its end.
    pub fn check_endless(&self, cols: usize, line: usize) -> Result {
        if self.len > cols + 100_000 {
            refuse!(line => "this row has far more cells than the {cols} of the first row");
        }
        Ok(())
    }
}

pub fn ragged(line: usize, len: usize, cols: usize) -> Fault {
    fault!(line => "this row has {}, but {cols} expected as in the first row", counted(len, "cell"))
}
