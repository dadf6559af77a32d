//! Answers published by others. The data is not part of the project, and may be absent.

use crate::grid::{Grid, backends, skipped};
use crate::properties::plain;

#[test]
fn published_answers() {
    let read = |name| {
        std::fs::read_to_string(format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR")))
    };
    let (Ok(lines), Ok(euler)) = (read("min_hp.jsonl"), read("euler81.txt")) else {
        return skipped("published answers, as their data is absent");
    };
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
        let grid = Grid::packed(&plain(rows.len(), &rows.concat()));
        assert_eq!(grid.min_hp().map(i64::from), Ok(answer));
        for options in backends() {
            assert_eq!(grid.solve(&options), Ok(answer));
        }
    }
}
