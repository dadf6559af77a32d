#!/bin/sh
# Builds the files of a release in build/. The kit is for any target whose toolchain is installed, and
# further arguments go to make. The wheel is for this machine's platform.
#
# usage: release.sh kit TRIPLE [MAKE_ARGUMENT]...
#        release.sh wheel [MATURIN_ARGUMENT]...
set -eu
cd "$(dirname "$0")/.."
what=$1
shift
if [ "$what" = kit ]; then triple=$1 && shift; else triple=$(rustc -vV | sed -n 's/^host: //p'); fi

flags=
case $triple in
*-linux-gnu)
  # Linking against glibc 2.17 makes a library that loads on it and on every later one.
  arch=${triple%%-*}
  old=$PWD/build/glibc-2.17-$arch
  [ -d "$old" ] || micromamba create -qy -p "$old" -c conda-forge --no-deps "sysroot_linux-${arch#x86_}=2.17"
  old=$old/$arch-conda-linux-gnu/sysroot
  flags="--sysroot=$old -B$old/usr/lib64 -L$old/usr/lib64 -L$old/lib64 -lpthread"
  ;;
*-msvc)
  # With a runtime of its own the DLL needs no redistributable, and suits /MT and /MD alike.
  export RUSTFLAGS="${RUSTFLAGS:-} -Ctarget-feature=+crt-static"
  ;;
esac

case $what in
kit)
  # Make cannot tell that an earlier build had other flags.
  rm -f "build/$triple/libdungeon.a" "build/$triple/dungeon.lib"
  make TARGET="$triple" LDFLAGS="$flags" "$@" sdk
  ;;
wheel)
  for flag in $flags; do export RUSTFLAGS="${RUSTFLAGS:-} -Clink-arg=$flag"; done
  # An sdist's files have a fixed date, so cargo would take an earlier build of other sources as fresh.
  cargo clean -q --release --target "$triple" -p dungeon-core -p dungeon-hp
  # With a target, the flags are kept from the build scripts.
  maturin build --release --target "$triple" --compatibility "$([ -n "$flags" ] && echo manylinux2014 || echo pypi)" \
    --out build "$@"
  ;;
*) echo 'usage: release.sh kit TRIPLE | wheel' >&2 && exit 2 ;;
esac
