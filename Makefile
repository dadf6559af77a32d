# make                    the header, both libraries, the command and the examples
# make run [MAP=FILE]     solve a map; ARGS passes flags
# make test               the Rust, C and C++ tests
# make bench              the benchmark; ARGS picks cases
# make bench-command      the command against a C loop, on a large CSV
# make install            also uninstall; takes PREFIX, LIBDIR, INCLUDEDIR, BINDIR, MANDIR and DESTDIR
# make install-lib        the same without the command, whose dependencies it does not compile
# make playground         build/playground.html; the goal "wasm" builds only the ES module under it
# make dist               a source archive
# make TARGET=TRIPLE      build/TRIPLE/libdungeon.a; the goal "shared" adds the shared library

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
CARGO ?= cargo
RUSTC ?= rustc
CFLAGS ?= -O2
CXXFLAGS ?= -O2
WARNINGS ?= -Wall -Wextra -pedantic
# CROSS is the prefix of a GNU cross toolchain, such as x86_64-w64-mingw32-.
ifdef CROSS
  CC := $(CROSS)gcc
  CXX := $(CROSS)g++
endif
export CARGO_TARGET_DIR ?= target
export MAP ?= examples_c/map.txt

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
BUILD := build$(if $(TARGET),/$(TARGET))
ARTIFACTS := $(CARGO_TARGET_DIR)$(if $(TARGET),/$(TARGET))/release
# `sudo make install` often has no Rust on its path, and needs none after `make`.
TRIPLE := $(or $(TARGET),$(shell $(RUSTC) -vV 2>/dev/null | sed -n 's/^host: //p'),$(shell $(CC) -dumpmachine))

# SHARED is the name to link with, SONAME the one programs record, SHARED_FILE the installed file.
ifneq ($(findstring -apple-,$(TRIPLE)),)
  SHARED := libdungeon.dylib
  SONAME := libdungeon.$(MAJOR).dylib
  SHARED_FILE := libdungeon.$(VERSION).dylib
  LINK_ARGS := -Clink-arg=-Wl,-install_name,@rpath/$(SONAME),-compatibility_version,$(MAJOR),-current_version,$(VERSION),-headerpad_max_install_names
  RPATH := -Wl,-rpath,@loader_path/..
else ifneq ($(findstring -windows-,$(TRIPLE))$(findstring mingw,$(TRIPLE)),)
  SHARED := dungeon.dll
  SHARED_FILE := $(SHARED)
  IMPORT_LIB := libdungeon.dll.a
  EXE := .exe
else
  SHARED := libdungeon.so
  SONAME := $(SHARED).$(MAJOR)
  SHARED_FILE := $(SHARED).$(VERSION)
  LINK_ARGS := -Clink-arg=-Wl,-soname,$(SONAME)
  RPATH := -Wl,-rpath,'$$ORIGIN/..'
  THREAD_LIBS := -pthread
endif

STATIC := $(BUILD)/libdungeon.a
LINK_STATIC = $(STATIC) $(THREAD_LIBS) $(LDFLAGS)
LINK_SHARED = $(BUILD)/$(SHARED) $(RPATH) $(THREAD_LIBS) $(LDFLAGS)
COMPILE_C = mkdir -p $(@D) && $(CC) -std=c11 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CFLAGS) $(filter %.c %.o,$^) -o $@
COMPILE_CXX = mkdir -p $(@D) && $(CXX) -std=c++11 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CXXFLAGS) $(filter %.cpp,$^) -o $@

COMMAND := $(BUILD)/examples/solve$(EXE)
HAS_CXX := $(shell command -v $(firstword $(CXX)))
EXAMPLES := $(patsubst %,$(BUILD)/examples/%$(EXE),minimal route solve bands $(if $(HAS_CXX),levels))

.PHONY: all command static shared examples run bench bench-command dist clean FORCE
.DELETE_ON_ERROR:

all: include/dungeon.h $(if $(TARGET),,shared examples)
static: $(STATIC)
shared: $(BUILD)/$(SHARED)
command: $(COMMAND)
examples: $(EXAMPLES)
	$(if $(HAS_CXX),,@echo 'skipped: the C++ example, as $(CXX) is missing')

