//! Text with labels, sizes or several maps, and text that has two readings.

use crate::{EXAMPLE, read, reads, reads_as, refuses, warns};

#[test]
fn labels_as_pandas_and_r_mark_them() {
    for file in [
        ",0,1,2\n0,-2,-3,3\n1,-5,-10,1\n2,0,30,-5\n",
        "Survey of May\r\n\r\n;a;b;c\r\n7;-2;-3;3\r\n9;-5;-10;1\r\n4;0;30;-5\r\n",
        "\tx\ty\tz\nnorth\t-2\t-3\t3\nmid way\t-5\t-10\t1\nsouth\t0\t30\t-5\n",
        ",2021,2022,2023\n2024-01-01,-2.0,-3.0,3.0\n\"Tuesday, 2nd\",-5.0,-10.0,1.0\n2024-01-03,0.0,30.0,-5.0",
        "Unnamed: 0,a,b,c\n0,-2,-3,3\n1,-5,-10,1\n2,0,30,-5\n",
        ",a,b,c\n#REF!,-2,-3,3\n1,-5,-10,1\n# a comment\n2,0,30,-5\n",
        "   0   1  2\n0 -2  -3  3\n1 -5 -10  1\n2  0  30 -5\n",
        "    a   b  c\n10 -2  -3  3\n17 -5 -10  1\n23  0  30 -5\n",
        "|    |   a |   b |   c |\n|---:|----:|----:|----:|\n|  0 |  -2 |  -3 |   3 |\n|  1 |  -5 | -10 |   1 |\n|  2 |   0 |  30 |  -5 |",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",-2,-3,3\n\"2\",-5,-10,1\n\"3\",0,30,-5\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" -2 -3 3\n\"2\" -5 -10 1\n\"3\" 0 30 -5\n",
        "> m\n     [,1] [,2] [,3]\n[1,]   -2   -3    3\n[2,]   -5  -10    1\n[3,]    0   30   -5\n",
        "     a   b  c\nid           \n0   -2  -3  3\n1   -5 -10  1\n2    0  30 -5\n",
        "V1\tV2\tV3\n1\t-2\t-3\t3\n2\t-5\t-10\t1\n3\t0\t30\t-5\n",
        "  V1  V2 V3\n1 -2  -3  3\n2 -5 -10  1\n3  0  30 -5\n",
    ] {
        reads(file.as_bytes(), "");
    }
    reads_as(b",0,1\n0,5,6", "", "5 6");
    reads_as(b"My map\n1 5 3\n2 5 6", "", "1 5 3 / 2 5 6");
    refuses(b",5,6\n1,2,3", "", ":1: ", "--labels both");
    refuses(b",a,b\n0,1,2\n1,,\n2,3,4", "", ":3: ", "no cells");
    refuses(b",a,b\n0,1.5,2\n1,3,4", "", ":2: ", "fraction");
    refuses(b"     [,1]\n[1,]    1\n     [,2]\n[1,]    2", "", ":3: ", "no cells");
}

#[test]
fn labels_by_the_flag() {
    reads(b"row,1,2,3\n1,-2,-3,3\n2,-5,-10,1\n3,0,30,-5", "--labels both");
    reads(b"Level one\nid a b c\nx -2 -3 3\ny -5 -10 1\nz 0 30 -5", "--labels both");
    reads(b"5 7 9\n1 -2 -3 3\n2 -5 -10 1\n3 0 30 -5", "--labels both");
    reads(b"a,b,c\n-2,-3,3\n-5,-10,1\n0,30,-5", "--labels columns");
    reads(b"id,a,b,c\nx,-2,-3,3\ny,-5,-10,1\nz,0,30,-5", "--labels rows");
    reads_as(b"0,1,2\n-1,-2,-3", "--labels none", "0 1 2 / -1 -2 -3");
    refuses(b"[[1,2],[3,4]]", "--labels rows", ":1: ", "--labels is for a table");
}

