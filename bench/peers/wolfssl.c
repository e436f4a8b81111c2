/* wolfSSL. It keeps a table for each of the last few points that it has seen twice. */
#include <wolfssl/options.h>

#include <stdlib.h>
#include <strings.h>
#include <wolfssl/wolfcrypt/curve448.h>
#include <wolfssl/wolfcrypt/ecc.h>
#include <wolfssl/wolfcrypt/ed448.h>
#include <wolfssl/wolfcrypt/hash.h>

#include "peer.h"

struct state {
    const struct setup *setup;
    WC_RNG rng;
    int curve;
    ecc_key ec, ec_other;
    mp_int r, s;
    ed448_key ed, ed_other;
    curve448_key x, x_other;
};

static word32 hash(const struct state *s, struct bytes message, uint8_t *out) {
    size_t len = s->setup->hash_len;
    (len == 32 ? wc_Sha256Hash : len == 48 ? wc_Sha384Hash : wc_Sha512Hash)(message.data, message.len, out);
    return len;
}

static void *open_peer(const struct setup *setup) {
    struct state *s = calloc(1, sizeof *s);
    struct bytes secret = setup->secret_key, point = setup->public_key;
    s->setup = setup;
    if (wolfCrypt_Init() || wc_InitRng(&s->rng)) return NULL;
    int failed = 1;
    if (setup->algorithm == ALGORITHM_EC && (s->curve = wc_ecc_get_curve_id_from_name(setup->name)) >= 0) {
        failed = wc_ecc_init(&s->ec) || wc_ecc_init(&s->ec_other) || mp_init(&s->r) || mp_init(&s->s) ||
                 wc_ecc_import_private_key_ex(secret.data, secret.len, point.data, point.len, &s->ec, s->curve) ||
                 wc_ecc_set_rng(&s->ec, &s->rng);
    } else if (setup->algorithm == ALGORITHM_EDDSA && secret.len == ED448_KEY_SIZE) {
        failed = wc_ed448_init(&s->ed) || wc_ed448_init(&s->ed_other) ||
                 wc_ed448_import_private_key(secret.data, secret.len, point.data, point.len, &s->ed);
    } else if (setup->algorithm == ALGORITHM_XDH && secret.len == CURVE448_KEY_SIZE) {
        failed = wc_curve448_init(&s->x) || wc_curve448_init(&s->x_other) ||
                 wc_curve448_import_private_ex(secret.data, secret.len, &s->x, EC448_LITTLE_ENDIAN);
    }
    return failed ? NULL : s;
}

static size_t sign(void *state, struct bytes message, uint8_t *out) {
    struct state *s = state;
    word32 half = s->setup->secret_key.len, len = 2 * half;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        return wc_ed448_sign_msg(message.data, message.len, out, &len, &s->ed, NULL, 0) ? 0 : len;
    }
    uint8_t digest[64];
    int failed = wc_ecc_sign_hash_ex(digest, hash(s, message, digest), &s->rng, &s->ec, &s->r, &s->s) ||
                 mp_to_unsigned_bin_len(&s->r, out, half) || mp_to_unsigned_bin_len(&s->s, out + half, half);
    return failed ? 0 : len;
}

static int verify_with(struct state *s, ecc_key *ec, ed448_key *ed, struct bytes message, struct bytes signature) {
    int valid = 0;
    if (s->setup->algorithm == ALGORITHM_EDDSA) {
        return !wc_ed448_verify_msg(signature.data, signature.len, message.data, message.len, &valid, ed, NULL, 0) &&
               valid;
    }
    uint8_t digest[64];
    size_t half = signature.len / 2;
    return !mp_read_unsigned_bin(&s->r, signature.data, half) &&
           !mp_read_unsigned_bin(&s->s, signature.data + half, half) &&
           !wc_ecc_verify_hash_ex(&s->r, &s->s, digest, hash(s, message, digest), &valid, ec) && valid;
}

static int verify(void *state, struct bytes key, struct bytes message, struct bytes signature) {
    struct state *s = state;
    int failed = s->setup->algorithm == ALGORITHM_EDDSA ? wc_ed448_import_public(key.data, key.len, &s->ed_other)
                                                  : wc_ecc_import_x963_ex(key.data, key.len, &s->ec_other, s->curve);
    return !failed && verify_with(s, &s->ec_other, &s->ed_other, message, signature);
}

static int verify_kept(void *state, struct bytes message, struct bytes signature) {
    struct state *s = state;
    return verify_with(s, &s->ec, &s->ed, message, signature);
}

static size_t derive(void *state, struct bytes key, uint8_t *out) {
    struct state *s = state;
    word32 len = key.len;
    int failed = s->setup->algorithm == ALGORITHM_XDH
                     ? wc_curve448_import_public_ex(key.data, key.len, &s->x_other, EC448_LITTLE_ENDIAN) ||
                           wc_curve448_shared_secret_ex(&s->x, &s->x_other, out, &len, EC448_LITTLE_ENDIAN)
                     : wc_ecc_import_x963_ex(key.data, key.len, &s->ec_other, s->curve) ||
                           wc_ecc_shared_secret(&s->ec, &s->ec_other, out, &len);
    return failed ? 0 : len;
}

const struct peer peer = {open_peer, sign, verify, verify_kept, derive};
