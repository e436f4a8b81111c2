/* Mbed TLS 2, on the Weierstrass curves. */
#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/md.h>
#include <stdlib.h>
#include <sys/random.h>

#include "peer.h"

struct state {
    const struct setup *setup;
    mbedtls_ecp_group group;
    mbedtls_ecp_point point;
    mbedtls_mpi secret, r, s;
};

static int random_bytes(void *context, unsigned char *out, size_t len) {
    (void)context;
    return getrandom(out, len, 0) != (ssize_t)len;
}

static size_t hash(const struct state *s, struct bytes message, uint8_t *out) {
    size_t len = s->setup->hash_len;
    mbedtls_md_type_t type = len == 32 ? MBEDTLS_MD_SHA256 : len == 48 ? MBEDTLS_MD_SHA384 : MBEDTLS_MD_SHA512;
    return mbedtls_md(mbedtls_md_info_from_type(type), message.data, message.len, out) ? 0 : len;
}

static void *open_peer(const struct setup *setup) {
    const mbedtls_ecp_curve_info *curve = mbedtls_ecp_curve_info_from_name(setup->name);
    if (setup->algorithm != ALGORITHM_EC || !curve) return NULL;
    struct state *s = calloc(1, sizeof *s);
    s->setup = setup;
    mbedtls_ecp_group_init(&s->group);
    mbedtls_ecp_point_init(&s->point);
    mbedtls_mpi_init(&s->secret);
    mbedtls_mpi_init(&s->r);
    mbedtls_mpi_init(&s->s);
    int failed = mbedtls_ecp_group_load(&s->group, curve->grp_id) ||
                 mbedtls_mpi_read_binary(&s->secret, setup->secret_key.data, setup->secret_key.len);
    return failed ? NULL : s;
}

static size_t sign(void *state, struct bytes message, uint8_t *out) {
    struct state *s = state;
    uint8_t digest[64];
    size_t len = hash(s, message, digest), half = s->setup->secret_key.len;
    int failed = mbedtls_ecdsa_sign(&s->group, &s->r, &s->s, &s->secret, digest, len, random_bytes, NULL) ||
                 mbedtls_mpi_write_binary(&s->r, out, half) || mbedtls_mpi_write_binary(&s->s, out + half, half);
    return failed ? 0 : 2 * half;
}

/* Multiplication checks that the point is on the curve. */
static int verify(void *state, struct bytes key, struct bytes message, struct bytes signature) {
    struct state *s = state;
    uint8_t digest[64];
    size_t len = hash(s, message, digest), half = signature.len / 2;
    return !(mbedtls_ecp_point_read_binary(&s->group, &s->point, key.data, key.len) ||
             mbedtls_mpi_read_binary(&s->r, signature.data, half) ||
             mbedtls_mpi_read_binary(&s->s, signature.data + half, half) ||
             mbedtls_ecdsa_verify(&s->group, digest, len, &s->point, &s->r, &s->s));
}

static size_t derive(void *state, struct bytes key, uint8_t *out) {
    struct state *s = state;
    int failed = mbedtls_ecp_point_read_binary(&s->group, &s->point, key.data, key.len) ||
                 mbedtls_ecdh_compute_shared(&s->group, &s->r, &s->point, &s->secret, random_bytes, NULL) ||
                 mbedtls_mpi_write_binary(&s->r, out, key.len / 2);
    return failed ? 0 : key.len / 2;
}

const struct peer peer = {open_peer, sign, verify, NULL, derive};
