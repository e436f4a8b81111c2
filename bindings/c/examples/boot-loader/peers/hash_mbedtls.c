// The hash function of crypto.h on Mbed TLS.
#include "crypto.h"

#include <mbedtls/sha256.h>

static mbedtls_sha256_context hasher;

bool crypto_hash_start(void) {
    mbedtls_sha256_init(&hasher);
    return mbedtls_sha256_starts(&hasher, 0) == 0;
}

bool crypto_hash_update(const uint8_t *bytes, size_t len) {
    return mbedtls_sha256_update(&hasher, bytes, len) == 0;
}

bool crypto_hash_finish(uint8_t digest[CRYPTO_DIGEST_BYTES]) {
    return mbedtls_sha256_finish(&hasher, digest) == 0;
}
