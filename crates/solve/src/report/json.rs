//! A report as one JSON object on one line. Rows and columns count from 0.

use super::{Blocked, Fate, Report};
use std::fmt::{self, Display};
use std::io::{Result, Write};

/// A value, or `null`.
struct OrNull<T>(Option<T>);

impl<T: Display> Display for OrNull<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(out),
            None => out.write_str("null"),
        }
    }
}

/// In printable ASCII, so that no text from the file can control a terminal.
fn string(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match char::from_u32(unit.into()) {
        Some(character @ ' '..='~') if !"\"\\".contains(character) => character.to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn list(out: &mut impl Write, items: impl Iterator<Item = impl Display>) -> Result<()> {
    write!(out, "[")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    write!(out, "]")
}

fn table<T: Display>(
    out: &mut impl Write,
    report: &Report,
    key: &str,
    value: impl Fn((usize, usize)) -> T,
) -> Result<()> {
    write!(out, ", \"{key}\": [")?;
    for row in 0..report.view.rows {
        write!(out, "{}", if row == 0 { "" } else { ", " })?;
        list(out, (0..report.view.cols).map(|col| value((row, col))))?;
    }
    write!(out, "]")
}

pub fn print(out: &mut impl Write, report: &Report) -> Result<()> {
    let (way, view, question) = (report.way.as_ref().ok(), report.view, report.question);
    let min_hp = OrNull(way.map(|way| way.min_hp));
    let route = OrNull(way.map(|way| format!("\"{}\"", way.moves)));
    write!(
        out,
        "{{\"min_hp\": {min_hp}, \"route\": {route}, \"rows\": {}, \"cols\": {}",
        view.rows, view.cols
    )?;
    let lowest = way
        .map(|way| way.lowest())
        .map(|((row, col), hp)| format!("{{\"hp\": {hp}, \"row\": {row}, \"col\": {col}}}"));
    write!(out, ", \"lowest\": {}", OrNull(lowest))?;
    if question.gain {
        write!(out, ", \"gain\": {}", OrNull(report.gain))?;
    }
    if question.table {
        table(out, report, "table", |place| OrNull(report.need(place)))?;
    }
    write!(out, ", \"format\": {}, \"walls\": {}", string(report.found.format), report.walls)?;
    for (key, name) in [("level", &view.level), ("layer", &view.layer)] {
        if let Some(name) = name {
            write!(out, ", \"{key}\": {}", string(name))?;
        }
    }
    match &report.way {
        Ok(way) => write!(out, ", \"hp\": ")
            .and_then(|()| list(out, way.steps.iter().map(|&(_, hp)| hp)))?,
        Err(Blocked::ByWalls) => write!(out, ", \"blocked_by\": \"walls\"")?,
        Err(Blocked::ByCap { min_hp_without }) => {
            write!(out, ", \"blocked_by\": \"cap\", \"min_hp_without_cap\": {min_hp_without}")?
        }
    }
    if let Some(start_hp) = question.start_hp {
        write!(out, ", \"start_hp\": {start_hp}, \"survives\": {}", report.hp(report.exit()) > 0)?;
        table(out, report, "reach", |place| report.hp(place))?;
        write!(out, ", \"deaths\": ")?;
        let deaths = report.places().filter(|&place| report.fate(place) == Fate::Dies);
        list(out, deaths.map(|(row, col)| format!("[{row}, {col}]")))?;
    }
    writeln!(out, "}}")
}
