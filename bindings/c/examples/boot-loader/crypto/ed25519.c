// Ed25519 on Ovalis.
#include "crypto.h"

#include <ovalis.h>

bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature,
                   size_t len) {
    static const uint8_t point[] = {TRUSTED_KEY};
    ovalis_public_key key;
    ovalis_status status =
        ovalis_public_key_from_bytes(&key, ovalis_curve_ed25519(), point, sizeof point);
    // imgtool signs the digest as a message. The call for digests would check Ed25519ph instead.
    if (status == OVALIS_OK)
        status = ovalis_verify(&key, ovalis_hash_sha512(), ovalis_signature_raw(), 0, digest,
                               CRYPTO_DIGEST_BYTES, signature, len);
    return status == OVALIS_OK;
}
