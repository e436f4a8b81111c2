// Runs an image, and sends QEMU its verdict and its depth of stack by semihosting.
#include "firmware.h"

extern uint32_t stack_bottom[], stack_top[];

enum { WRITE = 0x04, EXIT = 0x18, PASSED = 0x20026, FAILED = 0x20023, PAINT = 0x5ca1ab1e };

static void host(uint32_t operation, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void fault(void) { host(EXIT, FAILED); }

void say(size_t number) {
    char text[9], *digit = text + sizeof text;
    *--digit = 0;
    *--digit = '\n';
    for (; number; number /= 10)
        *--digit = (char)('0' + number % 10);
    host(WRITE, (uintptr_t)digit);
}

bool measured(bool step(void *), void *context) {
    volatile uint32_t *word, *here;
    __asm__ volatile("mov %0, sp" : "=r"(here));
    for (word = stack_bottom; word < here; word++)
        *word = PAINT;
    bool passed = step(context);
    for (word = stack_bottom; *word == PAINT; word++) {
    }

    say(4 * (size_t)(here - word));
    return passed;
}

static bool whole(void *unused) { return (void)unused, run(); }

void reset(void) { host(EXIT, measured(whole, NULL) ? PASSED : FAILED); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
