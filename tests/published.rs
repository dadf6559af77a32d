//! Answers published by others. The data is not part of the project, and where it is absent the test
//! is reported as ignored, which the standard runner cannot decide at run time.

use dungeon_core::{Backend, Map, Options, Solver};
use libtest_mimic::{Arguments, Trial};

fn check(lines: &str, euler: &str) {
    let negated =
        |line: &str| line.split(',').map(|cell| -cell.trim().parse::<i32>().unwrap()).collect();
    let mut cases: Vec<(Vec<Vec<i32>>, i64)> =
        vec![(euler.lines().map(negated).collect(), 427_338)];
    for line in lines.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        cases.push((
            serde_json::from_value(case["map"].clone()).unwrap(),
            case["min_hp"].as_i64().unwrap(),
        ));
    }
    assert!(cases.len() > 100);
    for (rows, answer) in cases {
        let (cells, rows, cols, mut hp) = (rows.concat(), rows.len(), rows[0].len(), 0);
        let map = Map::new(&cells, rows, cols).unwrap();
        // SAFETY: the cells have that shape.
        let status = unsafe { dungeon::dungeon_min_hp(cells.as_ptr(), rows, cols, &mut hp) };
        assert_eq!((status, hp.into()), (dungeon::DUNGEON_OK, answer));
        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            assert_eq!(
                Solver::new(Options::new().backend(backend)).unwrap().min_hp(&map),
                Ok(answer)
            );
        }
    }
}

fn main() {
    let read = |name| {
        std::fs::read_to_string(format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR")))
    };
    let (lines, euler) = (read("min_hp.jsonl"), read("euler81.txt"));
    let is_absent = lines.is_err() || euler.is_err();
    if is_absent {
        eprintln!("skipped: published answers, as their data is absent");
    }
    let test = Trial::test("published_answers", || {
        check(&lines?, &euler?);
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![test.with_ignored_flag(is_absent)]).exit();
}
