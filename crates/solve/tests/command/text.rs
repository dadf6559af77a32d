//! What the general text reader reads, and what it refuses.

use crate::{EXAMPLE, reads, reads_as, refuses};

#[test]
fn rows_in_lines() {
    reads(b"-2  -3   3\n\n-5 -10   1\n 0  30  -5\n", "");
    reads(b"\t-2\t-3\t\t3\n-5 \t-10\t1\t\n0\t30\t-5", "");
    reads(b"-2,-3,3\r\n-5,-10,1\r\n0,30,-5\r\n,,\r\n", "");
    reads(b"\xEF\xBB\xBF\"-2\";\"-3\";\"3\"\r\" -5 \";-10;1\r\"\";\"\";\"\"\r0;30;-5\r\x1A", "");
    reads(b"-2,-3,3,\n-5,-10,1,\n0,30,-5", "");
    reads(b",,,,\n,-2,-3,3,,\n,-5,-10,1,,\n,0,30,-5,,\n", "");
    reads(b"sep=;\n-2,0;-3,00;3\n-5;-10,0;1\n0;30;-5,0\n", "");
    reads(b"-2, -3, 3;\n-5, -10, 1;\n0, 30, -5;\n", "");
    reads(b"-2 -3 3 / -5 -10 1 / 0 30 -5", "");
    reads(b"-2.000000000000000000e+00 -3.000 3.\n-.5e1 -1.0E+01 100e-2\n-0.0 3e1 -05\n", "");
    reads(b"\xE2\x88\x922\xC2\xA0\xE2\x88\x923\xC2\xA03\n\xE2\x80\x935 -10 1\xE2\x80\x8B\n0 +30 \xEF\xBC\x8D\xEF\xBC\x95", "");
    reads(b"Ch\xE2teau\n\x962\xA0-3 3\n-5 -10 1\n0 30 -5", "");
    reads(b"| -2 | -3 | 3 |\n|---|---|---|\n| -5 | -10 | 1 |\n| 0 | 30 | -5 |", "");
    reads(b"| a | b | c |\n|-|:-:|--:|\n|-2|-3|3|\n|-5|-10|1|\n|0|30|-5|\n", "");
    reads(
        b"+----+-----+----+\n| -2 | -3 | 3 |\n+====+\n| -5 | -10 | 1 |\n| 0 | 30 | -5 |\n+----+\n",
        "",
    );
    reads(b"```text\n-2 -3 3\n-5 -10 1\n0 30 -5\n```\n", "");
}

#[test]
fn titles_and_sizes_above_the_rows() {
    reads(b"Level 1\n-2 -3 3\n-5 -10 1\n0 30 -5", "");
    reads(b"The knight's map (3, 3) [draft], v2.1: 12 May 2026\n-2 -3 3\n-5 -10 1\n0 30 -5", "");
    reads(b"# 1 2 3\na,b,c\n-2,-3,3 # first\n// middle\n-5,-10,1\n0,30,-5\n# end", "");
    reads(b"Size: 3 3\n-2 -3 3\n-5 -10 1\n0 30 -5", "");
    reads(b"3 3\n-2 -3 3\n-5 -10 1\n0 30 -5", "");
    reads(b"3\n-2,-3,3\n-5,-10,1\n0,30,-5", "");
    reads(b"3 3\n-2 -3 3 -5 -10 1 0 30 -5", "");
    reads(b"0,1,2\n-2,-3,3\n-5,-10,1\n0,30,-5", "--first-line title");
    reads_as(b"2 2\n1 2\n3 4", "--first-line size", "1 2 / 3 4");
    reads_as(b"2 2\n1 2\n3 4", "--first-line=row", "2 2 / 1 2 / 3 4");
    reads_as(b"3 2\n1 2 3\n4 5 6", "", "1 2 3 / 4 5 6");
    reads_as(b"1,2\n3,4", "", "1 2 / 3 4");
    reads_as(b"Level 1\n-1 -2\n-3 -4", "", "-1 -2 / -3 -4");
    reads_as(b"Level 1\n-1\n-2\n-3", "", "-1 / -2 / -3");
    reads_as(b"Level 1,\n-1,-2\n-3,-4", "", "-1 -2 / -3 -4");
}

