// The signatures of crypto.h on Mbed TLS, which has no Ed25519. Its numbers are on newlib's heap.
#define MBEDTLS_ALLOW_PRIVATE_ACCESS
#include "crypto.h"

#include <mbedtls/ecdsa.h>
#include <mbedtls/rsa.h>

static const uint8_t trusted_key[] = {TRUSTED_KEY};

bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature,
                   size_t len) {
#if defined(TRUSTED_KEY_IS_P256)
    // Read as two numbers, the key links no square root.
    mbedtls_ecdsa_context key;
    mbedtls_ecdsa_init(&key);
    bool failed = mbedtls_ecp_group_load(&key.grp, MBEDTLS_ECP_DP_SECP256R1) ||
                  mbedtls_mpi_read_binary(&key.Q.X, trusted_key + 1, 32) ||
                  mbedtls_mpi_read_binary(&key.Q.Y, trusted_key + 33, 32) ||
                  mbedtls_mpi_lset(&key.Q.Z, 1) ||
                  mbedtls_ecdsa_read_signature(&key, digest, CRYPTO_DIGEST_BYTES, signature, len);
    mbedtls_ecdsa_free(&key);
#elif defined(TRUSTED_KEY_IS_RSA)
    enum { SALT_BYTES = 32 };
    static const uint8_t exponent[] = {1, 0, 1};
    mbedtls_rsa_context key;
    mbedtls_rsa_init(&key);
    bool failed =
        len != sizeof trusted_key ||
        mbedtls_rsa_import_raw(&key, trusted_key, sizeof trusted_key, NULL, 0, NULL, 0, NULL, 0,
                               exponent, sizeof exponent) ||
        mbedtls_rsa_rsassa_pss_verify_ext(&key, MBEDTLS_MD_SHA256, CRYPTO_DIGEST_BYTES, digest,
                                          MBEDTLS_MD_SHA256, SALT_BYTES, signature);
    mbedtls_rsa_free(&key);
#endif
    return !failed;
}
