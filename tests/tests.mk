# The tests. Included by the Makefile.

T := $(BUILD)/tests
ORACLE := tests/c/oracle.c tests/c/oracle.h
FROZEN := $(foreach kind,c99 c++11 frozen,$(foreach link,static shared,$(T)/$(kind)-$(link)$(EXE)))
POSIX_TESTS := $(if $(EXE),,guard_pages skips hosts huge)
# This one needs a linker that has --wrap.
LINUX_TESTS := $(if $(findstring linux,$(TRIPLE)),faults)
C_TESTS := $(FROZEN) $(patsubst %,$(T)/%$(EXE),trials $(POSIX_TESTS) $(LINUX_TESTS))

.PHONY: test test-rust test-c test-examples test-header test-board test-rust-firmware
test: test-rust test-c test-examples test-header

test-rust:
	$(CARGO) test --workspace

test-c: $(C_TESTS)
	$(if $(POSIX_TESTS),,@echo 'skipped: the tests that need POSIX')
	$(if $(LINUX_TESTS),,@echo 'skipped: failing allocations and threads, which needs Linux')
	@set -e; for test in $^; do echo "$$test"; PATH="$(BUILD):$$PATH" $$test; done

test-examples: examples
	sh tests/examples.sh $(BUILD)

test-header: include/dungeon.h
	@sh tests/cell_types.sh $(CC) -std=c99 -Wall -Wextra -pedantic
	@sh tests/cell_types.sh $(CXX) -std=c++11 -Wall -Wextra -pedantic -x c++

link_for = $(if $(findstring static,$(1)),$(LINK_STATIC),$(LINK_SHARED))
PROGRAM := tests/abi/program.c $(BUILD)/$(SHARED)
$(T)/c99-%$(EXE): $(PROGRAM)
	$(COMPILE_C) -std=c99 $(call link_for,$*)
$(T)/c++11-%$(EXE): $(PROGRAM)
	$(COMPILE_CXX) -x c++ $< -x none $(call link_for,$*)
$(T)/frozen-%$(EXE): $(PROGRAM)
	$(subst -Iinclude,-Itests/abi,$(COMPILE_C)) $(call link_for,$*)

$(T)/trials$(EXE) $(T)/guard_pages $(T)/skips $(T)/huge: $(ORACLE)
$(T)/hosts $(T)/faults: tests/c/workload.h
$(T)/hosts: tests/c/deepest.h
$(T)/faults: LDFLAGS += -Wl,--wrap=malloc,--wrap=free,--wrap=pthread_create,--wrap=pthread_join,--wrap=open
$(T)/%$(EXE): tests/c/%.c $(STATIC)
	$(COMPILE_C) $(LINK_STATIC)

# On a board, under QEMU.
test-board: $(patsubst %,$(BUILD)/%.elf,smallest limits trials)
	@set -e; for image in $^; do echo "$$image"; timeout 120 $(RUN_FIRMWARE) $$image; done
$(BUILD)/trials.elf: tests/c/trials.c $(ORACLE) $(BOARD_FILES)
	$(COMPILE_FIRMWARE) $(if $(filter thumbv6m%,$(TARGET)),-DSMALL_RAM,-DNO_HEAP)
$(BUILD)/%.elf: tests/board/%.c $(BOARD_FILES)
	$(COMPILE_FIRMWARE)

# RUST_FIRMWARE is an archive with a `main`, which takes the place of the C library.
test-rust-firmware: STATIC = $(RUST_FIRMWARE)
test-rust-firmware: $(BOARD)/board.c
	@mkdir -p $(BUILD)
	$(subst $@,$(BUILD)/rust.elf,$(COMPILE_FIRMWARE))
	timeout 120 $(RUN_FIRMWARE) $(BUILD)/rust.elf
