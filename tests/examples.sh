#!/bin/sh
# The other examples give known answers. usage: examples.sh BUILD_FOLDER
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
echo 'examples: 3 passed, 0 failed'
