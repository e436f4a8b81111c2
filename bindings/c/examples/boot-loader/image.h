// Checks an image in MCUboot's format. It knows nothing of the processor, and builds on a host too.
#ifndef IMAGE_H
#define IMAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t size;
    // Copies bytes from the slot, or returns false. `offset + len` is never above `size`.
    bool (*read)(uint32_t offset, uint8_t *out, uint32_t len);
    // The lowest security counter that is allowed. An image without one counts as 0.
    uint32_t min_counter;
} image_slot;

// Where the application lies in the slot.
typedef struct {
    uint32_t offset, size;
} image_payload;

// None is 0, so that cleared memory is no verdict.
typedef enum {
    IMAGE_GOOD = 1,
    IMAGE_ABSENT,        // the slot does not start with a header
    IMAGE_MALFORMED,     // a length does not fit, or a field is out of place
    IMAGE_UNSUPPORTED,   // it asks for something that this boot loader does not do
    IMAGE_UNSIGNED,      // it has only a hash
    IMAGE_WRONG_HASH,    // it is not what was hashed
    IMAGE_WRONG_KEY,     // it names another key than the trusted one
    IMAGE_BAD_SIGNATURE, // the signature is not valid, or could not be checked
    IMAGE_TOO_OLD,       // its security counter is below `min_counter`
    IMAGE_CHECK_FAILED,  // the flash or the hash function failed, and the image may be good
    IMAGE_CANNOT_START,  // from `start_application`: it is not linked for its place
} image_verdict;

// Sets `payload` only if the image is good.
image_verdict image_check(const image_slot *slot, image_payload *payload);

#endif
