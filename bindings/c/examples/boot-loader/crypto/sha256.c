// The hash function of crypto.h on Ovalis.
#include "crypto.h"

#include <ovalis.h>

static ovalis_hasher hasher;

bool crypto_hash_start(void) {
    return ovalis_hasher_start(&hasher, ovalis_hash_sha256()) == OVALIS_OK;
}

bool crypto_hash_update(const uint8_t *bytes, size_t len) {
    return ovalis_hasher_update(&hasher, bytes, len) == OVALIS_OK;
}

bool crypto_hash_finish(uint8_t digest[CRYPTO_DIGEST_BYTES]) {
    size_t len;
    return ovalis_hasher_finish(&hasher, digest, CRYPTO_DIGEST_BYTES, &len) == OVALIS_OK;
}
