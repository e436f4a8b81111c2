// The signatures of crypto.h on p256-m, which has only P-256, and reads no DER.
#include "crypto.h"

#include <p256-m.h>
#include <string.h>

enum { SEQUENCE = 0x30, INTEGER = 0x02, NUMBER_BYTES = 32 };

// Copies a positive INTEGER in strict DER to the end of `out`. Returns what follows it, or NULL.
static const uint8_t *read_integer(uint8_t *out, const uint8_t *at, const uint8_t *end) {
    if (end - at < 3 || at[0] != INTEGER || at[1] == 0 || at[1] > end - at - 2 || at[2] >= 0x80)
        return NULL;
    size_t len = at[1];
    at += 2;
    if (len > 1 && at[0] == 0) {
        if (at[1] < 0x80)
            return NULL;
        at++, len--;
    }
    if (len > NUMBER_BYTES)
        return NULL;
    memcpy(out + NUMBER_BYTES - len, at, len);
    return at + len;
}

bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature,
                   size_t len) {
    static const uint8_t trusted_key[] = {TRUSTED_KEY};
    uint8_t raw[2 * NUMBER_BYTES] = {0};
    if (len < 2 || signature[0] != SEQUENCE || signature[1] != len - 2)
        return false;
    const uint8_t *end = signature + len, *s = read_integer(raw, signature + 2, end);
    return s && read_integer(raw + NUMBER_BYTES, s, end) == end &&
           p256_ecdsa_verify(raw, trusted_key + 1, digest, CRYPTO_DIGEST_BYTES) == P256_SUCCESS;
}
