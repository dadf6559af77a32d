//! Maps that have a row on each line.

use super::judge::{self, Run, Text};
use super::labels::Labelled;
use super::lexer::{Hash, Kind, Token};
use super::row::{Row, ragged};
use super::{Reader, doubts};
use crate::args::{BlankLine, FirstLine, Reading};
use crate::fault::{Fault, Result, fault, refuse};
use crate::formats::Maps;
use crate::found::View;
use std::collections::BTreeMap;

const HASH_ADVICE: &str = "if \"#\" is a wall, pass --legend '#=wall'";

pub struct Lines {
    first_line: Option<FirstLine>,
    blank_line: Option<BlankLine>,
    shape: Option<(usize, usize)>,
    labelled: Option<Labelled>,
    row: Row,
    /// Where the first row is in the cells, and the lengths of all.
    first: Option<usize>,
    runs: Vec<Run>,
    is_after_blank: bool,
    /// When the cells get so far, it is checked again that they can still be a map.
    next_check: usize,
    tabs: Tabs,
    /// Where (K) and (P) were: the cell and the line.
    marks: [Option<(usize, usize)>; 2],
    /// The first comment after cells that could be more cells, and one for each length that could be a row.
    hash_in_row: Option<usize>,
    hash_rows: BTreeMap<usize, usize>,
}

/// Tabs are blanks, unless every row has as many, in different places: then cells are empty.
#[derive(Default)]
struct Tabs {
    /// Their number in the first row, and a hash of their places.
    first: Option<(usize, u64)>,
    are_blanks: bool,
    odd_line: Option<usize>,
}

impl Lines {
    pub fn new(reading: &Reading, labelled: Option<Labelled>) -> Self {
        Self {
            first_line: if labelled.is_some() { Some(FirstLine::Row) } else { reading.first_line },
            blank_line: reading.blank_line,
            shape: reading.shape,
            labelled,
            row: Row::default(),
            first: None,
            runs: Vec::new(),
            is_after_blank: false,
            next_check: 1 << 16,
            tabs: Tabs::default(),
            marks: [None; 2],
            hash_in_row: None,
            hash_rows: BTreeMap::new(),
        }
    }

    pub fn has_started(&self) -> bool {
        self.first.is_some()
    }

    pub fn has_rows(&self) -> bool {
        !self.runs.is_empty()
    }

    /// If rows have labels, what ends one: a delimiter, or else a blank.
    pub fn row_labels(&self) -> Option<Option<u8>> {
        self.labelled.filter(|labelled| labelled.has_row_labels).map(|labelled| labelled.delimiter)
    }

    pub fn pass_empty(&mut self, is_gap: bool) {
        self.is_after_blank |=
            is_gap && self.has_rows() && self.blank_line != Some(BlankLine::Skip);
    }

    pub fn note_comment(&mut self, hash: Option<Hash>) -> Result {
        match hash {
            Some(hash) if !hash.starts_line => {
                self.hash_in_row = self.hash_in_row.or(Some(hash.line).filter(|_| self.has_rows()))
            }
            Some(hash)
                if hash.numbers > 1
                    && self.runs.last().is_some_and(|run| run.len == hash.numbers + 1) =>
            {
                refuse!(hash.line => "this may be a comment, or a row that starts with \"#\", which is not a number; {HASH_ADVICE}")
            }
            Some(hash) => _ = self.hash_rows.entry(hash.fields).or_insert(hash.line),
            None => {}
        }
        Ok(())
    }

    fn text<'a>(&'a self, values: &'a [i32]) -> Text<'a> {
        Text { values, first: self.first.unwrap_or(0), runs: &self.runs, open: self.row.len }
    }

    fn may_start_with_size(&self, values: &[i32]) -> bool {
        self.first_line != Some(FirstLine::Row) && self.text(values).header().is_some()
    }

    /// The first row that differs from those before it in its map.
    fn raggedness(&self) -> Option<Fault> {
        let splits = self.blank_line == Some(BlankLine::Split);
        let odd = self
            .runs
            .windows(2)
            .find(|pair| pair[0].len != pair[1].len && !(splits && pair[1].is_after_blank))?;
        let fault = ragged(odd[1].line, odd[1].len, odd[0].len);
        Some(match odd[1].is_after_blank {
            true => fault.advising("if a blank line starts a new map, pass --blank-line split"),
            false if self.hash_in_row.is_some() => fault.advising(HASH_ADVICE),
            false => fault,
        })
    }

