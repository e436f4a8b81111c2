// RSA's signatures and encryption.

#include "ovalis_psa_internal.h"

#include <string.h>

enum { MAX_BLOCK = OVALIS_MAX_RSA_BITS / 8 };

// Ovalis's own function, or NULL. Only these are linked.
static const ovalis_hash *hash_of(psa_algorithm_t hash) {
    switch (hash) {
#ifdef PSA_WANT_ALG_SHA_1
    case PSA_ALG_SHA_1:
        return ovalis_hash_sha1();
#endif
#ifdef PSA_WANT_ALG_SHA_224
    case PSA_ALG_SHA_224:
        return ovalis_hash_sha224();
#endif
#ifdef PSA_WANT_ALG_SHA_256
    case PSA_ALG_SHA_256:
        return ovalis_hash_sha256();
#endif
#ifdef PSA_WANT_ALG_SHA_384
    case PSA_ALG_SHA_384:
        return ovalis_hash_sha384();
#endif
#ifdef PSA_WANT_ALG_SHA_512
    case PSA_ALG_SHA_512:
        return ovalis_hash_sha512();
#endif
#ifdef PSA_WANT_ALG_SHA_512_224
    case PSA_ALG_SHA_512_224:
        return ovalis_hash_sha512_224();
#endif
#ifdef PSA_WANT_ALG_SHA_512_256
    case PSA_ALG_SHA_512_256:
        return ovalis_hash_sha512_256();
#endif
#ifdef PSA_WANT_ALG_SHA3_224
    case PSA_ALG_SHA3_224:
        return ovalis_hash_sha3_224();
#endif
#ifdef PSA_WANT_ALG_SHA3_256
    case PSA_ALG_SHA3_256:
        return ovalis_hash_sha3_256();
#endif
#ifdef PSA_WANT_ALG_SHA3_384
    case PSA_ALG_SHA3_384:
        return ovalis_hash_sha3_384();
#endif
#ifdef PSA_WANT_ALG_SHA3_512
    case PSA_ALG_SHA3_512:
        return ovalis_hash_sha3_512();
#endif
    default:
        return NULL;
    }
}

// With PSA_ALG_RSA_PKCS1V15_SIGN_RAW the caller has encoded the digest, and this pads it as
// 00 01 ff .. ff 00 || data, with at least eight bytes of ff (RFC 8017, 9.2).
static psa_status_t pad(uint8_t block[MAX_BLOCK], size_t len, ovalis_bytes data) {
    if (data.len > len - 11)
        return PSA_ERROR_INVALID_ARGUMENT;
    size_t start = len - data.len;
    memset(block, 0xff, start);
    block[0] = block[start - 1] = 0;
    block[1] = 1;
    if (data.len)
        memcpy(block + start, data.data, data.len);
    return PSA_SUCCESS;
}

static psa_status_t sign_raw(const ovalis_rsa_private_key *key, ovalis_bytes data,
                             driver_output *out) {
    uint8_t block[MAX_BLOCK];
    size_t len = PSA_BITS_TO_BYTES(ovalis_rsa_private_key_bits(key));
    TRY(pad(block, len, data));
    return ovalis_psa_status(
        ovalis_hazmat_rsa_private(key, &ovalis_psa_random, block, len, INTO(out)));
}

static psa_status_t verify_raw(const ovalis_rsa_public_key *key, ovalis_bytes data,
                               ovalis_bytes signature) {
    uint8_t expected[MAX_BLOCK], block[MAX_BLOCK];
    size_t len = PSA_BITS_TO_BYTES(ovalis_rsa_public_key_bits(key)), block_len;
    TRY(pad(expected, len, data));
    bool is_valid = ovalis_hazmat_rsa_public(key, signature.data, signature.len, block,
                                             sizeof block, &block_len) == OVALIS_OK &&
                    memcmp(block, expected, len) == 0;
    return is_valid ? PSA_SUCCESS : PSA_ERROR_INVALID_SIGNATURE;
}

static uint32_t padding_of(psa_algorithm_t alg) {
    return PSA_ALG_IS_RSA_PSS(alg) ? OVALIS_PSS : OVALIS_PKCS1;
}

