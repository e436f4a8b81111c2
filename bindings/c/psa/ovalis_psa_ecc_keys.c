// Elliptic-curve keys in PSA's formats.

#include "ovalis_psa_internal.h"

psa_status_t ovalis_psa_ecc_load_private(blinded_key *blinded, const driver_key *key) {
    const ovalis_curve *curve;
    size_t used;
    ovalis_status status =
        ovalis_curve_harden(&curve, key->curve, WANTS_FAULT_CHECKS ? 0 : OVALIS_BLINDING_ONLY,
                            &ovalis_psa_random, blinded->storage, sizeof blinded->storage, &used);
    if (status == OVALIS_OK)
        status =
            ovalis_private_key_from_bytes(&blinded->key, curve, OVALIS_LEGACY, key->data, key->len);
    return ovalis_psa_status(status);
}

static psa_status_t decode_public(ovalis_public_key *public_key, const driver_key *key,
                                  const uint8_t *data, size_t len) {
    return ovalis_psa_status(
        is_weierstrass(key->type)
            ? ovalis_public_key_from_sec1_uncompressed(public_key, key->curve, data, len)
            : ovalis_public_key_from_bytes(public_key, key->curve, data, len));
}

psa_status_t ovalis_psa_ecc_export_public(const driver_key *key, driver_output *out) {
    blinded_key blinded;
    ovalis_public_key public_key;
    TRY(ovalis_psa_ecc_load_private(&blinded, key));
    ovalis_status status = ovalis_public_key_from_private_key(&public_key, &blinded.key);
    ovalis_private_key_wipe(&blinded.key);
    if (status == OVALIS_OK)
        status = ovalis_public_key_to_bytes(&public_key, 0, INTO(out));
    return ovalis_psa_status(status);
}

psa_status_t ovalis_psa_ecc_load_public(ovalis_public_key *public_key, const driver_key *key) {
    if (!WANTS_ECC_PAIRS || PSA_KEY_TYPE_IS_PUBLIC_KEY(key->type))
        return decode_public(public_key, key, key->data, key->len);
    // A pair's half goes through its bytes, since its hardened curve lasts only for that call.
    uint8_t bytes[OVALIS_MAX_POINT_BYTES];
    driver_output half = {bytes, sizeof bytes, 0};
    TRY(ovalis_psa_ecc_export_public(key, &half));
    return decode_public(public_key, key, bytes, half.len);
}

// PSA keeps a Montgomery private key with the bits that RFC 7748 sets and clears.
static void clamp(uint8_t *scalar, size_t bits) {
    if (bits == 255) {
        scalar[0] &= 0xf8;
        scalar[31] = (uint8_t)((scalar[31] & 0x7f) | 0x40);
    } else {
        scalar[0] &= 0xfc;
        scalar[55] |= 0x80;
    }
}

// A point of small order makes every shared secret zero, so any private key shows it up.
static psa_status_t refuse_small_order(const ovalis_public_key *point, const driver_key *key) {
    uint8_t bytes[OVALIS_MAX_BYTES] = {0};
    ovalis_private_key probe;
    size_t len;
    ovalis_status status = ovalis_private_key_from_bytes(&probe, key->curve, 0, bytes, key->len);
    if (status == OVALIS_OK)
        status = ovalis_derive(&probe, point, bytes, sizeof bytes, &len);
    return ovalis_psa_status(status);
}

static psa_status_t import_public(const driver_key *key, driver_output *out) {
    ovalis_public_key point;
    TRY(decode_public(&point, key, key->data, key->len));
    if (is_montgomery(key->type))
        TRY(refuse_small_order(&point, key));
    TRY(ovalis_psa_put(out, key->data, key->len));
    // X25519 ignores the top bit.
    if (is_montgomery(key->type) && key->bits == 255)
        out->data[31] &= 0x7f;
    return PSA_SUCCESS;
}

static psa_status_t import_private(const driver_key *key, driver_output *out) {
    // On the other curves, any bytes are a key.
    if (is_weierstrass(key->type)) {
        ovalis_private_key secret;
        TRY(ovalis_psa_status(ovalis_private_key_from_bytes(&secret, key->curve, OVALIS_LEGACY,
                                                            key->data, key->len)));
        ovalis_private_key_wipe(&secret);
    }
    TRY(ovalis_psa_put(out, key->data, key->len));
    if (is_montgomery(key->type))
        clamp(out->data, key->bits);
    return PSA_SUCCESS;
}

psa_status_t ovalis_psa_ecc_import(const driver_key *key, driver_output *out) {
    if (PSA_KEY_TYPE_IS_PUBLIC_KEY(key->type))
        return import_public(key, out);
    return WANTS_ECC_PAIRS ? import_private(key, out) : PSA_ERROR_NOT_SUPPORTED;
}

// A key's length follows from its size, and not from the order. Those of sect233k1 and sect409k1
// gain a zero. One of secp160r2 loses its first byte, which is zero in all but 2^-80 of them.
static psa_status_t draw_scalar(const driver_key *key, driver_output *out) {
    curve_order order;
    uint8_t scalar[OVALIS_MAX_BYTES];
    TRY(ovalis_psa_order(&order, key->curve));
    psa_status_t status = ovalis_psa_random_scalar(scalar, &order);
    if (status == PSA_SUCCESS)
        ovalis_psa_resize(out->data, out->len, scalar, order.len);
    ovalis_wipe(scalar, sizeof scalar);
    return status;
}

psa_status_t ovalis_psa_ecc_generate(const driver_key *key, driver_output *out) {
    out->len = ovalis_psa_ecc_key_len(key->type, key->bits);
    if (out->size < out->len)
        return PSA_ERROR_BUFFER_TOO_SMALL;
    if (is_weierstrass(key->type))
        return draw_scalar(key, out);
    TRY(psa_generate_random(out->data, out->len));
    if (is_montgomery(key->type))
        clamp(out->data, key->bits);
    return PSA_SUCCESS;
}