    /// Refuses what no further text could make a map of. The time between checks doubles.
    fn check_so_far(&mut self, values: &[i32], line: usize) -> Result {
        if values.len() < self.next_check {
            return Ok(());
        }
        self.next_check = 2 * values.len();
        let text = self.text(values);
        if let Some((rows, cols)) = self.shape {
            if values.len() - text.first > rows.saturating_mul(cols).saturating_add(2) {
                refuse!(line => "--shape says {rows} x {cols}, but there are more cells");
            }
            return Ok(());
        }
        let can_be_rows =
            matches!(self.first_line, None | Some(FirstLine::Row)) && self.raggedness().is_none();
        let last = self.runs.last().filter(|_| !self.is_after_blank);
        let as_rows = last.map_or(Ok(()), |run| self.row.check_endless(run.len, line));
        if self.runs.is_empty() || self.may_start_with_size(values) && text.may_fit() {
            Ok(())
        } else if can_be_rows {
            as_rows
        } else {
            Err(self.misfit(values))
        }
    }

    /// Why the lines are neither rows nor a size and its rows.
    fn misfit(&self, values: &[i32]) -> Fault {
        let (text, line) = (self.text(values), self.runs[0].line);
        let fault = self.raggedness().unwrap_or(fault!(line => "the first line is no row"));
        match text.header().filter(|_| self.may_start_with_size(values)) {
            Some((a, b)) if a.saturating_mul(b) > crate::args::MAX_CELLS => {
                fault!(line => "as a size this is over the limit of {} cells, and as a row it does not fit the next", crate::args::MAX_CELLS)
            }
            Some((a, b)) => match self.runs[..] {
                [Run { count: 1, .. }, rows, odd, ..] if [a, b].contains(&rows.len) && rows.len != odd.len && rows.len > 2 => {
                    ragged(odd.line, odd.len, rows.len)
                }
                _ => fault.advising(&format!("if that is a size, {a} x {b}, or a count of tests, then the cells below do not fit it")),
            },
            None if matches!(self.first_line, Some(FirstLine::Size | FirstLine::Count)) => {
                fault!(line => "this is no size: expected one or two positive numbers")
            }
            None => fault,
        }
    }

    /// One map for each stretch between blank lines.
    fn blocks(&self) -> Vec<View> {
        let (mut first, mut views) = (self.first.unwrap_or(0), Vec::<View>::new());
        for run in &self.runs {
            views.push(View { line: Some(run.line), ..View::new(first, run.count, run.len) });
            first += run.count * run.len;
        }
        views
    }
}

impl Reader<'_, '_> {
    /// Reads a line whose first cell, after `margin` delimiters, is `token`. Returns its end.
    pub(super) fn row(
        &mut self,
        lines: &mut Lines,
        mut token: Token,
        margin: usize,
    ) -> Result<Token> {
        let (line, cells) = (token.line, &mut self.context.cells);
        let (mut tabs, mut places) = (0, 0u64);
        lines.first.get_or_insert(cells.len());
        // A size above a table need not have the table's margin.
        let is_after_size = matches!(lines.runs[..], [Run { count: 1, .. }])
            && lines.may_start_with_size(cells.values());
        if is_after_size
            && lines.row.margin.is_some_and(|(margin, _)| margin == 0)
            && matches!(lines.row.separator, 0 | b' ')
        {
            lines.row.margin = None;
        }
        lines.row.delimiters = margin;
        while !token.ends_line() {
            tabs += token.blanks.tabs;
            if token.blanks.tabs != 1 {
                places = places
                    .wrapping_mul(1_000_003)
                    .wrapping_add((lines.row.len as u64) << 16 | token.blanks.tabs as u64);
            }
            lines.tabs.are_blanks |= token.blanks.has_space || token.kind == Kind::Delimiter;
            match token.kind {
                Kind::Delimiter => lines.row.delimit(&token),
                Kind::Mark if lines.row.len > 0 && lines.row.delimiters == 0 => {
                    let mark = &mut lines.marks[usize::from(token.is_one_of(&["(P)"]))];
                    if mark.replace((cells.len() - 1, line)).is_some() {
                        refuse!(line => "this is a second {}", token.text());
                    }
                }
                _ => {
                    tabs += lines.row.add(&token, &mut self.lexer, cells)?
                        * usize::from(token.blanks.tabs == 1)
                }
            }
            lines.check_so_far(cells.values(), line)?;
            token = self.lexer.next()?;
        }
        tabs += token.blanks.tabs;

        let len = lines.row.end();
        if lines.first_line == Some(FirstLine::Title) {
            (lines.first, lines.first_line, lines.row.margin) =
                (Some(cells.len()), Some(FirstLine::Row), None);
            lines.tabs = Tabs::default();
            return Ok(token);
        }
        if is_after_size && len != lines.runs[0].len {
            lines.tabs.first = None;
        }
        let first = *lines.tabs.first.get_or_insert((tabs, places));
        lines.tabs.are_blanks |= tabs != first.0;
        lines.tabs.odd_line = lines.tabs.odd_line.or((places != first.1).then_some(line));
        match (std::mem::take(&mut lines.is_after_blank), lines.runs.last_mut()) {
            (false, Some(run)) if run.len == len => run.count += 1,
            (is_after_blank, _) => lines.runs.push(Run { len, count: 1, line, is_after_blank }),
        }
        Ok(token)
    }

