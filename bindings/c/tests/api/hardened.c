// A hardened curve gives the plain one's results, and nothing without its randomness.
#include "check.h"

typedef struct {
    size_t drawn;
    bool is_broken;
} source;

static int draw(void *context, uint8_t *out, size_t len) {
    source *s = context;
    s->drawn += len;
    return s->is_broken ? -1 : ovalis_random_os()->fill(NULL, out, len);
}

static const ovalis_curve *harden(const ovalis_curve *base, uint32_t flags, source *s) {
    const ovalis_curve *curve;
    buffer storage;
    OUTPUT(storage, ovalis_curve_harden, &curve, base, flags, &(ovalis_random){draw, s});
    CHECK(storage.len <= OVALIS_HARDENED_STORAGE_BYTES);
    return curve;
}

static const char SECRET[] = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

// Signs, or agrees with the key's own public half.
static ovalis_status use(const ovalis_private_key *key, const ovalis_public_key *peer, bool signs,
                         buffer *out) {
    *out = room(OVALIS_MAX_SIGNATURE_BYTES);
    return signs ? ovalis_sign(key, ovalis_hash_default(), ovalis_signature_raw(),
                               OVALIS_DETERMINISTIC, NULL, NULL, 0, IN(*out), &out->len)
                 : ovalis_derive(key, peer, IN(*out), &out->len);
}

// Gives the number of random bytes that the operation draws.
static size_t check_operation(const ovalis_curve *base, uint32_t flags, bool signs) {
    source s = {0};
    ovalis_private_key plain = private_key(base, SECRET),
                       key = private_key(harden(base, flags, &s), SECRET);
    ovalis_public_key peer = public_half(&plain), half = public_half(&key);
    buffer expected, made;
    OUTPUT(expected, ovalis_public_key_to_bytes, &peer, 0);
    OUTPUT(made, ovalis_public_key_to_bytes, &half, 0);
    CHECK(same(made, expected) && s.drawn > 0);

    s.drawn = 0;
    OK(use(&plain, &half, signs, &expected));
    CHECK(s.drawn == 0);
    OK(use(&key, &peer, signs, &made));
    CHECK(same(made, expected));
    size_t drawn = s.drawn;
    s.is_broken = true;
    GIVES(OVALIS_RANDOMNESS, use(&key, &peer, signs, &made));
    CHECK(made.len == 0);
    return drawn;
}

void test_hardened(void) {
    // Keys for numsp256t1 are on another curve, which must be hardened too.
    const ovalis_curve *curves[] = {ovalis_curve_p256(), ovalis_curve_k283(),
                                    ovalis_curve_numsp256t1()};
    for (size_t i = 0; i < COUNT(curves); i++)
        for (int signs = 0; signs < 2; signs++)
            CHECK(check_operation(curves[i], 0, signs) ==
                  2 * check_operation(curves[i], OVALIS_BLINDING_ONLY, signs));
    check_operation(ovalis_curve_ed25519(), 0, true);
    check_operation(ovalis_curve_curve25519(), 0, false);

    // The setting outlasts a table, and reaches points and encryption.
    source s = {0};
    const ovalis_curve *curve;
    buffer table, out = room(200);
    OUTPUT(table, ovalis_curve_prepare, &curve, harden(ovalis_curve_p256(), 0, &s),
           OVALIS_SMALL_TABLE);
    check_p256(curve);
    ovalis_private_key key = new_key(curve);
    ovalis_public_key half = public_half(&key);
    ovalis_point point;
    size_t len;
    s.is_broken = true;
    GIVES(OVALIS_RANDOMNESS, ovalis_point_mul_generator(&point, curve, table.data, 1));
    GIVES(OVALIS_RANDOMNESS, ovalis_encrypt(&half, ovalis_scheme_hpke(), NULL, 0,
                                            ovalis_random_os(), NULL, 0, IN(out), &len));
    GIVES(OVALIS_NULL_POINTER, ovalis_curve_harden(&curve, curve, 0, NULL, IN(out), &len));
}
