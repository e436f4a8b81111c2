// Private keys and nonces: drawn at random, or derived by RFC 6979.
//
// Ovalis can derive a nonce itself, but only with its own hash functions. Doing it here with the
// core's keeps a second SHA-256 out of the image, and uses a hash accelerator if there is one.
//
// Time depends only on lengths, and on how many candidates are refused.

#include "ovalis_psa_internal.h"

#include <string.h>

// At worst half of the candidates are out of range, so only a broken generator uses these up.
enum { MAX_CANDIDATES = 128 };

psa_status_t ovalis_psa_order(curve_order *order, const ovalis_curve *curve) {
    return ovalis_psa_status(ovalis_curve_order(curve, order->n, sizeof order->n, &order->len));
}

void ovalis_psa_resize(uint8_t *out, size_t out_len, const uint8_t *number, size_t len) {
    while (out_len)
        out[--out_len] = len ? number[--len] : 0;
}

// Drops the last bits of a string of the order's length, so that as many remain as n has.
static void cut(uint8_t *number, const curve_order *order) {
    unsigned excess = 0, previous = 0;
    while (!(order->n[0] << excess & 0x80))
        excess++;
    for (size_t i = 0; i < order->len; i++) {
        previous = previous << 8 | number[i];
        number[i] = (uint8_t)(previous >> excess);
    }
}

static bool is_scalar(const uint8_t *number, const curve_order *order) {
    unsigned borrow = 0, any = 0;
    for (size_t i = order->len; i--;) {
        borrow = ((unsigned)number[i] - order->n[i] - borrow) >> 8 & 1;
        any |= number[i];
    }
    // The number is below n if subtracting n borrows, and not zero if adding 255 carries.
    return borrow & (any + 0xff) >> 8;
}

psa_status_t ovalis_psa_random_scalar(uint8_t *scalar, const curve_order *order) {
    for (unsigned tries = 0; tries < MAX_CANDIDATES; tries++) {
        TRY(psa_generate_random(scalar, order->len));
        cut(scalar, order);
        if (is_scalar(scalar, order))
            return PSA_SUCCESS;
    }
    return PSA_ERROR_INSUFFICIENT_ENTROPY;
}

// RFC 6979's bits2octets: the digest's leftmost bits, modulo n. The digest is public.
static void reduce_digest(uint8_t *out, ovalis_bytes digest, const curve_order *order) {
    ovalis_psa_resize(out, order->len, digest.data,
                      digest.len < order->len ? digest.len : order->len);
    if (digest.len >= order->len)
        cut(out, order);
    if (memcmp(out, order->n, order->len) < 0)
        return;
    unsigned borrow = 0;
    for (size_t i = order->len; i--;) {
        unsigned difference = (unsigned)out[i] - order->n[i] - borrow;
        out[i] = (uint8_t)difference;
        borrow = difference >> 8 & 1;
    }
}

// HMAC_DRBG as in section 3.2. The first failure stays in `status`.
typedef struct {
    psa_algorithm_t hash;
    psa_status_t status;
    size_t len, block_len;
    uint8_t k[PSA_HASH_MAX_SIZE], v[PSA_HASH_MAX_SIZE];
    // A separator, the private key and the digest.
    uint8_t seed[1 + 2 * OVALIS_MAX_BYTES];
    // The padded key, V and the seed.
    uint8_t input[PSA_HMAC_MAX_HASH_BLOCK_SIZE + PSA_HASH_MAX_SIZE + 1 + 2 * OVALIS_MAX_BYTES];
} generator;

// out = H((K ^ pad) || first || seed_len bytes of the seed).
static void keyed_hash(generator *g, uint8_t *out, uint8_t pad, const uint8_t *first,
                       size_t seed_len) {
    size_t unused;
    for (size_t i = 0; i < g->block_len; i++)
        g->input[i] = (uint8_t)(pad ^ (i < g->len ? g->k[i] : 0));
    memcpy(g->input + g->block_len, first, g->len);
    memcpy(g->input + g->block_len + g->len, g->seed, seed_len);
    if (g->status == PSA_SUCCESS)
        g->status = psa_hash_compute(g->hash, g->input, g->block_len + g->len + seed_len, out,
                                     g->len, &unused);
}

// out = HMAC(K, V || seed_len bytes of the seed). `out` may be K or V.
static void hmac(generator *g, uint8_t *out, size_t seed_len) {
    uint8_t inner[PSA_HASH_MAX_SIZE] = {0};
    keyed_hash(g, inner, 0x36, g->v, seed_len);
    keyed_hash(g, out, 0x5c, inner, 0);
    ovalis_wipe(inner, sizeof inner);
}

static void stir(generator *g, uint8_t separator, size_t seed_len) {
    g->seed[0] = separator;
    hmac(g, g->k, seed_len);
    hmac(g, g->v, 0);
}

// Step h.
static psa_status_t draw(generator *g, uint8_t *scalar, const curve_order *order,
                         unsigned refused) {
    for (unsigned tries = 0; tries < MAX_CANDIDATES; tries++) {
        for (size_t done = 0; done < order->len; done += g->len) {
            size_t rest = order->len - done;
            hmac(g, g->v, 0);
            memcpy(scalar + done, g->v, rest < g->len ? rest : g->len);
        }
        cut(scalar, order);
        if (g->status != PSA_SUCCESS || (is_scalar(scalar, order) && refused-- == 0))
            return g->status;
        stir(g, 0, 1);
    }
    return PSA_ERROR_INSUFFICIENT_ENTROPY;
}

psa_status_t ovalis_psa_derived_scalar(uint8_t *scalar, const curve_order *order,
                                       const ovalis_private_key *secret, psa_algorithm_t hash,
                                       ovalis_bytes digest, unsigned refused) {
    generator g = {
        .hash = hash, .len = PSA_HASH_LENGTH(hash), .block_len = PSA_HASH_BLOCK_LENGTH(hash)};
    if (!g.len || g.len > PSA_HASH_MAX_SIZE || g.block_len > PSA_HMAC_MAX_HASH_BLOCK_SIZE)
        return PSA_ERROR_NOT_SUPPORTED;
    memset(g.v, 1, g.len);
    size_t unused;
    g.status =
        ovalis_psa_status(ovalis_private_key_to_bytes(secret, g.seed + 1, order->len, &unused));
    reduce_digest(g.seed + 1 + order->len, digest, order);
    stir(&g, 0, 1 + 2 * order->len);
    stir(&g, 1, 1 + 2 * order->len);
    psa_status_t status = draw(&g, scalar, order, refused);
    ovalis_wipe(&g, sizeof g);
    return status;
}