    pub(super) fn maps_in_lines(&mut self, lines: Lines) -> Result<Maps> {
        let Some(&Run { line, len, .. }) = lines.runs.first() else {
            refuse!(self.lexer.line().saturating_sub(1).max(1) => "there is no map below the first line");
        };
        let (format, views) = self.arrange(&lines)?;
        if let Some((list, _)) = &self.brackets.list
            && list.block.view().len() >= views[0].cols.max(3)
        {
            refuse!(list.block.line => "this list may be a map, or a row of the one on line {line}");
        } else if let Some(line) = lines.tabs.odd_line.filter(|_| !lines.tabs.are_blanks) {
            refuse!(line => "an empty cell lies between tabs, here or in the first row");
        }
        let corners = [views[0].first, self.context.cells.len() - 1];
        for ((mark, corner), name) in lines
            .marks
            .into_iter()
            .zip(corners)
            .zip(["(K) is not on the first", "(P) is not on the last"])
        {
            if let Some((_, line)) = mark.filter(|&(cell, _)| cell != corner) {
                refuse!(line => "{name} cell, and the knight always goes from the first to the last");
            }
        }
        if let [view] = &views[..] {
            self.titles.check(view)?;
            self.context
                .warnings
                .extend(self.notes.stated().map_or(Ok(None), |size| size.check(view))?);
            if lines.labelled.is_none()
                && self.context.reading.labels.is_none()
                && lines.shape.is_none()
            {
                let is_on_top =
                    view.first == lines.first.unwrap_or(0) && lines.first_line.is_none();
                let values = &self.context.cells.values()[view.first..];
                self.context.warnings.extend(
                    doubts::of_labels(values, view, is_on_top, &self.titles)
                        .map(|doubt| doubt.at(line)),
                );
            }
        }
        if let Some(&line) =
            lines.hash_in_row.as_ref().or(lines.hash_rows.get(&len.max(views[0].cols)))
        {
            self.context
                .warnings
                .push(fault!(line => "the rest of this line was read as a comment: {HASH_ADVICE}"));
        }
        Ok((format, views))
    }

    /// Decides whether the lines are rows, or have sizes among them.
    fn arrange(&mut self, lines: &Lines) -> Result<Maps> {
        let values = self.context.cells.values();
        let (text, line) = (lines.text(values), lines.runs[0].line);
        let format = match (lines.labelled, lines.row.separator) {
            (Some(_), _) => "a table with labels",
            (_, b',' | b';') => "CSV",
            (_, b'|') => "a table with bars",
            _ => "plain rows",
        };
        let flat = View { line: Some(line), ..View::new(text.first, 1, values.len() - text.first) };
        let sized = text.arranged(lines.first_line);
        match (lines.first_line, sized) {
            (Some(FirstLine::Size | FirstLine::Count), Some(sized)) => return Ok(sized.maps()),
            (Some(FirstLine::Size | FirstLine::Count), None) => return Err(lines.misfit(values)),
            (_, sized) if lines.shape.is_some() => {
                return flat
                    .reshaped(lines.shape)
                    .map(|view| (format, vec![view]))
                    .or_else(|fault| sized.map(judge::Sized::maps).ok_or(fault));
            }
            (_, Some(sized)) if lines.raggedness().is_some() && !sized.is_in_one_line => {
                return Ok(sized.maps());
            }
            _ if lines.raggedness().is_some() => return Err(lines.misfit(values)),
            _ if lines.blank_line == Some(BlankLine::Split) => return Ok((format, lines.blocks())),
            // With delimiters, 1,2 over 3,4 is always a map.
            (_, Some(sized))
                if sized.is_size_and_rows
                    && (flat.cols > 4 || !matches!(lines.row.separator, b',' | b';' | b'|')) =>
            {
                refuse!(line => "the first line may be a size or a row: say which with --first-line size or --first-line row")
            }
            (_, Some(sized)) if !sized.is_size_and_rows => {
                let flag = if sized.has_count { "count" } else { "size" };
                let warning = fault!(line => "the first numbers were read as cells, but may be a size: say which with --first-line {flag} or --first-line row");
                self.context.warnings.push(warning);
            }
            _ => {}
        }
        // A gap that only sets one row apart from a few is more likely a matter of looks.
        let has_two_maps = lines.runs.iter().filter(|run| run.count > 1).count() > 1;
        if let [first, second, ..] = lines.runs[..]
            && (first.count > 2 || has_two_maps)
        {
            let warning = fault!(second.line => "the rows above and below the gap were read as one map: say which is meant with --blank-line split or --blank-line skip");
            self.context.warnings.push(warning);
        }
        let cols = lines.runs[0].len;
        Ok((format, vec![flat.clone().reshaped(Some((flat.cols / cols, cols)))?]))
    }
}
