//! Netpbm's grey images, as text (P2) or as bytes (P5). A file may hold several, one after another.

use super::{Context, Maps};
use crate::fault::{Result, fault, refuse};
use crate::found::{View, check_count};
use std::io::{self, BufRead};

pub fn is_binary(head: &[u8]) -> bool {
    head.starts_with(b"P5") && has_header(head, 3)
}

pub fn is_plain(head: &str) -> bool {
    head.starts_with("P2") && has_header(head.as_bytes(), 3)
}

/// Whether two letters are followed by a blank and so many numbers. If not, they are a title.
pub fn has_header(head: &[u8], numbers: usize) -> bool {
    let mut rest = &head[2..];
    rest.first().is_some_and(u8::is_ascii_whitespace)
        && (0..numbers).all(|_| matches!(number(&mut rest), Ok(Some(_))))
}

pub fn read(context: &mut Context, mut input: impl BufRead) -> Result<Maps> {
    let mut views = Vec::new();
    while skip_blanks(&mut input)?.is_some() {
        let is_binary = match [next(&mut input)?, next(&mut input)?] {
            [Some(b'P'), Some(kind @ (b'2' | b'5'))] => kind == b'5',
            _ => refuse!("the image has more pixels than its header says"),
        };
        let mut field = || number(&mut input)?.ok_or(fault!("the header ends early"));
        let (cols, rows, most) = (field()?, field()?, field()?);
        if !(1..=65535).contains(&most) {
            refuse!("the header's largest value is {most}, and must be from 1 to 65535");
        }
        let (first, area) = (context.cells.len(), context.cells.area(rows, cols)?);
        if is_binary {
            next(&mut input)?;
        }
        for index in 0..area {
            let pixel = match (is_binary, most > 255) {
                (false, _) => number(&mut input)?,
                (true, false) => next(&mut input)?.map(usize::from),
                (true, true) => next(&mut input)?
                    .zip(next(&mut input)?)
                    .map(|(high, low)| u16::from_be_bytes([high, low]).into()),
            };
            match pixel {
                Some(pixel) if pixel <= most => context.cells.push(pixel as i32)?,
                Some(pixel) => {
                    refuse!("the pixel {pixel} is above the header's largest value, {most}")
                }
                None => refuse!(
                    "the header says {rows} x {cols}, which is {area} pixels, but there are {index}"
                ),
            }
        }
        views.push(View::new(first, rows, cols));
        check_count(views.len())?;
    }
    Ok(("PGM image", views))
}

fn peek(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    Ok(input.fill_buf()?.first().copied())
}

fn next(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    Ok(peek(input)?.inspect(|_| input.consume(1)))
}

/// Skips comments too, and gives the byte after them.
fn skip_blanks(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    let mut in_comment = false;
    while let Some(byte) = peek(input)? {
        in_comment = byte == b'#' || in_comment && !matches!(byte, b'\n' | b'\r');
        if !in_comment && !byte.is_ascii_whitespace() {
            return Ok(Some(byte));
        }
        input.consume(1);
    }
    Ok(None)
}

/// Nothing at the end of the file.
fn number(input: &mut impl BufRead) -> Result<Option<usize>> {
    let mut value: Option<usize> = None;
    skip_blanks(input)?;
    while let Some(byte) = peek(input)?.filter(|byte| !byte.is_ascii_whitespace() && *byte != b'#')
    {
        if !byte.is_ascii_digit() {
            refuse!("'{}' stands where a PGM image has digits", byte.escape_ascii());
        }
        value = Some(value.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
        input.consume(1);
    }
    Ok(value)
}
