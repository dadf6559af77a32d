//! The program from outside: its output, flags and exit status.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_dungeon-solve");
const MAP: &str = "-2 -3 3\n-5 -10 1\n0 30 -5\n";

/// The status, the output and the errors.
fn run(map: &str, flags: &str) -> (i32, String, String) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(map.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let output = Command::new(PROGRAM).args(flags.split_whitespace()).stdin(file).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn text() {
    let expected = "minimum HP: 8
route: DDRR
largest gain: 18
HP along the route: 6 1 1 31 26
read: plain rows, 3 x 3, 1 wall

[ -2]  -3    #
< -5> -10    1
[  0][ 30][ -5]

[ ] the route    < > lowest HP: 1, at row 2, column 1

Starting with 8 HP, he gets through, with up to 26 HP left.
He can stand in 6 cells, and dies in 1.

[ 6]  3   #
[ 1]< x>  .
[ 1][31][26]

numbers: his most HP    [ ] he can still finish    <x> he dies    . out of reach

HP needed on entering each cell:
 8 14  -
 6 11  5
 1  1  6
";
    assert_eq!(
        run(MAP, "--wall 3 --gain --table --threads 2 --start-hp=8 -"),
        (0, expected.into(), String::new())
    );
    assert!(run(MAP, "--start-hp 6").1.contains("gets no further than row 2, column 3"));
}

#[test]
fn json() {
    let expected = r#"{"min_hp": 7, "route": "RRDD", "rows": 3, "cols": 3, "lowest": {"hp": 1, "row": 2, "col": 2}, "gain": 18, "table": [[7, 5, 2], [6, null, 5], [1, 1, 6]], "format": "plain rows", "walls": 0, "hp": [5, 2, 5, 6, 1], "start_hp": 6, "survives": false, "reach": [[4, 1, 4], [0, 0, 5], [0, 0, 0]], "deaths": [[1, 0], [1, 1], [2, 2]]}"#;
    assert_eq!(
        run(MAP, "--json --gain --table --max-hp 7 --start-hp 6").1,
        format!("{expected}\n")
    );
    let wide = run("-2147483648 -2147483648\n9 0", "--json --wall 9").1;
    assert!(wide.starts_with(r#"{"min_hp": 4294967297, "route": "RD", "rows": 2, "cols": 2, "lowest": {"hp": 1, "row": 0, "col": 1}"#));
}

#[test]
fn no_route() {
    let (status, out, errors) = run(MAP, "--max-hp 6");
    assert!(
        status == 1
            && out.is_empty()
            && errors.contains(
                "no route: the cap of 6 HP is too low, and without it he would need 7 HP"
            )
    );
    assert!(run(MAP, "--wall -2").2.contains("the entrance is a wall"));
    assert!(run(MAP, "--wall -5").2.contains("the exit is a wall"));
    assert!(
        run(MAP, "--legend -3=wall,0=wall,-10=wall --max-hp 1").2.contains("walls block every way")
    );
    let (status, out, _) = run(MAP, "--max-hp 6 --table");
    assert!(
        status == 1
            && out.starts_with("minimum HP: none\nroute: none\n")
            && out.ends_with("- 5 2\n6 - 5\n1 1 6\n")
    );
    let (status, out, _) = run(MAP, "--max-hp 6 --json");
    let object: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(
        status == 1 && out.starts_with("{\"min_hp\": null, ") && object["min_hp_without_cap"] == 7
    );
}

#[test]
fn each_of_several_maps_gets_an_answer() {
    let (status, out, errors) = run("[[-1]]\n[[9]]\n[[-3, 0]]\n", "--json --wall 9");
    let answer = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["min_hp"].as_i64();
    assert_eq!((status, out.lines().map(answer).collect()), (1, vec![Some(2), None, Some(4)]));
    assert!(errors.contains("map 2 of 3"));
    let out = run("[[-1]]\n[[9]]\n[[-3, 0]]\n", "--wall 9").1;
    let answers: Vec<_> =
        out.lines().filter_map(|line| line.strip_prefix("minimum HP: ")).collect();
    assert_eq!(answers, ["2", "none", "4"]);
}

#[test]
fn a_wide_map_has_one_character_for_each_cell() {
    let out =
        run(&format!("{}-1\n{}0", "0 ".repeat(89), "9 5 -4 ".repeat(29) + "9 5 "), "--wall 9").1;
    let lines: Vec<_> = out.lines().skip(5).collect();
    assert_eq!(
        lines[..3],
        ["columns 1 to 80:", &format!("!{}", "o".repeat(79)), &"#+-".repeat(27)[..80]]
    );
    assert_eq!(lines[4..7], ["columns 81 to 90:", "ooooooooo-", "-#+-#+-#oo"]);
}

#[test]
fn text_from_the_file_cannot_control_a_terminal() {
    let layer = |name| format!(r#""{name}": [[1]]"#);
    let (one, other) = (layer(r"\u001b[2J\u009b\u202e"), layer("b"));
    for (file, flags) in [
        (format!("{{{one}}}"), ""),
        (format!("{{{one}}}"), "--json"),
        (format!("{{{one}, {other}}}"), ""),
        ("\x1B".into(), "--chars"),
    ] {
        let (_, out, errors) = run(&file, flags);
        let all = out + &errors;
        assert!(
            all.contains("1b")
                && all.chars().all(|character| matches!(character, ' '..='~' | '\n')),
            "{all}"
        );
    }
}

#[test]
fn a_bad_map_is_reported_with_its_file_and_line() {
    assert_eq!(run("1 2\n3 y", ""), (1, String::new(), "-:2: \"y\" is not a number\n".into()));
    let (status, _, errors) = run("", "no-such-file");
    assert!(status == 1 && errors.starts_with("no-such-file: "));
    assert!(run("0,1,2\n5,5,5", "").2.starts_with("-:1: warning: "));
}

#[test]
fn wrong_usage() {
    for flags in [
        "--tabel",
        "--max-hp 0",
        "--max-hp 1x",
        "--wall 2147483648",
        "--wall 1 --wall 2",
        "--threads -1",
        "--first-line x",
        "a b",
        "--start-hp 0",
        "--legend 1",
        "--legend 1=door",
        "--wall 1 --legend 1=5",
        "--chars --legend ab=1",
        "--shape 3",
        "--labels",
    ] {
        let (status, out, errors) = run(MAP, flags);
        assert!(status == 2 && out.is_empty() && errors.contains("solve --help"), "{flags}");
    }
    #[cfg(unix)]
    assert_eq!(Command::new(PROGRAM).stdin(Stdio::null()).output().unwrap().status.code(), Some(2));
    assert_eq!(run(MAP, "--max-hp 1 --max-hp +7 --table --table").0, 0);
}

#[test]
fn the_help_the_man_page_and_the_manual_have_every_flag() {
    let (status, help, _) = run("", "--help");
    assert!(status == 0 && help.starts_with("usage: "));
    let man = include_str!("../../dungeon-solve.1").replace("\\-", "-");
    let flags: Vec<_> = help.split([' ', '\n']).filter(|word| word.starts_with("--")).collect();
    assert!(flags.len() > 15);
    for flag in flags {
        assert!(
            man.contains(flag) && include_str!("../../../../docs/solve.md").contains(flag),
            "{flag}"
        );
    }
    assert_eq!(run("", "--version").1, concat!("dungeon-solve ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_an_error() {
    for flag in ["--help", "--version", "../../examples_c/map.txt"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Command::new(PROGRAM).arg(flag).stdout(full).output().unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("cannot write")
        );
    }
}

#[test]
fn colour_and_progress_on_a_terminal() {
    let on_terminal = |command: &str, no_colour| {
        let mut script = Command::new("script");
        script.args(["-qec", command, "/dev/null"]).envs([
            ("TERM", "xterm"),
            ("NO_COLOR", no_colour),
            ("SOLVE", PROGRAM),
        ]);
        let output =
            script.stdin(Stdio::null()).output().ok().filter(|output| output.status.success());
        output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
    };
    if on_terminal("true", "").is_none() {
        return writeln!(std::io::stderr(), "skipped: a terminal, as util-linux script is missing")
            .unwrap();
    }
    let quick = "echo -4 | \"$SOLVE\"";
    assert!(on_terminal(quick, "").unwrap().contains("\x1B[1;31m<-4>"));
    assert!(!on_terminal(quick, "1").unwrap().contains('\x1B'));
    let slow = "(echo -4 -4; sleep 1; echo -4 -4) | \"$SOLVE\"";
    assert!(on_terminal(slow, "1").unwrap().contains("reading"));
}
