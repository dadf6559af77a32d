#!/bin/sh
# Prints the instructions for each cell and the flash of some calls, and of plain loops in C.
# `make TARGET=TRIPLE bench-firmware` builds the images and runs this.
#
# usage: firmware.sh IMAGE_PREFIX SIDE SIZE_PROGRAM QEMU...
set -eu
images=$1 side=$2 size=$3
shift 3
# QEMU 8.1 renamed the switch.
if "$1" -help | grep -q one-insn-per-tb; then step='-accel tcg,one-insn-per-tb=on'; else step=-singlestep; fi

flash() { "$size" "$images-$1.elf" | awk 'NR == 2 { print $1 + $2 }'; }

# measure CASE QEMU... With a block for each instruction, the log has a line for each.
measure() {
  name=$1
  shift
  # shellcheck disable=SC2086 # two words
  "$@" "$images-$name.elf" $step -d exec,nochain -D "$images.log"
  awk -v cells=$((side * side)) '
    $NF == "mark" { marks += last != "mark" }
    $NF != "mark" && marks % 2 { count[marks]++ }
    { last = $NF }
    END { if (marks != 4) exit 1; printf "%10.1f%6.1f", count[1] / cells, count[3] / cells }' "$images.log"
  printf '%7d' $(($(flash "$name") - $(flash NOTHING)))
  rm "$images.log"
}

echo 'Instructions for each cell, on cells of -30..9 and of -9..30, and bytes of flash'
printf '%-38s%23s%23s\n' "$side x $side" library 'plain loop'
for row in 'MIN_HP dungeon_min_hp' 'SOLVE dungeon_solve, int8_t' 'RULED dungeon_solve, int8_t, walls and a cap' \
  'ROUTE dungeon_route, int8_t'; do
  library=$(measure "${row%% *}" "$@") loop=
  [ "${row%% *}" = ROUTE ] || loop=$(measure "LOOP_${row%% *}" "$@")
  printf '%-38s%s%s\n' "${row#* }" "$library" "$loop"
done
