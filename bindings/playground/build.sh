#!/bin/sh
# Prints the playground as one file, which a browser opens without a server. usage: build.sh DUNGEON.wasm
set -eu
here=$(dirname "$0")
wasm=$(base64 <"$1" | tr -d '\n')
while IFS= read -r line; do
  case $line in
  @STYLE@) cat "$here/style.css" ;;
  @SCRIPT@) printf 'const WASM = "%s";\n' "$wasm" && cat "$here/../wasm/dungeon.mjs" "$here/page.js" ;;
  *) printf '%s\n' "$line" ;;
  esac
done <"$here/page.html"
