#include "check.h"

#define REFUSED(call) GIVES(OVALIS_NULL_POINTER, call)

// Each pointer of each function in turn. OUTPUT does the same for `out` and `out_len`.
static void null_pointers(void) {
    const ovalis_curve *curve = ovalis_curve_p256(), *new_curve;
    const ovalis_hash *hash = ovalis_hash_sha256(), *new_hash;
    const ovalis_scheme *scheme = ovalis_scheme_modern(), *new_scheme;
    const ovalis_signature_format *raw = ovalis_signature_raw();
    const ovalis_random *os = ovalis_random_os();
    ovalis_private_key key = new_key(curve), new_private;
    ovalis_public_key half = public_half(&key), new_public;
    ovalis_point point, new_point;
    ovalis_inputs inputs = {.size = sizeof inputs};
    buffer in = text("thirty-two bytes, for any digest"), out = room(8192);
    size_t len;
    OK(ovalis_point_from_public_key(&point, &half));
    ovalis_parameters numbers = {sizeof numbers, view(in), view(in), view(in), view(in), view(in)};

// The call is made `count` times, and P(i, pointer) is NULL the i-th time.
#define EACH(count, call)                                                                          \
    for (int turn = 0; turn < (count); turn++)                                                     \
    REFUSED(call)
#define P(index, pointer) (turn == (index) ? NULL : (pointer))
#define B(index) P(index, in.data), in.len
#define OUT IN(out), &len
    EACH(2, ovalis_curve_named(P(0, &new_curve), P(1, "P-256")));
    EACH(2, ovalis_hash_named(P(0, &new_hash), P(1, "sha256")));
    EACH(2, ovalis_scheme_named(P(0, &new_scheme), P(1, "modern")));
    EACH(1, ovalis_curve_order(P(0, curve), OUT));
    EACH(2, ovalis_curve_from_parameters(P(0, &new_curve), P(1, &numbers), 0, OUT));
    EACH(2, ovalis_curve_prepare(P(0, &new_curve), P(1, curve), 0, OUT));
    EACH(3, ovalis_curve_over(P(0, &new_curve), P(1, curve), NULL, OUT));
    EACH(2, ovalis_curve_load(P(0, &new_curve), B(1), OUT));
    EACH(3, ovalis_private_key_generate(P(0, &new_private), P(1, curve), 0, P(2, os)));
    EACH(3, ovalis_private_key_from_bytes(P(0, &new_private), P(1, curve), 0, B(2)));
    EACH(3, ovalis_private_key_load(P(0, &new_private), curve, 0, B(1), B(2)));
    EACH(1, ovalis_private_key_to_bytes(P(0, &key), OUT));
    EACH(3, ovalis_private_key_encode(P(0, &key), P(1, "pem"), 0, B(2), OUT));
    EACH(2, ovalis_public_key_from_private_key(P(0, &new_public), P(1, &key)));
    EACH(3, ovalis_public_key_from_bytes(P(0, &new_public), P(1, curve), B(2)));
    EACH(3, ovalis_public_key_from_sec1_uncompressed(P(0, &new_public), P(1, curve), B(2)));
    EACH(2, ovalis_public_key_load(P(0, &new_public), curve, B(1)));
    EACH(1, ovalis_public_key_to_bytes(P(0, &half), 0, OUT));
    EACH(2, ovalis_public_key_encode(P(0, &half), P(1, "pem"), 0, OUT));
    EACH(1, ovalis_public_key_prepare(P(0, &half), 0, OUT));
    EACH(5, ovalis_sign(P(0, &key), P(1, hash), P(2, raw), 0, P(3, os), B(4), OUT));
    EACH(5, ovalis_sign_prehashed(P(0, &key), P(1, hash), P(2, raw), 0, P(3, os), B(4), OUT));
    EACH(4, ovalis_hazmat_sign_with_k(P(0, &key), P(1, raw), B(2), B(3), OUT));
    EACH(5, ovalis_verify(P(0, &half), P(1, hash), P(2, raw), 0, B(3), B(4)));
    EACH(4, ovalis_verify_prehashed(P(0, &half), P(1, raw), 0, B(2), B(3)));
    EACH(2, ovalis_derive(P(0, &key), P(1, &half), OUT));
    EACH(2, ovalis_derive_cofactor(P(0, &key), P(1, &half), OUT));
    EACH(4, ovalis_derive_mqv(P(0, &key), P(1, &key), P(2, &half), P(3, &half), OUT));
    EACH(4, ovalis_encrypt(P(0, &half), P(1, scheme), &inputs, 0, P(2, os), B(3), OUT));
    EACH(3, ovalis_decrypt(P(0, &key), P(1, scheme), &inputs, B(2), OUT));
    EACH(3, ovalis_point_from_bytes(P(0, &new_point), P(1, curve), B(2)));
    EACH(2, ovalis_point_from_public_key(P(0, &new_point), P(1, &half)));
    EACH(1, ovalis_point_to_bytes(P(0, &point), 0, OUT));
    EACH(3, ovalis_point_mul_generator(P(0, &new_point), P(1, curve), B(2)));
    EACH(3, ovalis_point_mul(P(0, &new_point), P(1, &point), B(2)));
    EACH(3, ovalis_point_add(P(0, &new_point), P(1, &point), P(2, &point)));
    EACH(2, ovalis_point_neg(P(0, &new_point), P(1, &point)));

    numbers.order.data = inputs.info.data = NULL;
    inputs.info.len = 1;
    REFUSED(ovalis_curve_from_parameters(&new_curve, &numbers, 0, OUT));
    REFUSED(ovalis_decrypt(&key, scheme, &inputs, IN(in), OUT));
    REFUSED(ovalis_private_key_generate(&new_private, curve, 0, &(ovalis_random){0}));

    CHECK(!ovalis_curve_name(NULL) && !ovalis_curve_field_bits(NULL) &&
          !ovalis_curve_strength(NULL));
    CHECK(!ovalis_private_key_curve(NULL) && !ovalis_public_key_curve(NULL));
    CHECK(!ovalis_point_curve(NULL) && !ovalis_point_equals(&point, NULL));
    ovalis_private_key_wipe(NULL);
    ovalis_point_wipe(NULL);
    ovalis_wipe(NULL, 1);
}

