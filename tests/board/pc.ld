SECTIONS {
  .image 0x7c00 : { KEEP(*(.boot)) *(.text*) *(.rodata*) *(.got*) *(.data*) }
  .bss 0x100000 (NOLOAD) : { *(.bss*) }
  /DISCARD/ : { *(.eh_frame*) *(.note*) }
}
