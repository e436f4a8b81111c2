// ECDH, ECDSA and EdDSA.

#include "ovalis_psa_internal.h"

#include <string.h>

psa_status_t ovalis_psa_ecdh(const driver_key *key, ovalis_bytes peer, driver_output *out) {
    driver_key theirs = {PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_KEY_TYPE_ECC_GET_FAMILY(key->type)),
                         key->bits, peer.data, peer.len, key->curve};
    ovalis_public_key point;
    blinded_key blinded;
    if (is_edwards(key->type))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_ecc_load_public(&point, &theirs));
    TRY(ovalis_psa_ecc_load_private(&blinded, key));
    ovalis_status status = ovalis_derive(&blinded.key, &point, INTO(out));
    ovalis_private_key_wipe(&blinded.key);
    return ovalis_psa_status(status);
}

// A fault in a deterministic nonce leaves the signature valid, but beside the right signature it
// gives the key away. So the nonce is derived a second time.
static psa_status_t check_nonce(const uint8_t *nonce, const curve_order *order,
                                const ovalis_private_key *secret, psa_algorithm_t hash,
                                ovalis_bytes digest, unsigned refused) {
    uint8_t again[OVALIS_MAX_BYTES] = {0}, difference = 0;
    psa_status_t status = ovalis_psa_derived_scalar(again, order, secret, hash, digest, refused);
    for (size_t i = 0; i < order->len; i++)
        difference |= again[i] ^ nonce[i];
    ovalis_wipe(again, sizeof again);
    return status == PSA_SUCCESS && difference ? PSA_ERROR_CORRUPTION_DETECTED : status;
}

// It gives PSA_ERROR_INVALID_SIGNATURE if the nonce makes r or s zero.
static psa_status_t sign_once(const ovalis_private_key *secret, const curve_order *order,
                              psa_algorithm_t alg, ovalis_bytes digest, unsigned refused,
                              driver_output *out) {
    bool is_derived = WANTS_DETERMINISTIC_ECDSA && PSA_ALG_IS_DETERMINISTIC_ECDSA(alg);
    psa_algorithm_t hash = PSA_ALG_SIGN_GET_HASH(alg);
    uint8_t nonce[OVALIS_MAX_BYTES], raw[2 * OVALIS_MAX_BYTES];
    size_t len;
    psa_status_t status =
        is_derived ? ovalis_psa_derived_scalar(nonce, order, secret, hash, digest, refused)
                   : ovalis_psa_random_scalar(nonce, order);
    if (status == PSA_SUCCESS)
        status = ovalis_psa_status(ovalis_hazmat_sign_with_k(secret, ovalis_signature_raw(), nonce,
                                                             order->len, digest.data, digest.len,
                                                             raw, sizeof raw, &len));
    if (WANTS_FAULT_CHECKS && is_derived && status == PSA_SUCCESS)
        status = check_nonce(nonce, order, secret, hash, digest, refused);
    // The caller's buffer may be shared memory, so it gets nothing unchecked.
    if (status == PSA_SUCCESS)
        status = ovalis_psa_put(out, raw, len);
    ovalis_wipe(nonce, sizeof nonce);
    ovalis_wipe(raw, sizeof raw);
    return status;
}

psa_status_t ovalis_psa_ecdsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes digest,
                                   driver_output *out) {
    curve_order order;
    blinded_key blinded;
    psa_status_t status = PSA_ERROR_INVALID_SIGNATURE;
    if (!is_weierstrass(key->type))
        return PSA_ERROR_INVALID_ARGUMENT;
    if (!WANTS_DETERMINISTIC_ECDSA && PSA_ALG_IS_DETERMINISTIC_ECDSA(alg))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_order(&order, key->curve));
    // The digest is read once. If it changed after the nonce was derived, two digests would share a
    // nonce. Bytes past the order's length do not count.
    uint8_t copy[OVALIS_MAX_BYTES];
    size_t len = digest.len < order.len ? digest.len : order.len;
    ovalis_psa_resize(copy, len, digest.data, len);
    TRY(ovalis_psa_ecc_load_private(&blinded, key));
    for (unsigned refused = 0; status == PSA_ERROR_INVALID_SIGNATURE && refused < 4; refused++)
        status = sign_once(&blinded.key, &order, alg, (ovalis_bytes){copy, len}, refused, out);
    ovalis_private_key_wipe(&blinded.key);
    return status == PSA_ERROR_INVALID_SIGNATURE ? PSA_ERROR_INSUFFICIENT_ENTROPY : status;
}

psa_status_t ovalis_psa_ecdsa_verify(const driver_key *key, ovalis_bytes digest,
                                     ovalis_bytes signature) {
    curve_order order;
    ovalis_public_key point;
    uint8_t longer[OVALIS_MAX_BYTES + 1] = {0};
    if (!is_weierstrass(key->type))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_order(&order, key->curve));
    if (signature.len != 2 * order.len)
        return PSA_ERROR_INVALID_SIGNATURE;
    // Ovalis also tries a digest of the order's length without its leading zeros, and PSA does not.
    // With one more byte, which is cut off again, both read the same number.
    if (digest.len == order.len) {
        memcpy(longer, digest.data, digest.len);
        digest = (ovalis_bytes){longer, digest.len + 1};
    }
    TRY(ovalis_psa_ecc_load_public(&point, key));
    return ovalis_psa_status(ovalis_verify_prehashed(&point, ovalis_signature_raw(), OVALIS_LEGACY,
                                                     digest.data, digest.len, signature.data,
                                                     signature.len));
}

static bool fits_eddsa(const driver_key *key, psa_algorithm_t alg) {
    return is_edwards(key->type) &&
           (alg == PSA_ALG_PURE_EDDSA ||
            alg == (key->bits == 255 ? PSA_ALG_ED25519PH : PSA_ALG_ED448PH));
}

psa_status_t ovalis_psa_eddsa_sign(const driver_key *key, psa_algorithm_t alg, ovalis_bytes input,
                                   driver_output *out) {
    blinded_key blinded;
    if (!fits_eddsa(key, alg))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_ecc_load_private(&blinded, key));
    ovalis_status status = (alg == PSA_ALG_PURE_EDDSA ? ovalis_sign : ovalis_sign_prehashed)(
        &blinded.key, ovalis_hash_default(), ovalis_signature_raw(), 0, NULL, input.data, input.len,
        INTO(out));
    ovalis_private_key_wipe(&blinded.key);
    return ovalis_psa_status(status);
}

psa_status_t ovalis_psa_eddsa_verify(const driver_key *key, psa_algorithm_t alg, ovalis_bytes input,
                                     ovalis_bytes signature) {
    ovalis_public_key point;
    if (!fits_eddsa(key, alg))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_ecc_load_public(&point, key));
    return ovalis_psa_status(
        (alg == PSA_ALG_PURE_EDDSA ? ovalis_verify : ovalis_verify_prehashed_with)(
            &point, ovalis_hash_default(), ovalis_signature_raw(), 0, input.data, input.len,
            signature.data, signature.len));
}
