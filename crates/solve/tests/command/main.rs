//! The command: what it reads, what it refuses, and what it prints.

mod editors;
mod formats;
mod limits;
mod output;
mod readings;
mod text;

use clap::Parser;
use dungeon_solve::{args::Arguments, fault::Fault};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;

const EXAMPLE: &str = "-2 -3 3 / -5 -10 1 / 0 30 -5";

fn arguments(flags: &str) -> Arguments {
    Arguments::parse_from(["solve"].into_iter().chain(flags.split_whitespace()))
}

fn said(Fault { line, message }: &Fault) -> String {
    format!("{}: {message}", line.map_or(String::new(), |line| format!(":{line}")))
}

/// The cells, with " / " between rows, " // " between maps and "#" for a wall, and the warnings.
fn read(
    input: impl Read,
    file: Option<&std::fs::File>,
    flags: &str,
) -> Result<(String, String), String> {
    let found = dungeon_solve::read(input, file, &arguments(flags).reading)
        .map_err(|fault| said(&fault))?;
    let map = |view: &dungeon_solve::found::View| {
        let cell =
            |row, col| found.cell(view, row, col).map_or("#".into(), |cell| cell.to_string());
        let row = |row| (0..view.cols).map(|col| cell(row, col)).collect::<Vec<_>>().join(" ");
        (0..view.rows).map(row).collect::<Vec<_>>().join(" / ")
    };
    Ok((
        found.views.iter().map(map).collect::<Vec<_>>().join(" // "),
        found.warnings.iter().map(said).collect(),
    ))
}

/// `.ci/fuzz` starts from the files of these tests. The last byte stands for no flags.
fn keep_as_seed(file: &[u8]) {
    if let Some(folder) = std::env::var_os("FUZZ_SEEDS").filter(|_| file.len() < 1000) {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(file).to_string();
        std::fs::write(std::path::Path::new(&folder).join(name), [file, &[0]].concat()).unwrap();
    }
}

#[track_caller]
fn reads_as(file: &[u8], flags: &str, cells: &str) {
    keep_as_seed(file);
    assert_eq!(read(file, None, flags), Ok((cells.into(), String::new())));
}

#[track_caller]
fn reads(file: &[u8], flags: &str) {
    reads_as(file, flags, EXAMPLE);
}

/// `place` is ":LINE: ", or ": " for no line, or empty for any.
#[track_caller]
fn refuses(file: &[u8], flags: &str, place: &str, cause: &str) {
    keep_as_seed(file);
    let message = read(file, None, flags).unwrap_err();
    assert!(message.starts_with(place) && message.contains(cause), "{message}");
}

/// The file is read as `cells` with a warning that names a flag, and with that flag as `otherwise`.
#[track_caller]
fn warns(file: &[u8], cells: &str, flag: &str, otherwise: &str) {
    let (read, warning) = read(file, None, "").unwrap();
    assert_eq!(read, cells);
    assert!(warning.contains(&flag.replace("#=wall", "'#=wall'")), "{warning}");
    reads_as(file, flag, otherwise);
}
