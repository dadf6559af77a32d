//! Maps in which each character is a cell.

use super::{Context, Maps};
use crate::args::BlankLine;
use crate::fault::{Result, counted, fault, refuse};
use crate::found::{View, check_count};
use std::io::{BufRead, BufReader, Read};

const ADVICE: &str = "if each character is a cell, pass --chars";
/// A line is kept whole, so this bounds the memory that one without an end can take.
const LONGEST_LINE: u64 = 1 << 24;

/// A blank line ends a map. A line of one or two numbers and nothing else, above one, is its size.
pub fn read(context: &mut Context, text: impl Read) -> Result<Maps> {
    let (mut text, mut buffer) = (BufReader::new(text), String::new());
    let (mut views, mut view, mut size) = (Vec::new(), None, None);
    for line in 1.. {
        buffer.clear();
        let len = text.by_ref().take(LONGEST_LINE).read_line(&mut buffer)?;
        if len as u64 == LONGEST_LINE {
            refuse!(line => "this line is over the limit of {LONGEST_LINE} bytes");
        }
        let row = buffer.trim_end_matches(['\n', '\r', '\x1A']);
        let is_full =
            view.as_ref().zip(size).is_some_and(|(view, (a, b)): (&View, _)| view.len() == a * b);
        let ends_map = len == 0
            || is_full && stated_size(context, row).is_some()
            || row.is_empty() && context.reading.blank_line != Some(BlankLine::Skip);
        if ends_map && let Some(View { rows, cols, first, .. }) = view.take() {
            if let Some((a, b)) =
                size.take().filter(|&size| size != (rows, cols) && size != (cols, rows))
            {
                refuse!(line - 1 => "the size says {a} x {b}, but the map is {rows} x {cols}");
            }
            views.push(View::new(first, rows, cols));
            check_count(views.len())?;
        }
        if len == 0 {
            break;
        }
        if view.is_none()
            && size.is_none()
            && let Some((a, b)) = stated_size(context, row)
        {
            context.cells.area(a, b).map_err(|fault| fault.at(line))?;
            size = Some((a, b));
        } else if !row.is_empty() {
            let first = context.cells.len();
            push_row(context, row).map_err(|fault| fault.at(line))?;
            let cols = context.cells.len() - first;
            let view = view.get_or_insert(View::new(first, 0, cols));
            if cols != view.cols {
                refuse!(line => "this row has {}, but {} expected as in the first row", counted(cols, "character"), view.cols);
            }
            view.rows += 1;
            if is_full {
                refuse!(line => "this row is beyond the size that is stated above");
            }
        }
    }
    if views.is_empty() || size.is_some() {
        refuse!(1 => "there is no map, or none after a size");
    }
    Ok(("characters", views))
}

/// Two numbers, where the space between them can be no cell.
fn stated_size(context: &Context, row: &str) -> Option<(usize, usize)> {
    let (a, b) = row.trim().split_once(' ').filter(|_| context.legend.word(" ").is_none())?;
    a.parse().ok().zip(b.trim().parse().ok())
}

fn push_row(context: &mut Context, row: &str) -> Result {
    for character in row.chars() {
        match (character.to_digit(10), context.legend.word(character.encode_utf8(&mut [0; 4]))) {
            (Some(digit), _) => context.cells.push(digit as i32)?,
            (_, Some(entry)) => context.cells.push_entry(entry)?,
            _ => refuse!(
                "'{character}' is not in the legend: give it a value, as in --legend '{character}=0'"
            ),
        }
    }
    Ok(())
}

/// Points to `--chars` if the text that gave `maps` has lines of one length, with nothing between cells.
pub fn suggest(context: &mut Context, head: &str, maps: Result<Maps>) -> Result<Maps> {
    let mut rows = head.lines().map(str::trim_end).filter(|row| !row.is_empty()).peekable();
    rows.next_if(|row| stated_size(context, row).is_some());
    let rows: Vec<_> = rows.take(20).collect();
    let width = rows.first().map_or(0, |row| row.chars().count());
    let is_packed = |row: &&str| {
        row.chars().count() == width
            && !row.contains(|c: char| c.is_control() || " ,;[".contains(c))
    };
    if !(2..10_000).contains(&width)
        || !rows.iter().all(is_packed)
        || context.reading.shape.is_some()
    {
        return maps;
    }
    let (format, views) = maps.map_err(|fault| fault.advising(ADVICE))?;
    let is_number = |row: &&str| row.bytes().all(|byte| byte.is_ascii_digit());
    let is_odd = rows.iter().any(|row| row.starts_with(['0', '#']))
        || rows.len() > 1 && width > 2 && rows.iter().all(is_number);
    if is_odd {
        let rows = views[0].rows;
        context.warnings.push(
            fault!(1 => "each line was read as one number: {ADVICE}, and if not, --shape {rows}x1"),
        );
    }
    Ok((format, views))
}