// The salt is as long as the digest, or else as long as fits. Ovalis signs so by default, but
// accepts any length unless it is told one.
static int32_t expected_salt(psa_algorithm_t alg, size_t key_bits, size_t digest_len) {
    if (!PSA_ALG_IS_RSA_PSS(alg) || PSA_ALG_IS_RSA_PSS_ANY_SALT(alg))
        return OVALIS_DEFAULT_SALT;
    size_t block_len = PSA_BITS_TO_BYTES(key_bits - 1);
    size_t room = block_len < digest_len + 2 ? 0 : block_len - digest_len - 2;
    return (int32_t)(room < digest_len ? room : digest_len);
}

psa_status_t ovalis_psa_rsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                 driver_output *out) {
    const ovalis_hash *hash = hash_of(PSA_ALG_SIGN_GET_HASH(alg));
    ovalis_rsa_private_key secret;
    if (!hash && alg != PSA_ALG_RSA_PKCS1V15_SIGN_RAW)
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_rsa_load_private(&secret, key));
    psa_status_t status = hash ? ovalis_psa_status(ovalis_rsa_sign_prehashed(
                                     &secret, hash, padding_of(alg), OVALIS_DEFAULT_SALT,
                                     &ovalis_psa_random, digest.data, digest.len, INTO(out)))
                               : sign_raw(&secret, digest, out);
    ovalis_rsa_private_key_wipe(&secret, sizeof secret);
    return status;
}

psa_status_t ovalis_psa_rsa_verify(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                   ovalis_bytes signature) {
    const ovalis_hash *hash = hash_of(PSA_ALG_SIGN_GET_HASH(alg));
    ovalis_rsa_public_key public_key;
    if (!hash && alg != PSA_ALG_RSA_PKCS1V15_SIGN_RAW)
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_rsa_load_public(&public_key, key));
    if (!hash)
        return verify_raw(&public_key, digest, signature);
    int32_t salt = expected_salt(alg, ovalis_rsa_public_key_bits(&public_key), digest.len);
    return ovalis_psa_status(
        ovalis_rsa_verify_prehashed(&public_key, hash, padding_of(alg) | OVALIS_LEGACY, salt,
                                    digest.data, digest.len, signature.data, signature.len));
}

psa_status_t ovalis_psa_rsa_encrypt(const driver_key *key, psa_algorithm_t alg, ovalis_bytes label,
                                    ovalis_bytes plaintext, driver_output *out) {
    const ovalis_hash *hash = hash_of(PSA_ALG_RSA_OAEP_GET_HASH(alg));
    ovalis_rsa_public_key public_key;
    if (!hash)
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_rsa_load_public(&public_key, key));
    return ovalis_psa_status(ovalis_rsa_encrypt(&public_key, hash, NULL, label.data, label.len,
                                                OVALIS_LEGACY, &ovalis_psa_random, plaintext.data,
                                                plaintext.len, INTO(out)));
}

psa_status_t ovalis_psa_rsa_decrypt(const driver_key *key, psa_algorithm_t alg, ovalis_bytes label,
                                    ovalis_bytes message, driver_output *out) {
    const ovalis_hash *hash = hash_of(PSA_ALG_RSA_OAEP_GET_HASH(alg));
    ovalis_rsa_private_key secret;
    // Ovalis needs room for the longest plaintext, and PSA's caller only for this one.
    uint8_t plaintext[MAX_BLOCK];
    size_t len;
    if (!hash)
        return PSA_ERROR_NOT_SUPPORTED;
    if (message.len != PSA_BITS_TO_BYTES(key->bits))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_rsa_load_private(&secret, key));
    psa_status_t status = ovalis_psa_status(
        ovalis_rsa_decrypt(&secret, hash, NULL, label.data, label.len, &ovalis_psa_random,
                           message.data, message.len, plaintext, sizeof plaintext, &len));
    if (status == PSA_SUCCESS)
        status = ovalis_psa_put(out, plaintext, len);
    ovalis_rsa_private_key_wipe(&secret, sizeof secret);
    ovalis_wipe(plaintext, sizeof plaintext);
    return status;
}
