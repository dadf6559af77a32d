# `make TARGET=TRIPLE firmware` builds the example for a board, and `run-firmware` runs it in QEMU.
# Included by the Makefile.

ifeq ($(TARGET),thumbv6m-none-eabi)
  BOARD_CC := arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb
  BOARD_MEMORY := FLASH=0,--defsym=RAM=0x20000000
  BOARD_QEMU := qemu-system-arm -M microbit
else ifeq ($(TARGET),thumbv7em-none-eabihf)
  BOARD_CC := arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -mgeneral-regs-only
  BOARD_MEMORY := FLASH=0,--defsym=RAM=0x20000000
  BOARD_QEMU := qemu-system-arm -M mps2-an386
else ifeq ($(TARGET),riscv32imac-unknown-none-elf)
  BOARD_CC := riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32
  BOARD_MEMORY := FLASH=0x80000000,--defsym=RAM=0x80100000
  BOARD_QEMU := qemu-system-riscv32 -M virt -bios none
else
  BOARD_CC = $(error there is no board for TARGET=$(TARGET): see docs/embedded.md)
endif

BOARD := examples_c/firmware
BOARD_FILES := $(BOARD)/board.c $(BOARD)/board.h $(BOARD)/link.ld $(STATIC)
COMPILE_FIRMWARE = $(BOARD_CC) -std=c11 $(WARNINGS) -Os -ffreestanding -nostdlib -ffunction-sections \
  -Iinclude -I$(BOARD) $(filter %.c,$^) $(STATIC) -lgcc -o $@ \
  -Wl,--gc-sections,-z,noexecstack,--defsym=$(BOARD_MEMORY) -T $(BOARD)/link.ld
RUN_FIRMWARE = $(BOARD_QEMU) -display none -monitor none -serial none -nic none \
  -semihosting-config enable=on,target=native -kernel

.PHONY: firmware run-firmware
firmware: $(BUILD)/firmware.elf
$(BUILD)/firmware.elf: $(BOARD)/main.c $(BOARD_FILES)
	$(COMPILE_FIRMWARE)
run-firmware: firmware
	@$(RUN_FIRMWARE) $(BUILD)/firmware.elf 2>&1
