#!/bin/sh
# Copies what make has built. install.mk sets the variables. Any folder's name may have any character
# but a line break.
#
# usage: install.sh library|command|uninstall|kit
# shellcheck disable=SC2153 # those variables
set -eu
umask 022

# absolute FOLDER BASE. Not every shell expands the ~ in an argument of make.
absolute() {
  case $1 in
  /* | [A-Za-z]:[/\\]*) printf '%s\n' "$1" ;;
  \~ | \~/*) printf '%s\n' "$HOME${1#?}" ;;
  *) printf '%s\n' "$2/$1" ;;
  esac | sed -e 's|$|/|' -e :again -e 's|/\.\{0,1\}/|/|' -e 't again' -e 's|/$||'
}

if [ "$1" = kit ]; then
  kit=dungeon-$VERSION-$TRIPLE
  DESTDIR=$(mktemp -d "$BUILD/kit.XXXXXX") PREFIX=/$kit LIBDIR=lib INCLUDEDIR=include BINDIR=bin
  trap 'rm -rf "$DESTDIR"' EXIT
fi
PREFIX=$(absolute "${PREFIX:-/}" "$PWD")
LIBDIR=$(absolute "$LIBDIR" "$PREFIX")
INCLUDEDIR=$(absolute "$INCLUDEDIR" "$PREFIX")
BINDIR=$(absolute "$BINDIR" "$PREFIX")
# Windows looks for a DLL beside programs.
if [ -n "$IMPORT_LIB" ]; then SHAREDDIR=$BINDIR; else SHAREDDIR=$LIBDIR; fi
lib=$DESTDIR$LIBDIR
manual=$DESTDIR$(absolute "$MANDIR" "$PREFIX")/man1

# A folder as pkg-config spells it.
for_pkg_config() {
  # shellcheck disable=SC2016 # pkg-config expands it
  case $1 in "$PREFIX"/*) printf '${prefix}' && set -- "${1#"$PREFIX"}" ;; esac
  printf '%s\n' "$1" | sed 's/[[:blank:]\\"#'\'']/\\&/g'
}

# Writes a file from its template, with the value of each variable in place of @NAME@.
fill_in() {
  LIBDIR=$LIBDIR INCLUDEDIR=$INCLUDEDIR SHAREDDIR=$SHAREDDIR awk '{
    while (match($0, /@[A-Z_]+@/)) {
      printf "%s%s", substr($0, 1, RSTART - 1), ENVIRON[substr($0, RSTART + 1, RLENGTH - 2)]
      $0 = substr($0, RSTART + RLENGTH)
    }
    print
  }' "packaging/${1##*/}.in" >"$lib/$1"
}

library() {
  POINTER_SIZE=$(cat "$BUILD/pointer-size")
  PC_LIBDIR=$(for_pkg_config "$LIBDIR") PC_INCLUDEDIR=$(for_pkg_config "$INCLUDEDIR")
  export POINTER_SIZE PC_PREFIX PC_LIBDIR PC_INCLUDEDIR

  install -d "$DESTDIR$INCLUDEDIR" "$DESTDIR$SHAREDDIR" "$lib/pkgconfig" "$lib/cmake/dungeon"
  install -m 644 include/dungeon.h "$DESTDIR$INCLUDEDIR"
  for file in $ARCHIVE $IMPORT_LIB; do install -m 644 "$BUILD/$file" "$lib"; done
  [ -z "$SHARED" ] || install -m 755 "$BUILD/$SHARED" "$DESTDIR$SHAREDDIR/$SHARED_FILE"
  for link in ${SONAME:+$SONAME $SHARED}; do ln -sf "$SHARED_FILE" "$lib/$link"; done
  case $TRIPLE in *-apple-*) SONAME=@rpath/$SONAME ;; esac
  if [ -z "${kit:-}" ] && [ "${SONAME%/*}" = @rpath ]; then
    SONAME=$LIBDIR/${SONAME#*/}
    "${INSTALL_NAME_TOOL:-install_name_tool}" -id "$SONAME" "$lib/$SHARED_FILE"
  fi
  for file in $descriptions; do fill_in "$file"; done
}

descriptions='pkgconfig/dungeon.pc cmake/dungeon/dungeon-config.cmake cmake/dungeon/dungeon-config-version.cmake'
case $1 in
library)
  PC_PREFIX=$(for_pkg_config "$PREFIX")
  library
  echo "installed the library in $lib"
  ;;
kit)
  # shellcheck disable=SC2016 # pkg-config expands it
  PC_PREFIX='${pcfiledir}/../..'
  library
  (cd "$DESTDIR" && COPYFILE_DISABLE=1 tar -czf kit.tar.gz "$kit")
  mkdir -p build && mv "$DESTDIR/kit.tar.gz" "build/$kit.tar.gz"
  echo "wrote build/$kit.tar.gz"
  ;;
command)
  install -d "$DESTDIR$BINDIR" "$manual"
  install -m 755 "$BUILD/examples/solve$EXE" "$DESTDIR$BINDIR/dungeon-solve$EXE"
  install -m 644 crates/solve/dungeon-solve.1 "$manual"
  echo "installed dungeon-solve in $DESTDIR$BINDIR"
  ;;
uninstall)
  rm -f "$DESTDIR$BINDIR/dungeon-solve$EXE" "$manual/dungeon-solve.1" "$DESTDIR$INCLUDEDIR/dungeon.h"
  [ -z "$SHARED" ] || rm -f "$DESTDIR$SHAREDDIR/$SHARED_FILE"
  for file in $ARCHIVE $IMPORT_LIB ${SONAME:+$SONAME $SHARED} $descriptions; do rm -f "$lib/$file"; done
  [ ! -d "$lib/cmake/dungeon" ] || rmdir "$lib/cmake/dungeon"
  ;;
esac
