#include "check.h"

static bool is(const ovalis_point *point, const char *digits) {
    buffer bytes;
    OUTPUT(bytes, ovalis_point_to_bytes, point, 0);
    return same(bytes, hex(digits));
}

// RFC 5903, 8.1.
static void multiples(void) {
    const ovalis_curve *curve = ovalis_curve_p256();
    buffer scalar = hex("c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433");
    ovalis_public_key peer =
        public_key(curve, "04d12dfb5289c8d4f81208b70270398c342296970a0bccb74c736fc7554494bf"
                          "6356fbf3ca366cc23e8157854c13c58d6aac23f046ada30f8353e74f33039872"
                          "ab");
    ovalis_point point;
    OK(ovalis_point_mul_generator(&point, curve, IN(scalar)));
    CHECK(is(&point, "04dad0b65394221cf9b051e1feca5787d098dfe637fc90b9ef945d0c37725811"
                     "805271a0461cdb8252d61f1c456fa3e59ab1f45b33accf5f58389e0577b8990b"
                     "b3"));
    OK(ovalis_point_from_public_key(&point, &peer));
    OK(ovalis_point_mul(&point, &point, IN(scalar)));
    CHECK(is(&point, "04d6840f6b42f6edafd13116e0e12565202fef8e9ece7dce03812464d04b9442"
                     "de522bde0af0d8585b8def9c183b5ae38f50235206a8674ecb5d98edb20eb153"
                     "a2"));
}

static void group_law(const ovalis_curve *curve) {
    const uint8_t one = 1, three = 3;
    ovalis_point g, sum, other;
    buffer order, bytes;
    OK(ovalis_point_mul_generator(&g, curve, &one, 1));
    CHECK(ovalis_point_curve(&g) == curve);
    OK(ovalis_point_add(&sum, &g, &g));
    OK(ovalis_point_mul(&other, &g, &three, 1));
    CHECK(!ovalis_point_equals(&sum, &other));
    OK(ovalis_point_add(&sum, &g, &sum));
    OUTPUT(bytes, ovalis_point_to_bytes, &other, OVALIS_COMPRESSED);
    OK(ovalis_point_from_bytes(&other, curve, IN(bytes)));
    CHECK(ovalis_point_equals(&sum, &other));
    OK(ovalis_point_neg(&other, &other));
    OK(ovalis_point_add(&sum, &sum, &other));
    CHECK(is(&sum, "00"));
    OUTPUT(order, ovalis_curve_order, curve);
    OK(ovalis_point_mul(&other, &g, IN(order)));
    CHECK(ovalis_point_equals(&sum, &other));

    OK(ovalis_point_mul_generator(&other, ovalis_curve_p256(), &one, 1));
    GIVES(OVALIS_CURVE_MISMATCH, ovalis_point_add(&sum, &g, &other));
    ovalis_point_wipe(&g);
    CHECK(!ovalis_point_equals(&g, &g));
    GIVES(OVALIS_EMPTY, ovalis_point_neg(&sum, &g));
}

void test_points(void) {
    multiples();
    group_law(ovalis_curve_brainpool_p512r1());
    group_law(ovalis_curve_b571());
    group_law(ovalis_curve_ed25519());
    group_law(ovalis_curve_numsp256t1());
}
