//! Finds a table's labels, from the way that pandas and R mark them or from `--labels`.

use super::plain::{END, is_spreadsheet_error, plain};
use crate::fault::{Result, refuse};
use crate::{args::Labels, legend::Legend, number};

/// How many lines may come before the labels.
const MOST_TITLES: usize = 30;
/// Nothing stands for blanks.
const DELIMITERS: [Option<u8>; 5] = [Some(b'|'), Some(b';'), Some(b'\t'), Some(b','), None];

#[derive(Clone, Copy)]
pub struct Labelled {
    /// The titles and the column labels.
    pub lines_above: usize,
    pub has_row_labels: bool,
    pub delimiter: Option<u8>,
}

struct Field<'a> {
    /// Without blanks and quotes.
    text: &'a [u8],
    is_quoted: bool,
    end: usize,
}

impl Field<'_> {
    fn value(&self) -> Option<i32> {
        number::of_text(self.text, Default::default()).ok()
    }

    /// A fraction counts, so that its refusal names the right cause.
    fn is_cell(&self, legend: &Legend) -> bool {
        let text = String::from_utf8_lossy(self.text);
        text.replace(',', ".").parse::<f64>().is_ok()
            || text == "NA"
            || legend.word(&text).is_some()
    }
}

fn fields(line: &[u8], delimiter: Option<u8>) -> Vec<Field<'_>> {
    let (mut is_quoted, mut start) = (false, 0);
    let ends_field = |&character: &u8| {
        is_quoted ^= character == b'"';
        !is_quoted
            && delimiter.map_or(character.is_ascii_whitespace(), |delimiter| character == delimiter)
    };
    let field = |text| {
        let (end, text) = (start + <[u8]>::len(text), <[u8]>::trim_ascii(text));
        let inside = text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\""));
        start = end + 1;
        Field { text: inside.unwrap_or(text), is_quoted: inside.is_some(), end }
    };
    let mut fields: Vec<_> = line.split(ends_field).map(field).collect();
    let is_void = |field: &Field| field.text.is_empty() && !field.is_quoted;
    match delimiter {
        None => fields.retain(|field| !is_void(field)),
        Some(b'|') if is_void(&fields[0]) => _ = fields.remove(0),
        Some(_) => {}
    }
    while fields.pop_if(|field| is_void(field)).is_some() {}
    fields
}

/// Whether `top` holds the column labels and `row` starts with a row label, beyond reasonable doubt.
fn is_marked(top: &[Field], row: &[Field], delimiter: Option<u8>) -> bool {
    let has_corner =
        top.len() == row.len() && delimiter.is_some() && matches!(top[0].text, b"" | b"Unnamed: 0");
    let names = &top[usize::from(has_corner).min(top.len())..];
    if names.len() + 1 != row.len()
        || row[0].text.is_empty()
        || names.iter().any(|name| name.text.is_empty())
    {
        return false;
    }
    let starts_count = row[0].value().is_none_or(|label| label == 0 || label == 1);
    // One word may as well be a title, and no index is negative.
    if names.len() == 1 && !starts_count || row[0].value().is_some_and(|label| label < 0) {
        return false;
    }
    // Other numbers are a row that lacks its first cell, or a size.
    if let Some(first) = names[0].value() {
        let is_index = row[0]
            .value()
            .is_none_or(|label| has_corner && (label == 0 || label == 1 && first == 1));
        let counts_up = names
            .iter()
            .zip(i64::from(first)..)
            .all(|(name, next)| name.value().map(i64::from) == Some(next));
        if !counts_up || !(first == 0 || is_index) {
            return false;
        }
    }
    let is_aligned =
        delimiter.is_none() && names.iter().zip(&row[1..]).all(|(name, cell)| name.end == cell.end);
    let is_indented = names[0].end - names[0].text.len() >= row[0].end.min(names[0].end);
    let is_from_r = matches!(names[0].text, b"[,1]" | b"V1" | b"X1")
        && (names.len() > 1 || names[0].text[0] == b'[')
        || row[0].is_quoted && !row[1].is_quoted && names.iter().all(|name| name.is_quoted);
    has_corner || is_from_r || is_aligned && is_indented
}

pub fn find(head: &str, given: Option<Labels>, legend: &Legend) -> Result<Option<Labelled>> {
    if given == Some(Labels::None) {
        return Ok(None);
    }
    let text: Vec<u8> = head.chars().map(plain).filter(|&character| character != END).collect();
    let has_content = |(_, line): &(usize, &[u8])| {
        let is_comment =
            line.starts_with(b"#") && !is_spreadsheet_error(line) || line.starts_with(b"//");
        !is_comment
            && line
                .iter()
                .any(|&character| character.is_ascii_alphanumeric() || !character.is_ascii())
    };
    let lines: Vec<_> = text
        .split(|&character| character == b'\n')
        .enumerate()
        .filter(has_content)
        .take(MOST_TITLES)
        .collect();
    let has_row_labels = given != Some(Labels::Columns);
    // The first field may be a label, and the last may be cut short with the head.
    let is_row = |fields: &[Field]| {
        fields.len() > usize::from(has_row_labels)
            && fields[usize::from(has_row_labels)..]
                .iter()
                .take(1000)
                .all(|field| field.is_cell(legend))
    };

    for (index, &(number, line)) in lines.iter().enumerate() {
        for delimiter in DELIMITERS {
            let of =
                |index: Option<usize>| lines.get(index?).map(|(_, line)| fields(line, delimiter));
            let (here, above, below) =
                (fields(line, delimiter), of(index.checked_sub(1)), of(Some(index + 1)));
            if !is_row(&here) || delimiter.is_some_and(|delimiter| !line.contains(&delimiter)) {
                continue;
            }
            let labelled =
                |lines_above| Ok(Some(Labelled { lines_above, has_row_labels, delimiter }));
            let is_top_of = |top: &[Field], row: &[Field]| {
                top.len() == row.len() || has_row_labels && top.len() + 1 == row.len()
            };
            if given.is_none() {
                // pandas prints the name of the index on a line of its own.
                let has_index_name = delimiter.is_none()
                    && above.as_ref().is_some_and(
                        |above| matches!(&above[..], [name] if name.value().is_none()),
                    );
                let higher = of(index.checked_sub(2)).filter(|_| has_index_name);
                if [above, higher].iter().flatten().any(|top| is_marked(top, &here, delimiter)) {
                    return labelled(number);
                }
            } else if below.as_ref().is_none_or(|below| is_row(below) && is_top_of(&here, below)) {
                // Column labels that are numbers look like a row, so they are this line. Others are above it.
                let is_full = below.is_none_or(|below| below.len() == here.len());
                let has_words_above =
                    is_full && above.is_some_and(|above| is_top_of(&above, &here));
                return labelled(
                    number + usize::from(given != Some(Labels::Rows) && !has_words_above),
                );
            }
        }
        // Labels come before the second line of numbers.
        let starts_with_number = |index: usize| {
            lines[index]
                .1
                .trim_ascii()
                .iter()
                .find(|character| !b"|\"+-".contains(character))
                .is_some_and(u8::is_ascii_digit)
        };
        if given.is_none()
            && index > 0
            && starts_with_number(index - 1)
            && starts_with_number(index)
        {
            break;
        }
    }
    match given {
        Some(_) => refuse!(1 => "--labels is for a table, and no line here is a row of one"),
        None => Ok(None),
    }
}
