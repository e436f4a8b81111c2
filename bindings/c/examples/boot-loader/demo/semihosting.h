// Output through QEMU or a debugger. Without either, these calls fault.
#ifndef SEMIHOSTING_H
#define SEMIHOSTING_H

#include <stdbool.h>
#include <stdint.h>

static inline void semihosting_call(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static inline void semihosting_print(const char *text) {
    enum { WRITE_STRING = 0x04 };
    semihosting_call(WRITE_STRING, (uintptr_t)text);
}

static inline void semihosting_exit(bool is_success) {
    enum { EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };
    semihosting_call(EXIT, is_success ? SUCCESS : FAILURE);
}

#endif