#[test]
fn numbers_that_count_like_labels() {
    warns(
        b"0,1,2\n-2,-3,3\n-5,-10,1\n0,30,-5",
        &format!("0 1 2 / {EXAMPLE}"),
        "--labels columns",
        EXAMPLE,
    );
    warns(
        b"1 2 3\n-2 -3 3\n-5 -10 1\n0 30 -5",
        &format!("1 2 3 / {EXAMPLE}"),
        "--labels columns",
        EXAMPLE,
    );
    warns(b"0,1\n-4,-2\n", "0 1 / -4 -2", "--labels columns", "-4 -2");
    warns(
        b"0,-2,-3\n1,-5,-10\n2,0,30",
        "0 -2 -3 / 1 -5 -10 / 2 0 30",
        "--labels rows",
        "-2 -3 / -5 -10 / 0 30",
    );
    warns(b"id,a\n1,-5\n2,-6\n3,-7", "1 -5 / 2 -6 / 3 -7", "--labels rows", "-5 / -6 / -7");
    warns(b"a,b\n1,-5,6\n2,-6,7", "1 -5 6 / 2 -6 7", "--labels rows", "-5 6 / -6 7");
    warns(
        b"2 3 10\n-1 -2 -3\n4 5 6",
        "2 3 10 / -1 -2 -3 / 4 5 6",
        "--first-line title",
        "-1 -2 -3 / 4 5 6",
    );
    let points = "0 0 -1 / 0 5 -2 / 5 0 4 / 5 5 6";
    warns(b"x,y,z\n0,0,-1\n0,5,-2\n5,0,4\n5,5,6", points, "--labels none", points);
    assert!(read(&b"a,b,c\n-1,-2,\n-3,-4,"[..], None, "").unwrap().1.contains("3 column names"));
}

#[test]
fn judge_input() {
    reads(b"1\n3 3\n-2 -3 3\n-5 -10 1\n0 30 -5\n", "");
    reads(b"3\n3\n-2 -3 3\n-5 -10 1\n0 30 -5\n", "");
    reads(b"3\n-2 -3 3 -5 -10 1 0 30 -5\n", "");
    let two = "1 2 3 / 4 5 6 // 7 8 / 9 -1";
    reads_as(b"2\n2 3\n1 2 3\n4 5 6\n2 2\n7 8\n9 -1\n", "", two);
    reads_as(b"2\n\n2 3\n1 2 3 4 5 6\n\n2 2\n7 8 9 -1\n", "", two);
    reads_as(b"2\n2\n3\n1 2 3\n4 5 6\n2\n2\n7 8\n9 -1\n", "", two);
    reads_as(b"2 3\n1 2 3\n4 5 6\n2 2\n7 8\n9 -1\n0 0\n", "", two);
    reads_as(b"2\n1\n5\n2\n1 2\n3 4", "", "5 // 1 2 / 3 4");
    reads_as(b"1\n3 2\n-4 -2\n-7 -11\n3 -8\n", "", "-4 -2 / -7 -11 / 3 -8");
    // A legend is for cells, and not for sizes.
    reads_as(b"1\n1 2\n1 2\n", "--legend 1=wall,2=-5", "# -5");
    refuses(b"2\n2 3\n1 2 3\n4 5 6\n", "", ":2: ", "count of tests");
    refuses(b"1\n2 3\n1 2 3\n4 5 6\n7 8 9", "", ":2: ", "count of tests");
    refuses(b"3 3\n1 2 3\n4 5\n7 8 9", "", ":3: ", "has 2 cells");
    warns(b"1 2 -5 -6", "1 2 -5 -6", "--first-line size", "-5 -6");
    warns(b"1\n2\n-5\n-6", "1 / 2 / -5 / -6", "--first-line size", "-5 -6");
    warns(
        b"3\n1\n-5\n1\n-6\n1\n0",
        "3 / 1 / -5 / 1 / -6 / 1 / 0",
        "--first-line count",
        "-5 // -6 // 0",
    );
}

#[test]
fn several_maps() {
    reads_as(b"[[1,2]]\n[[3],[4]]\n", "", "1 2 // 3 / 4");
    reads_as(b"Input: dungeon = [[1,2]]\nOutput: 1\nInput: dungeon = [[0]]\n", "", "1 2 // 0");
    refuses(b"map = [[1,2]]\nspawns = [[3,4]]", "", ":2: ", "\"map\", \"spawns\" with --layer");
    reads_as(b"map = [[1,2]]\nspawns = [[3,4]]", "--layer map", "1 2");
    warns(
        b"5 6\n3 4\n\n7 8\n9 0",
        "5 6 / 3 4 / 7 8 / 9 0",
        "--blank-line split",
        "5 6 / 3 4 // 7 8 / 9 0",
    );
    for file in [&b"# one\n5 6\n3 4\n# two\n7 8\n9 0"[..], b"5 6\n3 4\n-----\n7 8\n9 0"] {
        warns(file, "5 6 / 3 4 / 7 8 / 9 0", "--blank-line split", "5 6 / 3 4 // 7 8 / 9 0");
    }
    reads_as(b"5 6\n3 4\n\n7 8\n9 0", "--blank-line skip", "5 6 / 3 4 / 7 8 / 9 0");
    refuses(b"-5 6\n3 4\n\n7 8 9", "", ":4: ", "--blank-line split");
    reads_as(b"-5 6\n3 4\n\n7 8 9", "--blank-line split", "-5 6 / 3 4 // 7 8 9");
}

