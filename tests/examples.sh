#!/bin/sh
# The examples give known answers. usage: examples.sh BUILD_FOLDER
set -eu
expect() {
  expected=$1
  shift
  output=$("$@" 2>/dev/null)
  [ "$output" = "$expected" ] || { printf 'FAILED: %s printed %s\n' "$*" "$output" && exit 1; }
}
expect 'minimum HP: 7' "$1/examples/minimal"
expect 'kept 4022 of 10000 levels: 4041 impossible, 1937 too easy' "$1/examples/levels"
expect 'minimum HP: 36542' "$1/examples/bands" 600
expect 'minimum HP: 7
route: RRDD
  7  5  2
  6 11  5
  1  1  6' "$1/examples/route"
expect 'usage: solve [OPTIONS] [FILE]' sh -c "'$1/examples/solve' --help | head -n 1"
echo 'examples: 5 passed, 0 failed'
