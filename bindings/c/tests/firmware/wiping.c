// After each call on a secret, no word of it is left below the stack pointer.
#include "firmware.h"

enum { SECRET_BYTES = 32, SEARCHED_BYTES = 12 * 1024 };

// Inlined, since a frame of its own would overwrite what it looks for.
__attribute__((always_inline)) static inline bool is_gone(const uint8_t *secret) {
    const volatile uint8_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top)::"memory");
    for (const volatile uint8_t *at = top - SEARCHED_BYTES; at + 4 <= top; at++)
        for (const uint8_t *word = secret; word < secret + SECRET_BYTES; word += 4)
            if ((at[0] == word[0] && at[1] == word[1] && at[2] == word[2] && at[3] == word[3]) ||
                (at[0] == word[3] && at[1] == word[2] && at[2] == word[1] && at[3] == word[0]))
                return false;
    return true;
}

// The call succeeds, and leaves nothing of SECRET or of `result`.
#define CLEAN(call, result)                                                                        \
    if (!OK(call) || !is_gone(SECRET) || !is_gone(result))                                         \
    return false

static int replay(void *context, uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i++)
        out[i] = ((const uint8_t *)context)[i % SECRET_BYTES];
    return 0;
}

static bool keys(const ovalis_curve *curve) {
    const ovalis_random random = {replay, (void *)SECRET};
    ovalis_private_key key;
    ovalis_public_key half;
    uint8_t out[64];
    size_t len;
    CLEAN(ovalis_private_key_generate(&key, curve, 0, &random), SECRET);
    CLEAN(ovalis_private_key_from_bytes(&key, curve, 0, ALL(SECRET)), SECRET);
    CLEAN(ovalis_private_key_to_bytes(&key, ALL(out), &len), SECRET);
    CLEAN(ovalis_public_key_from_private_key(&half, &key), SECRET);
    if (curve != ovalis_curve_curve25519()) {
        CLEAN(ovalis_sign(&key, ovalis_hash_sha512(), ovalis_signature_raw(), OVALIS_DETERMINISTIC,
                          NULL, ALL(DIGEST), ALL(out), &len),
              SECRET);
    }
    return true;
}

static bool agreement(const ovalis_curve *curve, const ovalis_scheme *scheme) {
    const ovalis_random random = {replay, (void *)SECRET};
    ovalis_private_key key, other;
    ovalis_public_key peer;
    uint8_t shared[SECRET_BYTES], out[160];
    size_t len;
    CLEAN(ovalis_private_key_from_bytes(&key, curve, 0, ALL(SECRET)), SECRET);
    CLEAN(ovalis_private_key_from_bytes(&other, curve, 0, ALL(OURS)), OURS);
    CLEAN(ovalis_public_key_from_private_key(&peer, &other), OURS);
    CLEAN(ovalis_derive(&key, &peer, ALL(shared), &len), shared);
    CLEAN(ovalis_derive_cofactor(&key, &peer, ALL(shared), &len), shared);
    // The ephemeral key is SECRET, so the shared secret is the same again.
    CLEAN(ovalis_encrypt(&peer, scheme, NULL, 0, &random, ALL(DIGEST), ALL(out), &len), shared);
    CLEAN(ovalis_decrypt(&other, scheme, NULL, out, len, ALL(out), &len), shared);
    if (!is_gone(OURS) || !is_gone(DIGEST))
        return false;
    if (curve == ovalis_curve_p256()) {
        CLEAN(ovalis_derive_mqv(&key, &other, &peer, &peer, ALL(shared), &len), shared);
    }
    return true;
}

static bool points(void) {
    ovalis_point point, other;
    uint8_t out[65];
    size_t len;
    CLEAN(ovalis_point_mul_generator(&point, ovalis_curve_p256(), ALL(SECRET)), PUBLIC + 1);
    CLEAN(ovalis_point_from_bytes(&point, ovalis_curve_p256(), ALL(THEIRS)), SECRET);
    CLEAN(ovalis_point_mul(&point, &point, ALL(OURS)), SHARED);
    CLEAN(ovalis_point_neg(&other, &point), SHARED);
    CLEAN(ovalis_point_add(&other, &other, &point), SHARED);
    CLEAN(ovalis_point_to_bytes(&point, 0, ALL(out), &len), SHARED);
    return ovalis_point_equals(&point, &point) && is_gone(SHARED);
}

__attribute__((noinline)) static void plant(void) {
    volatile uint8_t copy[SECRET_BYTES];
    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = SECRET[i];
}

bool run(void) {
    if (!keys(ovalis_curve_p256()) || !keys(ovalis_curve_ed25519()) ||
        !keys(ovalis_curve_curve25519()) ||
        !agreement(ovalis_curve_p256(), ovalis_scheme_suci_b()) ||
        !agreement(ovalis_curve_curve25519(), ovalis_scheme_suci_a()) || !points())
        return false;
    plant();
    return !is_gone(SECRET);
}
