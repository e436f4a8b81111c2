// ECDSA with P-256 on Ovalis.
#include "crypto.h"

#include <ovalis.h>

bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature,
                   size_t len) {
    static const uint8_t point[] = {TRUSTED_KEY};
    ovalis_public_key key;
    ovalis_status status =
        ovalis_public_key_from_sec1_uncompressed(&key, ovalis_curve_p256(), point, sizeof point);
    if (status == OVALIS_OK)
        status = ovalis_verify_prehashed(&key, ovalis_signature_der(), 0, digest,
                                         CRYPTO_DIGEST_BYTES, signature, len);
    return status == OVALIS_OK;
}