#[test]
fn rows_in_brackets() {
    reads(b"np.array([[-2,-3,3],[-5,-10,1],[0,30,-5]], np.int32)", "");
    reads(b"dungeon = [[-2,-3,3],[-5,-10,1],[0,30,-5]]", "");
    reads(b"Example 1:\nInput: dungeon = [[-2,-3,3],[-5,-10,1],[0,30,-5]]\nOutput: 7\n", "");
    reads(b"[\n [\n  -2,\n  -3,\n  3\n ],\n [\"-5\", -10, 1.0],\n [0, 30, -5]\n]\n", "");
    reads(b"{\"name\": \"a [1] \\\"b\\\"\", \"size\": [3, 3], \"level\": {\"0\": 1, \"map\": [[-2,-3,3],[-5,-10,1],[0,30,-5]]}, \"hp\": 7}", "");
    reads(b"int m[3][3] = {{-2,-3,3},{-5,-10,1},{0,30,-5},};", "");
    reads(b"#include <stdint.h>\nconst int32_t m[ROWS][3] = {\n {-2,-3,3}, /* 1 2\n 3 */\n {-5,-10,1}, // 4\n {0,30L,-5}};", "");
    reads(b"std::array<std::array<int, 3>, 3> m{{{-2,-3,3},{-5,-10,1},{0,30,-5}}};", "");
    reads(b"int[][] m = new int[][]{new int[]{-2,-3,3}, {-5,-10,1}, {0,30,-5}};", "");
    reads(b"List.of(List.of(-2,-3,3), List.of(-5,-10,1), List.of(0,30,-5))", "");
    reads(b"m := [3][3]int{[3]int{-2,-3,3}, {-5,-10,1}, {0,30,-5}}", "");
    reads(b"let m: [[i32; 3]; 3] = [[-2i32,-3,3],[-5,-10,1],[0,30,-5]];", "");
    reads(b"let m: Vec<Vec<i32>> = vec![vec![-2,-3,3], vec![-5,-10,1], vec![0,30,-5]];", "");
    reads(b"[[ -2.  -3.   3.]\n [ -5. -10.\n 1.]\n [  0.  30.  -5.]]", "");
    reads(b"array([[-2, -3, 3],\n [-5, -10, 1],\n [0, 30, -5]], shape=(3, 3), dtype=int32)", "");
    reads(b"((-2, -3, 3), (-5, -10, 1), (0, 30, -5))", "");
    reads(b"[-2, -3, 3]\n[-5, -10, 1]\n[0, 30, -5]\n", "");
    reads(b"A = [-2 -3 3; -5 -10 1\n 0 30 -5];", "");
    reads_as(b"[-1, -2, -3]", "", "-1 -2 -3");
    reads_as(b"[\n  -1,\n  -2,\n  -3\n]", "", "-1 -2 -3");
    reads_as(b"m = [[1],[-2],[3]]", "", "1 / -2 / 3");
    reads_as(b"[[5]]", "", "5");
    reads_as(b"[[2,2],[1,2],[3,4]]", "", "2 2 / 1 2 / 3 4");
}

#[test]
fn utf_16_with_a_mark_or_without() {
    for text in
        ["-2\t-3\t3\r\n\u{2212}5\t-10\t1\r\n0\t30\t-5\r\n", "\u{FEFF}-2 -3 3\n-5 -10 1\n0 30 -5"]
    {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            reads(&text.encode_utf16().flat_map(order).collect::<Vec<_>>(), "");
        }
    }
}

