# The target's file names, and its C toolchain. Included by the Makefile.

# `sudo make install` often has no Rust on its path, and needs none after `make`.
HOST := $(or $(shell $(RUSTC) -vV 2>/dev/null | sed -n 's/^host: //p'),$(shell $(CC) -dumpmachine))
TARGET ?= $(filter-out host-tuple $(HOST),$(CARGO_BUILD_TARGET))
TRIPLE := $(or $(TARGET),$(HOST))
is = $(strip $(foreach part,$(1),$(findstring $(part),$(TRIPLE))))

# CROSS is the prefix of a GNU cross toolchain, such as x86_64-w64-mingw32-.
ifdef CROSS
  CC := $(CROSS)gcc
  CXX := $(CROSS)g++
else ifeq ($(origin CC) $(TRIPLE),default $(patsubst %-gnu,%-musl,$(filter %-linux-gnu,$(HOST))))
  CC := musl-gcc
endif

# SHARED is the name to link with, SONAME the one programs record, SHARED_FILE the installed file.
ARCHIVE := libdungeon.a
ifneq ($(call is,-apple-),)
  SHARED := libdungeon.dylib
  SONAME := libdungeon.$(MAJOR).dylib
  SHARED_FILE := libdungeon.$(VERSION).dylib
  SHARED_FLAGS := -Wl,-install_name,@rpath/$(SONAME),-compatibility_version,$(MAJOR),-current_version,$(VERSION),-headerpad_max_install_names
  RPATH := -Wl,-rpath,@loader_path/..
else ifneq ($(call is,-windows- mingw),)
  ARCHIVE := $(if $(call is,-msvc),dungeon.lib,$(ARCHIVE))
  SHARED := dungeon.dll
  SHARED_FILE := $(SHARED)
  IMPORT_LIB := $(if $(call is,-msvc),dungeon.dll.lib,libdungeon.dll.a)
  EXE := .exe
else ifneq ($(call is,-emscripten),)
  SHARED :=
else ifneq ($(call is,wasm),)
  SHARED := dungeon.wasm
  SHARED_FILE := $(SHARED)
else ifneq ($(if $(call is,-linux-),,$(call is,-none)),)
  SHARED :=
else
  SHARED := libdungeon.so
  SONAME := $(SHARED).$(MAJOR)
  SHARED_FILE := $(SHARED).$(VERSION)
  # The library has nothing to run when it is loaded or unloaded, and glibc needs no start files for that.
  SHARED_FLAGS := -Wl,-soname,$(SONAME) $(if $(call is,-linux-gnu),-nostartfiles)
  RPATH := -Wl,-rpath,'$$ORIGIN/..'
  THREAD_LIBS := -pthread
endif

# Cargo links with a C compiler that the user has named, unless cargo has been given one too. It takes
# one program and flags, so a wrapper is left out. MSVC and WebAssembly link with no compiler.
CC_WORDS := $(filter-out %ccache %distcc,$(CC))
OWN_LINKER := $(CARGO_TARGET_$(shell echo '$(TRIPLE)' | tr 'a-z.-' 'A-Z__')_LINKER)
ifeq ($(filter default,$(origin CC))$(OWN_LINKER)$(call is,-msvc wasm)$(filter-out -%,$(word 2,$(CC_WORDS))),)
  LINKER := -Clinker=$(firstword $(CC_WORDS))
  CC_FLAGS := $(wordlist 2,$(words $(CC_WORDS)),$(CC_WORDS))
endif
# Rust chooses the kind of program by itself.
COMMAND_FLAGS := $(CC_FLAGS) $(filter-out -static -static-pie -pie -no-pie,$(LDFLAGS))
COMMAND_RUNTIME := $(if $(filter -static -static-pie,$(LDFLAGS)),-Ctarget-feature=+crt-static)
SHARED_FLAGS += $(COMMAND_FLAGS)

# Starts a command in which "$$@" is these flags of the linker, as flags of rustc. The shell splits them,
# so that they may have quotes.
with_link_flags = set --; for flag in '' $(1); do [ -z "$$flag" ] || set -- "$$@" "-Clink-arg=$$flag"; done;
