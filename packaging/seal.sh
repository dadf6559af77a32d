#!/bin/sh
# Turns Rust's static library into one that defines only dungeon_* symbols.
#
# usage: [CROSS=prefix-] seal.sh TRIPLE HEADER IN.a OUT.a
#
# Rust's archive is megabytes of compiler support with global names. Those would replace the host's
# own memcpy or ceilf, and clash with other Rust libraries. So link what the exports need into one
# object, and make every other symbol local.
set -eu
triple=$1 header=$2 in=$3 out=$4 cross=${CROSS:-}
work=$(mktemp -d "$out.XXXXXX")
trap 'rm -rf "$work"' EXIT
object=$work/dungeon.o

leave_unsealed() {
  echo "seal.sh: warning: $out keeps Rust's own symbols, as $1" >&2
  cp "$in" "$out"
  exit
}

case $triple in *-apple-* | i?86-*-windows-*) underscore=_ ;; *) underscore= ;; esac
exports=$(sed -n "s/^[a-z].*[ *]\(dungeon_[a-z_]*\)(.*/$underscore\1/p" "$header")
# shellcheck disable=SC2046,SC2086 # one word each
set -- $(printf -- '-u %s ' $exports)

# The Rust toolchain has a linker and an objcopy for every ELF target.
bundled=$(dirname "$(${RUSTC:-rustc} --print target-libdir)")/bin
llvm=$(${RUSTC:-rustc} --print sysroot)/lib
case $triple in
*-apple-*)
  case $triple in aarch64-*) arch=arm64 ;; *) arch=${triple%%-*} ;; esac
  "${cross}cc" -arch "$arch" -r -nostdlib -Wl,-x,-exported_symbol,'_dungeon_*' "$@" "$in" -o "$object" ||
    leave_unsealed 'the partial link failed'
  ;;
*-windows-gnu)
  "${cross}ld" -r "$@" "$in" -o "$object"
  objcopy=${cross}objcopy
  ;;
*-windows-* | wasm*)
  leave_unsealed "there is no partial linker for $triple"
  ;;
*)
  if [ -z "$cross" ] && [ -x "$bundled/rust-lld" ] && [ -x "$bundled/rust-objcopy" ]; then
    export LD_LIBRARY_PATH="$llvm${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    "$bundled/rust-lld" -flavor gnu -r --gc-sections --force-group-allocation "$@" "$in" -o "$object"
    objcopy=$bundled/rust-objcopy
  else
    case $triple in riscv32*) set -- -m elf32lriscv "$@" ;; esac
    "${cross}ld" -r --gc-sections --force-group-allocation "$@" "$in" -o "$object"
    objcopy=${cross}objcopy
  fi
  ;;
esac
if [ -n "${objcopy:-}" ]; then
  "$objcopy" --wildcard --keep-global-symbol="${underscore}dungeon_*" -R .llvmbc -R .llvmcmd \
    --strip-unneeded "$object"
fi
"${AR:-${cross}ar}" rcs "$work/sealed.a" "$object"
mv "$work/sealed.a" "$out"
