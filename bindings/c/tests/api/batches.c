// Each item of a batch gets what the single call gives it.
#include "check.h"

// More than two chunks. Each kind of key has enough items in a row to fill the lanes.
enum { ITEMS = 70, RUN = 10 };

static ovalis_private_key keys[ITEMS];
static ovalis_public_key halves[ITEMS];

static void make_keys(void) {
    const ovalis_curve *hardened;
    buffer storage, table, ours, theirs;
    OUTPUT(storage, ovalis_curve_harden, &hardened, ovalis_curve_p256(), 0, ovalis_random_os());
    const ovalis_curve *curves[ITEMS / RUN] = {ovalis_curve_p256(),       ovalis_curve_ed25519(),
                                               ovalis_curve_curve25519(), ovalis_curve_secp256k1(),
                                               ovalis_curve_k233(),       hardened,
                                               ovalis_curve_p256()};
    for (size_t i = 0; i < ITEMS; i++)
        keys[i] = new_key(curves[i / RUN]);
    ovalis_private_key_wipe(keys + 3);
    keys[4] = private_key(ovalis_curve_secp160r1(), "c0ffee");
    GIVES(OVALIS_EMPTY, ovalis_public_key_batch(halves, keys, ITEMS));
    CHECK(storage.len > 0 && ovalis_public_key_curve(halves + 3) == NULL);
    for (size_t i = 0; i < ITEMS; i++) {
        if (i == 3)
            continue;
        ovalis_public_key alone = public_half(keys + i);
        OUTPUT(ours, ovalis_public_key_to_bytes, halves + i, 0);
        OUTPUT(theirs, ovalis_public_key_to_bytes, &alone, 0);
        CHECK(same(ours, theirs));
    }
    for (size_t i = ITEMS - 3; i < ITEMS; i++) {
        OUTPUT(table, ovalis_public_key_prepare, halves + i, 0);
        CHECK(table.len > 0);
    }
}

static void check_signatures(const ovalis_hash *hash, const ovalis_signature_format *format,
                             uint32_t flags) {
    bool is_prehashed = flags & OVALIS_PREHASHED;
    uint32_t own = flags & ~(uint32_t)OVALIS_PREHASHED;
    ovalis_sign_item made[ITEMS];
    ovalis_verify_item checks[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        // One message is too long for EdDSA's lanes, and two buffers are too short.
        buffer message = room(is_prehashed ? 64
                              : i == 15    ? 600
                                           : i),
               out = room(i % 11 == 6 ? 63 : 80);
        memset(message.data, 0x80 + (int)i, message.len);
        made[i] = (ovalis_sign_item){i == 7 ? NULL : keys + i, view(message), IN(out), 9, 0};
    }
    GIVES(OVALIS_EMPTY,
          ovalis_sign_batch(made, ITEMS, hash, format, flags | OVALIS_DETERMINISTIC, NULL));
    for (size_t i = 0; i < ITEMS; i++) {
        ovalis_sign_item *item = made + i;
        buffer out = room(item->out_size);
        GIVES(item->status, (is_prehashed ? ovalis_sign_prehashed : ovalis_sign)(
                                item->key, hash, format, own | OVALIS_DETERMINISTIC, NULL,
                                IN(item->message), IN(out), &out.len));
        CHECK(out.len == item->out_len);
        out.len = item->status == OVALIS_OK ? out.len : 0;
        CHECK(same(out, (buffer){item->out, out.len}));
        item->out[40] ^= i % 4 == 1;
        checks[i] =
            (ovalis_verify_item){halves + i, item->message, {item->out, out.len}, OVALIS_OK};
    }

    size_t valid = 0;
    GIVES(OVALIS_INVALID_SIGNATURE,
          ovalis_verify_batch(checks, ITEMS, hash, ovalis_signature_any(), flags));
    for (ovalis_verify_item *item = checks; item < checks + ITEMS; item++) {
        GIVES(item->status, (is_prehashed ? ovalis_verify_prehashed_with : ovalis_verify)(
                                item->key, hash, ovalis_signature_any(), own, IN(item->message),
                                IN(item->signature)));
        valid += item->status == OVALIS_OK;
    }
    CHECK(valid > 30);
    GIVES(OVALIS_NULL_POINTER, ovalis_verify_batch(checks, ITEMS, NULL, format, flags));
    CHECK(checks[0].status == OVALIS_NULL_POINTER);

    // Hedged nonces.
    OK(ovalis_sign_batch(made, 3, hash, format, flags, ovalis_random_os()));
    for (size_t i = 0; i < 3; i++)
        checks[i].signature.len = made[i].out_len;
    OK(ovalis_verify_batch(checks, 3, hash, format, flags));
    GIVES(OVALIS_NULL_POINTER, ovalis_sign_batch(made, 3, hash, format, flags, NULL));
}

static void check_agreement(void) {
    ovalis_derive_item items[ITEMS];
    size_t agreed = 0;
    // The last key of each run has a peer on the next curve.
    for (size_t i = 0; i < ITEMS; i++)
        items[i] = (ovalis_derive_item){
            keys + i, halves + (i + 1) % ITEMS, room(32).data, i == 6 ? 31 : 32, 9, 0};
    GIVES(OVALIS_EMPTY, ovalis_derive_batch(items, ITEMS));
    for (ovalis_derive_item *item = items; item < items + ITEMS; item++) {
        buffer out = room(item->out_size);
        GIVES(item->status, ovalis_derive(item->key, item->peer, IN(out), &out.len));
        CHECK(out.len == item->out_len);
        if (item->status == OVALIS_OK) {
            CHECK(same(out, (buffer){item->out, out.len}));
            agreed++;
        }
    }
    CHECK(agreed > 45);
}

void test_batches(void) {
    make_keys();
    check_signatures(ovalis_hash_default(), ovalis_signature_der(), 0);
    check_signatures(ovalis_hash_sha512(), ovalis_signature_raw(), OVALIS_PREHASHED);
    check_agreement();
    OK(ovalis_derive_batch(NULL, 0));
    GIVES(OVALIS_NULL_POINTER, ovalis_derive_batch(NULL, 1));
}
