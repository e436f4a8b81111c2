// What Mbed TLS needs from a board: variables, a heap and a generator.
#include "firmware.h"

#include <psa/crypto.h>
#include <string.h>

extern char data_in_flash[], data_start[], data_end[], heap_start[], stack_bottom[];
bool passes(void);

static char *heap_end = heap_start;

// It prints the size that the heap has reached.
bool run(void) {
    memcpy(data_start, data_in_flash, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(heap_start - data_end));
    bool passed = passes();
    say((size_t)(heap_end - heap_start));
    return passed;
}

void *_sbrk(ptrdiff_t more) {
    if (more > stack_bottom - heap_end)
        return (void *)-1;
    heap_end += more;
    return heap_end - more;
}

// Predictable: the top bytes of the linear congruential generator in Numerical Recipes.
psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *unused,
                                             uint8_t *out, size_t size, size_t *len) {
    static uint32_t state;
    (void)unused;
    for (*len = 0; *len < size; ++*len) {
        state = state * 1664525 + 1013904223;
        out[*len] = (uint8_t)(state >> 24);
    }
    return PSA_SUCCESS;
}
