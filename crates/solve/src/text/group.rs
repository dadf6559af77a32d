//! Reads from an opening bracket to its match.

use super::Reader;
use super::lexer::{Kind, Token};
use super::row::{Row, ragged};
use crate::fault::{Result, refuse};
use crate::found::View;

const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Other,
    /// Numbers, perhaps in rows that lines or semicolons end.
    List,
    /// Lists in brackets of their own.
    Nested,
}

/// Rows of equal length, one after another in the cells.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub first: usize,
    pub rows: usize,
    pub cols: usize,
    pub line: usize,
}

impl Block {
    pub fn starting_at(first: usize) -> Self {
        Self { first, ..Self::default() }
    }

    pub fn add_row(&mut self, len: usize, line: usize) -> Result {
        if self.rows == 0 {
            (self.cols, self.line) = (len, line);
        } else if len != self.cols {
            return Err(ragged(line, len, self.cols));
        }
        self.rows += 1;
        Ok(())
    }

    pub fn view(self) -> View {
        View { line: Some(self.line), ..View::new(self.first, self.rows, self.cols) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Group {
    pub shape: Shape,
    pub block: Block,
    /// Of `Other`: the first thing in it that is no cell.
    pub spoiler: Option<Token>,
    pub starts_with_number: bool,
    /// Whether it has any at any depth, apart from those under a key.
    pub has_numbers: bool,
    /// Of a `List`: whether commas end its lines, which may then be wrapped anywhere.
    pub is_wrapped: bool,
    /// Of a wrapped `List`, which is then one row: the line, length and expected length of its first odd line.
    pub odd_line: Option<(usize, usize, usize)>,
}

/// A group while it is read.
struct Open {
    bracket: Token,
    group: Group,
    row: Row,
    /// The line of the last number.
    line: usize,
    numbers: usize,
    children: usize,
    last_child: Group,
    child_rows: Block,
    /// It is harmless if it turns out to name a constructor or a key.
    word: Option<Token>,
}

impl Open {
    fn spoil(&mut self, token: Option<Token>) {
        self.group.spoiler = self.group.spoiler.or(token);
    }

    fn end_row(&mut self) -> Result {
        let block = &mut self.group.block;
        match self.row.end() {
            0 => Ok(()),
            len if self.group.is_wrapped && block.rows > 0 && len != block.cols => {
                self.group.odd_line.get_or_insert((self.line, len, block.cols));
                Ok(())
            }
            len => block.add_row(len, self.line),
        }
    }
}

impl Reader<'_, '_> {
    /// In a `flat` list, lines and semicolons end rows.
    pub(super) fn group(&mut self, bracket: Token, flat: bool) -> Result<Group> {
        self.lexer.depth += 1;
        if self.lexer.depth > MAX_NESTING {
            refuse!(bracket.line => "brackets are nested over the limit of {MAX_NESTING} deep");
        }
        let block = Block::starting_at(self.context.cells.len());
        let mut open = Open {
            bracket,
            group: Group { block, ..Group::default() },
            row: Row::default(),
            line: bracket.line,
            numbers: 0,
            children: 0,
            last_child: Group::default(),
            child_rows: block,
            word: None,
        };
        let (mut is_keyed, mut has_begun) = (false, false);
        loop {
            let token = self.lexer.next()?;
            if is_keyed || !matches!(token.kind, Kind::Number | Kind::BadNumber) {
                self.notes.see(&token);
            }
            match token.kind {
                Kind::Close => {
                    self.lexer.depth -= 1;
                    return self.close(open, token);
                }
                Kind::End => refuse!(bracket.line => "this '{}' is never closed", bracket.text()),
                Kind::Assign => {
                    if open.numbers > 1 || open.numbers == 1 && open.word.is_some() {
                        open.spoil(Some(token));
                    } else if open.numbers == 1 {
                        // That number was a key.
                        self.context.cells.truncate(block.first);
                        (open.group.block, open.row, open.numbers) = (block, Row::default(), 0);
                        open.group.starts_with_number = false;
                    }
                    (is_keyed, open.word) = (true, None);
                }
                Kind::Open if is_keyed => {
                    let heading = self.heading();
                    let value = self.group(token, true)?;
                    self.offer(&value, heading)?;
                }
                _ if is_keyed => {}
                Kind::Open => self.child(&mut open, token)?,
                Kind::Newline | Kind::Delimiter
                    if token.kind == Kind::Newline || flat && token.first() == b';' =>
                {
                    if flat && open.group.spoiler.is_none() {
                        open.group.is_wrapped |= token.kind == Kind::Newline
                            && open.row.len > 0
                            && open.row.delimiters > 0;
                        open.end_row()?;
                    }
                }
                Kind::Delimiter => {
                    open.spoil(open.word);
                    open.row.delimit(&token);
                }
                Kind::Number | Kind::BadNumber => {
                    open.group.starts_with_number |= !has_begun;
                    self.number(&mut open, token)?;
                }
                _ => open.word = open.word.or(Some(token)),
            }
            has_begun |= token.kind != Kind::Newline;
        }
    }

    fn number(&mut self, open: &mut Open, token: Token) -> Result {
        open.spoil(open.word);
        open.spoil(Some(token).filter(|token| token.kind == Kind::BadNumber));
        (open.numbers, open.line, open.group.has_numbers) = (open.numbers + 1, token.line, true);
        if open.child_rows.rows > 0 {
            return Err(open
                .group
                .spoiler
                .map_or(mixed(token.line), |spoiler| spoiler.is_no_cell()));
        } else if open.group.spoiler.is_some() || open.children > 0 {
            return Ok(());
        } else if open.row.len == 0 && open.row.delimiters > 0 {
            refuse!(token.line => "an empty cell starts this row");
        }
        open.numbers += open.row.add(&token, &mut self.lexer, &mut self.context.cells)?;
        self.row_above.map_or(Ok(()), |cols| open.row.check_endless(cols, token.line))
    }

    fn child(&mut self, open: &mut Open, bracket: Token) -> Result {
        let is_after_nested = open.last_child.shape == Shape::Nested;
        let outer = std::mem::replace(
            &mut self.row_above,
            (open.child_rows.rows > 0).then_some(open.child_rows.cols),
        );
        let child = self.group(bracket, false)?;
        self.row_above = outer;
        let line = self.lexer.line();
        if open.word.take().is_some()
            && child.shape == Shape::List
            && child.block.cols == 1
            && bracket.first() == b'('
        {
            refuse!(line => "a call around one number may be a cell or a row: write bare numbers");
        }
        (open.last_child, open.children, open.row.delimiters) = (child, open.children + 1, 0);
        open.group.has_numbers |= child.has_numbers;
        if is_after_nested || child.shape == Shape::Nested && open.children > 1 {
            refuse!(line => "the brackets nest unevenly or three deep, and a map has two dimensions");
        }
        match (child.shape, child.spoiler) {
            (Shape::List, _) => open.child_rows.add_row(child.block.cols, child.block.line)?,
            (Shape::Nested, _) => {}
            (Shape::Other, Some(spoiler)) if child.starts_with_number => {
                return Err(spoiler.is_no_cell());
            }
            (Shape::Other, Some(spoiler)) => open.spoil(Some(spoiler)),
            (Shape::Other, None) if open.child_rows.rows > 0 => open.child_rows.add_row(0, line)?,
            (Shape::Other, None) => {}
        }
        Ok(())
    }

    fn close(&mut self, mut open: Open, closing: Token) -> Result<Group> {
        let (bracket, child, rows) = (open.bracket, open.last_child, open.child_rows);
        let (is_call, holds_map) = (bracket.first() == b'(', child.shape == Shape::Nested);
        // After the map, a word in a call is a further argument, as in array(map, int32).
        open.spoil(open.word.filter(|_| !(holds_map && is_call)));
        if rows.rows > 0 || holds_map {
            if let Some(spoiler) = open.group.spoiler {
                return Err(spoiler.is_no_cell());
            } else if open.numbers > 0 {
                return Err(mixed(open.line));
            } else if !holds_map && rows.rows != open.children {
                refuse!(bracket.line => "a row in these brackets is empty");
            }
            // A call such as array(...) is whatever its one argument is.
            open.group = match holds_map || open.children == 1 && is_call {
                true => child,
                false => Group { shape: Shape::Nested, block: rows, ..Group::default() },
            };
        } else if open.numbers > 0 && open.children == 0 && open.group.spoiler.is_none() {
            if open.row.delimiters > 1 {
                refuse!(open.line => "an empty cell ends this row");
            }
            open.end_row()?;
            let Group { block, is_wrapped, odd_line, shape, .. } = &mut open.group;
            // A list that is printed with one number to a line is still one row.
            if odd_line.is_some() || block.cols == 1 && *is_wrapped {
                (block.rows, block.cols) = (1, self.context.cells.len() - block.first);
            }
            *shape = Shape::List;
        }
        let is_match = matches!(
            [bracket.first(), closing.first()],
            [b'(', b')'] | [b'[', b']'] | [b'{', b'}']
        );
        if open.group.shape != Shape::Other && !is_match {
            refuse!(closing.line => "this '{}' does not match the '{}' on line {}", closing.text(), bracket.text(), bracket.line);
        }
        Ok(open.group)
    }
}

fn mixed(line: usize) -> crate::fault::Fault {
    crate::fault::fault!(line => "rows in brackets are mixed with bare numbers")
}
