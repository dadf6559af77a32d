//! Tells a file's format from its start. One that declares its format is read by that format's rules,
//! and only the rest go to the general text reader.

mod chars;
mod esri;
mod foreign;
mod json;
mod npy;
mod pgm;
mod tiled;
mod tmx;

use crate::args::Reading;
use crate::fault::{Fault, Result, fault, refuse};
use crate::found::{Found, View, of_one_layer};
use crate::source::{Budget, Metered, peek};
use crate::{cells::Cells, decode::decoded, legend::Legend, text};
use std::io::{BufReader, Read};
use std::{fs::File, rc::Rc};

/// What every format's reader is given, and fills.
pub struct Context<'a> {
    pub reading: &'a Reading,
    pub legend: &'a Legend,
    pub cells: Cells,
    pub warnings: Vec<Fault>,
}

/// The name of the format, and the maps of all layers.
pub type Maps = (&'static str, Vec<View>);

/// Reads the maps in `input`. If that is all of `file`, the cells may be mapped from there.
pub fn read(input: impl Read, file: Option<&File>, reading: &Reading) -> Result<Found> {
    let legend = &reading.legend().map_err(|message| fault!("{message}"))?;
    let budget = Rc::new(Budget::default());
    let cells = Cells::new(reading.max_cells, budget.clone());
    let mut context = Context { reading, legend, cells, warnings: Vec::new() };
    let (head, bytes) = peek(Metered::new(input, budget.clone()))?;

    foreign::refuse_binary(&head)?;
    let mut mapped = None;
    let (format, views) = if npy::is_npy(&head) {
        npy::read(&mut context, &head, bytes, file, &mut mapped)?
    } else if pgm::is_binary(&head) {
        pgm::read(&mut context, BufReader::new(bytes))?
    } else {
        read_text(&mut context, decoded(&head, bytes), &budget)?
    };

    let views = of_one_layer(views, reading.layer.as_deref())?;
    if let Some((rows, cols)) = reading.shape
        && let Some(view) = views.iter().find(|view| (view.rows, view.cols) != (rows, cols))
    {
        refuse!("--shape says {rows} x {cols}, but the file says {} x {}", view.rows, view.cols);
    }
    let (storage, has_walls) = mapped.map_or_else(|| context.cells.finish(legend), Ok)?;
    Ok(Found { format, storage, has_walls, views, warnings: context.warnings })
}

fn read_text(context: &mut Context, text: impl Read, budget: &Budget) -> Result<Maps> {
    let (head, mut text) = peek(text)?;
    let head = String::from_utf8_lossy(&head).replace("\r\n", "\n").replace('\r', "\n");
    if context.reading.chars {
        return chars::read(context, text);
    }
    foreign::refuse_text(&head)?;
    if tmx::is_tmx(&head) {
        budget.allow_for_an_editor();
        tmx::read(context, text)
    } else if json::starts_an_object(&head) {
        budget.allow_for_an_editor();
        json::read(context, &head, &mut text)
    } else if pgm::is_plain(&head) {
        pgm::read(context, BufReader::new(text))
    } else if esri::is_esri(&head) {
        esri::read(context, &head, &mut text)
    } else {
        let maps = text::read(context, &head, &mut text);
        let maps = maps.map_err(|fault| foreign::with_advice(fault, &head));
        let (format, views) = chars::suggest(context, &head, maps)?;
        if let ([view], Some(size)) = (&views[..], foreign::size_in_comments(&head)) {
            context.warnings.extend(size.check(view)?);
        }
        Ok((format, views))
    }
}
