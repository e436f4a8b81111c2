#include "harness.h"

#include <dlfcn.h>
#include <ovalis.h>
#include <psa/crypto.h>
#include <stdio.h>
#include <stdlib.h>

void require(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        exit(1);
    }
}

void *load(const char *path, const char *symbol) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, symbol) : NULL;
    require(address != NULL, dlerror(), __FILE__, __LINE__);
    return address;
}

size_t draws;
static size_t allowed = UNLIMITED;
static uint64_t state;

void restart_generator(size_t limit) {
    allowed = limit;
    state = draws = 0;
}

// The top bytes of Knuth's linear congruential generator.
int test_random(void *unused, unsigned char *out, size_t len) {
    (void)unused;
    if (draws++ >= allowed)
        return GENERATOR_FAILED;
    for (size_t i = 0; i < len; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        out[i] = (unsigned char)(state >> 56);
    }
    return 0;
}

#ifdef MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG
psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *unused,
                                             uint8_t *out, size_t size, size_t *len) {
    *len = size;
    return test_random(unused, out, size) ? PSA_ERROR_INSUFFICIENT_ENTROPY : PSA_SUCCESS;
}
#endif

// The linker sends the hooks' call for the operating system's generator here.
const ovalis_random *__wrap_ovalis_random_os(void) {
    static const ovalis_random source = {test_random, NULL};
    return &source;
}
