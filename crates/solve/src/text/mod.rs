//! The general text reader, for files that declare no format.
//!
//! It makes one pass, in three layers: bytes become characters, characters become tokens, and tokens
//! become rows, in lines or in brackets. Only the cells are kept. What could be read in two ways is
//! refused, or read in the likelier way with a warning.

mod brackets;
mod doubts;
mod group;
mod judge;
mod labels;
pub mod lexer;
mod lines;
mod notes;
mod plain;
mod row;
mod token;

use crate::fault::{Result, refuse};
use crate::formats::{Context, Maps};
use doubts::Titles;
use group::{Block, Shape};
use lexer::{Kind, Lexer, Token};
use lines::Lines;
use plain::ends_line;
use std::io::Read;

struct Reader<'r, 'c> {
    context: &'r mut Context<'c>,
    lexer: Lexer<'r>,
    notes: notes::Notes,
    brackets: brackets::Brackets,
    titles: Titles,
    /// The length of the row before the one in brackets that is being read.
    row_above: Option<usize>,
}

/// `head` is the start of `text`.
pub fn read(context: &mut Context, head: &str, text: &mut dyn Read) -> Result<Maps> {
    let labelled = labels::find(head, context.reading.labels, context.legend)?;
    let mut lexer = Lexer::new(text, context.legend)?;
    lexer.skip_lines(labelled.map_or(0, |labelled| labelled.lines_above))?;
    let (notes, brackets, titles) = Default::default();
    let mut reader = Reader { context, lexer, notes, brackets, titles, row_above: None };
    let mut lines = Lines::new(reader.context.reading, labelled);
    while reader.line(&mut lines)? {}
    if lines.has_started() { reader.maps_in_lines(lines) } else { reader.maps_in_brackets() }
}

impl Reader<'_, '_> {
    /// Returns whether there are more.
    fn line(&mut self, lines: &mut Lines) -> Result<bool> {
        if !lines.has_rows() || !self.lexer.has_decimal_commas {
            self.lexer.has_decimal_commas = has_stronger_separator(self.lexer.ahead());
        }
        let has_label = match lines.row_labels() {
            Some(delimiter) => self.lexer.skip_label(delimiter)?,
            None => false,
        };
        // Pass over empty cells and drawn lines, to see how the line starts.
        let (mut margin, mut rule, mut is_piped) =
            (0, None, lines.row_labels() == Some(Some(b'|')));
        let token = loop {
            let token = self.lexer.next()?;
            match token.kind {
                Kind::Delimiter => (margin, is_piped) = (margin + 1, token.first() == b'|'),
                Kind::Rule => rule = Some(token),
                _ if is_piped && token.bytes() == b"-" => rule = Some(token),
                _ => break token,
            }
        };
        let has_map = !self.brackets.nested.is_empty();
        let last = if token.ends_line() {
            if has_label {
                refuse!(token.line => "this row has a label and no cells");
            }
            // A line drawn within a table is no gap in it.
            lines.pass_empty(rule.is_none() || margin == 0);
            token
        } else if !lines.has_started()
            && token.kind != Kind::Number
            && (token.kind != Kind::BadNumber || has_map)
        {
            self.lexer.has_decimal_commas = false;
            self.prose(token)?
        } else if let Some(rule) = rule {
            return Err(rule.is_no_cell());
        } else if has_map || self.brackets.rows.rows > 0 {
            refuse!(token.line => "\"{}\" stands outside the brackets of the map", token.text());
        } else {
            self.row(lines, token, margin)?
        };
        lines.note_comment(self.lexer.hash.take())?;
        Ok(last.kind != Kind::End)
    }

    /// Reads a line that starts with no number: a title, or code around a map. Returns its end.
    fn prose(&mut self, mut token: Token) -> Result<Token> {
        let mut title = doubts::Title::new(token);
        loop {
            self.notes.see(&token);
            let is_after_rows = self.brackets.rows.rows > 0 && title.words == 0;
            match token.kind {
                Kind::Newline | Kind::End => break,
                Kind::Open => self.group_in_prose(token, title.words == 0)?,
                Kind::Delimiter | Kind::Rule => {}
                _ if is_after_rows => {
                    refuse!(token.line => "\"{}\" stands outside the brackets of the rows", token.text())
                }
                _ => {}
            }
            title.see(&token);
            token = self.lexer.next()?;
        }
        self.titles.add(title);
        Ok(token)
    }

    fn group_in_prose(&mut self, bracket: Token, starts_line: bool) -> Result {
        let (heading, is_after_rows) = (self.heading(), starts_line && self.brackets.rows.rows > 0);
        let group = self.group(bracket, !is_after_rows)?;
        let (rows, block) = (&mut self.brackets.rows, group.block);
        match (group.shape, group.spoiler) {
            (Shape::List, _) if starts_line && block.rows == 1 && group.odd_line.is_none() => {
                if rows.rows == 0 {
                    *rows = Block::starting_at(block.first);
                } else if block.first != rows.first + rows.rows * rows.cols {
                    refuse!(block.line => "a second map starts here");
                }
                rows.add_row(block.cols, block.line)
            }
            (Shape::Other, Some(spoiler)) if is_after_rows => Err(spoiler.is_no_cell()),
            (Shape::Other, None) if is_after_rows => rows.add_row(0, self.lexer.line()),
            _ => self.offer(&group, heading),
        }
    }
}

/// Beside semicolons, pipes or tabs, a comma between two digits is part of a number.
fn has_stronger_separator(ahead: &[u8]) -> bool {
    let mut previous = b'\n';
    for window in ahead
        .windows(3)
        .take_while(|window| !ends_line(window[0]) && !b"#/[{(".contains(&window[0]))
    {
        let is_separator =
            matches!(window[0], b';' | b'|') || window[0] == b'\t' && previous.is_ascii_digit();
        let is_spaced = window[1] == b' ' && !ends_line(window[2]) && window[2] != b'#';
        if is_separator && (matches!(window[1], b'0'..=b'9' | b'+' | b'-' | b'"') || is_spaced) {
            return true;
        }
        previous = window[0];
    }
    false
}
