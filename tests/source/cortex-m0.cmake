set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m0 -Os -ffreestanding")

set(board "${CMAKE_CURRENT_LIST_DIR}/../../examples_c/firmware")
set(START_UP "${board}/board.c")
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-nostartfiles -Wl,--gc-sections,--defsym=FLASH=0,--defsym=RAM=0x20000000,--defsym=RAM_SIZE=16K -T \"${board}/link.ld\"")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-system-arm -M microbit -display none -monitor none -serial none -nic none
  -semihosting-config enable=on,target=native -kernel)
