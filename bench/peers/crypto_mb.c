/* Intel's crypto_mb, which runs eight operations at once. It has neither SHA-2 for ECDSA nor a
 * generator, so OpenSSL supplies those. Its ECDSA verification checks only the range of a key's
 * coordinates, and is spared the curve's equation. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <crypto_mb/cpu_features.h>
#include <crypto_mb/ec_nistp256.h>
#include <crypto_mb/ec_nistp384.h>
#include <crypto_mb/ec_nistp521.h>
#include <crypto_mb/ed25519.h>
#include <crypto_mb/x25519.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

#include "openssl_hash.h"
#include "peer.h"

#define EACH_LANE for (int lane = 0; lane < LANES; lane++)
/* The library takes each argument as an array of eight pointers. */
#define SPREAD(type, a) \
    (type[LANES]){(type)a[0], (type)a[1], (type)a[2], (type)a[3], (type)a[4], (type)a[5], (type)a[6], (type)a[7]}
#define REPEAT(type, a) (type[LANES]){(type)a, (type)a, (type)a, (type)a, (type)a, (type)a, (type)a, (type)a}

/* Little-endian words, enough for P-521. */
typedef int64u number[9];

struct curve {
    const char *name;
    enum MBX_ALGO algorithm;
    size_t bits;
    __typeof__(mbx_nistp256_ecpublic_key_mb8) *public_key;
    __typeof__(mbx_nistp256_ecdsa_sign_mb8) *sign;
    __typeof__(mbx_nistp256_ecdsa_verify_mb8) *verify;
    __typeof__(mbx_nistp256_ecdh_mb8) *derive;
};

#define NIST(n)                                                                                     \
    {"secp" #n "r1", MBX_ALGO_EC_NIST_P##n, n, mbx_nistp##n##_ecpublic_key_mb8,                     \
     mbx_nistp##n##_ecdsa_sign_mb8, mbx_nistp##n##_ecdsa_verify_mb8, mbx_nistp##n##_ecdh_mb8}

static const struct curve CURVES[] = {
    NIST(256),
    NIST(384),
    NIST(521),
    {.name = "Ed25519", .algorithm = MBX_ALGO_ED25519, .bits = 256},
    {.name = "X25519", .algorithm = MBX_ALGO_X25519, .bits = 256},
};

struct state {
    const struct setup *setup;
    const struct curve *curve;
    /* The length of a secret key, and of a coordinate. */
    size_t len;
    number secret;
    /* Random bytes are drawn ahead, since each call to the generator has a fixed cost. */
    uint8_t pool[8192];
    size_t pool_left;
};

static void read_number(number out, const uint8_t *bytes, size_t len) {
    memset(out, 0, sizeof(number));
    for (size_t i = 0; i < len; i++) ((uint8_t *)out)[i] = bytes[len - 1 - i];
}

static void write_number(uint8_t *out, const number value, size_t len) {
    for (size_t i = 0; i < len; i++) out[i] = ((const uint8_t *)value)[len - 1 - i];
}

static void read_points(const struct state *s, number *x, number *y, const struct bytes *keys) {
    EACH_LANE {
        read_number(x[lane], keys[lane].data + 1, s->len);
        read_number(y[lane], keys[lane].data + 1 + s->len, s->len);
    }
}

/* Random numbers as long as the order. One in 2^32 at most is too large, which is not looked for. */
static void draw(struct state *s, number *out) {
    if (s->pool_left < LANES * sizeof(number)) {
        if (RAND_priv_bytes(s->pool, sizeof s->pool) != 1) abort();
        s->pool_left = sizeof s->pool;
    }
    EACH_LANE {
        memset(out[lane], 0, sizeof(number));
        memcpy(out[lane], s->pool + (s->pool_left -= s->len), s->len);
        ((uint8_t *)out[lane])[s->len - 1] >>= 8 * s->len - s->curve->bits;
    }
}

/* Each digest as a big-endian number as long as the order. */
static void hash_all(const struct state *s, number *digests, const struct bytes *messages) {
    size_t hash_len = s->setup->hash_len;
    EACH_LANE {
        memset(digests[lane], 0, sizeof(number));
        hash(hash_len, messages[lane], (uint8_t *)digests[lane] + s->len - hash_len);
    }
}

static void *open_peer(const struct setup *setup) {
    for (const struct curve *curve = CURVES; curve < CURVES + sizeof CURVES / sizeof *curve; curve++) {
        if (strcmp(curve->name, setup->name) || !mbx_get_algo_info(curve->algorithm)) continue;
        struct state *s = calloc(1, sizeof *s);
        s->setup = setup;
        s->curve = curve;
        s->len = setup->secret_key.len;
        read_number(s->secret, setup->secret_key.data, s->len);
        return s;
    }
    return NULL;
}

static size_t keygen(void *state, const struct bytes *unused, output *out) {
    struct state *s = state;
    number secret[LANES], x[LANES] = {0}, y[LANES] = {0};
    (void)unused;
    draw(s, secret);
    if (s->setup->algorithm == ALGORITHM_EC) {
        if (s->curve->public_key(SPREAD(int64u *, x), SPREAD(int64u *, y), NULL, SPREAD(const int64u *, secret), NULL))
            return 0;
        EACH_LANE {
            write_number(out[lane], secret[lane], s->len);
            out[lane][s->len] = 4;
            write_number(out[lane] + s->len + 1, x[lane], s->len);
            write_number(out[lane] + 2 * s->len + 1, y[lane], s->len);
        }
        return 3 * s->len + 1;
    }
    mbx_status status =
        s->setup->algorithm == ALGORITHM_XDH
            ? mbx_x25519_public_key_mb8(SPREAD(int8u *, x), SPREAD(const int8u *, secret))
            : mbx_ed25519_public_key_mb8(SPREAD(ed25519_public_key *, x), SPREAD(const ed25519_private_key *, secret));
    EACH_LANE {
        memcpy(out[lane], secret[lane], 32);
        memcpy(out[lane] + 32, x[lane], 32);
    }
    return status ? 0 : 64;
}

static size_t sign(void *state, const struct bytes *messages, output *out) {
    struct state *s = state;
    uint8_t *second_half[LANES];
    EACH_LANE second_half[lane] = out[lane] + s->len;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        const int8u *data[LANES];
        int32u lengths[LANES];
        EACH_LANE data[lane] = messages[lane].data, lengths[lane] = messages[lane].len;
        mbx_status status = mbx_ed25519_sign_mb8(
            SPREAD(ed25519_sign_component *, out), SPREAD(ed25519_sign_component *, second_half), data, lengths,
            REPEAT(const ed25519_private_key *, s->setup->secret_key.data),
            REPEAT(const ed25519_public_key *, s->setup->public_key.data));
        return status ? 0 : 64;
    }
    number digests[LANES], nonces[LANES];
    hash_all(s, digests, messages);
    draw(s, nonces);
    mbx_status status = s->curve->sign(SPREAD(int8u *, out), second_half, SPREAD(const int8u *, digests),
                                       SPREAD(const int64u *, nonces), REPEAT(const int64u *, s->secret), NULL);
    return status ? 0 : 2 * s->len;
}

