#include "check.h"

// EIP-197's generator of G2.
static const char GENERATOR[] = "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
                                "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
                                "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
                                "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa";

#define BYTE(value) (const uint8_t[]){value}, 1

void test_pairings(void) {
    const ovalis_curve *curve = ovalis_curve_alt_bn128();
    const ovalis_pairing *pairing;
    buffer storage, bytes;
    OUTPUT(storage, ovalis_pairing_new, &pairing, curve);
    CHECK(storage.len <= OVALIS_PAIRING_STORAGE_BYTES);

    ovalis_point p[2];
    ovalis_g2 q[2], sum;
    OK(ovalis_g2_generator(q, pairing));
    OUTPUT(bytes, ovalis_g2_to_bytes, q);
    CHECK(same(bytes, hex(GENERATOR)));
    OK(ovalis_g2_from_bytes(&sum, pairing, IN(bytes)));
    OK(ovalis_g2_add(&sum, &sum, q));
    OK(ovalis_g2_mul(q + 1, q, BYTE(2)));
    CHECK(ovalis_g2_equals(&sum, q + 1) && !ovalis_g2_equals(&sum, q));
    bytes.data[0] ^= 1;
    GIVES(OVALIS_INVALID_POINT, ovalis_g2_from_bytes(&sum, pairing, IN(bytes)));
    CHECK(!ovalis_g2_equals(&sum, &sum));

    // e(6P, Q) = e(3P, 2Q) = e(3P, Q)^2, and is not 1.
    ovalis_gt left, right;
    OK(ovalis_point_mul_generator(p, curve, BYTE(6)));
    OK(ovalis_point_mul_generator(p + 1, curve, BYTE(3)));
    OK(ovalis_pair(&left, pairing, p, q, 1));
    OK(ovalis_pair(&right, pairing, p + 1, q, 1));
    CHECK(!ovalis_gt_is_one(&left) && !ovalis_gt_equals(&left, &right));
    OK(ovalis_gt_pow(&right, &right, BYTE(2)));
    CHECK(ovalis_gt_equals(&left, &right));
    OUTPUT(bytes, ovalis_gt_to_bytes, &right);
    OK(ovalis_gt_from_bytes(&right, pairing, IN(bytes)));
    OK(ovalis_gt_invert(&right, &right));
    OK(ovalis_gt_mul(&right, &right, &left));
    CHECK(ovalis_gt_is_one(&right));
    OK(ovalis_g2_neg(q + 1, q + 1));
    OK(ovalis_pair(&left, pairing, p, q, 2));
    CHECK(ovalis_gt_is_one(&left));

    // A pair that is refused must not just drop out of the product.
    OK(ovalis_point_mul_generator(p + 1, ovalis_curve_p256(), BYTE(3)));
    GIVES(OVALIS_CURVE_MISMATCH, ovalis_pair(&left, pairing, p, q, 2));
    CHECK(!ovalis_gt_is_one(&left));
    ovalis_wipe(q, sizeof *q);
    GIVES(OVALIS_EMPTY, ovalis_pair(&left, pairing, p, q, 1));
    GIVES(OVALIS_NULL_POINTER, ovalis_pair(&left, pairing, NULL, q, 1));
    GIVES(OVALIS_INVALID_PARAMETER, ovalis_pair(&left, pairing, p, q, SIZE_MAX));
    size_t len;
    CHECK(ovalis_pairing_new(&pairing, ovalis_curve_p256(), IN(storage), &len) != OVALIS_OK &&
          !pairing);
}
