# make                    the header, both libraries, the command and the examples
# make run [MAP=FILE]     solve a map; ARGS passes flags
# make test               the Rust, C and C++ tests
# make bench              the benchmark; ARGS picks cases
# make bench-command      the command against a C loop, on a large CSV
# make bench-firmware     instructions and flash on the board for TARGET, against C loops
# make install            also uninstall; takes PREFIX, LIBDIR, INCLUDEDIR, BINDIR, MANDIR and DESTDIR
# make install-lib        the same without the command, whose dependencies it does not compile
# make sdk                the same files in an archive, for use without Rust
# make playground         build/playground.html; the goal "wasm" builds only the ES module under it
# make dist               a source archive
# make TARGET=TRIPLE      the static library in build/TRIPLE; the goal "shared" adds the shared one

CARGO ?= cargo
RUSTC ?= rustc
CFLAGS ?= -O2
CXXFLAGS ?= -O2
WARNINGS ?= -Wall -Wextra -pedantic
export CARGO_TARGET_DIR ?= target
export MAP ?= examples_c/map.txt

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))

include packaging/platform.mk

BUILD := build$(if $(TARGET),/$(TARGET))
ARTIFACTS := $(CARGO_TARGET_DIR)/$(TRIPLE)/release
STATIC := $(BUILD)/$(ARCHIVE)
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
shared: $(addprefix $(BUILD)/,$(SHARED))
	$(if $(SHARED),,$(error $(TRIPLE) has no shared libraries))
command: $(COMMAND)
examples: $(EXAMPLES)
	$(if $(HAS_CXX),,@echo 'skipped: the C++ example, as $(CXX) is missing')

PACK := $(BUILD)/dungeon-pack$(if $(filter Windows_NT,$(OS)),.exe)
$(PACK): $(wildcard crates/pack/src/*.rs)
	@mkdir -p $(@D)
	MAKEFLAGS= MFLAGS= $(RUSTC) --edition 2024 crates/pack/src/main.rs -o $@

SOURCES := Makefile packaging/platform.mk Cargo.toml Cargo.lock build.rs cbindgen.toml \
  $(shell find src crates/core/src -type f) crates/core/Cargo.toml
pack = $(PACK) $(1) $(TRIPLE) $(BUILD) --cargo $(CARGO) --cargo-flags $(CARGOFLAGS) --rustc $(RUSTC) \
  --cross $(CROSS) --ar $(if $(filter default,$(origin AR)),,$(AR))
PACK_BOTH = $(call with_link_flags,$(SHARED_FLAGS)) $(call pack,both) --rustc-flags -Cstrip=symbols $(LINKER) "$$@"
# One compilation serves both libraries. But the static one alone needs no C toolchain.
WANTS_SHARED := $(and $(SHARED),$(if $(TARGET),$(filter shared install install-lib sdk,$(MAKECMDGOALS)),$(filter-out static,$(or $(MAKECMDGOALS),all))))

$(STATIC): $(SOURCES) $(PACK)
	$(if $(WANTS_SHARED),$(PACK_BOTH),$(call pack,static))
	@mkdir -p include && cmp -s $(BUILD)/dungeon.h include/dungeon.h || cp $(BUILD)/dungeon.h include/dungeon.h
	@touch $@

include/dungeon.h: $(STATIC) FORCE
	@mkdir -p include && cmp -s $(BUILD)/dungeon.h $@ || cp $(BUILD)/dungeon.h $@

$(BUILD)/$(or $(SHARED),no-shared-library): $(STATIC)
	$(PACK_BOTH)
	rm -f $@ && cp $(foreach file,$(SHARED) $(IMPORT_LIB),'$(ARTIFACTS)/$(file)') $(BUILD)/ && touch $@
	$(if $(SONAME),ln -sf $(SHARED) $(BUILD)/$(SONAME))

$(COMMAND): $(SOURCES) $(shell find crates/solve/src -type f) crates/solve/Cargo.toml
	@mkdir -p $(@D)
	$(call with_link_flags,$(COMMAND_FLAGS)) $(CARGO) rustc --release -p dungeon-solve --bin dungeon-solve \
	  --target $(TRIPLE) $(CARGOFLAGS) -- $(LINKER) $(COMMAND_RUNTIME) "$$@"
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
$(BUILD)/bench$(EXE): $(addprefix benches/,bench.c races.c bands.c shortcut.c unseen.c bench.h) $(BUILD)/baselines.o $(STATIC)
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
