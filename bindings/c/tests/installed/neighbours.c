// Calls Ovalis and another Rust library, whose panic must unwind with its own run time.
#include <ovalis.h>

uint32_t neighbour_sum(const uint8_t *bytes, size_t len);

int main(void) {
    const uint8_t bytes[] = {1, 2, 3};
    ovalis_private_key key;
    return ovalis_private_key_generate(&key, ovalis_curve_p256(), 0, ovalis_random_os()) !=
               OVALIS_OK ||
           neighbour_sum(bytes, 3) != 6 || neighbour_sum(bytes, 0) != UINT32_MAX;
}
