// Uses newlib, libgcc and another Rust library beside Ovalis. The model calls `prepare` first.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

uint32_t neighbour_sum(const uint8_t *bytes, size_t len);

bool prepare(void) {
    volatile float seven = 7;
    volatile double three = 3;
    volatile uint64_t large = UINT64_C(3) << 40;
    volatile size_t len = 3;
    uint8_t bytes[3];
    memcpy(bytes, "\1\2\3", len);
    return fmodf(seven, 4) == 3 && 6 / three == 2 && large / len == UINT64_C(1) << 40 &&
           neighbour_sum(bytes, len) == 6;
}
