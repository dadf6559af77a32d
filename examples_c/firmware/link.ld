/* FLASH and RAM are given on the command line. The smallest board has 16 KiB of RAM. */
ENTRY(reset)
SECTIONS {
  .text FLASH : { KEEP(*(.boot)) *(.text*) *(.rodata* .srodata*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  _data_load = ALIGN(8);
  . = RAM;
  .data : AT(_data_load) { _data = .; *(.data* .sdata*) }
  .bss : { _bss = .; *(.bss* .sbss*) _bss_end = .; }
  _stack = RAM + 16K;
  /DISCARD/ : { *(.eh_frame*) }
}
