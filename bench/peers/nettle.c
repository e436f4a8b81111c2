/* Nettle. Its ECDH is a plain point multiplication. */
#include <nettle/bignum.h>
#include <nettle/curve25519.h>
#include <nettle/curve448.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecdsa.h>
#include <nettle/eddsa.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "peer.h"

struct state {
    const struct setup *setup;
    struct ecc_scalar secret;
    struct ecc_point point, product;
    struct dsa_signature pair;
    mpz_t x, y;
};

static void random_bytes(void *context, size_t len, uint8_t *out) {
    (void)context;
    if (getrandom(out, len, 0) != (ssize_t)len) abort();
}

static size_t hash(const struct state *s, struct bytes message, uint8_t *out) {
    size_t len = s->setup->hash_len;
    if (len == 32) {
        struct sha256_ctx context;
        sha256_init(&context);
        sha256_update(&context, message.len, message.data);
        sha256_digest(&context, len, out);
    } else {
        struct sha512_ctx context;
        if (len == 48) sha384_init(&context);
        else sha512_init(&context);
        sha512_update(&context, message.len, message.data);
        (len == 48 ? sha384_digest : sha512_digest)(&context, len, out);
    }
    return len;
}

static void read_halves(mpz_t first, mpz_t second, const uint8_t *data, size_t half) {
    nettle_mpz_set_str_256_u(first, half, data);
    nettle_mpz_set_str_256_u(second, half, data + half);
}

static int read_point(struct state *s, struct bytes key) {
    read_halves(s->x, s->y, key.data + 1, key.len / 2);
    return ecc_point_set(&s->point, s->x, s->y);
}

static void *open_peer(const struct setup *setup) {
    struct state *s = calloc(1, sizeof *s);
    s->setup = setup;
    if (setup->algorithm != ALGORITHM_EC) return setup->algorithm == ALGORITHM_RSA ? NULL : s;

    const struct ecc_curve *curve = !strcmp(setup->name, "secp192r1")   ? nettle_get_secp_192r1()
                                    : !strcmp(setup->name, "secp224r1") ? nettle_get_secp_224r1()
                                    : !strcmp(setup->name, "secp256r1") ? nettle_get_secp_256r1()
                                    : !strcmp(setup->name, "secp384r1") ? nettle_get_secp_384r1()
                                    : !strcmp(setup->name, "secp521r1") ? nettle_get_secp_521r1()
                                                                        : NULL;
    if (!curve) return NULL;
    mpz_inits(s->x, s->y, NULL);
    dsa_signature_init(&s->pair);
    ecc_point_init(&s->point, curve);
    ecc_point_init(&s->product, curve);
    ecc_scalar_init(&s->secret, curve);
    nettle_mpz_set_str_256_u(s->x, setup->secret_key.len, setup->secret_key.data);
    return ecc_scalar_set(&s->secret, s->x) ? s : NULL;
}

static size_t sign(void *state, struct bytes message, uint8_t *out) {
    struct state *s = state;
    size_t half = s->setup->secret_key.len;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        (half == 32 ? ed25519_sha512_sign : ed448_shake256_sign)(
            s->setup->public_key.data, s->setup->secret_key.data, message.len, message.data, out);
        return 2 * half;
    }
    uint8_t digest[64];
    ecdsa_sign(&s->secret, NULL, random_bytes, hash(s, message, digest), digest, &s->pair);
    nettle_mpz_get_str_256(half, out, s->pair.r);
    nettle_mpz_get_str_256(half, out + half, s->pair.s);
    return 2 * half;
}

static int verify(void *state, struct bytes key, struct bytes message, struct bytes signature) {
    struct state *s = state;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        return (key.len == 32 ? ed25519_sha512_verify : ed448_shake256_verify)(
            key.data, message.len, message.data, signature.data);
    }
    uint8_t digest[64];
    read_halves(s->pair.r, s->pair.s, signature.data, signature.len / 2);
    return read_point(s, key) && ecdsa_verify(&s->point, hash(s, message, digest), digest, &s->pair);
}

static size_t derive(void *state, struct bytes key, uint8_t *out) {
    struct state *s = state;
    if (s->setup->algorithm == ALGORITHM_XDH) {
        (key.len == 32 ? curve25519_mul : curve448_mul)(out, s->setup->secret_key.data, key.data);
        return key.len;
    }
    if (!read_point(s, key)) return 0;
    ecc_point_mul(&s->product, &s->secret, &s->point);
    ecc_point_get(&s->product, s->x, NULL);
    nettle_mpz_get_str_256(key.len / 2, out, s->x);
    return key.len / 2;
}

const struct peer peer = {open_peer, sign, verify, NULL, derive};
