//! ESRI's ASCII grids: a header of keys and values, then the cells in reading order. Line ends among
//! the cells mean nothing.

use super::{Context, Maps};
use crate::fault::{Result, fault, refuse};
use crate::text::lexer::{Gap, Kind, Lexer, Token};
use crate::{found::View, legend::Entry};
use std::io::Read;

/// What ESRI's own programs take for no data if the header names nothing. Others do not.
const USUAL_NO_DATA: i32 = -9999;

/// What may stand between a key and its value.
const BETWEEN: [char; 6] = [' ', '\t', '=', ':', ',', ';'];

fn is_header(line: &&str) -> bool {
    !line.starts_with(|c: char| c == '-' || c.is_ascii_digit())
}

pub fn is_esri(head: &str) -> bool {
    let header = || {
        head.lines()
            .map(str::trim_start)
            .take_while(is_header)
            .filter(|line| !line.starts_with('#'))
            .take(30)
    };
    let has = |key: &str| {
        header().any(|line| line.split(BETWEEN).any(|word| word.eq_ignore_ascii_case(key)))
    };
    // Source code may have variables of these names.
    has("ncols") && has("nrows") && !header().any(|line| line.contains(['[', '{']))
}

#[derive(Default)]
struct Header {
    rows: Option<usize>,
    cols: Option<usize>,
    no_data: Option<f64>,
}

/// Whether blanks separate the cells, so that a comma among them is a decimal point.
fn has_decimal_commas(head: &str) -> bool {
    let is_cell = |word: &str| !word.starts_with(',') && !word.ends_with(',');
    let is_spaced = |line: &str| line.split_whitespace().filter(|word| is_cell(word)).count() > 1;
    head.lines().any(|line| !is_header(&line.trim_start()) && line.contains(',') && is_spaced(line))
}

pub fn read(context: &mut Context, head: &str, text: &mut dyn Read) -> Result<Maps> {
    let lexer = &mut Lexer::new(text, context.legend)?;
    lexer.has_decimal_commas = has_decimal_commas(head);
    let (header, mut token) = header(lexer)?;
    let Header { rows: Some(rows), cols: Some(cols), no_data } = header else {
        refuse!(token.line => "the header needs a whole number after each of ncols and nrows");
    };
    let (first_line, cells) = (token.line, &mut context.cells);
    let area = cells.area(rows, cols).map_err(|fault| fault.at(1))?;
    // Such values as -3.4028235e38 are written with more digits in some places than in others.
    let is_no_data = |value: f64| {
        value.is_nan() || no_data.is_some_and(|no_data| no_data as f32 == value as f32)
    };
    let whole_no_data = no_data.and_then(|value| crate::number::of_float(value).ok());
    while token.kind != Kind::End && cells.len() <= area {
        match token.kind {
            Kind::Newline | Kind::Delimiter => {}
            Kind::Number if Some(token.value) == whole_no_data && token.entry.is_none() => {
                cells.push_entry(Entry::Wall)?
            }
            Kind::Number => {
                token.push_to(cells)?;
                lexer.run_of_cells(Gap::Spaces, cells, whole_no_data)?;
            }
            _ if lexer.as_float().is_some_and(is_no_data) => cells.push_entry(Entry::Wall)?,
            _ => return Err(token.is_no_cell()),
        }
        token = lexer.next()?;
    }
    if cells.len() != area {
        let found = if cells.len() > area { "more".into() } else { cells.len().to_string() };
        refuse!(first_line => "the header says {rows} x {cols}, which is {area} cells, but there are {found}");
    }
    let is_doubtful = no_data.is_none() && !context.legend.numbers().contains_key(&USUAL_NO_DATA);
    if is_doubtful && cells.values().contains(&USUAL_NO_DATA) {
        context.warnings.push(fault!(first_line => "the header has no NODATA_value: if -9999 means no data, pass --wall -9999"));
    }
    Ok(("ESRI grid", vec![View::new(0, rows, cols)]))
}

/// Returns the token after it too.
fn header(lexer: &mut Lexer) -> Result<(Header, Token)> {
    let mut header = Header::default();
    loop {
        let key = lexer.next()?;
        match key.kind {
            Kind::Newline => continue,
            Kind::Number | Kind::BadNumber | Kind::End => return Ok((header, key)),
            _ if lexer.as_float().is_some() => return Ok((header, key)),
            _ => {}
        }
        let line = format!("{} {}", key.text(), lexer.rest_of_line()?.trim_matches(BETWEEN));
        let words: Vec<_> =
            line.split([' ', '\t', '=', ':']).filter(|word| !word.is_empty()).collect();
        for &[name, value] in words.as_chunks().0 {
            let side = || {
                crate::number::of_text(value.as_bytes(), Default::default()).ok()?.try_into().ok()
            };
            match name.to_ascii_lowercase().as_str() {
                "nrows" => header.rows = side(),
                "ncols" => header.cols = side(),
                "nodata_value" | "nodata" => match value.replace(',', ".").parse() {
                    Ok(value) => header.no_data = Some(value),
                    Err(_) => refuse!(key.line => "NODATA_value is followed by no number"),
                },
                _ => {}
            }
        }
    }
}
