//! Answers published by others. The data is not part of the project, and where it is absent the test
//! is reported as ignored, which the standard runner cannot decide at run time.

use clap::Parser;
use dungeon_core::{Backend, Map, Options, Solver};
use dungeon_solve::found::View;
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};

fn check(lines: &str, euler: &str) {
    let negated =
        |line: &str| line.split(',').map(|cell| -cell.trim().parse::<i32>().unwrap()).collect();
    let mut cases: Vec<(Vec<Vec<i32>>, i64)> =
        vec![(euler.lines().map(negated).collect(), 427_338)];
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        cases.push((
            serde_json::from_value(case["map"].clone()).unwrap(),
            case["min_hp"].as_i64().unwrap(),
        ));
    }
    assert!(cases.len() > 100);
    for (rows, answer) in cases {
        let (cells, rows, cols) = (rows.concat(), rows.len(), rows[0].len());
        let map = Map::new(&cells, rows, cols).unwrap();
        assert_eq!(dungeon_core::min_hp(&cells, rows, cols), Ok(answer));
        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            assert_eq!(
                Solver::new(Options::new().backend(backend)).unwrap().min_hp(&map),
                Ok(answer)
            );
        }
    }
}

/// The answer, rows and columns of each map, unless the file is refused or gets a warning.
fn answers(file: &[u8], flags: &[&str]) -> Option<Value> {
    let arguments = dungeon_solve::args::Arguments::parse_from([&["solve"], flags].concat());
    let found = dungeon_solve::read(file, None, &arguments.reading).ok()?;
    let mut solver = Solver::new(Options::new().walls(found.has_walls)).unwrap();
    let answer =
        |view: &View| json!([solver.min_hp(&found.map(view).unwrap()).ok(), view.rows, view.cols]);
    found.warnings.is_empty().then(|| found.views.iter().map(answer).collect())
}

fn check_files() {
    for (name, legend, expected) in [
        ("hugo_site.asc", "", json!([[null, 55, 76]])),
        ("Level_0.ldtkl", "0=-1,1=-10", json!([[29, 14, 15]])),
        ("tiled_simple_replace.tmx", "0=-3,2=-1,3=5,4=wall", json!([[8, 5, 5]])),
        ("magic_grid.txt", "", json!([[2, 2, 3], [1, 2, 2], [2, 3, 4]])),
    ] {
        let file = read(&format!("maps/{name}"));
        assert_eq!(answers(file.as_bytes(), &["--legend", legend]), Some(expected), "{name}");
    }
    for case in
        read("map_files.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let flags: Vec<_> =
            case["flags"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        match answers(case["text"].as_str().unwrap().as_bytes(), &flags) {
            Some(maps) => assert_eq!(maps, case["maps"], "{}", case["name"]),
            None => assert_eq!(case["must_read"], false, "{}", case["name"]),
        }
    }
}

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{DATA}/{name}")).unwrap()
}

fn main() {
    let is_absent = !std::path::Path::new(DATA).is_dir();
    if is_absent {
        eprintln!("skipped: published answers and files, as their data is absent");
    }
    let checks: [(_, fn()); 2] = [
        ("published_answers", || check(&read("min_hp.jsonl"), &read("euler81.txt"))),
        ("published_files", check_files),
    ];
    let test = |(name, check): (&str, fn())| {
        let run = move || {
            check();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(is_absent)
    };
    libtest_mimic::run(&Arguments::from_args(), checks.map(test).into()).exit();
}
