//! Formats that are known and not read, and how to export from them.

use crate::fault::{Fault, Result, refuse};
use crate::stated::Stated;

const AS_CSV: &str = "save it as CSV";
const AS_ESRI: &str = "convert it with gdal_translate -of AAIGrid";
const AS_PGM: &str = "convert it to a grey PGM image";
const UNPACK: &str = "unpack it first, or pipe it in";
const FROM_MATLAB: &str = "export the matrix with writematrix, or with csvwrite in Octave";
const FROM_PYTHON: &str = "load it, and save the array with numpy.save";

/// The bytes that each starts with, its name, and what to do.
const BINARY: &[(&[u8], &str, &str)] = &[
    (b"\xD0\xCF\x11\xE0", "an Excel .xls workbook", AS_CSV),
    (b"MATLAB 5.0 MAT", "a MATLAB .mat file", FROM_MATLAB),
    (b"MATLAB 7.3 MAT", "a MATLAB .mat file", FROM_MATLAB),
    (b"Octave-1-", "an Octave binary save", FROM_MATLAB),
    (b"\x89HDF", "an HDF5 or NetCDF file", FROM_PYTHON),
    (b"CDF\x01", "a NetCDF file", AS_ESRI),
    (b"CDF\x02", "a NetCDF file", AS_ESRI),
    (b"II*\0", "a TIFF or GeoTIFF image", AS_ESRI),
    (b"MM\0*", "a TIFF or GeoTIFF image", AS_ESRI),
    (b"II+\0", "a TIFF or GeoTIFF image", AS_ESRI),
    (b"\x89PNG", "a PNG image", AS_PGM),
    (b"\xFF\xD8\xFF", "a JPEG image", AS_PGM),
    (b"GIF87a", "a GIF image", AS_PGM),
    (b"GIF89a", "a GIF image", AS_PGM),
    (b"\x1F\x8B", "compressed with gzip", UNPACK),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd", UNPACK),
    (b"\xFD7zXZ", "compressed with xz", UNPACK),
    (b"BZh91AY", "compressed with bzip2", UNPACK),
    (b"PAR1\x15", "a Parquet table", AS_CSV),
    (b"ARROW1\0", "an Arrow or Feather table", AS_CSV),
    (b"SQLite format 3\0", "an SQLite database", AS_CSV),
    (b"%PDF-", "a PDF document", "copy the table into a text file"),
    (b"{\\rtf", "an RTF document", "save it as plain text"),
    (b"\x80\x03", "a Python pickle", FROM_PYTHON),
    (b"\x80\x04", "a Python pickle", FROM_PYTHON),
    (b"\x80\x05", "a Python pickle", FROM_PYTHON),
];

/// A name near the start of a ZIP archive tells what it is.
const IN_ZIP: &[(&[u8], &str, &str)] = &[
    (b".npy", "a NumPy .npz archive", "unzip it, or save one array with numpy.save"),
    (b"xl/", "an Excel .xlsx workbook", AS_CSV),
    (b"opendocument.spreadsheet", "an OpenDocument .ods spreadsheet", AS_CSV),
    (b"PK", "a ZIP archive, perhaps an .xlsx workbook", "unpack it, or save it as CSV"),
];

pub fn refuse_binary(head: &[u8]) -> Result {
    let known = match head.starts_with(b"PK\x03\x04") {
        true => IN_ZIP.iter().find(|(name, ..)| head.windows(name.len()).any(|part| part == *name)),
        false => BINARY.iter().find(|(magic, ..)| head.starts_with(magic)),
    };
    match known {
        Some((_, name, remedy)) => refuse!("this is {name}, which is not read: {remedy}"),
        None => Ok(()),
    }
}

/// These hold numbers in lines, but not a map's rows.
pub fn refuse_text(head: &str) -> Result {
    let count = |start: &str| head.lines().filter(|line| line.starts_with(start)).count();
    let mut words = head.split_whitespace();
    let first = words.next().unwrap_or("");
    let has_size = words.find(|word| word.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
    // Octave saves one matrix of doubles as plain rows.
    let is_plain_matrix =
        count("# name: ") == 1 && count("# type: matrix") == 1 && count("# ndims: ") == 0;
    let (name, remedy) = match first {
        _ if first.to_ascii_lowercase().starts_with("%%matrixmarket") => {
            ("a Matrix Market file", "load it with scipy.io.mmread, and save it with numpy.save")
        }
        _ if count("# name: ") > 0
            && count("# type: ") > 0
            && count("# Created by Octave") + count("# ndims: ") > 0
            && !is_plain_matrix =>
        {
            ("an Octave save", FROM_MATLAB)
        }
        "DSAA" => ("a Surfer grid", AS_ESRI),
        "P1" | "P3" | "P4" | "P6"
            if has_size.is_some() && super::pgm::has_header(head.as_bytes(), 2) =>
        {
            ("a PBM or PPM image", AS_PGM)
        }
        _ => return Ok(()),
    };
    refuse!(1 => "this is {name}, which is not read: {remedy}")
}

/// The size that Octave writes above a plain matrix.
pub fn size_in_comments(head: &str) -> Option<Stated> {
    let side = |key| head.lines().find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
    side("# rows:").zip(side("# columns:")).map(Stated::in_cells)
}

/// These may have a map in them, so the text reader has had a try.
pub fn with_advice(fault: Fault, head: &str) -> Fault {
    let start = head.trim_start();
    if start.starts_with('<') {
        fault.advising("of XML and HTML only Tiled's maps are read, so save the table as CSV")
    } else if head.contains("\\begin{") {
        fault.advising("LaTeX is not read, so save the rows as plain text")
    } else if head
        .lines()
        .any(|line| line.trim_start().starts_with("- [") || line.trim_start().starts_with("- - "))
    {
        fault.advising("YAML is not read, so convert it to JSON")
    } else {
        fault
    }
}
