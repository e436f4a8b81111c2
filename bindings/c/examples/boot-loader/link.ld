/* The boot loader is at the start of flash. CMakeLists.txt gives the names in capitals. */
MEMORY
{
  FLASH : ORIGIN = FLASH_START, LENGTH = SLOT_START - FLASH_START
  RAM : ORIGIN = 0x20000000, LENGTH = RAM_BYTES
}
ENTRY(reset)
slot_start = SLOT_START;
slot_end = SLOT_START + SLOT_BYTES;
stack_top = ORIGIN(RAM) + LENGTH(RAM);
SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) . = ALIGN(4); } > FLASH
  .data : ALIGN(4) { data_start = .; *(.data .data.*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
  .bss (NOLOAD) : ALIGN(4) { bss_start = .; *(.bss .bss.* COMMON) . = ALIGN(4); bss_end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
data_in_flash = LOADADDR(.data);
