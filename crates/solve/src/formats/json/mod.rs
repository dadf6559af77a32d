//! JSON objects: Tiled's and LDtk's, and any other that has rows in a list, or a flat list and its size.
//!
//! No tree is built. Lists of numbers go to the cells, and each object is judged when it ends.

mod editors;
mod sized;
mod value;

use super::{Context, Maps};
use crate::fault::{Fault, Result, fault};
use crate::{found::View, text};
use serde::de::DeserializeSeed;
use std::io::{self, BufReader, Read};
use value::{Flat, Parser};

/// The most text that is kept for a second reading.
const MOST_KEPT: usize = 32 << 20;

const NO_MAP: &str = "there is no map: this JSON has no list of rows, nor a flat list with its rows and cols. Give a flat list its --layer and --shape, or from pandas use to_json(orient=\"values\")";

/// A list of lists with no object in it is the same in many languages, and the text reader takes it.
pub fn starts_an_object(head: &str) -> bool {
    let inside = head.trim_start().strip_prefix('[').unwrap_or(head).trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

/// What the objects so far have held.
#[derive(Default)]
struct Findings {
    /// The name of the format, once an editor's keys have shown it.
    editor: Option<&'static str>,
    /// The layers of an editor.
    layers: Vec<View>,
    /// Flat lists that have found their size, and lists of rows.
    sized: Vec<View>,
    nested: Vec<View>,
    /// Flat lists that have not.
    flat: Vec<Flat>,
    /// Whether some list of lists of numbers is no map.
    has_broken_rows: bool,
    /// Why the parser was stopped.
    fault: Option<Fault>,
}

impl Findings {
    fn len(&self) -> usize {
        self.layers.len() + self.sized.len() + self.nested.len() + self.flat.len()
    }
}

pub fn read(context: &mut Context, head: &str, text: &mut dyn Read) -> Result<Maps> {
    let (mut recorder, mut findings) =
        (Recorder { inner: text, kept: Some(Vec::new()) }, Findings::default());
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(&mut recorder));
    // A file may have several values, one after another.
    let outcome = loop {
        let parser = Parser { context, findings: &mut findings, key: "" };
        match parser.deserialize(&mut json).map(drop).map(|()| json.end()) {
            Ok(Err(error)) if !error.is_io() => {}
            Ok(end) => break end,
            Err(error) => break Err(error),
        }
    };
    drop(json);
    let has_no_rows = outcome.is_ok() && !findings.has_broken_rows;
    let fault = match (outcome, findings.fault.take()) {
        (Err(error), Some(fault)) => return Err(fault.at(error.line())),
        (Err(error), _) if error.is_io() => return Err(io::Error::from(error).into()),
        (Err(error), _) => fault!(error.line().max(1) => "the JSON is damaged: {error}"),
        (Ok(()), _) => match findings.editor {
            Some(format) => return editors::maps(format, findings.layers),
            None => match sized::maps(context, &mut findings)? {
                Some(maps) => return Ok(maps),
                None => fault!("{NO_MAP}"),
            },
        },
    };

    // It may be source code that only looks like JSON. If not, the text reader says what is wrong where.
    let Some(kept) = recorder.kept.take().filter(|_| findings.editor.is_none()) else {
        return Err(fault);
    };
    context.cells.truncate(0);
    context.warnings.clear();
    let maps = text::read(context, head, &mut io::Cursor::new(kept).chain(recorder.inner));
    maps.map_err(|fault| match has_no_rows {
        true => fault!("{NO_MAP}").at(1),
        false => fault,
    })
}

struct Recorder<'a> {
    inner: &'a mut dyn Read,
    kept: Option<Vec<u8>>,
}

impl Read for Recorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.inner.read(buffer)?;
        self.kept.take_if(|kept| kept.len() > MOST_KEPT);
        if let Some(kept) = &mut self.kept {
            kept.extend(&buffer[..len]);
        }
        Ok(len)
    }
}
