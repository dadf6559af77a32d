//! Picks the maps among everything that was found in brackets.

use super::Reader;
use super::group::{Block, Group, Shape};
use super::lexer::Token;
use super::row::ragged;
use crate::fault::{Result, fault, refuse};
use crate::formats::Maps;
use crate::found::{View, check_count};
use crate::stated::Stated;

/// What stands before a group.
pub struct Heading {
    name: Option<String>,
    dimensions: Vec<Option<usize>>,
}

#[derive(Default)]
pub struct Brackets {
    pub nested: Vec<View>,
    /// Rows that each have their own brackets, with none around them all.
    pub rows: Block,
    /// The first flat list, the count of all, and the length of the longest.
    pub list: Option<(Group, Heading)>,
    lists: usize,
    longest: usize,
    /// Where the last of these ends in the cells.
    kept: usize,
    /// The first word that spoilt a list.
    stray_word: Option<Token>,
}

impl Reader<'_, '_> {
    pub(super) fn heading(&mut self) -> Heading {
        Heading {
            name: self.notes.name.take(),
            dimensions: std::mem::take(&mut self.lexer.dimensions),
        }
    }

    /// Notes a group that is no part of a larger one.
    pub(super) fn offer(&mut self, group: &Group, heading: Heading) -> Result {
        let (found, view) = (&mut self.brackets, group.block.view());
        match group.shape {
            Shape::Nested => {
                if let [Some(rows), Some(cols)] = heading.dimensions[..]
                    && (rows, cols) != (view.rows, view.cols)
                {
                    let size = format!("{} x {}", view.rows, view.cols);
                    self.context.warnings.push(fault!(group.block.line => "the array's type says {rows} x {cols}, but only the {size} cells that are written were read"));
                }
                let view = if std::mem::take(&mut self.notes.is_by_columns) {
                    view.transposed()
                } else {
                    view
                };
                found.nested.push(View { layer: heading.name, ..view });
                found.kept = self.context.cells.len();
                check_count(found.nested.len())?;
            }
            Shape::List
                if self.notes.takes_as_size(
                    heading.name.as_deref(),
                    &self.context.cells.values()[view.first..],
                ) => {}
            Shape::List => {
                (found.lists, found.longest) = (found.lists + 1, found.longest.max(view.len()));
                if found.list.is_none() {
                    (found.list, found.kept) = (Some((*group, heading)), self.context.cells.len());
                }
            }
            Shape::Other => {
                found.stray_word = found.stray_word.or(group.spoiler.filter(|_| group.has_numbers))
            }
        }
        // What can be no map earns the file no more bytes.
        self.context.cells.truncate(found.kept.max(group.block.first));
        Ok(())
    }

    pub(super) fn maps_in_brackets(&mut self) -> Result<Maps> {
        let Brackets { nested, rows, list, lists, longest, stray_word, .. } =
            std::mem::take(&mut self.brackets);
        if !nested.is_empty() && rows.rows == 0 {
            if let ([view], Some(size)) = (&nested[..], self.notes.stated()) {
                self.context.warnings.extend(size.check(view)?);
            }
            if let Some((list, _)) =
                list.filter(|_| nested.iter().all(|view| view.len() < longest && longest > 2))
            {
                let message = "the rows in brackets were read, but a flat list is longer: if that is the map, keep only it and pass --shape";
                self.context.warnings.push(fault!(list.block.line => "{message}"));
            }
            let is_transposed = self.notes.is_transposed && nested.len() == 1;
            let views =
                nested.into_iter().map(|view| if is_transposed { view.transposed() } else { view });
            return Ok(("rows in brackets", views.collect()));
        }
        if let Some(word) = stray_word {
            return Err(word.is_no_cell());
        }
        let (group, heading) = match list {
            _ if rows.rows > 0 => (
                Group { block: rows, ..Group::default() },
                Heading { name: None, dimensions: Vec::new() },
            ),
            Some(list) => list,
            None => {
                let line = self.lexer.line().saturating_sub(1).max(1);
                refuse!(line => "there is no map: no line starts with a number, and no brackets hold rows of numbers; if the rows have labels, pass --labels rows or --labels both");
            }
        };
        let line = group.block.line;
        if !nested.is_empty() || lists + usize::from(rows.rows > 0) > 1 {
            refuse!(line => "there is more than one list of numbers, and no one map that holds them as rows");
        }
        if rows.rows > 1 {
            return Ok(("rows in brackets", vec![rows.view()]));
        }
        let view = self.cut_into_rows(&group, &heading).map_err(|fault| fault.at(line))?;
        Ok(("a list in brackets", vec![View { layer: heading.name, ..view }]))
    }

    /// A flat list has the size that is stated for it, or else the rows that its lines show.
    fn cut_into_rows(&mut self, list: &Group, heading: &Heading) -> Result<View> {
        let (view, given) = (list.block.view(), self.context.reading.shape);
        let stated = match heading.dimensions[..] {
            [rows, Some(cols @ 1..)] => {
                Some(Stated::in_cells((rows.unwrap_or(view.len().div_ceil(cols)), cols)))
            }
            _ => self.notes.stated(),
        };
        let has_own_rows = view.rows > 1 && !list.is_wrapped;
        match stated {
            Some(size) if has_own_rows || size.agrees(&view) => {
                self.context.warnings.extend(size.check(&view)?)
            }
            Some(size) if size.area() == Some(view.len()) => {
                return view.reshaped(Some(size.shape_of_flat(given)?));
            }
            Some(size) if given.is_none() => {
                refuse!("the size says {size}, but this flat list has {} cells", view.len())
            }
            _ if given.is_some() => return view.reshaped(given),
            _ if list.odd_line.is_some() => {
                let (line, len, cols) = list.odd_line.unwrap_or_default();
                return Err(ragged(line, len, cols)
                    .advising("if this flat list is wrapped, give its size with --shape"));
            }
            _ if view.rows.min(view.cols) == 1
                && (self.notes.has_strays || self.lexer.has_seen_dimension) =>
            {
                refuse!(
                    "this flat list may be a row, or a map whose size is given elsewhere: pass --shape, or put each row in brackets"
                )
            }
            _ if list.is_wrapped && view.rows > 1 => {
                let (rows, cols) = (view.rows, view.cols);
                let warning = fault!(list.block.line => "each line of this flat list was read as a row: confirm with --shape {rows}x{cols}, or give its real shape");
                self.context.warnings.push(warning);
            }
            _ => {}
        }
        Ok(view)
    }
}
