//! Tiled's XML maps. Only the layer that is wanted is unpacked.

use super::{Context, Maps, tiled};
use crate::cells::Cells;
use crate::fault::{Fault, Result, excerpt, fault, refuse};
use crate::found::{View, check_count};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufRead, BufReader, Read};

pub fn is_tmx(head: &str) -> bool {
    let mut reader = Reader::from_str(head);
    let mut events = std::iter::from_fn(|| reader.read_event().ok()).take(100);
    let root = events.find_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    });
    head.trim_start().starts_with('<') && root.is_some_and(|tag| tag.name().as_ref() == "map")
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    fault!("the XML is damaged: {error}")
}

fn unreadable(error: quick_xml::Error) -> Fault {
    match error {
        quick_xml::Error::Io(error) => fault!("{error}"),
        error => damaged(error),
    }
}

/// Empty if it is missing.
fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    match tag.try_get_attribute(name).map_err(damaged)? {
        Some(found) => Ok(found
            .normalized_value(quick_xml::XmlVersion::Implicit1_0)
            .map_err(damaged)?
            .into_owned()),
        None => Ok(String::new()),
    }
}

fn size(tag: &BytesStart) -> Result<Option<(usize, usize)>> {
    Ok(attribute(tag, "height")?.parse().ok().zip(attribute(tag, "width")?.parse().ok()))
}

pub fn read(context: &mut Context, text: impl Read) -> Result<Maps> {
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(text)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut map_size, mut views, mut wanted) =
        (None, Vec::<View>::new(), context.reading.layer.clone());
    // The layer that is being filled.
    let mut open: Option<View> = None;
    loop {
        buffer.clear();
        check_count(views.len())?;
        let cells = &mut context.cells;
        let room = open.as_ref().map(|view| (view.first + view.len()).saturating_sub(cells.len()));
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) => match (tag.name().as_ref(), room) {
                ("map", _) if attribute(&tag, "infinite")? == "1" => return Err(tiled::infinite()),
                ("chunk", _) => return Err(tiled::infinite()),
                ("map", _) => {
                    map_size = size(&tag)?;
                    context
                        .warnings
                        .extend(tiled::of_orientation(&attribute(&tag, "orientation")?));
                }
                ("layer", None) => {
                    let (name, stated) = (attribute(&tag, "name")?, size(&tag)?.or(map_size));
                    let Some((rows, cols)) =
                        stated.filter(|&size| map_size.is_none_or(|map| map == size))
                    else {
                        refuse!(
                            "the layer \"{}\" has no size, or not that of the map",
                            excerpt(&name)
                        );
                    };
                    cells.area(rows, cols)?;
                    let is_wanted = *wanted.get_or_insert_with(|| name.clone()) == name;
                    let view = View { layer: Some(name), ..View::new(cells.len(), rows, cols) };
                    if is_wanted { open = Some(view) } else { views.push(view) }
                }
                ("data", Some(room)) => {
                    let (encoding, compression) =
                        (attribute(&tag, "encoding")?, attribute(&tag, "compression")?);
                    match encoding.as_str() {
                        "" => {}
                        "csv" => csv(cells, &mut reader.stream(), room)?,
                        "base64" => {
                            tiled::unpack(cells, Content(reader.stream()), &compression, room)?
                        }
                        _ => {
                            refuse!("the encoding \"{}\" is not one of Tiled's", excerpt(&encoding))
                        }
                    }
                }
                ("tile", Some(_)) => match attribute(&tag, "gid")?.as_str() {
                    "" => cells.push(0)?,
                    gid => cells.push(tiled::tile(
                        gid.parse().or(Err(fault!("\"{}\" is no tile number", excerpt(gid))))?,
                    ))?,
                },
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "layer" => {
                if let Some(view) = open.take() {
                    check(&view, cells)?;
                    views.push(view);
                }
            }
            Event::End(tag) if tag.name().as_ref() == "map" && views.is_empty() => {
                return Err(tiled::no_layer());
            }
            Event::End(tag) if tag.name().as_ref() == "map" => return Ok((tiled::FORMAT, views)),
            Event::Eof => refuse!("the file ends before </map>"),
            _ => {}
        }
        if let Some(view) = open.as_ref().filter(|view| cells.len() > view.first + view.len()) {
            check(view, cells)?;
        }
    }
}

fn check(view: &View, cells: &Cells) -> Result {
    tiled::check_count(
        view.layer.as_deref().unwrap_or(""),
        view.rows,
        view.cols,
        cells.len() - view.first,
    )
}

/// Stops at the next tag, or at the first tile beyond `room`.
fn csv(cells: &mut Cells, text: &mut impl BufRead, room: usize) -> Result {
    let (end, mut tile, mut is_spaced) = (cells.len() + room, None::<u32>, false);
    while cells.len() <= end {
        let byte = text.fill_buf()?.first().copied().unwrap_or(b'<');
        match (byte, tile) {
            (b'<', None) => break,
            (b',' | b'<', Some(number)) => {
                cells.push(tiled::tile(number))?;
                (tile, is_spaced) = (None, false);
            }
            (b'0'..=b'9', _) if !is_spaced => {
                let longer = tile
                    .unwrap_or(0)
                    .checked_mul(10)
                    .and_then(|tens| tens.checked_add((byte - b'0').into()));
                tile = Some(longer.ok_or(fault!("a tile number is beyond 32 bits"))?);
            }
            _ if byte.is_ascii_whitespace() => is_spaced = tile.is_some(),
            _ => refuse!(
                "'{}' is out of place in the layer's list of tile numbers",
                byte.escape_ascii()
            ),
        }
        text.consume(usize::from(byte != b'<'));
    }
    Ok(())
}

/// The text up to the next tag, without its blanks.
struct Content<R>(R);

impl<R: BufRead> Read for Content<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut len = 0;
        while len < buffer.len()
            && let Some(&byte) = self.0.fill_buf()?.first().filter(|&&byte| byte != b'<')
        {
            buffer[len] = byte;
            len += usize::from(!byte.is_ascii_whitespace());
            self.0.consume(1);
        }
        Ok(len)
    }
}
