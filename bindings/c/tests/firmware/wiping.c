// After each call on a secret, no word of it is left below the stack pointer.
#include "firmware.h"

enum { SECRET_BYTES = 32, SEARCHED_BYTES = 16 * 1024 };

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

// The call succeeds, and leaves nothing of SECRET or of `result`. If not, it prints its line.
#define CLEAN(call, result)                                                                        \
    if (!OK(call) || !is_gone(SECRET) || !is_gone(result))                                         \
    return say(__LINE__), false

static int replay(void *context, uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i++)
        out[i] = ((const uint8_t *)context)[i % SECRET_BYTES];
    return 0;
}

static bool keys(const ovalis_curve *curve, bool signs) {
    const ovalis_random random = {replay, (void *)SECRET};
    ovalis_private_key key;
    ovalis_public_key half;
    uint8_t out[64];
    size_t len;
    CLEAN(ovalis_private_key_generate(&key, curve, 0, &random), SECRET);
    CLEAN(ovalis_private_key_from_bytes(&key, curve, 0, ALL(SECRET)), SECRET);
    CLEAN(ovalis_private_key_to_bytes(&key, ALL(out), &len), SECRET);
    CLEAN(ovalis_public_key_from_private_key(&half, &key), SECRET);
    if (signs) {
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
    if (ovalis_curve_field_bits(curve) == 256) {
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

static bool hashes(void) {
    const ovalis_hash *hashes[] = {ovalis_hash_sha256(), ovalis_hash_sha512(),
                                   ovalis_hash_sha3_256()};
    for (const ovalis_hash **hash = hashes; hash < hashes + 3; hash++) {
        ovalis_hmac hmac;
        uint8_t out[OVALIS_MAX_DIGEST_BYTES], padded[SECRET_BYTES];
        size_t len;
        for (size_t i = 0; i < sizeof padded; i++)
            padded[i] = SECRET[i] ^ 0x36;
        CLEAN(ovalis_digest(*hash, ALL(SECRET), ALL(out), &len), out);
        CLEAN(ovalis_hmac_start(&hmac, *hash, ALL(SECRET)), padded);
        for (int i = 0; i < 5; i++) {
            CLEAN(ovalis_hmac_update(&hmac, ALL(SECRET)), SECRET);
        }
        CLEAN(ovalis_hmac_finish(&hmac, ALL(out), &len), out);
        CLEAN(ovalis_kdf(OVALIS_KDF_HKDF, *hash, 0, ALL(SECRET), NULL, 0, NULL, 0, ALL(out)), out);
    }
    return true;
}

static bool scalars(void) {
    ovalis_scalar a, b;
    uint8_t out[SECRET_BYTES];
    size_t len;
    CLEAN(ovalis_scalar_from_bytes(&a, ovalis_curve_p256(), ALL(SECRET)), SECRET);
    CLEAN(ovalis_scalar_reduce(&b, ovalis_curve_p256(), ALL(OURS)), OURS);
    CLEAN(ovalis_scalar_mul(&a, &a, &b), OURS);
    CLEAN(ovalis_scalar_invert(&b, &b), OURS);
    CLEAN(ovalis_scalar_mul(&a, &a, &b), SECRET);
    CLEAN(ovalis_scalar_to_bytes(&a, ALL(out), &len), SECRET);
    return same(out, len, ALL(SECRET));
}

static bool hardened(const ovalis_curve *base, const ovalis_scheme *scheme,
                     const ovalis_random *random) {
    const ovalis_curve *curve;
    uint8_t storage[OVALIS_HARDENED_STORAGE_BYTES];
    size_t len;
    return OK(ovalis_curve_harden(&curve, base, 0, random, ALL(storage), &len)) &&
           keys(curve, base != ovalis_curve_curve25519()) && (!scheme || agreement(curve, scheme));
}

static int broken(void *context, uint8_t *out, size_t len) {
    return (void)context, (void)out, len > 0;
}

// A library for chosen curves keeps X25519's setting apart from the curve.
static bool encryption_is_hardened(const ovalis_random *random) {
    const ovalis_curve *curve;
    ovalis_public_key key;
    uint8_t storage[OVALIS_HARDENED_STORAGE_BYTES], out[160];
    size_t len;
    return OK(ovalis_curve_harden(&curve, ovalis_curve_curve25519(), 0,
                                  &(ovalis_random){broken, NULL}, ALL(storage), &len)) &&
           OK(ovalis_public_key_from_bytes(&key, curve, ALL(DIGEST))) &&
           ovalis_encrypt(&key, ovalis_scheme_suci_a(), NULL, 0, random, ALL(DIGEST), ALL(out),
                          &len) == OVALIS_RANDOMNESS;
}

// The key's file ends in 1/q modulo p, which the key holds.
static bool rsa(const ovalis_random *random) {
    const ovalis_hash *hash = ovalis_hash_sha256();
    ovalis_rsa_private_key key;
    ovalis_rsa_public_key half;
    uint8_t der[640], block[128];
    size_t der_len, len;
    if (!OK(ovalis_rsa_private_key_generate(&key, sizeof key, 1024, OVALIS_LEGACY, random)) ||
        !OK(ovalis_rsa_private_key_to_der(&key, ALL(der), &der_len)))
        return false;
    const uint8_t *part = der + der_len - SECRET_BYTES;
    CLEAN(OVALIS_OK, part);
    CLEAN(ovalis_rsa_private_key_from_der(&key, sizeof key, OVALIS_LEGACY, der, der_len), part);
    CLEAN(ovalis_rsa_public_key_from_private_key(&half, sizeof half, &key), part);
    CLEAN(ovalis_rsa_sign_prehashed(&key, hash, 0, OVALIS_DEFAULT_SALT, random, ALL(DIGEST),
                                    ALL(block), &len),
          part);
    CLEAN(ovalis_rsa_verify_prehashed(&half, hash, OVALIS_LEGACY, OVALIS_DEFAULT_SALT, ALL(DIGEST),
                                      ALL(block)),
          part);
    CLEAN(ovalis_rsa_encrypt(&half, hash, NULL, NULL, 0, OVALIS_LEGACY, random, ALL(SECRET),
                             ALL(block), &len),
          SECRET);
    CLEAN(ovalis_rsa_decrypt(&key, hash, NULL, NULL, 0, random, ALL(block), ALL(block), &len),
          part);
    return same(block, len, ALL(SECRET));
}

// The noise is OURS at first, and then a count.
static int noise(void *count, uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i++)
        out[i] = i < SECRET_BYTES ? OURS[i] : (uint8_t)++ * (size_t *)count;
    return 0;
}

static bool with_randomness(void) {
    size_t count = 0;
    ovalis_drbg drbg;
    uint8_t out[SECRET_BYTES];
    const ovalis_random source = {noise, &count}, random = {ovalis_drbg_fill, &drbg};
    const ovalis_seeding seeding = {sizeof seeding, &source, 64, 0, {0}};
    CLEAN(ovalis_drbg_start_hmac(&drbg, ovalis_hash_sha256(), 0, &seeding), OURS);
    CLEAN(ovalis_drbg_generate(&drbg, NULL, 0, ALL(out)), out);
    return hardened(ovalis_curve_p256(), ovalis_scheme_suci_b(), &random) &&
           hardened(ovalis_curve_curve25519(), ovalis_scheme_suci_a(), &random) &&
           hardened(ovalis_curve_ed25519(), NULL, &random) && encryption_is_hardened(&random) &&
           rsa(&random);
}

__attribute__((noinline)) static void plant(void) {
    volatile uint8_t copy[SECRET_BYTES];
    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = SECRET[i];
}

bool run(void) {
    if (!keys(ovalis_curve_p256(), true) || !keys(ovalis_curve_ed25519(), true) ||
        !keys(ovalis_curve_curve25519(), false) ||
        !agreement(ovalis_curve_p256(), ovalis_scheme_suci_b()) ||
        !agreement(ovalis_curve_curve25519(), ovalis_scheme_suci_a()) || !points() || !hashes() ||
        !scalars() || !with_randomness())
        return false;
    plant();
    return !is_gone(SECRET);
}
