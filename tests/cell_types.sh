#!/bin/sh
# What a compiler says of DUNGEON_MAP on each type of cell. usage: cell_types.sh COMPILER [FLAG]...
set -eu
compiler=$*
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# says EXPECTED TYPE...
says() {
  expected=$1
  shift
  for type; do
    printf '%s\n' '#include <dungeon.h>' 'enum tile { FLOOR, POTION };' 'struct effect { int16_t hp; };' \
      "extern $type cells[4];" 'extern const dungeon_map map;' 'const dungeon_map map = DUNGEON_MAP(cells, 2, 2);' >"$folder/map.c"
    # shellcheck disable=SC2086 # a command with flags
    if $compiler -Iinclude -fsyntax-only "$folder/map.c" >"$folder/said" 2>&1; then found=nothing; else found=error; fi
    if grep -q 'reads cells as signed' "$folder/said"; then
      found=$found-but-warning
    elif [ $found = error ] && grep -q cells_must_be_integers "$folder/said"; then
      found=refusal
    elif [ -s "$folder/said" ]; then
      found=other
    fi
    if [ "$found" != "$expected" ]; then
      cat "$folder/said" && echo "FAILED: $compiler on $type: $found, not $expected" && exit 1
    fi
  done
}

says nothing int8_t 'const int16_t' int32_t 'long long' char 'enum tile' 'struct effect'
says nothing-but-warning uint8_t 'const uint16_t' uint32_t uint64_t
says refusal float 'const double'
echo "passed: the types of cells, with $compiler"