static bool is_zero(const void *start, size_t len) {
    const uint8_t *bytes = start;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, len - 1) == 0;
}

static void wrong_values(void) {
    const ovalis_curve *curve = ovalis_curve_p256(), *found;
    const ovalis_hash *hash = ovalis_hash_default();
    const ovalis_signature_format *raw = ovalis_signature_raw();
    const ovalis_random *os = ovalis_random_os();
    ovalis_private_key key = new_key(curve), agreer = new_key(ovalis_curve_curve25519()),
                       signer = new_key(ovalis_curve_ed25519());
    ovalis_public_key half = public_half(&key), verifier = public_half(&signer);
    buffer in = text("input"), out = room(256), order, point;
    size_t len;

    GIVES(OVALIS_UNKNOWN_NAME, ovalis_curve_named(&found, "P-257"));
    GIVES(OVALIS_UNKNOWN_NAME, ovalis_curve_named(&found, "\xff"));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_sign(&key, hash, raw, OVALIS_COMPRESSED, os, IN(in), OUT));
    GIVES(OVALIS_INVALID_PARAMETER,
          ovalis_sign(&key, hash, ovalis_signature_any(), 0, os, IN(in), OUT));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_sign(&key, hash, raw, 0, os, in.data, (size_t)-1, OUT));
    GIVES(OVALIS_LEGACY_REQUIRED, ovalis_sign(&key, ovalis_hash_sha1(), raw, 0, os, IN(in), OUT));
    GIVES(OVALIS_RANDOMNESS,
          ovalis_sign(&key, hash, raw, 0, &(ovalis_random){replay, &in}, IN(in), OUT));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_sign(&agreer, hash, raw, 0, os, IN(in), OUT));
    GIVES(OVALIS_UNSUITABLE_KEY, ovalis_derive(&signer, &verifier, OUT));
    GIVES(OVALIS_CURVE_MISMATCH, ovalis_derive(&agreer, &half, OUT));
    GIVES(OVALIS_EMPTY, ovalis_derive(&key, (const ovalis_public_key *)&key, OUT));
    GIVES(OVALIS_LEGACY_REQUIRED, ovalis_private_key_generate(&agreer, ovalis_curve_p192(), 0, os));
    GIVES(OVALIS_INVALID_PRIVATE_KEY,
          ovalis_private_key_from_bytes(&agreer, ovalis_curve_ed448(), 0, IN(in)));

    // A failure leaves no old key behind.
    OUTPUT(point, ovalis_public_key_to_bytes, &half, 0);
    point.data[64] ^= 1;
    GIVES(OVALIS_INVALID_POINT, ovalis_public_key_from_sec1_uncompressed(&half, curve, IN(point)));
    GIVES(OVALIS_EMPTY, ovalis_derive(&key, &half, OUT));
    OUTPUT(order, ovalis_curve_order, curve);
    GIVES(OVALIS_INVALID_PRIVATE_KEY, ovalis_private_key_from_bytes(&key, curve, 0, IN(order)));
    CHECK(is_zero(&key, sizeof key));

    ovalis_private_key_wipe(&signer);
    ovalis_wipe(IN(order));
    CHECK(is_zero(&signer, sizeof signer) && is_zero(IN(order)));
    GIVES(OVALIS_EMPTY, ovalis_sign(&signer, hash, raw, 0, os, IN(in), OUT));
    CHECK(strcmp(ovalis_last_error_text(), ovalis_status_text(OVALIS_EMPTY)) == 0);
    OK(ovalis_curve_named(&found, "P-256"));
    CHECK(strcmp(ovalis_last_error_text(), "") == 0);
    CHECK(strcmp(ovalis_status_text(-1), "unknown status") == 0);
}

// Programs that are already compiled depend on these.
_Static_assert(sizeof(ovalis_private_key) == 11264 && sizeof(ovalis_public_key) == 2432 &&
                   sizeof(ovalis_point) == 320,
               "other sizes need another soname");

void test_misuse(void) {
    null_pointers();
    wrong_values();
}
