//! libFuzzer target: any bytes give maps that can be solved and printed, or a fault. The input's last
//! byte picks the flags.

#![no_main]

use clap::Parser;
use dungeon_solve::args::Arguments;
use dungeon_solve::report::{Report, json, text};
use std::sync::LazyLock;

const MAX_CELLS: usize = 2000;
const FLAGS: [&str; 16] = [
    "",
    "",
    "",
    "",
    "--wall 1 --start-hp 9",
    "--legend #=wall,nan=wall,null=-1,2=7",
    "--chars --legend .=0,#=wall",
    "--layer a",
    "--labels rows",
    "--labels columns",
    "--labels both",
    "--first-line size",
    "--first-line count",
    "--first-line title",
    "--blank-line split",
    "--shape 2x3",
];

static ARGUMENTS: LazyLock<[Arguments; 16]> = LazyLock::new(|| {
    FLAGS.map(|flags| {
        let mut arguments =
            Arguments::parse_from(["solve"].into_iter().chain(flags.split_whitespace()));
        arguments.reading.max_cells = MAX_CELLS;
        arguments
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, file)) = input.split_last() else { return };
    let arguments = &ARGUMENTS[usize::from(choice) % FLAGS.len()];
    let found = match dungeon_solve::read(file, None, &arguments.reading) {
        Ok(found) => found,
        Err(fault) => {
            return assert!(fault.line.is_none_or(|line| (1..=file.len() + 1).contains(&line)));
        }
    };
    assert!((1..=MAX_CELLS).contains(&found.views.iter().map(|view| view.rows * view.cols).sum()));
    for index in 0..found.views.len().min(3) {
        let (report, mut out) =
            (Report::new(&found, index, &arguments.question).unwrap(), Vec::new());
        json::print(&mut out, &report).unwrap();
        text::print(&mut out, &report, text::Screen { width: 80, has_colour: false }).unwrap();
        assert!(String::from_utf8(out).unwrap().chars().all(|c| c == '\n' || !c.is_control()));
    }
});
