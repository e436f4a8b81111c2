#include "check.h"

#define P "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff"
#define A "ffffffff00000001000000000000000000000000fffffffffffffffffffffffc"
#define B "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"
#define N "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"

static ovalis_parameters parameters(const char *modulus, const char *a, const char *b,
                                    const char *generator, const char *order) {
    return (ovalis_parameters){
        sizeof(ovalis_parameters), view(hex(modulus)), view(hex(a)), view(hex(b)),
        view(hex(generator)),      view(hex(order))};
}

// With a published public key as its generator a curve is in no catalogue, and the other side's
// private key gives the published shared point.
static void check_moved(const ovalis_curve *curve, const char *secret, const char *shared_x) {
    ovalis_private_key key = private_key(curve, secret);
    ovalis_public_key half = public_half(&key);
    buffer point, x = hex(shared_x), signature;
    CHECK(ovalis_curve_name(curve) == NULL);
    OUTPUT(point, ovalis_public_key_to_bytes, &half, OVALIS_COMPRESSED);
    CHECK(same((buffer){point.data + 1, point.len - 1}, x));
    OUTPUT(signature, ovalis_sign, &key, ovalis_hash_default(), ovalis_signature_der(), 0,
           ovalis_random_os(), IN(x));
    OK(ovalis_verify(&half, ovalis_hash_default(), ovalis_signature_der(), 0, IN(x),
                     IN(signature)));
}

// RFC 5903, 8.1.
static void prime_curve(void) {
    const char *secret = "c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433";
    const char *shared = "d6840f6b42f6edafd13116e0e12565202fef8e9ece7dce03812464d04b9442de";
    ovalis_parameters moved =
        parameters(P, A, B,
                   "04d12dfb5289c8d4f81208b70270398c342296970a0bccb74c736fc7554494bf"
                   "6356fbf3ca366cc23e8157854c13c58d6aac23f046ada30f8353e74f33039872"
                   "ab",
                   N);
    const ovalis_curve *curve, *prepared;
    buffer storage, table;
    size_t len;
    OUTPUT(storage, ovalis_curve_from_parameters, &curve, &moved, 0);
    CHECK(storage.len <= OVALIS_CURVE_STORAGE_BYTES && ovalis_curve_strength(curve) == 128);
    check_moved(curve, secret, shared);
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_curve_prepare(&prepared, curve, 0, IN(storage), &len));
    OUTPUT(table, ovalis_curve_prepare, &prepared, curve, OVALIS_SMALL_TABLE);
    CHECK(table.len > 2560 && table.len < 3072);
    check_moved(prepared, secret, shared);

    // Keys on a curve and on its prepared form go together, and keys on P-256 itself do not.
    ovalis_private_key key = new_key(curve), other = new_key(prepared),
                       stranger = new_key(ovalis_curve_p256());
    ovalis_public_key peer = public_half(&other);
    OK(ovalis_derive(&key, &peer, room(32).data, 32, &len));
    GIVES(OVALIS_CURVE_MISMATCH, ovalis_derive(&stranger, &peer, room(32).data, 32, &len));

    moved.order = view(hex(A));
    GIVES(OVALIS_INVALID_CURVE, ovalis_curve_from_parameters(&curve, &moved, 0, IN(storage), &len));
    CHECK(curve == NULL && strstr(ovalis_last_error_text(), "the order is not an odd prime"));

    ovalis_parameters known = parameters(
        P, A, B, "036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296", N);
    OK(ovalis_curve_from_parameters(&curve, &known, 0, IN(storage), &len));
    CHECK(curve == ovalis_curve_p256());
}

// GEC 2's ECDH on sect163k1.
static void binary_curve(void) {
    ovalis_parameters moved =
        parameters("0800000000000000000000000000000000000000c9", "01", "01",
                   "04072783faab9549002b4f13140b88132d1c75b3886c05a976794ea79a4de26e"
                   "2e19418f097942c08641c7",
                   "04000000000000000000020108a2e0cc0d99f8a5ef");
    const ovalis_curve *curve;
    buffer storage = room(OVALIS_CURVE_STORAGE_BYTES);
    size_t len;
    GIVES(OVALIS_INVALID_CURVE, ovalis_curve_from_parameters(&curve, &moved, 0, IN(storage), &len));
    OK(ovalis_curve_from_parameters(&curve, &moved, OVALIS_BINARY, IN(storage), &len));
    check_moved(curve, "03a41434aa99c2ef40c8495b2ed9739cb2155a1e0d",
                "0357c3dcd1df3e27bd8885170ee4975b5081da7fa7");
}

void test_curves(void) {
    CHECK(curve_named("nistp256") == ovalis_curve_p256());
    CHECK(curve_named("1.2.840.10045.3.1.7") == ovalis_curve_secp256r1());
    CHECK(strcmp(ovalis_curve_name(ovalis_curve_k233()), "sect233k1") == 0);
    CHECK(ovalis_curve_field_bits(ovalis_curve_p521()) == 521);
    buffer order;
    OUTPUT(order, ovalis_curve_order, ovalis_curve_p256());
    CHECK(same(order, hex(N)));
    prime_curve();
    binary_curve();
}
