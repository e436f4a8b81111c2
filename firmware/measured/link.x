/* An image that is only the operations under test. The model calls them by name. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
EXTERN(prepare keygen sign verify derive)
EXTERN(encrypt_cbc decrypt_cbc encrypt_gcm decrypt_gcm hpke_seal hpke_open mqv)
EXTERN(rsa_search rsa_from_primes rsa_sign rsa_decrypt hmac_drbg hash_drbg ctr_drbg points pair forms)
SECTIONS
{
  .text : { *(.text .text.*) *(.rodata .rodata.*) } > FLASH
  .data : { *(.data .data.*) } > RAM AT > FLASH
  .bss (NOLOAD) : { *(.bss .bss.* COMMON) end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
