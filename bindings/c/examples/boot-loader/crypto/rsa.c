// RSA-PSS on Ovalis.
#include "crypto.h"

#include <ovalis.h>

bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature,
                   size_t len) {
    enum { SALT_BYTES = 32 };
    static const uint8_t modulus[] = {TRUSTED_KEY}, exponent[] = {1, 0, 1};
    ovalis_rsa_public_key key;
    ovalis_status status = ovalis_rsa_public_key_from_numbers(
        &key, sizeof key, modulus, sizeof modulus, exponent, sizeof exponent);
    if (status == OVALIS_OK)
        status = ovalis_rsa_verify_prehashed(&key, ovalis_hash_sha256(), OVALIS_PSS, SALT_BYTES,
                                             digest, CRYPTO_DIGEST_BYTES, signature, len);
    return status == OVALIS_OK;
}
