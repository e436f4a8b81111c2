// A compiled library has its own generator. The linker sends the driver's calls to the test's.
#include "harness.h"

#include <psa/crypto.h>

psa_status_t __wrap_psa_generate_random(uint8_t *out, size_t len) {
    return test_random(NULL, out, len) ? PSA_ERROR_INSUFFICIENT_ENTROPY : PSA_SUCCESS;
}
