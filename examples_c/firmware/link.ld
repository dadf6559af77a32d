/* FLASH, RAM and RAM_SIZE are given on the command line. */
ENTRY(reset)
SECTIONS {
  .text FLASH : { KEEP(*(.boot)) *(.text*) *(.rodata* .srodata*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  _data_load = ALIGN(8);
  . = RAM;
  .data : AT(_data_load) { _data = .; *(.data* .sdata*) }
  .bss : { _bss = .; *(.bss* .sbss*) _bss_end = .; }
  _stack = RAM + RAM_SIZE;
  /DISCARD/ : { *(.eh_frame*) }
}
