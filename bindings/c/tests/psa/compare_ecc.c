// The twelve curves that Mbed TLS's PSA code has.
#include "compare.h"

#define INVALID PSA_ERROR_INVALID_ARGUMENT

static const struct {
    psa_ecc_family_t family;
    size_t bits;
} CURVES[] = {
    {PSA_ECC_FAMILY_SECP_R1, 192},        {PSA_ECC_FAMILY_SECP_R1, 224},
    {PSA_ECC_FAMILY_SECP_R1, 256},        {PSA_ECC_FAMILY_SECP_R1, 384},
    {PSA_ECC_FAMILY_SECP_R1, 521},        {PSA_ECC_FAMILY_SECP_K1, 192},
    {PSA_ECC_FAMILY_SECP_K1, 256},        {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 256},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 384}, {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 512},
    {PSA_ECC_FAMILY_MONTGOMERY, 255},     {PSA_ECC_FAMILY_MONTGOMERY, 448},
};

static void sizes(request r) {
    r.what = IMPORT;
    r.key.len--;
    BOTH(INVALID, r);
    r.key.len++;
    r.bits++;
    BOTH(INVALID, r);
    r.bits = 0;
    SAME(r);
    r.key.len += 2;
    BOTH(INVALID, r);
}

static void keys(request pair, request half, bool is_montgomery) {
    request r = as(EXPORT_PUBLIC, pair);
    REQUIRE(same(SAME(r), half.key) && same(SAME(as(EXPORT_PUBLIC, half)), half.key));
    r.room = half.key.len - 1;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    sizes(pair);
    sizes(half);
    r = as(GENERATE, pair);
    r.bits += 2;
    BOTH(PSA_ERROR_NOT_SUPPORTED, r);
    // Out of range, or on a Montgomery curve in need of clamping. A public 0 has small order.
    for (int byte = 0; byte <= 0xff; byte += 0xff) {
        r = as(IMPORT, pair);
        r.key = filled((uint8_t)byte, r.key.len);
        BOTH(is_montgomery ? PSA_SUCCESS : INVALID, r);
        r = as(IMPORT, half);
        r.key = filled((uint8_t)byte, r.key.len);
        BOTH(is_montgomery && byte ? PSA_SUCCESS : INVALID, r);
    }
}

static size_t agreement(request pair, request half, bool is_montgomery) {
    request r = as(AGREE, pair), peer = as(GENERATE, pair);
    peer.key = OK(driver, peer);
    r.alg = half.alg = PSA_ALG_ECDH;
    r.input = half.input = on_public_key(driver, peer).key;
    r.room = SAME(r).len;
    size_t drawn = needs_generator(r);
    BOTH(INVALID, as(AGREE, half));
    r.room--;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    r.room++;
    r.input.len--;
    BOTH(INVALID, r);
    r.input.len++;
    // Off the curve, or with the bit that X25519 ignores.
    r.input.data[r.input.len - 1] ^= 0x80;
    BOTH(is_montgomery ? PSA_SUCCESS : INVALID, r);
    r.input.data[r.input.len - 1] ^= 0x80;
    if (!is_montgomery) {
        // The hybrid forms, and a compressed one.
        for (r.input.data[0] = 6; r.input.data[0] <= 7; r.input.data[0]++)
            BOTH(INVALID, r);
        r.input.data[0] = 2;
        r.input.len = r.input.len / 2 + 1;
        BOTH(INVALID, r);
    }
    // Of small order, or no point.
    for (uint8_t first = 0; first < 2; first++) {
        r.input = filled(0, half.key.len);
        r.input.data[0] = first;
        BOTH(INVALID, r);
    }
    r.input.len = 0;
    BOTH(INVALID, r);
    return drawn;
}

// Even a random nonce is the same in both, since each draws that first.
static request signs(request pair, request half, psa_algorithm_t alg, blob digest) {
    pair.alg = half.alg = alg;
    pair.input = half.input = digest;
    half.extra = SAME(as(SIGN_HASH, pair));
    half.what = VERIFY_HASH;
    SAME(half);
    return half;
}

