// The results and errors of the five hooked functions, which must not depend on the build.
#define MBEDTLS_ALLOW_PRIVATE_ACCESS
#include "harness.h"

#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/hmac_drbg.h>
#include <stdio.h>

#define TRY(call) REQUIRE((call) == 0)
#define RANDOM(seed) mbedtls_hmac_drbg_random, seeded(seed)
#define RECORD(call) record(out, #call, (call))

// The builds draw different amounts for blinding, so each call starts afresh.
static mbedtls_hmac_drbg_context *seeded(unsigned char seed) {
    static mbedtls_hmac_drbg_context generator;
    mbedtls_hmac_drbg_free(&generator);
    mbedtls_hmac_drbg_init(&generator);
    TRY(mbedtls_hmac_drbg_seed_buf(&generator, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), &seed,
                                   1));
    return &generator;
}

static void record(bytes *out, const char *what, int ret) {
    out->len += (size_t)sprintf((char *)out->data + out->len, "%.40s: %d\n", what, ret);
}

static void number(bytes *out, const mbedtls_mpi *value) {
    size_t len;
    TRY(mbedtls_mpi_write_string(value, 16, (char *)out->data + out->len, 256, &len));
    out->len += len;
    out->data[out->len - 1] = '\n';
}

static void ecdsa(bytes *out, mbedtls_ecdsa_context *pair) {
    // Longer than most orders.
    const unsigned char digest[64] = {0xff, 1, 2, 3, [63] = 4};
    mbedtls_ecp_group *group = &pair->grp;
    mbedtls_mpi r, s;
    mbedtls_mpi_init(&r);
    mbedtls_mpi_init(&s);
    RECORD(mbedtls_ecdsa_sign(group, &r, &s, &pair->d, digest, 20, RANDOM(3)));
    if (mbedtls_ecdsa_can_do(group->id)) {
        number(out, &s);
        TRY(mbedtls_ecdsa_sign_det_ext(group, &r, &s, &pair->d, digest, 64, MBEDTLS_MD_SHA512,
                                       RANDOM(4)));
        number(out, &s);
        TRY(mbedtls_ecdsa_verify(group, digest, 64, &pair->Q, &r, &s));
        RECORD(mbedtls_ecdsa_verify(group, digest + 1, 63, &pair->Q, &r, &s));
        RECORD(mbedtls_ecdsa_verify(group, digest, 64, &pair->Q, &r, &group->N));
        s.s = -1;
        RECORD(mbedtls_ecdsa_verify(group, digest, 64, &pair->Q, &r, &s));
        RECORD(mbedtls_ecdsa_sign(group, &r, &s, &group->N, digest, 32, RANDOM(5)));
        // Zeros in front, up to the length of the order of P-521 or of secp224k1.
        const unsigned char padded[66] = {[2] = 0xff, 1, 2, 3};
        size_t len = (group->nbits + 7) / 8;
        TRY(mbedtls_ecdsa_sign(group, &r, &s, &pair->d, padded, len, RANDOM(9)));
        number(out, &s);
        TRY(mbedtls_ecdsa_verify(group, padded, len, &pair->Q, &r, &s));
    }
    mbedtls_mpi_free(&r);
    mbedtls_mpi_free(&s);
}

static void ecdh(bytes *out, mbedtls_ecdsa_context *pair) {
    mbedtls_ecp_group *group = &pair->grp;
    mbedtls_ecp_point q;
    mbedtls_mpi d, z;
    mbedtls_ecp_point_init(&q);
    mbedtls_mpi_init(&d);
    mbedtls_mpi_init(&z);
    TRY(mbedtls_ecdh_gen_public(group, &d, &q, RANDOM(2)));
    number(out, &q.X);
    TRY(mbedtls_ecdh_compute_shared(group, &z, &q, &pair->d, RANDOM(6)));
    number(out, &z);
    q.X.s = -1;
    RECORD(mbedtls_ecdh_compute_shared(group, &z, &q, &pair->d, RANDOM(6)));
    q.X.s = 1;
    TRY(mbedtls_mpi_lset(&q.Z, 2));
    RECORD(mbedtls_ecdh_compute_shared(group, &z, &q, &pair->d, RANDOM(6)));
    TRY(mbedtls_mpi_lset(&q.Z, 1));
    // Off the curve, or of small order.
    TRY(mbedtls_mpi_lset(&q.X, 0));
    RECORD(mbedtls_ecdh_compute_shared(group, &z, &q, &pair->d, RANDOM(7)));
    TRY(mbedtls_ecp_set_zero(&q));
    RECORD(mbedtls_ecdh_compute_shared(group, &z, &q, &pair->d, RANDOM(8)));
    mbedtls_ecp_point_free(&q);
    mbedtls_mpi_free(&d);
    mbedtls_mpi_free(&z);
}

// Blinding shows when the generator fails: at once, or after it has given a key or a nonce.
static void blinding(bytes *out, mbedtls_ecdsa_context *pair) {
    const unsigned char digest[32] = {1};
    mbedtls_ecp_group *group = &pair->grp;
    mbedtls_ecp_point q;
    mbedtls_mpi r, s;
    mbedtls_ecp_point_init(&q);
    mbedtls_mpi_init(&r);
    mbedtls_mpi_init(&s);
    RECORD(mbedtls_ecdh_compute_shared(group, &r, &pair->Q, &pair->d, NULL, NULL));
    restart_generator(0);
    REQUIRE(mbedtls_ecdh_compute_shared(group, &r, &pair->Q, &pair->d, test_random, NULL) ==
            GENERATOR_FAILED);
    restart_generator(1);
    REQUIRE(mbedtls_ecdh_gen_public(group, &r, &q, test_random, NULL) == GENERATOR_FAILED);
    if (mbedtls_ecdsa_can_do(group->id)) {
        restart_generator(1);
        REQUIRE(mbedtls_ecdsa_sign(group, &r, &s, &pair->d, digest, 32, test_random, NULL) ==
                GENERATOR_FAILED);
        // The hooks are not handed this generator, and the Makefile makes it their fresh source.
        restart_generator(0);
        REQUIRE(mbedtls_ecdsa_sign_det_ext(group, &r, &s, &pair->d, digest, 32, MBEDTLS_MD_SHA256,
                                           test_random, NULL) != 0);
        restart_generator(UNLIMITED);
        for (int i = 0; i < 2; i++) {
            size_t before = draws;
            TRY(mbedtls_ecdsa_sign_det_ext(group, &r, &s, &pair->d, digest, 32, MBEDTLS_MD_SHA256,
                                           test_random, NULL));
            REQUIRE(draws > before);
            number(out, &s);
        }
    }
    mbedtls_ecp_point_free(&q);
    mbedtls_mpi_free(&r);
    mbedtls_mpi_free(&s);
}

// What each hooked function gives on the curve with this index, or false past the last curve.
bool transcript(size_t index, bytes *out) {
    const mbedtls_ecp_curve_info *curve = mbedtls_ecp_curve_list() + index;
    if (curve->grp_id == MBEDTLS_ECP_DP_NONE)
        return false;
    mbedtls_ecdsa_context pair;
    mbedtls_ecdsa_init(&pair);
    restart_generator(UNLIMITED);
    out->len = 0;
    record(out, curve->name, mbedtls_ecdsa_genkey(&pair, curve->grp_id, RANDOM(1)));
    number(out, &pair.Q.X);
    ecdsa(out, &pair);
    ecdh(out, &pair);
    blinding(out, &pair);
    mbedtls_ecdsa_free(&pair);
    return true;
}
