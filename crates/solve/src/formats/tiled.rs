//! What Tiled's two formats share: a layer of tile numbers, packed or not.

use crate::cells::Cells;
use crate::fault::{Fault, Result, excerpt, fault, refuse};
use base64::{engine::general_purpose::STANDARD, read::DecoderReader};
use flate2::read::{GzDecoder, ZlibDecoder};
use std::io::{self, BufReader, Read};

pub const FORMAT: &str = "Tiled map";

/// The top four bits say how a tile is flipped.
pub fn tile(with_flips: u32) -> i32 {
    (with_flips & 0x0FFF_FFFF) as i32
}

pub fn infinite() -> Fault {
    fault!(
        "this Tiled map is infinite, so it has no corners: turn off Infinite in its Map Properties"
    )
}

pub fn no_layer() -> Fault {
    fault!("this Tiled file has no tile layer")
}

/// `found` is beyond the size if reading stopped there.
pub fn check_count(name: &str, rows: usize, cols: usize, found: usize) -> Result {
    let area = rows * cols;
    if found != area {
        let found = if found > area { "more".into() } else { found.to_string() };
        refuse!(
            "the layer \"{}\" says {rows} x {cols}, which is {area} tiles, but there are {found}",
            excerpt(name)
        );
    }
    Ok(())
}

/// A warning, if "right" and "down" are not what the editor shows.
pub fn of_orientation(orientation: &str) -> Option<Fault> {
    matches!(orientation, "hexagonal" | "staggered").then(|| {
        fault!("this map is {orientation}, but its tiles were taken as plain rows and columns")
    })
}

/// Unpacks Base64 `text` that has no blanks. It stops at the first tile beyond `area`.
pub fn unpack(cells: &mut Cells, text: impl Read, compression: &str, area: usize) -> Result {
    let damaged = |error: &dyn std::fmt::Display| fault!("the layer's data is damaged: {error}");
    let bytes = DecoderReader::new(text, &STANDARD);
    let bytes: Box<dyn Read> = match compression {
        "" => Box::new(bytes),
        "zlib" => Box::new(ZlibDecoder::new(bytes)),
        "gzip" => Box::new(GzDecoder::new(bytes)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(bytes).map_err(|error| damaged(&error))?,
        ),
        _ => refuse!("the compression \"{}\" is not one of Tiled's", excerpt(compression)),
    };
    let mut bytes = BufReader::new(bytes);
    for _ in 0..=area {
        let mut word = [0; 4];
        match io::BufRead::fill_buf(&mut bytes).map_err(|error| damaged(&error))? {
            [] => break,
            _ => bytes.read_exact(&mut word).map_err(|error| damaged(&error))?,
        }
        cells.push(tile(u32::from_le_bytes(word)))?;
    }
    Ok(())
}
