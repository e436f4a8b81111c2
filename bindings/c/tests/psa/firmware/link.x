/* STM32F405, a Cortex-M4. The heap lies between the variables and the stack. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}
ENTRY(reset)
SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) } > FLASH
  .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss .bss.* COMMON) . = ALIGN(8); heap_start = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
data_in_flash = LOADADDR(.data);
stack_bottom = heap_start + 32K;
stack_top = ORIGIN(RAM) + LENGTH(RAM);
