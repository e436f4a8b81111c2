// An application that succeeds only if it was started on its own stack and its own vector table.
#include "semihosting.h"

extern uint32_t stack_top[];

// The core finds this through VTOR.
static void supervisor_call(void) {
    semihosting_print("the application runs\n");
    semihosting_exit(true);
}

__attribute__((used)) void run(const uint32_t *first_stack) {
    if (first_stack == stack_top)
        __asm__ volatile("svc 0");
    semihosting_exit(false);
}

__attribute__((naked)) void reset(void) {
    __asm__("mov r0, sp\n"
            "bl run");
}

enum { RESET = 1, SUPERVISOR_CALL = 11 };

__attribute__((section(".vectors"), used)) static const union {
    uint32_t *stack;
    void (*handler)(void);
} vectors[] = {
    {.stack = stack_top},
    [RESET] = {.handler = reset},
    [SUPERVISOR_CALL] = {.handler = supervisor_call},
};
