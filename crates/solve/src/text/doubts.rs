//! Whether something that was taken for a title, or for cells, may be something else.

use super::lexer::{Kind, Token};
use crate::fault::{Fault, Result, fault, refuse};
use crate::found::View;
use std::collections::BTreeSet;

/// A line above the map that does not start with a number.
#[derive(Clone, Copy)]
pub struct Title {
    first: Token,
    pub words: usize,
    numbers: usize,
    delimiters: usize,
    values: [i32; 2],
    /// Whether a number is negative, or is a field of its own.
    has_cell: bool,
    is_after_delimiter: bool,
}

impl Title {
    pub fn new(first: Token) -> Self {
        Self {
            first,
            words: 0,
            numbers: 0,
            delimiters: 0,
            values: [0; 2],
            has_cell: false,
            is_after_delimiter: false,
        }
    }

    pub fn see(&mut self, token: &Token) {
        match token.kind {
            Kind::Open | Kind::Mark => {}
            Kind::Delimiter => self.delimiters += 1,
            Kind::Number | Kind::BadNumber => {
                if let Some(value) = self.values.get_mut(self.numbers) {
                    *value = token.value;
                }
                self.has_cell |= token.first() == b'-' || self.is_after_delimiter;
                self.numbers += 1;
            }
            kind => self.words += usize::from(kind != Kind::Assign || self.words == 0),
        }
        self.is_after_delimiter = token.kind == Kind::Delimiter;
    }
}

#[derive(Default)]
pub struct Titles {
    /// The one that is most like a row.
    suspect: Option<Title>,
    /// How many fields the last one has that could be the names of columns.
    names: usize,
}

impl Titles {
    pub fn add(&mut self, title: Title) {
        if title.numbers > 0 && (title.numbers >= title.words || self.suspect.is_none()) {
            self.suspect = Some(title);
        }
        if title.words > 1 && title.numbers == 0 {
            self.names = if title.words <= title.delimiters + 1 { title.words } else { 1 };
        }
    }

    /// Refuses a title that looks like a row of `map` with one bad cell.
    pub fn check(&self, map: &View) -> Result {
        let Some(Title { first, words, numbers, values, has_cell, .. }) = self.suspect else {
            return Ok(());
        };
        let is_mostly_numbers = numbers > words && (numbers..=numbers + words).contains(&map.cols);
        let has_same_fields = numbers >= words && numbers + words == map.cols && has_cell;
        let size = values.map(|side| side as usize);
        let is_size =
            numbers == 2 && (size == [map.rows, map.cols] || size == [map.cols, map.rows]);
        if has_same_fields || is_mostly_numbers && !is_size {
            let advice =
                "if it is a title, start it with #, and if it holds labels, pass --labels both";
            refuse!(first.line => "\"{}\" is not a number, and this line looks like a row: {advice}", first.text());
        }
        Ok(())
    }
}

/// Warnings for a first row or column that looks like labels, a size or coordinates. `values` start with the map's.
pub fn of_labels(
    values: &[i32],
    map: &View,
    is_on_top: bool,
    titles: &Titles,
) -> impl Iterator<Item = Fault> + use<> {
    let (rows, cols, values) = (map.rows, map.cols, &values[..map.len()]);
    let counts = |from: usize, step: usize, len: usize| {
        (0..len).all(|index| {
            i64::from(values[from + index * step]) == i64::from(values[from]) + index as i64
        })
    };
    // Maps that are typed as examples often count all the way through.
    let is_pattern = counts(0, 1, rows * cols)
        || rows > 2 && cols > 1 && counts(0, cols, rows) && counts(1, cols, rows);
    let may_be_labels =
        rows > 1 && cols > 1 && matches!(values[0], 0 | 1) && !(is_pattern && rows * cols > 3);
    let is_pair = cols == 2 && values[0] == 0 && values.iter().any(|value| !matches!(value, 0 | 1));
    let has_top = (may_be_labels || rows > 1 && cols > 2 && values[0] == 0)
        && is_on_top
        && titles.names != cols
        && (cols > 2 || is_pair)
        && counts(0, 1, cols);
    let has_side = may_be_labels
        && (rows > 2
            || titles.names == cols && values[0] == 0
            || cols > 2 && titles.names + 1 == cols)
        && counts(0, cols, rows);
    let has_size =
        is_on_top && rows > 2 && cols > 2 && values[..2] == [rows as i32 - 1, cols as i32];
    let distinct =
        |col: usize| values.iter().skip(col).step_by(cols).collect::<BTreeSet<_>>().len();
    let has_coordinates = titles.names == 3
        && cols == 3
        && (2..rows).contains(&distinct(0))
        && distinct(0) * distinct(1) == rows;
    [
has_size.then(|| fault!("the first row starts with the size of the rest: if it is no row, pass --first-line title, and if it is one, --first-line row")),
has_coordinates.then(|| fault!("this may be a list of coordinates and values: if so, pivot it into rows, and if not, pass --labels none")),
has_top.then(|| fault!("the first row counts up: if those are column labels, pass --labels columns, and if not, --labels none")),
        has_side.then(|| fault!("the first column counts up: if those are row labels, pass --labels rows, and if not, --labels none")),
        (titles.names > cols).then(|| fault!("there are {} column names, but rows of {cols}", titles.names)),
    ]
    .into_iter()
    .flatten()
}
