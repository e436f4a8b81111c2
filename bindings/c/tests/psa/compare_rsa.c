#include "compare.h"

#define INVALID PSA_ERROR_INVALID_ARGUMENT
#define FORGED PSA_ERROR_INVALID_SIGNATURE

static request new_key(performer *build, size_t bits) {
    request pair = {.what = GENERATE, .type = PSA_KEY_TYPE_RSA_KEY_PAIR, .bits = bits};
    pair.key = OK(build, pair);
    return pair;
}

static void malformed(request r) {
    r.what = IMPORT;
    r.bits += 8;
    BOTH(INVALID, r);
    r.bits = 0;
    REQUIRE(same(SAME(r), r.key));
    r.key.len--;
    BOTH(INVALID, r);
    r.key.len += 2;
    BOTH(INVALID, r);
    r.key.len--;
    r.key.data[0] ^= 1;
    BOTH(INVALID, r);
}

static void keys(request pair, request half) {
    malformed(pair);
    malformed(half);
    request r = as(EXPORT_PUBLIC, pair);
    r.room = SAME(r).len - 1;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    // An even exponent.
    r = as(IMPORT, half);
    r.key.data[r.key.len - 1] ^= 1;
    BOTH(INVALID, r);
    // A modulus that is not the product of the primes.
    r = as(IMPORT, pair);
    r.key.data[40] ^= 1;
    GIVES(INVALID, driver, r);
    // A wrong inverse of q is put right.
    r = as(IMPORT, pair);
    r.key.data[r.key.len - 1] ^= 1;
    REQUIRE(same(OK(driver, r), pair.key));
    r = as(GENERATE, pair);
    r.bits++;
    BOTH(PSA_ERROR_NOT_SUPPORTED, r);
}

static void signatures(request pair, request half, psa_algorithm_t alg, size_t digest_len) {
    pair.what = SIGN_HASH;
    half.what = VERIFY_HASH;
    pair.alg = half.alg = alg;
    pair.input = half.input = noise(digest_len);
    if (!PSA_ALG_IS_RSA_PSS(alg))
        SAME(pair);
    half.extra = OK(unmodified, pair);
    SAME(half);
    half.extra = pair.extra = OK(driver, pair);
    SAME(half);
    SAME(as(VERIFY_HASH, pair));
    pair.room = half.extra.len - 1;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, pair);
    pair.room = 0;
    pair.input.len = alg == PSA_ALG_RSA_PKCS1V15_SIGN_RAW ? pair.bits / 8 - 10 : digest_len - 1;
    BOTH(INVALID, pair);

    request r = half;
    r.input.data[0] ^= 1;
    BOTH(FORGED, r);
    r = half;
    r.extra.len--;
    BOTH(FORGED, r);
    r.extra = filled(0, half.extra.len);
    BOTH(FORGED, r);
    // Above the modulus. Mbed TLS has another status than the specification.
    r.extra = filled(0xff, half.extra.len);
    GIVES(FORGED, driver, r);
    if (digest_len == 32) {
        half.alg =
            PSA_ALG_IS_RSA_PSS(alg) ? PSA_ALG_RSA_PKCS1V15_SIGN(SHA_256) : PSA_ALG_RSA_PSS(SHA_256);
        BOTH(FORGED, half);
    }
}

static void encryption(request pair, request half, psa_algorithm_t hash, size_t label_len) {
    size_t capacity = pair.bits / 8 - 2 * PSA_HASH_LENGTH(hash) - 2;
    pair.what = DECRYPT;
    half.what = ENCRYPT;
    pair.alg = half.alg = PSA_ALG_RSA_OAEP(hash);
    pair.extra = half.extra = noise(label_len);
    const size_t lengths[] = {0, capacity, 5};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        half.input = noise(lengths[i]);
        pair.input = SAME(half);
        pair.room = lengths[i];
        REQUIRE(same(SAME(pair), half.input));
    }
    needs_generator(pair);
    request r = as(ENCRYPT, pair);
    r.input = half.input;
    r.room = 0;
    REQUIRE(same(SAME(r), pair.input));
    r.room = pair.input.len - 1;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    half.input = noise(capacity + 1);
    BOTH(INVALID, half);

    r = pair;
    r.room--;
    BOTH(PSA_ERROR_BUFFER_TOO_SMALL, r);
    r = pair;
    r.extra.len++;
    BOTH(PSA_ERROR_INVALID_PADDING, r);
    r = pair;
    r.input.data[9] ^= 1;
    BOTH(PSA_ERROR_INVALID_PADDING, r);
    r.input.len--;
    BOTH(INVALID, r);
    r.input = filled(0xff, pair.input.len);
    GIVES(PSA_ERROR_INVALID_PADDING, driver, r);
}

void compare_rsa(size_t bits) {
    request theirs = new_key(unmodified, bits);
    keys(theirs, on_public_key(driver, theirs));
    request pair = new_key(driver, bits), half = on_public_key(unmodified, pair);
    keys(pair, half);
    signatures(pair, half, PSA_ALG_RSA_PKCS1V15_SIGN(SHA_256), 32);
    signatures(pair, half, PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_SHA_1), 20);
    signatures(pair, half, PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_SHA3_512), 64);
    signatures(pair, half, PSA_ALG_RSA_PKCS1V15_SIGN_RAW, bits / 8 - 11);
    signatures(pair, half, PSA_ALG_RSA_PSS(SHA_256), 32);
    // At 1024 bits the salt is two bytes shorter than this digest.
    signatures(pair, half, PSA_ALG_RSA_PSS(PSA_ALG_SHA_512), 64);
    signatures(pair, half, PSA_ALG_RSA_PSS_ANY_SALT(PSA_ALG_SHA_384), 48);
    encryption(pair, half, SHA_256, 0);
    encryption(pair, half, PSA_ALG_SHA_1, 7);
    pair.alg = PSA_ALG_RSA_PKCS1V15_SIGN(SHA_256);
    pair.input = noise(32);
    needs_generator(as(SIGN_HASH, pair));
    pair.alg = PSA_ALG_ECDSA(SHA_256);
    BOTH(INVALID, as(SIGN_HASH, pair));
    pair.alg = PSA_ALG_ECDH;
    BOTH(INVALID, as(AGREE, pair));
}

void compare_fallbacks(bool has_built_in) {
    request r[3];
    r[0] = r[1] = r[2] = new_key(driver, 1024);
    r[0].what = ENCRYPT;
    r[0].alg = PSA_ALG_RSA_PKCS1V15_CRYPT;
    r[1].what = SIGN_HASH;
    r[1].alg = PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_MD5);
    r[0].input = r[1].input = noise(16);
    r[2].extra = hex("03");
    for (size_t i = 0; i < COUNT(r); i++)
        has_built_in ? SAME(r[i]) : GIVES(PSA_ERROR_NOT_SUPPORTED, driver, r[i]);
}
