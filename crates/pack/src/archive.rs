//! Static libraries: files with a header of 60 bytes each, at even offsets.
//!
//! An `ar` indexes only the formats that it knows, and says nothing of the others. Apple's knows no
//! ELF, and Windows has none. So the index is written here.

use crate::tools::{Result, Tools, read, run};
use std::{fs, path::Path};

const MAGIC: &[u8] = b"!<arch>\n";
const HEADER: usize = 60;
const OBJECT: &str = "dungeon.o";

/// A library of one object, which defines `symbols`. Every linker but Apple's reads this index.
pub fn new(object: &[u8], symbols: impl ExactSizeIterator<Item = String>) -> Result<Vec<u8>> {
    let count = symbols.len();
    let mut names: Vec<u8> = symbols.flat_map(|name| (name + "\0").into_bytes()).collect();
    names.resize(names.len().next_multiple_of(2), 0);
    let offset = u32::try_from(MAGIC.len() + HEADER + 4 + 4 * count + names.len())?;
    let index =
        [&u32::try_from(count)?.to_be_bytes(), &offset.to_be_bytes().repeat(count)[..], &names];
    Ok([MAGIC, &member("/", &index.concat()), &member(&format!("{OBJECT}/"), object)].concat())
}

fn member(name: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{name:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, bytes.len());
    [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
}

/// A library for Apple's linker, which wants the index that its own `ar` writes.
pub fn with_ar(tools: &Tools, object: &[u8], work: &Path) -> Result<Vec<u8>> {
    let (file, library) = (work.join(OBJECT), work.join("sealed.a"));
    fs::write(&file, object)?;
    fs::write(&library, MAGIC)?;
    run(tools.binutil("ar").env("ZERO_AR_DATE", "1").arg("rcs").args([&library, &file]))?;
    let library = read(&library)?;
    match members(&library, "__.SYMDEF").as_deref() {
        Some([_]) => Ok(library),
        _ => Err("this ar writes no index for Apple's linker: set AR to llvm-ar".into()),
    }
}

/// The files whose names start with `prefix`, or nothing if the archive is damaged.
pub fn members<'a>(archive: &'a [u8], prefix: &str) -> Option<Vec<&'a [u8]>> {
    let number = |text: &[u8]| str::from_utf8(text).ok()?.trim_end().parse::<usize>().ok();
    let (mut rest, mut long_names, mut found) = (archive.strip_prefix(MAGIC)?, &[][..], vec![]);
    while !rest.is_empty() {
        let (header, after) = rest.split_at_checked(HEADER)?;
        let (bytes, after) = after.split_at_checked(number(&header[48..58])?)?;
        rest = after.get(bytes.len() % 2..).unwrap_or(&[]);
        // A long name lies in the file `//`, or in the BSD format before the file's own bytes.
        let (name, bytes) = match &header[..16] {
            [b'/', b'/', ..] => {
                long_names = bytes;
                continue;
            }
            [b'/', at @ ..] if at[0].is_ascii_digit() => (long_names.get(number(at)?..)?, bytes),
            [b'#', b'1', b'/', len @ ..] => bytes.split_at_checked(number(len)?)?,
            name => (name, bytes),
        };
        found.extend(name.starts_with(prefix.as_bytes()).then_some(bytes));
    }
    Some(found)
}
