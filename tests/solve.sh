#!/bin/sh
# The solve example from outside: the forms it reads, those it refuses, its flags and its output.
# usage: solve.sh PROGRAM [FOLDER]      FOLDER gets a copy of every map, as seeds for fuzzing
# shellcheck disable=SC2016 # dollars and backticks are part of the maps
set -u
solve=$1 seeds=${2:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
map=$work/map passed=0 failed=0

# run TEXT [FLAG]...: TEXT is a printf format. With "keep", the map is already written.
run() {
  text=$1
  shift
  # shellcheck disable=SC2059
  [ "$text" = keep ] || printf -- "$text" >"$map"
  [ -z "$seeds" ] || cp "$map" "$seeds/$passed"
  "$solve" "$@" "$map" >"$work/out" 2>"$work/err"
  status=$?
}

check() {
  if "$@"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    printf 'FAILED (status %s): %s\n' "$status" "$text"
    head -n 12 "$work/out" "$work/err"
  fi
}

printed() { [ "$status" = 0 ] && [ "$(cat "$work/out")" = "$1" ]; }
quietly_printed() { printed "$1" && [ ! -s "$work/err" ]; }
complained() {
  [ "$status" = "$1" ] && [ ! -s "$work/out" ] && grep -q -- "$2" "$work/err" && ! LC_ALL=C grep -q '[^ -~]' "$work/err"
}

# same_as CLEAN TEXT [FLAG]...: the table of needs shows that the cells are the same.
same_as() {
  clean=$1
  shift
  run "$clean" --table --gain --first-line row
  expected=$(cat "$work/out")
  run "$@" --table --gain
  check quietly_printed "$expected"
}
reads() { same_as '-2 -3 3\n-5 -10 1\n0 30 -5\n' "$@"; }
prints() {
  expected=$1
  shift
  run "$@"
  check printed "$expected"
}
# refuses LINE CAUSE TEXT [FLAG]...
refuses() {
  pattern="^$map:$1: .*$2"
  shift 2
  run "$@"
  check complained 1 "$pattern"
}

# Rows in lines
reads '-2  -3   3\n\n-5 -10   1\n 0  30  -5\n'
reads '\t-2\t-3\t\t3\n-5 \t-10\t1\t\n0\t30\t-5'
reads '-2,-3,3\r\n-5,-10,1\r\n0,30,-5\r\n,,\r\n'
reads '\357\273\277"-2";"-3";"3"\r" -5 ";-10;1\r"";"";""\r0;30;-5\r\032'
reads '-2,-3,3,\n-5,-10,1,\n0,30,-5'
reads ',,,,\n,-2,-3,3,,\n,-5,-10,1,,\n,0,30,-5,,\n'
reads 'sep=;\n-2,0;-3,00;3\n-5;-10,0;1\n0;30;-5,0\n'
reads '-2, -3, 3;\n-5, -10, 1;\n0, 30, -5;\n'
reads '-2 -3 3 / -5 -10 1 / 0 30 -5'
reads '-2.000000000000000000e+00 -3.000 3.\n-.5e1 -1.0E+01 100e-2\n-0.0 3e1 -05\n'
reads '\342\210\2222\302\240\342\210\2223\302\2403\n\342\200\2235 -10 1\342\200\213\n0 +30 \357\274\215\357\274\225'
reads 'Ch\342teau\n\2262\240-3 3\n-5 -10 1\n0 30 -5'
reads '| -2 | -3 | 3 |\n|---|---|---|\n| -5 | -10 | 1 |\n| 0 | 30 | -5 |'
reads '| a | b | c |\n|-|:-:|--:|\n|-2|-3|3|\n|-5|-10|1|\n|0|30|-5|\n'
reads '+----+-----+----+\n| -2 | -3 | 3 |\n+====+\n| -5 | -10 | 1 |\n| 0 | 30 | -5 |\n+----+\n'
reads '```text\n-2 -3 3\n-5 -10 1\n0 30 -5\n```\n'
for encoding in UTF-16 UTF-16LE UTF-16BE; do
  printf -- '-2\t-3\t3\r\n\342\210\2225\t-10\t1\r\n0\t30\t-5\r\n' | iconv -f UTF-8 -t $encoding >"$work/wide"
  run '-2 -3 3\n-5 -10 1\n0 30 -5\n'
  expected=$(cat "$work/out")
  cp "$work/wide" "$map"
  prints "$expected" keep
done

# Above the rows
reads 'Level 1\n-2 -3 3\n-5 -10 1\n0 30 -5'
reads "The knight's map (3, 3) [draft], v2.1: 12 May 2026\n-2 -3 3\n-5 -10 1\n0 30 -5"
reads '# 1 2 3\na,b,c\n-2,-3,3 # first\n// middle\n-5,-10,1\n0,30,-5\n# end'
reads 'Size: 3 3\n-2 -3 3\n-5 -10 1\n0 30 -5'
reads 'ncols 3\nnrows 3\nxllcorner -105.5\nNODATA_value 0\n -2 -3 3\n -5 -10 1\n 0 30 -5'
reads '3 3\n-2 -3 3\n-5 -10 1\n0 30 -5'
reads '3\n-2,-3,3\n-5,-10,1\n0,30,-5'
reads '3 3\n-2 -3 3 -5 -10 1 0 30 -5'
reads '0,1,2\n-2,-3,3\n-5,-10,1\n0,30,-5' --first-line title
same_as '1 2\n3 4' '2 2\n1 2\n3 4' --first-line size
same_as '2,2\n1,2\n3,4' '2 2\n1 2\n3 4' --first-line=row
same_as '1 2 3\n4 5 6' '3 2\n1 2 3\n4 5 6'
same_as '1 2\n3 4' '1,2\n3,4'
same_as '-1 -2\n-3 -4' 'Level 1\n-1 -2\n-3 -4'
same_as '-1\n-2\n-3' 'Level 1\n-1\n-2\n-3'
same_as '-1 -2\n-3 -4' 'Level 1,\n-1,-2\n-3,-4'

# Rows in brackets
reads 'np.array([[-2,-3,3],[-5,-10,1],[0,30,-5]], np.int32)'
reads 'dungeon = [[-2,-3,3],[-5,-10,1],[0,30,-5]]'
reads 'Example 1:\nInput: dungeon = [[-2,-3,3],[-5,-10,1],[0,30,-5]]\nOutput: 7\n'
reads '[\n [\n  -2,\n  -3,\n  3\n ],\n ["-5", -10, 1.0],\n [0, 30, -5]\n]\n'
reads '{"name": "a [1] \\"b\\"", "size": [3, 3], "level": {"0": 1, "map": [[-2,-3,3],[-5,-10,1],[0,30,-5]]}, "hp": 7}'
reads 'int m[3][3] = {{-2,-3,3},{-5,-10,1},{0,30,-5},};'
reads '#include <stdint.h>\nconst int32_t m[ROWS][3] = {\n {-2,-3,3}, /* 1 2\n 3 */\n {-5,-10,1}, // 4\n {0,30L,-5}};'
reads 'std::array<std::array<int, 3>, 3> m{{{-2,-3,3},{-5,-10,1},{0,30,-5}}};'
reads 'int[][] m = new int[][]{new int[]{-2,-3,3}, {-5,-10,1}, {0,30,-5}};'
reads 'List.of(List.of(-2,-3,3), List.of(-5,-10,1), List.of(0,30,-5))'
reads 'm := [3][3]int{[3]int{-2,-3,3}, {-5,-10,1}, {0,30,-5}}'
reads 'let m: [[i32; 3]; 3] = [[-2i32,-3,3],[-5,-10,1],[0,30,-5]];'
reads 'let m: Vec<Vec<i32>> = vec![vec![-2,-3,3], vec![-5,-10,1], vec![0,30,-5]];'
reads '[[ -2.  -3.   3.]\n [ -5. -10.\n 1.]\n [  0.  30.  -5.]]'
reads 'array([[-2, -3, 3],\n [-5, -10, 1],\n [0, 30, -5]], shape=(3, 3), dtype=int32)'
reads '((-2, -3, 3), (-5, -10, 1), (0, 30, -5))'
reads '[-2, -3, 3]\n[-5, -10, 1]\n[0, 30, -5]\n'
reads 'A = [-2 -3 3; -5 -10 1\n 0 30 -5];'
same_as '-1 -2 -3' '[-1, -2, -3]'
same_as '-1 -2 -3' '[\n  -1,\n  -2,\n  -3\n]'
same_as '1\n-2\n3' 'm = [[1],[-2],[3]]'
same_as '5' '[[5]]'
same_as '2 2\n1 2\n3 4' '[[2,2],[1,2],[3,4]]'

# Refusals
refuses 2 'has 2 cells, but 3 expected' '1 2 3\n4 5'
refuses 2 'has 3 cells, but 2 expected' '1 2\n3 4 5'
refuses 2 'has 1 cell, but 2 expected' '[[1,2],\n[3]]'
refuses 1 'has 0 cells' '[[1,2],[]]'
refuses 1 'empty' '[[],[1,2]]'
refuses 2 '3 x 3' '3 3\n1 2 3\n4 5 6'
refuses 3 'header says 2 x 3' 'ncols 3\nnrows 2\n1 2 3'
refuses 1 'empty cell' '1,,3\n4,5,6'
refuses 1 'empty cell' '1,"",3\n4,,6'
refuses 1 'empty cell' ',0,1\n0,5,6'
refuses 2 'empty cell' '1,2,\n,3,4'
refuses 2 'empty cell' '1\t\t3\n4\t5\t'
refuses 1 'empty cell' '[[1,,3],[4,,6]]'
refuses 1 'fraction' '1 2.5'
refuses 1 'fraction' '1;2,5'
refuses 1 'fraction' '2,5;1'
refuses 1 'fraction' '1,5 2,5'
refuses 1 'fraction' '[[1e-1]]'
refuses 1 'fraction' '1.0000000000000000000000001'
refuses 1 'thousands' '"1,234",5'
refuses 1 'thousands' '1.000;5'
refuses 1 'thousands' '1\302\240000 2\302\240000'
refuses 1 'accounting' '(2),(3)\n(4),(5)'
refuses 1 'octal' '{{010, 1}}'
refuses 1 '32-bit range' '3221225687'
refuses 1 '32-bit range' '2147483648'
refuses 1 '32-bit range' '-2147483649'
refuses 1 '32-bit range' '18446744073709551617 1e99999999999999999999'
refuses 1 'shortened' '[[1 2 ... 9]]'
refuses 2 'shortened' '[[1 2]\n ...\n [3 4]]'
refuses 2 'shortened' '1 2\n\342\200\246\n3 4'
refuses 2 '"x" is not a number' '1 2\n3 x'
refuses 1 '"x" is not a number' '-2 -3 x\n1 2 3'
refuses 1 '"x" is not a number' 'x -3 3\n1 2 3'
refuses 1 '"x" is not a number' 'x,5\n1,2'
refuses 1 '"x" is not a number' '[[x,1],[2,3]]'
refuses 1 '"x" is not a number' '[[1,x],[2,x]]'
refuses 2 '"x" is not a number' '[1,2]\n[x,3]'
refuses 1 '"null" is not a number' '{"map": [[null,1],[2,3]]}'
refuses 1 '"NaN" is not a number' 'NaN 1\n2 3'
refuses 1 '"#N/A" is not a number' '#N/A,1\n2,3'
refuses 2 '"#", which' '1 2 3\n# 4 5\n6 7 8'
refuses 2 '"#", which' '1 2 3\n# 4 5\n'
refuses 1 '"#" is not a number' '1,#\n2,#'
refuses 2 '"-" is not a number' '1,2\n-,-\n3,4'
refuses 1 'is not a number' '$1,$2\n3,4'
refuses 1 '"0x10" is not a number' '0x10 1'
refuses 3 '"Total" is not a number' '1 2\n3 4\nTotal 6'
refuses 1 '"2?" is not a number' '1 2\303\251'
refuses 1 'size or a row.*--first-line' '2 2\n1 2\n3 4'
refuses 1 'no size' '1 2 3\n4 5 6' --first-line size
refuses 1 'no map' ''
refuses 1 'no map' 'Level 1\n'
refuses 1 'no map' '[[]]'
refuses 1 'control character' '1 \033[2J'
refuses 1 'encoding' '\377\376\000\0001\000\000\000'
refuses 1 'never closed' '[[1,2],[3,4]'
refuses 1 'does not match' '[[1,2},[3,4]]'
refuses 1 '"O" is not a number' 'O -3\n-5 -10'
refuses 1 'a cell or a row' '[[np.int64(-2), np.int64(-3)]]'
refuses 1 'bare numbers' '[[1,2],3]'
refuses 1 'two dimensions' '[[[1,2],[3,4]],[[5,6],[7,8]]]'
refuses 2 'second map' 'a = [[1,2]]\nb = [[3,4]]'
refuses 1 'more than one list' '{"a": [1,2], "b": [3,4]}'
refuses 1 'flat list' 'int m[2][2] = {1,2,3,4};'
refuses 1 'flat list' '{"width": 2, "data": [1,2,3,4]}'
refuses 2 'outside the brackets' '[[1,2]]\n3 4'
refuses 1 'outside the brackets' '[[1,2]],[3,4]]'
refuses 1 'limit of 32' '[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[['
refuses 1 'limit of 1000000000 cells' '100000 100000\n1 2 3'
run '0,1,2\n3,4,5'
check grep -q "^$map:1: warning: .*column labels" "$work/err"
run 'id,a\n1,-5\n2,-5\n3,-5'
check grep -q "^$map:2: warning: .*row labels" "$work/err"
run 'a,b,c\n-1,-2,\n-3,-4,'
check grep -q "^$map:2: warning: .*3 column names" "$work/err"

# Output and flags
example='-2 -3 3\n-5 -10 1\n0 30 -5\n'
prints 'minimum HP: 8
route: DDRR
largest gain: 18

[ -2]  -3    #
< -5> -10    1
[  0][ 30][ -5]

[ ] the route    < > lowest HP: 1, at row 2, column 1

HP needed on entering each cell:
 8 14  -
 6 11  5
 1  1  6' "$example" --wall 3 --gain --table --threads 2
prints '{"min_hp": 7, "route": "RRDD", "rows": 3, "cols": 3, "lowest": {"hp": 1, "row": 2, "col": 2}, "gain": 18, "table": [[7, 5, 2], [6, null, 5], [1, 1, 6]]}' \
  "$example" --json --gain --table --max-hp 7
prints '{"min_hp": 4294967297, "route": "RD", "rows": 2, "cols": 2, "lowest": {"hp": 1, "row": 0, "col": 1}}' \
  '-2147483648 -2147483648\n9 0' --json --wall 9
prints "minimum HP: 1
route: $(printf '%039d' 0 | tr 0 R)" "$(printf '%040d' 0 | sed 's/0/0 /g')"
run "$example"
check [ "$(tr -cd '\033' <"$work/out")" = '' ]
if script -qec true /dev/null >/dev/null 2>&1; then
  escapes() { TERM=xterm NO_COLOR=$1 script -qec "'$solve' '$map'" /dev/null </dev/null | tr -cd '\033'; }
  check [ -n "$(escapes '')" ]
  check [ -z "$(escapes 1)" ]
else
  echo 'skipped: colour on a terminal, as util-linux script is missing'
fi
text='standard input'
check [ "$(echo -4 | "$solve" - | head -n 1)" = 'minimum HP: 5' ]
run "$example" --max-hp 6
check complained 1 'no route'
run "$example" --help
check grep -q '^usage: solve' "$work/out"
for wrong in --tabel '--max-hp 0' '--max-hp 1x' '--wall 2147483648' '--threads -1' '--first-line x' second-file; do
  # shellcheck disable=SC2086
  run "$example" $wrong
  check complained 2 'solve --help'
done
rm "$map"
seeds=
run keep
check complained 1 "^$map: "

echo "solve: $passed passed, $failed failed"
[ "$failed" = 0 ]