/// Characters of several bytes, and CR LF, fall across the ends of chunks.
#[test]
fn long_text_in_any_alignment() {
    let expected = vec![EXAMPLE; 4000].join(" / ");
    for shift in 0..8 {
        let text = " ".repeat(shift)
            + &"\u{2212}2 -3 3\r\n\u{2212}5 \u{2212}10 1\r\n0 30 \u{FF0D}\u{FF15}\r\n".repeat(4000);
        reads_as(text.as_bytes(), "", &expected);
    }
}

/// Most cells of a long row take a path of their own, eight digits at a time.
#[test]
fn random_maps_in_every_notation() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let (rows, cols) = (rng.usize(3..6), rng.usize(3..3000));
        let mut cell = |_| (rng.i32(..) >> rng.u32(..32)).to_string();
        let cells: Vec<Vec<_>> = (0..rows).map(|_| (0..cols).map(&mut cell).collect()).collect();
        let joined = |gap: &str, end: &str| {
            cells.iter().map(|row| row.join(gap)).collect::<Vec<_>>().join(end)
        };
        let (start, gap, end, finish) = rng
            .choice([
                ("", ",", "\n", ""),
                ("", ", ", ",\r\n", "\n"),
                ("", "  ", " \n", ""),
                ("", "\t", "\n", "\n"),
                ("", ";", "\n", ""),
                ("|", " | ", "|\n|", "|"),
                ("[[", ",", "],\n[", "]]"),
                ("[", " ", ";", "]"),
                ("{\"a\": [[", ", ", "], [", "]]}"),
            ])
            .unwrap();
        reads_as(
            [start, &joined(gap, end), finish].concat().as_bytes(),
            "--labels none",
            &joined(" ", " / "),
        );
    }
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    refuses(b"1 2 3\n4 5", "", ":2: ", "has 2 cells, but 3 expected");
    refuses(b"1 2\n3 4 5", "", ":2: ", "has 3 cells, but 2 expected");
    refuses(b"[[1,2],\n[3]]", "", ":2: ", "has 1 cell, but 2 expected");
    refuses(b"[[1,2],[]]", "", ":1: ", "has 0 cells");
    refuses(b"[[],[1,2]]", "", ":1: ", "empty");
    refuses(b"3 3\n1 2 3\n4 5 6", "", ":2: ", "3 x 3");
    refuses(b"ncols 3\nnrows 2\n1 2 3", "", ":3: ", "header says 2 x 3");
    refuses(b"1,,3\n4,5,6", "", ":1: ", "empty cell");
    refuses(b"1,\"\",3\n4,,6", "", ":1: ", "empty cell");
    refuses(b"1,2,\n,3,4", "", ":2: ", "empty cell");
    refuses(b"1\t\t3\n4\t5\t", "", ":2: ", "empty cell");
    refuses(b"[[1,,3],[4,,6]]", "", ":1: ", "empty cell");
    refuses(b"1 2.5", "", ":1: ", "fraction");
    refuses(b"1;2,5", "", ":1: ", "fraction");
    refuses(b"2,5;1", "", ":1: ", "fraction");
    refuses(b"1,5 2,5", "", ":1: ", "fraction");
    refuses(b"[[1e-1]]", "", ":1: ", "fraction");
    refuses(b"1.0000000000000000000000001", "", ":1: ", "fraction");
    refuses(b"\"1,234\",5", "", ":1: ", "thousands");
    refuses(b"1.000;5", "", ":1: ", "thousands");
    refuses(b"1\xC2\xA0000 2\xC2\xA0000", "", ":1: ", "thousands");
    refuses(b"(2),(3)\n(4),(5)", "", ":1: ", "accounting");
    refuses(b"{{010, 1}}", "", ":1: ", "octal");
    refuses(b"3221225687", "", ":1: ", "32-bit range");
    refuses(b"2147483648", "", ":1: ", "32-bit range");
    refuses(b"-2147483649", "", ":1: ", "32-bit range");
    refuses(b"18446744073709551617 1e99999999999999999999", "", ":1: ", "32-bit range");
    refuses(b"[[1 2 ... 9]]", "", ":1: ", "shortened");
    refuses(b"[[1 2]\n ...\n [3 4]]", "", ":2: ", "shortened");
    refuses(b"1 2\n\xE2\x80\xA6\n3 4", "", ":2: ", "shortened");
    refuses(b"1 2\n3 x", "", ":2: ", "\"x\" is not a number");
    refuses(b"-2 -3 x\n1 2 3", "", ":1: ", "\"x\" is not a number");
    refuses(b"x -3 3\n1 2 3", "", ":1: ", "\"x\" is not a number");
    refuses(b"x,5\n1,2", "", ":1: ", "\"x\" is not a number");
    refuses(b"[[x,1],[2,3]]", "", ":1: ", "\"x\" is not a number");
    refuses(b"[[1,x],[2,x]]", "", ":1: ", "\"x\" is not a number");
    refuses(b"[1,2]\n[x,3]", "", ":2: ", "\"x\" is not a number");
    refuses(b"{\"map\": [[null,1],[2,3]]}", "", ":1: ", "\"null\" is not a number");
    refuses(b"NaN 1\n2 3", "", ":1: ", "\"NaN\" is not a number");
    refuses(b"#N/A,1\n2,3", "", ":1: ", "\"#N/A\" is not a number");
    refuses(b"1 2 3\n# 4 5\n6 7 8", "", ":2: ", "\"#\", which");
    refuses(b"1 2 3\n# 4 5\n", "", ":2: ", "\"#\", which");
    refuses(b"1,#\n2,#", "", ":1: ", "\"#\" is not a number");
    refuses(b"1,2\n-,-\n3,4", "", ":2: ", "\"-\" is not a number");
    refuses(b"$1,$2\n3,4", "", ":1: ", "is not a number");
    refuses(b"0x10 1", "", ":1: ", "\"0x10\" is not a number");
    refuses(b"1 2\n3 4\nTotal 6", "", ":3: ", "\"Total\" is not a number");
    refuses(b"1 2\xC3\xA9", "", ":1: ", "\"2?\" is not a number");
    refuses(b"2 2\n1 2\n3 4", "", ":1: ", "size or a row: say which with --first-line");
    refuses(b"1 2 3\n4 5 6", "--first-line size", ":1: ", "no size");
    refuses(b"", "", ":1: ", "no map");
    refuses(b"Level 1\n", "", ":1: ", "no map");
    refuses(b"[[]]", "", ":1: ", "no map");
    refuses(b"1 \x1B[2J", "", ":1: ", "control character");
    refuses(b"\xFF\xFE\x00\x001\x00\x00\x00", "", ":1: ", "encoding");
    refuses(b"[[1,2],[3,4]", "", ":1: ", "never closed");
    refuses(b"[[1,2},[3,4]]", "", ":1: ", "does not match");
    refuses(b"O -3\n-5 -10", "", ":1: ", "\"O\" is not a number");
    refuses(b"[[np.int64(-2), np.int64(-3)]]", "", ":1: ", "a cell or a row");
    refuses(b"[[1,2],3]", "", ":1: ", "bare numbers");
    refuses(b"[[[1,2],[3,4]],[[5,6],[7,8]]]", "", ":1: ", "two dimensions");
    refuses(b"a = [[1,2]]\nb = [[3,4]]", "", ":2: ", "second map");
    refuses(b"[[1,2]]\n3 4", "", ":2: ", "outside the brackets");
    refuses(b"[[1,2]],[3,4]]", "", ":1: ", "outside the brackets");
    refuses(b"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "", ":1: ", "limit of 32");
    refuses(b"100000 100000\n1 2 3", "", ":1: ", "limit of 1000000000 cells");
}
