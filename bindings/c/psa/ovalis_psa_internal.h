// What the driver's files share. Nothing else should include it.
//
// Which keys are strong enough is for the core's configuration to say, so every call to Ovalis has
// OVALIS_LEGACY.

#ifndef OVALIS_PSA_INTERNAL_H
#define OVALIS_PSA_INTERNAL_H

#include "ovalis_psa_wanted.h"

#include <ovalis.h>

// The driver passes secrets to the core's hash functions and generator, which copy their buffers.
#if defined(MBEDTLS_VERSION_NUMBER) && MBEDTLS_VERSION_NUMBER < 0x03060300 &&                      \
    !defined(MBEDTLS_PSA_ASSUME_EXCLUSIVE_BUFFERS)
#error                                                                                             \
    "The driver needs Mbed TLS 3.6.3 or later. Earlier ones free copies of secrets without wiping them"
#endif

// A key as the core holds it. `curve` is set by ovalis_psa_find_curve.
typedef struct {
    psa_key_type_t type;
    size_t bits;
    const uint8_t *data;
    size_t len;
    const ovalis_curve *curve;
} driver_key;

// The caller's buffer. `len` means nothing after a failure.
typedef struct {
    uint8_t *data;
    size_t size, len;
} driver_output;

// The last three arguments of a call to Ovalis.
#define INTO(out) (out)->data, (out)->size, &(out)->len

// Returns on failure, so it serves only while there is nothing to wipe.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        psa_status_t failure = (call);                                                             \
        if (failure != PSA_SUCCESS)                                                                \
            return failure;                                                                        \
    } while (0)

static inline bool is_montgomery(psa_key_type_t type) {
    return WANTS_MONTGOMERY && PSA_KEY_TYPE_ECC_GET_FAMILY(type) == PSA_ECC_FAMILY_MONTGOMERY;
}

static inline bool is_edwards(psa_key_type_t type) {
    return WANTS_EDWARDS && PSA_KEY_TYPE_ECC_GET_FAMILY(type) == PSA_ECC_FAMILY_TWISTED_EDWARDS;
}

// For a key on a wanted curve.
static inline bool is_weierstrass(psa_key_type_t type) {
    return !is_montgomery(type) && !is_edwards(type);
}

// ovalis_psa_core.c

extern const ovalis_random ovalis_psa_random;
psa_status_t ovalis_psa_status(ovalis_status status);
psa_status_t ovalis_psa_put(driver_output *out, const uint8_t *data, size_t len);

// ovalis_psa_curves.c

size_t ovalis_psa_ecc_key_len(psa_key_type_t type, size_t bits);
psa_status_t ovalis_psa_find_curve(driver_key *key);
// Checks the size of a key that is being imported against its length, or infers it if it is 0.
psa_status_t ovalis_psa_find_bits(driver_key *key);

// ovalis_psa_scalars.c. A scalar is big-endian, as long as the order n, and from 1 to n - 1.

typedef struct {
    uint8_t n[OVALIS_MAX_BYTES];
    size_t len;
} curve_order;

psa_status_t ovalis_psa_order(curve_order *order, const ovalis_curve *curve);
// Copies a number to another length. Bytes that do not fit in front are dropped.
void ovalis_psa_resize(uint8_t *out, size_t out_len, const uint8_t *number, size_t len);
psa_status_t ovalis_psa_random_scalar(uint8_t *scalar, const curve_order *order);
// RFC 6979's nonce, after `refused` others. It comes from the very key that signs, so that a fault
// in loading the key changes the nonce too.
psa_status_t ovalis_psa_derived_scalar(uint8_t *scalar, const curve_order *order,
                                       const ovalis_private_key *secret, psa_algorithm_t hash,
                                       ovalis_bytes digest, unsigned refused);

// ovalis_psa_ecc_keys.c. Here and below, an ECC key's curve has been found.

// A private key on a hardened curve, which lives in `storage`.
typedef struct {
    ovalis_private_key key;
    uint8_t storage[OVALIS_HARDENED_STORAGE_BYTES];
} blinded_key;

// After success, the caller wipes `blinded->key`.
psa_status_t ovalis_psa_ecc_load_private(blinded_key *blinded, const driver_key *key);
// From a public key or a pair.
psa_status_t ovalis_psa_ecc_load_public(ovalis_public_key *public_key, const driver_key *key);
psa_status_t ovalis_psa_ecc_import(const driver_key *key, driver_output *out);
psa_status_t ovalis_psa_ecc_generate(const driver_key *key, driver_output *out);
psa_status_t ovalis_psa_ecc_export_public(const driver_key *key, driver_output *out);

// ovalis_psa_ecc.c

psa_status_t ovalis_psa_ecdh(const driver_key *key, ovalis_bytes peer, driver_output *out);
psa_status_t ovalis_psa_ecdsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                   driver_output *out);
psa_status_t ovalis_psa_ecdsa_verify(const driver_key *key, ovalis_bytes digest,
                                     ovalis_bytes signature);
// `input` is the message for PSA_ALG_PURE_EDDSA, and otherwise its digest.
psa_status_t ovalis_psa_eddsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes input,
                                   driver_output *out);
psa_status_t ovalis_psa_eddsa_verify(const driver_key *key, psa_algorithm_t alg, ovalis_bytes input,
                                     ovalis_bytes signature);

// ovalis_psa_rsa_keys.c

// After success, the caller wipes `secret`.
psa_status_t ovalis_psa_rsa_load_private(ovalis_rsa_private_key *secret, const driver_key *key);
// From a public key or a pair.
psa_status_t ovalis_psa_rsa_load_public(ovalis_rsa_public_key *public_key, const driver_key *key);
// Sets the key's size.
psa_status_t ovalis_psa_rsa_import(driver_key *key, driver_output *out);
psa_status_t ovalis_psa_rsa_generate(const driver_key *key, driver_output *out);
psa_status_t ovalis_psa_rsa_export_public(const driver_key *key, driver_output *out);

// ovalis_psa_rsa.c

psa_status_t ovalis_psa_rsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                 driver_output *out);
psa_status_t ovalis_psa_rsa_verify(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                   ovalis_bytes signature);
psa_status_t ovalis_psa_rsa_encrypt(const driver_key *key, psa_algorithm_t alg, ovalis_bytes label,
                                    ovalis_bytes plaintext, driver_output *out);
psa_status_t ovalis_psa_rsa_decrypt(const driver_key *key, psa_algorithm_t alg, ovalis_bytes label,
                                    ovalis_bytes message, driver_output *out);

#endif
