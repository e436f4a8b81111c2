/* The application follows a header of 512 bytes. It has no variables. */
ENTRY(reset)
/* Not the boot loader's, so that the application can tell that it was given its own. */
stack_top = 0x20000000 + RAM_BYTES - 8;
SECTIONS
{
  .text SLOT_START + 512 : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.*) }
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