#[test]
fn flat_lists_take_their_size_and_not_their_lines() {
    let cells = "1 2 3 / 4 5 6";
    reads_as(b"int m[2][3] = {1,2,\n3,4,\n5,6};", "", cells);
    reads_as(b"int m[][3] = {1,2,3,4,\n5,6};", "", cells);
    reads_as(b"{width: 3, height: 2, data: [1,2,\n3,4,\n5,6]}", "", cells);
    reads_as(b"rows = 2\ncols = 3\nm = [1, 2, 3, 4, 5, 6]", "", cells);
    reads_as(b"1 2 3 4\n5 6", "--shape 2x3", cells);
    reads_as(b"m <- rbind(c(1, 2, 3), c(4, 5, 6))", "", cells);
    reads_as(b"np.array([[1, 4], [2, 5], [3, 6]]).T", "", cells);
    reads_as(b"m <- cbind(c(1, 4), c(2, 5), c(3, 6))", "", cells);
    warns(b"int m[] = {1,2,\n3,4,\n5,6};", "1 2 / 3 4 / 5 6", "--shape 3x2", "1 2 / 3 4 / 5 6");
    reads_as(b"int m[] = {1,2,\n3,4,\n5,6};", "--shape 2x3", cells);
    refuses(b"int m[2][2] = {1,2,3,4,5,6};", "", ":1: ", "says 2 x 2");
    refuses(b"m = [1,2,3,4,\n5,6]", "", ":2: ", "--shape");
    refuses(b"matrix(c(1,2,3,4,5,6), nrow = 2)", "", ":1: ", "--shape");
    refuses(b"1 2 3 4\n5 6", "--shape 2x2", ": ", "6 cells");
}

#[test]
fn a_size_in_the_words_must_agree() {
    refuses(b"rows: 3, columns: 3\n1 5 3\n4 5 6", "", ":2: ", "says 3 x 3");
    refuses(b"# rows: 3\n# columns: 2\n1 -5\n4 5", "", ":3: ", "says 3 x 2");
    refuses(b"Size: 4x3\n1 5 3\n4 5 6", "", ":2: ", "says 4 x 3");
    refuses(b"array([[1, 2], [3, 4]], shape=(3, 2))", "", ":1: ", "says 3 x 2");
    assert!(read(&b"int m[3][2] = {{1,2},{3,4}};"[..], None, "").unwrap().1.contains("says 3 x 2"));
}

#[test]
fn the_puzzles_own_table() {
    reads(b"-2 (K)\t-3\t3\n-5\t-10\t1\n0\t30\t-5 (P)\n", "");
    reads(b"| -2(K) | -3 | 3 |\n|--|--|--|\n| -5 | -10 | 1 |\n| 0 | 30 | -5(P) |", "");
    refuses(b"-2 -3 (K)\n-5 -1", "", ":1: ", "(K) is not on the first cell");
    refuses(b"-2 -3\n-5 (P) -1", "", ":2: ", "(P) is not on the last cell");
}

#[test]
fn a_hash_may_be_a_wall() {
    warns(b"0 -1 #\n-2 0 #\n", "0 -1 / -2 0", "--legend #=wall", "0 -1 # / -2 0 #");
    warns(b"0 -1\n# #\n-2 0\n", "0 -1 / -2 0", "--legend #=wall", "0 -1 / # # / -2 0");
    refuses(b"0 -1 #\n-2 0 5\n", "", ":2: ", "--legend '#=wall'");
    reads_as(b"0,X\nNaN,M\n", "--legend X=wall,NaN=wall,M=-5,-5=7", "0 # / # -5");
}

#[test]
fn characters() {
    let legend = "--chars --legend .=0,#=wall,M=-5,,=-1,==2,\u{2665}=9";
    reads_as(".#M\r\n,=\u{2665}\r\n".as_bytes(), legend, "0 # -5 / -1 2 9");
    reads_as(b"2 2\n.#\nM7\n1 1\n.\n\n..\n", legend, "0 # / -5 7 // 0 // 0 0");
    reads_as(b"010\n000", "--chars --wall 1", "0 # 0 / 0 0 0");
    warns(b"010\n000", "10 / 0", "--chars", "0 1 0 / 0 0 0");
    refuses(b"..#.\n.M..", "", ":1: ", "--chars");
    refuses(b".#\n.?", legend, ":2: ", "'?' is not in the legend");
    refuses(b".#\n...", legend, ":2: ", "has 3 characters");
    refuses(b"3 2\n.#\n..", legend, ":3: ", "says 3 x 2");
}

#[test]
fn the_lowest_value_stays_a_cell_beside_walls() {
    reads_as(b"-2147483648 9\n0 5", "--wall 9", "-2147483648 # / 0 5");
    reads_as(b"-2147483648 9\n0 5", "--wall -2147483648", "# 9 / 0 5");
}
