// The core's generator, statuses and buffers, in the terms of Ovalis.

#include "ovalis_psa_internal.h"

#include <string.h>

static int fill(void *unused, uint8_t *out, size_t len) {
    (void)unused;
    return psa_generate_random(out, len) != PSA_SUCCESS;
}

const ovalis_random ovalis_psa_random = {fill, NULL};

psa_status_t ovalis_psa_status(ovalis_status status) {
    switch (status) {
    case OVALIS_OK:
        return PSA_SUCCESS;
    case OVALIS_INVALID_SIGNATURE:
        return PSA_ERROR_INVALID_SIGNATURE;
    case OVALIS_DECRYPTION_FAILED:
        return PSA_ERROR_INVALID_PADDING;
    case OVALIS_BUFFER_TOO_SMALL:
        return PSA_ERROR_BUFFER_TOO_SMALL;
    case OVALIS_UNSUPPORTED:
        return PSA_ERROR_NOT_SUPPORTED;
    case OVALIS_RANDOMNESS:
        return PSA_ERROR_INSUFFICIENT_ENTROPY;
    case OVALIS_FAULT:
    case OVALIS_INTERNAL:
        return PSA_ERROR_CORRUPTION_DETECTED;
    default:
        return PSA_ERROR_INVALID_ARGUMENT;
    }
}

psa_status_t ovalis_psa_put(driver_output *out, const uint8_t *data, size_t len) {
    if (out->size < len)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    if (len)
        memcpy(out->data, data, len);
    out->len = len;
    return PSA_SUCCESS;
}
