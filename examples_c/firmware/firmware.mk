# `make TARGET=TRIPLE firmware` builds the example for a board, and `run-firmware` runs it in QEMU.
# Included by the Makefile.

# Flash and RAM start at these addresses, and so many KiB of RAM are used.
memory = FLASH=$(1),--defsym=RAM=$(2),--defsym=RAM_SIZE=$(3)K
BOARD_MEMORY := $(call memory,0,0x20000000,1024)
BOARD_TOOLS := arm-none-eabi-
HARD_FLOAT := -mfloat-abi=hard -mgeneral-regs-only
ifeq ($(TARGET),thumbv6m-none-eabi)
  BOARD_CPU := -mcpu=cortex-m0
  BOARD_QEMU := arm -M microbit
  BOARD_MEMORY := $(call memory,0,0x20000000,16)
else ifeq ($(TARGET),thumbv7m-none-eabi)
  BOARD_CPU := -mcpu=cortex-m3
  BOARD_QEMU := arm -M mps2-an385
else ifeq ($(TARGET),thumbv7em-none-eabi)
  BOARD_CPU := -mcpu=cortex-m7
  BOARD_QEMU := arm -M mps2-an500
else ifeq ($(TARGET),thumbv7em-none-eabihf)
  BOARD_CPU := -mcpu=cortex-m4 $(HARD_FLOAT)
  BOARD_QEMU := arm -M mps2-an386
else ifeq ($(TARGET:%hf=%),thumbv8m.main-none-eabi)
  BOARD_CPU := -mcpu=cortex-m33 $(if $(filter %hf,$(TARGET)),$(HARD_FLOAT))
  BOARD_QEMU := arm -M mps2-an505
  BOARD_MEMORY := $(call memory,0x10000000,0x38000000,1024)
else ifeq ($(TARGET),riscv32imac-unknown-none-elf)
  BOARD_TOOLS := riscv64-unknown-elf-
  BOARD_CPU := -march=rv32imac -mabi=ilp32
  BOARD_QEMU := riscv32 -M virt -bios none
  BOARD_MEMORY := $(call memory,0x80000000,0x80100000,1024)
else
  BOARD_CPU = $(error there is no board for TARGET=$(TARGET): see docs/embedded.md)
endif
BOARD_CC = $(BOARD_TOOLS)gcc $(BOARD_CPU)

BOARD := examples_c/firmware
BOARD_FILES := $(BOARD)/board.c $(BOARD)/board.h $(BOARD)/link.ld $(STATIC)
COMPILE_FIRMWARE = $(BOARD_CC) -std=c11 $(WARNINGS) -Os -ffreestanding -nostdlib -ffunction-sections \
  -Iinclude -I$(BOARD) $(filter %.c,$^) $(STATIC) -lgcc -o $@ \
  -Wl,--gc-sections,-z,noexecstack,--defsym=$(BOARD_MEMORY) -T $(BOARD)/link.ld
RUN_FIRMWARE = qemu-system-$(BOARD_QEMU) -display none -monitor none -serial none -nic none \
  -semihosting-config enable=on,target=native -kernel

.PHONY: firmware run-firmware bench-firmware
firmware: $(BUILD)/firmware.elf
$(BUILD)/firmware.elf: $(BOARD)/main.c $(BOARD_FILES)
	$(COMPILE_FIRMWARE)
run-firmware: firmware
	@$(RUN_FIRMWARE) $(BUILD)/firmware.elf 2>&1

SIDE ?= 32
BENCH_IMAGE := $(BUILD)/bench-$(SIDE)
$(BENCH_IMAGE)-%.elf: benches/firmware.c $(BOARD_FILES)
	@$(COMPILE_FIRMWARE) -DSIDE=$(SIDE) -DCASE=$* -fdata-sections
bench-firmware: $(patsubst %,$(BENCH_IMAGE)-%.elf,NOTHING ROUTE $(foreach case,MIN_HP SOLVE RULED,$(case) LOOP_$(case)))
	@sh benches/firmware.sh $(BENCH_IMAGE) $(SIDE) $(BOARD_TOOLS)size $(RUN_FIRMWARE)