static void verify(void *state, const struct bytes *keys, const struct bytes *messages,
                   const struct bytes *signatures, bool *verdicts) {
    const struct state *s = state;
    const int8u *first_half[LANES], *second_half[LANES];
    mbx_status status;
    EACH_LANE first_half[lane] = signatures[lane].data, second_half[lane] = signatures[lane].data + s->len;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        const int8u *data[LANES], *key[LANES];
        int32u lengths[LANES];
        EACH_LANE data[lane] = messages[lane].data, lengths[lane] = messages[lane].len, key[lane] = keys[lane].data;
        status = mbx_ed25519_verify_mb8(SPREAD(const ed25519_sign_component *, first_half),
                                        SPREAD(const ed25519_sign_component *, second_half), data, lengths,
                                        SPREAD(const ed25519_public_key *, key));
    } else {
        number digests[LANES], x[LANES], y[LANES];
        hash_all(s, digests, messages);
        read_points(s, x, y, keys);
        status = s->curve->verify(first_half, second_half, SPREAD(const int8u *, digests), SPREAD(const int64u *, x),
                                  SPREAD(const int64u *, y), NULL, NULL);
    }
    EACH_LANE verdicts[lane] = MBX_GET_STS(status, lane) == MBX_STATUS_OK;
}

static size_t derive(void *state, const struct bytes *keys, output *out) {
    const struct state *s = state;
    if (s->setup->algorithm == ALGORITHM_XDH) {
        const int8u *key[LANES];
        EACH_LANE key[lane] = keys[lane].data;
        return mbx_x25519_mb8(SPREAD(int8u *, out), REPEAT(const int8u *, s->setup->secret_key.data), key) ? 0 : 32;
    }
    number x[LANES], y[LANES];
    read_points(s, x, y, keys);
    mbx_status status = s->curve->derive(SPREAD(int8u *, out), REPEAT(const int64u *, s->secret),
                                         SPREAD(const int64u *, x), SPREAD(const int64u *, y), NULL, NULL);
    return status ? 0 : s->len;
}

const struct batch_peer peer = {open_peer, keygen, sign, verify, derive};
