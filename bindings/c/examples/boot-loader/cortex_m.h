// The part that depends on the processor. It calls `main` after a reset, and halts if that returns.
#ifndef CORTEX_M_H
#define CORTEX_M_H

#include <stdint.h>

// Starts the program whose vector table is at `address`. It returns only if the core cannot use a
// table there, or if the reset handler lies outside the program's `size` bytes.
void start_application(uintptr_t address, uint32_t size);

#endif
