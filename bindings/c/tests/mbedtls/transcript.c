// The results and errors of the five hooked functions, which must not depend on the build.
#define MBEDTLS_ALLOW_PRIVATE_ACCESS
#include "side.h"

#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/hmac_drbg.h>
#include <stdio.h>

#define TRY(call) REQUIRE((call) == 0)
#define RANDOM(seed) mbedtls_hmac_drbg_random, seeded(seed)
#define RECORD(call) record(out, #call, (call))

// Unmodified code draws more, for blinding, so each call starts afresh.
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

bool transcript(size_t index, bytes *out) {
    const mbedtls_ecp_curve_info *curve = mbedtls_ecp_curve_list() + index;
    if (curve->grp_id == MBEDTLS_ECP_DP_NONE)
        return false;
    mbedtls_ecdsa_context pair;
    mbedtls_ecdsa_init(&pair);
    out->len = 0;
    record(out, curve->name, mbedtls_ecdsa_genkey(&pair, curve->grp_id, RANDOM(1)));
    number(out, &pair.Q.X);
    ecdsa(out, &pair);
    ecdh(out, &pair);
    mbedtls_ecdsa_free(&pair);
    return true;
}