# `cargo build` would also build the Rust library type, and that turns link-time optimisation off.
CARGO_RUSTC = $(CARGO) rustc --release --lib $(if $(TARGET),--target $(TARGET)) $(CARGOFLAGS)
SOURCES := Makefile Cargo.toml Cargo.lock build.rs cbindgen.toml $(shell find src crates/core/src -type f) crates/core/Cargo.toml

# Cargo's log says where build.rs has put the header.
$(STATIC): $(SOURCES) packaging/seal.sh
	@mkdir -p $(BUILD)
	$(CARGO_RUSTC) --crate-type staticlib --message-format json-render-diagnostics >$(BUILD)/cargo.json
	@cp "$$(sed -n 's/.*"out_dir":"\(.*dungeon-hp[-\/0-9a-f]*out\)".*/\1/p' $(BUILD)/cargo.json)/dungeon.h" $(BUILD)/dungeon.h
	@cmp -s $(BUILD)/dungeon.h include/dungeon.h || cp $(BUILD)/dungeon.h include/dungeon.h
	CROSS='$(CROSS)' RUSTC='$(RUSTC)' sh packaging/seal.sh $(TRIPLE) include/dungeon.h '$(ARTIFACTS)/libdungeon.a' $@

include/dungeon.h: $(STATIC) FORCE
	@mkdir -p include && cmp -s $(BUILD)/dungeon.h $@ || cp $(BUILD)/dungeon.h $@

$(BUILD)/$(SHARED): $(STATIC)
	$(CARGO_RUSTC) --crate-type cdylib -- -Cstrip=symbols $(LINK_ARGS)
	rm -f $@ && cp '$(ARTIFACTS)/$(SHARED)' $(if $(IMPORT_LIB),'$(ARTIFACTS)/$(IMPORT_LIB)') $(BUILD)/ && touch $@
	$(if $(SONAME),ln -sf $(SHARED) $(BUILD)/$(SONAME))

$(COMMAND): $(SOURCES) $(shell find crates/solve/src -type f) crates/solve/Cargo.toml
	@mkdir -p $(@D)
	$(CARGO) build --release -p dungeon-solve $(if $(TARGET),--target $(TARGET)) $(CARGOFLAGS)
	rm -f $@ && cp '$(ARTIFACTS)/dungeon-solve$(EXE)' $@ && touch $@

$(BUILD)/examples/%$(EXE): examples_c/%.c $(STATIC) | include/dungeon.h
	$(COMPILE_C) $(LINK_STATIC)
$(BUILD)/examples/%$(EXE): examples_c/%.cpp $(STATIC) | include/dungeon.h
	$(COMPILE_CXX) $(LINK_STATIC)

# The build talks on standard error, so that standard output is the program's alone.
run:
	@$(MAKE) -s --no-print-directory $(COMMAND) >&2
	@$(COMMAND) $(ARGS) -- "$$MAP"

# Aligned loops keep the baselines' speed from depending on where the linker puts them.
$(BUILD)/baselines.o: benches/baselines.c benches/baselines.h
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) -O3 -march=native -falign-functions=64 -falign-loops=32 -c $< -o $@
$(BUILD)/bench$(EXE): $(addprefix benches/,bench.c races.c shortcut.c bench.h) $(BUILD)/baselines.o $(STATIC)
	$(COMPILE_C) $(LINK_STATIC) -lm
bench:
	@$(MAKE) -s --no-print-directory $(BUILD)/bench$(EXE) >&2
	@$(BUILD)/bench$(EXE) $(ARGS)

$(BUILD)/csv_loop$(EXE): benches/csv_loop.c
	$(COMPILE_C)
bench-command: $(COMMAND) $(BUILD)/csv_loop$(EXE)
	@python3 benches/command.py $^

dist:
	@mkdir -p build
	git archive --prefix=dungeon-$(VERSION)/ -o build/dungeon-$(VERSION).tar.gz HEAD

clean:
	rm -rf build

include packaging/install.mk bindings/wasm/wasm.mk examples_c/firmware/firmware.mk tests/tests.mk