static void refusals(request good) {
    request r = good;
    size_t len = r.extra.len / 2;
    r.input.data[0] ^= 1;
    BOTH(PSA_ERROR_INVALID_SIGNATURE, r);
    r = good;
    r.extra.len--;
    BOTH(PSA_ERROR_INVALID_SIGNATURE, r);
    r.extra.len += 3;
    BOTH(PSA_ERROR_INVALID_SIGNATURE, r);
    // r or s is zero, or above the order.
    for (size_t fault = 0; fault < 4; fault++) {
        r = good;
        for (size_t i = 0; i < len; i++)
            r.extra.data[fault / 2 * len + i] = fault % 2 ? 0xff : 0;
        BOTH(PSA_ERROR_INVALID_SIGNATURE, r);
    }
    // Mbed TLS takes an empty digest as 0, for which anyone can sign.
    r = good;
    r.input.len = 0;
    GIVES(INVALID, driver, r);
}

static size_t signatures(request pair, request half) {
    // Zeros in front, up to the order's length, are no padding.
    blob padded = noise(pair.key.len);
    padded.data[0] = padded.data[1] = 0;
    request r = signs(pair, half, PSA_ALG_ECDSA_ANY, padded);
    r.input = filled(0, padded.len - 2);
    for (size_t i = 0; i < r.input.len; i++)
        r.input.data[i] = padded.data[i + 2];
    BOTH(pair.bits % 8 ? PSA_ERROR_INVALID_SIGNATURE : PSA_SUCCESS, r);
    r = signs(pair, half, PSA_ALG_ECDSA(SHA_256), noise(32));
    refusals(r);
    r.type = pair.type;
    r.key = pair.key;
    SAME(r);
    signs(pair, half, PSA_ALG_DETERMINISTIC_ECDSA(PSA_ALG_SHA_1), noise(20));
    // It is above the order.
    signs(pair, half, PSA_ALG_DETERMINISTIC_ECDSA(PSA_ALG_SHA_512), filled(0xff, 64));

    r = as(SIGN_MESSAGE, pair);
    r.alg = PSA_ALG_DETERMINISTIC_ECDSA(pair.bits == 384 ? PSA_ALG_SHA3_256 : SHA_256);
    r.input = noise(100);
    r.extra = SAME(r);
    SAME(as(VERIFY_MESSAGE, r));
    size_t drawn = needs_generator(r);
    r.room = r.extra.len - 1;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    r.room = 0;
    r.alg = PSA_ALG_RSA_PSS(SHA_256);
    BOTH(INVALID, r);
    return drawn;
}

size_t compare_ecc(void) {
    size_t drawn = 0;
    for (size_t i = 0; i < COUNT(CURVES); i++) {
        bool is_montgomery = CURVES[i].family == PSA_ECC_FAMILY_MONTGOMERY;
        request pair = {.what = GENERATE,
                        .type = PSA_KEY_TYPE_ECC_KEY_PAIR(CURVES[i].family),
                        .bits = CURVES[i].bits};
        // Mbed TLS draws a Montgomery key in the other byte order.
        pair.key = is_montgomery ? OK(driver, pair) : SAME(pair);
        REQUIRE(same(SAME(as(IMPORT, pair)), pair.key));
        needs_generator(pair);
        request half = on_public_key(unmodified, pair);
        keys(pair, half, is_montgomery);
        drawn += needs_generator(as(EXPORT_PUBLIC, pair)) + agreement(pair, half, is_montgomery);
        if (is_montgomery) {
            pair.alg = PSA_ALG_ECDSA(SHA_256);
            pair.input = noise(32);
            BOTH(INVALID, as(SIGN_HASH, pair));
        } else {
            drawn += signatures(pair, half);
        }
    }
    return drawn;
}
