// Reset and the jump, for any Cortex-M that has VTOR.
#include "cortex_m.h"

#define VTOR (*(volatile uint32_t *)0xe000ed08)

// VTOR needs a table aligned to its size, rounded up to a power of two. This allows 112 interrupts.
enum { VECTOR_ALIGNMENT = 512 };

// From link.ld.
extern uint32_t data_start[], data_end[], bss_start[], bss_end[], stack_top[];
extern const uint32_t data_in_flash[];

int main(void);

static void halt(void) {
    for (;;) {
    }
}

void reset(void) {
    const uint32_t *from = data_in_flash;
    for (volatile uint32_t *word = data_start; word != data_end; word++)
        *word = *from++;
    for (volatile uint32_t *word = bss_start; word != bss_end; word++)
        *word = 0;
    main();
    halt();
}

// No interrupt is enabled, so only reset, NMI and HardFault can happen.
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, halt, halt}};

void start_application(uintptr_t address, uint32_t size) {
    const uint32_t *table = (const uint32_t *)address;
    if (address % VECTOR_ALIGNMENT != 0 || size < 2 * sizeof *table)
        return;
    // A program that was linked for another address would jump to bytes that nobody has signed.
    // The lowest bit of a handler's address is always set, for Thumb.
    uint32_t stack = table[0], entry = table[1];
    if (entry % 2 == 0 || entry - address >= size)
        return;

    VTOR = address;
    // One statement, since C cannot run once its stack has gone.
    __asm__ volatile("dsb\n"
                     "isb\n"
                     "msr msp, %0\n"
                     "bx %1"
                     :
                     : "r"(stack), "r"(entry)
                     : "memory");
    __builtin_unreachable();
}
