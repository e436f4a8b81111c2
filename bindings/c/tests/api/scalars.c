// The answers, modulo P-256's order, are from Python's integers.
#include "check.h"

static void check_value(const ovalis_scalar *scalar, const char *digits) {
    buffer bytes;
    OUTPUT(bytes, ovalis_scalar_to_bytes, scalar);
    CHECK(same(bytes, hex(digits)));
}

static void check_arithmetic(void) {
    const ovalis_curve *curve = ovalis_curve_p256();
    buffer wide = hex("1f40fc92da241694750979ee6cf582f2d5d7d28e18335de05abc54d0560e0f53"
                      "02860c652bf08d560252aa5e74210546f369fbbbce8c12cfc7957b2652fe9a75"),
           narrow = hex("ffffffff00000000fffffffffffffffbbce6faada7179e84f3b9cac2fc632551"), order;
    ovalis_scalar a, b, c;
    OK(ovalis_scalar_reduce(&a, curve, IN(wide)));
    OK(ovalis_scalar_from_bytes(&b, curve, IN(narrow)));
    OK(ovalis_scalar_add(&c, &a, &b));
    check_value(&c, "48aba6abfba7db53b39f2b15fa37a3440223d7098ea08a943e4feb6282ebc004");
    OK(ovalis_scalar_sub(&c, &a, &b));
    check_value(&c, "48aba6abfba7db53b39f2b15fa37a34c0223d7098ea08a943e4feb6282ebc004");
    OK(ovalis_scalar_mul(&a, &a, &b));
    check_value(&a, "d3b00322fd717399935f232c4563643e58bb6fdeb9ccd56d459d9a7f44e92548");
    OK(ovalis_scalar_invert(&a, &a));
    OK(ovalis_scalar_neg(&a, &a));
    check_value(&a, "3ebd3d55dcdf5b3c313cc836932c949f483e9b5b87120471b8ba4d69212e9a6b");
    CHECK(ovalis_scalar_equals(&a, &a) && !ovalis_scalar_equals(&a, &b) &&
          !ovalis_scalar_equals(&a, NULL));

    OUTPUT(order, ovalis_curve_order, curve);
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_scalar_from_bytes(&c, curve, IN(order)));
    GIVES(OVALIS_EMPTY, ovalis_scalar_add(&c, &a, &c));
    OK(ovalis_scalar_random(&c, ovalis_curve_secp256k1(), ovalis_random_os()));
    GIVES(OVALIS_CURVE_MISMATCH, ovalis_scalar_mul(&c, &a, &c));
    ovalis_scalar_wipe(&a);
    GIVES(OVALIS_EMPTY, ovalis_scalar_neg(&c, &a));
}

// Schnorr's proof that one knows the x of xG: (k + cx)G = kG + c(xG).
static void check_proof(const ovalis_curve *curve) {
    ovalis_scalar x, k, c, response;
    ovalis_point key, commitment, left, right;
    ovalis_scalar *drawn[] = {&x, &k, &c};
    for (size_t i = 0; i < COUNT(drawn); i++)
        OK(ovalis_scalar_random(drawn[i], curve, ovalis_random_os()));
    OK(ovalis_point_mul_generator_scalar(&key, &x));
    OK(ovalis_point_mul_generator_scalar(&commitment, &k));
    OK(ovalis_scalar_mul(&response, &c, &x));
    OK(ovalis_scalar_add(&response, &response, &k));
    OK(ovalis_point_mul_generator_scalar(&left, &response));
    OK(ovalis_point_mul_scalar(&right, &key, &c));
    CHECK(!ovalis_point_equals(&left, &right));
    OK(ovalis_point_add(&right, &right, &commitment));
    CHECK(ovalis_point_equals(&left, &right));
}

void test_scalars(void) {
    check_arithmetic();
    check_proof(ovalis_curve_brainpool_p256r1());
    check_proof(ovalis_curve_ed25519());

    // On a binary curve (0, sqrt b) has order 2.
    ovalis_scalar k;
    ovalis_point point;
    buffer outside = hex("02000000000000000000000000000000000000000000");
    OK(ovalis_scalar_random(&k, ovalis_curve_k163(), ovalis_random_os()));
    OK(ovalis_point_from_bytes(&point, ovalis_curve_k163(), IN(outside)));
    GIVES(OVALIS_INVALID_POINT, ovalis_point_mul_scalar(&point, &point, &k));
}
