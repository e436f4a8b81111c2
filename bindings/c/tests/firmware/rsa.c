// The stack of each RSA-2048 call, apart from the keys and buffers.
#include "firmware.h"

typedef struct {
    ovalis_random random;
    ovalis_rsa_private_key key;
    ovalis_rsa_public_key half;
    uint8_t der[1200], signature[256];
    size_t der_len;
} state;

// Marsaglia's xorshift, which is good enough to find primes in a test.
static int noise(void *context, uint8_t *out, size_t len) {
    for (uint32_t *x = context; len--; *out++ = (uint8_t)*x) {
        *x ^= *x << 13;
        *x ^= *x >> 17;
        *x ^= *x << 5;
    }
    return 0;
}

static bool generate(void *context) {
    state *s = context;
    return OK(ovalis_rsa_private_key_generate(&s->key, sizeof s->key, 2048, 0, &s->random)) &&
           OK(ovalis_rsa_private_key_to_der(&s->key, ALL(s->der), &s->der_len)) &&
           OK(ovalis_rsa_public_key_from_private_key(&s->half, sizeof s->half, &s->key));
}

static bool import(void *context) {
    state *s = context;
    return OK(ovalis_rsa_private_key_from_der(&s->key, sizeof s->key, 0, s->der, s->der_len));
}

static bool sign(void *context) {
    state *s = context;
    size_t len;
    return OK(ovalis_rsa_sign_prehashed(&s->key, ovalis_hash_sha256(), 0, OVALIS_DEFAULT_SALT,
                                        &s->random, ALL(DIGEST), ALL(s->signature), &len));
}

static bool verify(void *context) {
    state *s = context;
    return OK(ovalis_rsa_verify_prehashed(&s->half, ovalis_hash_sha256(), 0, OVALIS_DEFAULT_SALT,
                                          ALL(DIGEST), ALL(s->signature)));
}

bool run(void) {
    uint32_t seed = 1;
    state s = {.random = {noise, &seed}};
    return measured(generate, &s) && measured(import, &s) && measured(sign, &s) &&
           measured(verify, &s);
}
