// Checks the one slot, and starts what is in it.
#include <string.h>

#include "cortex_m.h"
#include "refusal.h"

// From link.ld.
extern const uint8_t slot_start[], slot_end[];

static bool read_flash(uint32_t offset, uint8_t *out, uint32_t len) {
    memcpy(out, slot_start + offset, len);
    return true;
}

__attribute__((weak)) void on_refusal(image_verdict verdict) { (void)verdict; }

int main(void) {
    const image_slot slot = {
        .size = (uintptr_t)slot_end - (uintptr_t)slot_start,
        .read = read_flash,
        // To stop downgrades, read this from memory that can only count up.
        .min_counter = 0,
    };
    image_payload payload;
    image_verdict verdict = image_check(&slot, &payload);
    if (verdict == IMAGE_GOOD) {
        start_application((uintptr_t)slot_start + payload.offset, payload.size);
        verdict = IMAGE_CANNOT_START;
    }
    on_refusal(verdict);
    return 1;
}
