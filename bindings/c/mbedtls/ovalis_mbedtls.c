// Mbed TLS's ECDSA and ECDH on Ovalis. Compile it with the configuration of Mbed TLS itself.
//
// Keys and nonces are drawn by Mbed TLS's own function, so its deterministic ECDSA stays RFC 6979.
// Blinding draws on the caller's generator after that, and so changes no result.

#define MBEDTLS_ALLOW_PRIVATE_ACCESS
#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/error.h>
#include <mbedtls/hmac_drbg.h>
#include <ovalis.h>
#include <string.h>

typedef int random_function(void *, unsigned char *, size_t);

#ifdef OVALIS_FAULT_CHECKS
#define HARDENING 0
#else
#define HARDENING OVALIS_BLINDING_ONLY
#endif

// A private key on a hardened curve. The curve lives in `storage`, and draws on `random`.
typedef struct {
    ovalis_private_key key;
    random_function *random;
    void *context;
    int random_error;
    uint8_t storage[OVALIS_HARDENED_STORAGE_BYTES];
} blinded_key;

// Only the curves that Mbed TLS is configured with are linked.
static const ovalis_curve *curve_of(const mbedtls_ecp_group *group) {
    switch (group->id) {
#ifdef MBEDTLS_ECP_DP_SECP192R1_ENABLED
    case MBEDTLS_ECP_DP_SECP192R1:
        return ovalis_curve_secp192r1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP224R1_ENABLED
    case MBEDTLS_ECP_DP_SECP224R1:
        return ovalis_curve_secp224r1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP256R1_ENABLED
    case MBEDTLS_ECP_DP_SECP256R1:
        return ovalis_curve_secp256r1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP384R1_ENABLED
    case MBEDTLS_ECP_DP_SECP384R1:
        return ovalis_curve_secp384r1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP521R1_ENABLED
    case MBEDTLS_ECP_DP_SECP521R1:
        return ovalis_curve_secp521r1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP192K1_ENABLED
    case MBEDTLS_ECP_DP_SECP192K1:
        return ovalis_curve_secp192k1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP224K1_ENABLED
    case MBEDTLS_ECP_DP_SECP224K1:
        return ovalis_curve_secp224k1();
#endif
#ifdef MBEDTLS_ECP_DP_SECP256K1_ENABLED
    case MBEDTLS_ECP_DP_SECP256K1:
        return ovalis_curve_secp256k1();
#endif
#ifdef MBEDTLS_ECP_DP_BP256R1_ENABLED
    case MBEDTLS_ECP_DP_BP256R1:
        return ovalis_curve_brainpool_p256r1();
#endif
#ifdef MBEDTLS_ECP_DP_BP384R1_ENABLED
    case MBEDTLS_ECP_DP_BP384R1:
        return ovalis_curve_brainpool_p384r1();
#endif
#ifdef MBEDTLS_ECP_DP_BP512R1_ENABLED
    case MBEDTLS_ECP_DP_BP512R1:
        return ovalis_curve_brainpool_p512r1();
#endif
#ifdef MBEDTLS_ECP_DP_CURVE25519_ENABLED
    case MBEDTLS_ECP_DP_CURVE25519:
        return ovalis_curve_curve25519();
#endif
#ifdef MBEDTLS_ECP_DP_CURVE448_ENABLED
    case MBEDTLS_ECP_DP_CURVE448:
        return ovalis_curve_curve448();
#endif
    default:
        return NULL;
    }
}

static inline int error_of(ovalis_status status) {
    switch (status) {
    case OVALIS_OK:
        return 0;
    case OVALIS_INVALID_SIGNATURE:
        return MBEDTLS_ERR_ECP_VERIFY_FAILED;
    case OVALIS_INVALID_PRIVATE_KEY:
    case OVALIS_INVALID_POINT:
        return MBEDTLS_ERR_ECP_INVALID_KEY;
    case OVALIS_FAULT:
        return MBEDTLS_ERR_ERROR_CORRUPTION_DETECTED;
    default:
        return MBEDTLS_ERR_ECP_BAD_INPUT_DATA;
    }
}

// Mbed TLS passes a generator's own error on, so that is kept.
static inline int blind(void *context, uint8_t *out, size_t len) {
    blinded_key *secret = context;
    int ret = secret->random(secret->context, out, len);
    if (ret)
        secret->random_error = ret;
    return ret;
}

static inline int error_with(const blinded_key *secret, ovalis_status status) {
    return status == OVALIS_RANDOMNESS ? secret->random_error : error_of(status);
}

// Curve25519 and Curve448 have little-endian bytes, and points with no y.
static inline bool is_montgomery(const mbedtls_ecp_group *group) {
    return mbedtls_ecp_get_type(group) == MBEDTLS_ECP_TYPE_MONTGOMERY;
}

static inline size_t scalar_len(const mbedtls_ecp_group *group) {
    return ((is_montgomery(group) ? group->pbits : group->nbits) + 7) / 8;
}

// Which curves are strong enough is for Mbed TLS's configuration to say.
static inline int read_private(blinded_key *secret, const mbedtls_ecp_group *group,
                               const mbedtls_mpi *d, random_function *random, void *context) {
    const ovalis_random source = {blind, secret};
    const ovalis_curve *curve = curve_of(group);
    uint8_t bytes[OVALIS_MAX_BYTES];
    size_t len = scalar_len(group), used;
    int ret;
    if (!curve)
        return MBEDTLS_ERR_ECP_FEATURE_UNAVAILABLE;
    if (!random)
        return MBEDTLS_ERR_ECP_BAD_INPUT_DATA;
    secret->random = random;
    secret->context = context;
    secret->random_error = MBEDTLS_ERR_ECP_RANDOM_FAILED;
    MBEDTLS_MPI_CHK(mbedtls_ecp_check_privkey(group, d));
    MBEDTLS_MPI_CHK(is_montgomery(group) ? mbedtls_mpi_write_binary_le(d, bytes, len)
                                         : mbedtls_mpi_write_binary(d, bytes, len));
    MBEDTLS_MPI_CHK(error_of(ovalis_curve_harden(&curve, curve, HARDENING, &source, secret->storage,
                                                 sizeof secret->storage, &used)));
    ret = error_of(ovalis_private_key_from_bytes(&secret->key, curve, OVALIS_LEGACY, bytes, len));
cleanup:
    ovalis_wipe(bytes, sizeof bytes);
    return ret;
}

static inline int read_public(ovalis_public_key *key, const mbedtls_ecp_group *group,
                              const mbedtls_ecp_point *q) {
    uint8_t bytes[OVALIS_MAX_POINT_BYTES];
    size_t len;
    if (!curve_of(group))
        return MBEDTLS_ERR_ECP_FEATURE_UNAVAILABLE;
    // Writing a point drops its signs and its Z.
    if (mbedtls_mpi_cmp_int(&q->X, 0) < 0 || mbedtls_mpi_cmp_int(&q->Y, 0) < 0 ||
        mbedtls_mpi_cmp_int(&q->Z, 1) != 0 ||
        mbedtls_ecp_point_write_binary(group, q, MBEDTLS_ECP_PF_UNCOMPRESSED, &len, bytes,
                                       sizeof bytes))
        return MBEDTLS_ERR_ECP_INVALID_KEY;
#ifdef MBEDTLS_ECP_MONTGOMERY_ENABLED
    if (is_montgomery(group))
        return error_of(ovalis_public_key_from_bytes(key, curve_of(group), bytes, len));
#endif
    return error_of(ovalis_public_key_from_sec1_uncompressed(key, curve_of(group), bytes, len));
}

// Ovalis also tries a digest of the order's length without its zeros, and Mbed TLS does not.
// With one more byte, which is cut off again, both read the same number.
static inline const uint8_t *as_it_is(const uint8_t *digest, size_t *len, size_t order_len,
                                      uint8_t longer[OVALIS_MAX_BYTES + 1]) {
    if (*len != order_len)
        return digest;
    memcpy(longer, digest, *len);
    longer[(*len)++] = 0;
    return longer;
}

static inline int generate(const mbedtls_ecp_group *group, mbedtls_mpi *d, mbedtls_ecp_point *q,
                           random_function *random, void *context) {
    blinded_key ours;
    ovalis_public_key public_key;
    uint8_t bytes[OVALIS_MAX_POINT_BYTES];
    size_t len;
    int ret;
    MBEDTLS_MPI_CHK(mbedtls_ecp_gen_privkey(group, d, random, context));
    MBEDTLS_MPI_CHK(read_private(&ours, group, d, random, context));
    MBEDTLS_MPI_CHK(error_with(&ours, ovalis_public_key_from_private_key(&public_key, &ours.key)));
    MBEDTLS_MPI_CHK(
        error_of(ovalis_public_key_to_bytes(&public_key, 0, bytes, sizeof bytes, &len)));
    ret = mbedtls_ecp_point_read_binary(group, q, bytes, len);
cleanup:
    ovalis_private_key_wipe(&ours.key);
    return ret;
}

#if defined(MBEDTLS_ECDH_C) && defined(MBEDTLS_ECDH_GEN_PUBLIC_ALT)
int mbedtls_ecdh_gen_public(mbedtls_ecp_group *group, mbedtls_mpi *d, mbedtls_ecp_point *q,
                            random_function *random, void *context) {
    return generate(group, d, q, random, context);
}
#endif

#if defined(MBEDTLS_ECDH_C) && defined(MBEDTLS_ECDH_COMPUTE_SHARED_ALT)
int mbedtls_ecdh_compute_shared(mbedtls_ecp_group *group, mbedtls_mpi *z,
                                const mbedtls_ecp_point *q, const mbedtls_mpi *d,
                                random_function *random, void *context) {
    blinded_key ours;
    ovalis_public_key peer;
    uint8_t secret[OVALIS_MAX_BYTES];
    size_t len;
    int ret;
    MBEDTLS_MPI_CHK(read_private(&ours, group, d, random, context));
    MBEDTLS_MPI_CHK(read_public(&peer, group, q));
    MBEDTLS_MPI_CHK(
        error_with(&ours, ovalis_derive(&ours.key, &peer, secret, sizeof secret, &len)));
    ret = is_montgomery(group) ? mbedtls_mpi_read_binary_le(z, secret, len)
                               : mbedtls_mpi_read_binary(z, secret, len);
cleanup:
    ovalis_private_key_wipe(&ours.key);
    ovalis_wipe(secret, sizeof secret);
    return ret;
}
#endif

#if defined(MBEDTLS_ECDSA_C) && defined(MBEDTLS_ECDSA_GENKEY_ALT)
int mbedtls_ecdsa_genkey(mbedtls_ecdsa_context *pair, mbedtls_ecp_group_id id,
                         random_function *random, void *context) {
    int ret = mbedtls_ecp_group_load(&pair->grp, id);
    return ret ? ret : generate(&pair->grp, &pair->d, &pair->Q, random, context);
}
#endif

#if defined(MBEDTLS_ECDSA_C) && defined(MBEDTLS_ECDSA_SIGN_ALT)
#ifdef MBEDTLS_ECDSA_DETERMINISTIC
// For deterministic ECDSA, Mbed TLS hands the hook RFC 6979's generator and withholds the caller's.
// Blinding with that would repeat with the message, so this takes its place.
#if defined(OVALIS_MBEDTLS_RANDOM)
random_function OVALIS_MBEDTLS_RANDOM;

static int fresh_random(void *unused, unsigned char *out, size_t len) {
    (void)unused;
    return OVALIS_MBEDTLS_RANDOM(NULL, out, len);
}
#elif defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
static int fresh_random(void *unused, unsigned char *out, size_t len) {
    const ovalis_random *os = ovalis_random_os();
    (void)unused;
    return os->fill(os->context, out, len) ? MBEDTLS_ERR_ECP_RANDOM_FAILED : 0;
}
#elif defined(MBEDTLS_PSA_CRYPTO_C)
#include <psa/crypto.h>

static int fresh_random(void *unused, unsigned char *out, size_t len) {
    (void)unused;
    return psa_crypto_init() || psa_generate_random(out, len) ? MBEDTLS_ERR_ECP_RANDOM_FAILED : 0;
}
#else
#error "Deterministic ECDSA needs a generator to blind with: define OVALIS_MBEDTLS_RANDOM"
#endif
#endif

// The generator to blind with. RFC 6979's is an HMAC_DRBG without a source of entropy.
static random_function *fresh(random_function *random, const void *context) {
#ifdef MBEDTLS_ECDSA_DETERMINISTIC
    if (random == mbedtls_hmac_drbg_random &&
        !((const mbedtls_hmac_drbg_context *)context)->f_entropy)
        return fresh_random;
#endif
    (void)context;
    return random;
}

int mbedtls_ecdsa_sign(mbedtls_ecp_group *group, mbedtls_mpi *r, mbedtls_mpi *s,
                       const mbedtls_mpi *d, const unsigned char *digest, size_t digest_len,
                       random_function *random, void *context) {
    blinded_key ours;
    ovalis_status status = OVALIS_INVALID_SIGNATURE;
    mbedtls_mpi nonce;
    uint8_t k[OVALIS_MAX_BYTES], raw[OVALIS_MAX_SIGNATURE_BYTES];
    size_t len = scalar_len(group), raw_len;
    int ret;
    if (is_montgomery(group))
        return MBEDTLS_ERR_ECP_BAD_INPUT_DATA;
    mbedtls_mpi_init(&nonce);
    MBEDTLS_MPI_CHK(read_private(&ours, group, d, fresh(random, context), context));
    // A nonce that makes r or s zero is drawn again.
    for (int tries = 0; status == OVALIS_INVALID_SIGNATURE; tries++) {
        MBEDTLS_MPI_CHK(tries < 10 ? 0 : MBEDTLS_ERR_ECP_RANDOM_FAILED);
        MBEDTLS_MPI_CHK(mbedtls_ecp_gen_privkey(group, &nonce, random, context));
        MBEDTLS_MPI_CHK(mbedtls_mpi_write_binary(&nonce, k, len));
        status = ovalis_hazmat_sign_with_k(&ours.key, ovalis_signature_raw(), k, len, digest,
                                           digest_len, raw, sizeof raw, &raw_len);
    }
    MBEDTLS_MPI_CHK(error_with(&ours, status));
    MBEDTLS_MPI_CHK(mbedtls_mpi_read_binary(r, raw, len));
    ret = mbedtls_mpi_read_binary(s, raw + len, len);
cleanup:
    ovalis_private_key_wipe(&ours.key);
    ovalis_wipe(k, sizeof k);
    mbedtls_mpi_free(&nonce);
    return ret;
}
#endif

#if defined(MBEDTLS_ECDSA_C) && defined(MBEDTLS_ECDSA_VERIFY_ALT)
int mbedtls_ecdsa_verify(mbedtls_ecp_group *group, const unsigned char *digest, size_t digest_len,
                         const mbedtls_ecp_point *q, const mbedtls_mpi *r, const mbedtls_mpi *s) {
    ovalis_public_key key;
    uint8_t raw[OVALIS_MAX_SIGNATURE_BYTES], longer[OVALIS_MAX_BYTES + 1];
    size_t len = scalar_len(group);
    int ret = is_montgomery(group) ? MBEDTLS_ERR_ECP_BAD_INPUT_DATA : read_public(&key, group, q);
    if (ret)
        return ret;
    // Writing a number drops its sign.
    if (mbedtls_mpi_cmp_int(r, 0) < 0 || mbedtls_mpi_cmp_int(s, 0) < 0 ||
        mbedtls_mpi_write_binary(r, raw, len) || mbedtls_mpi_write_binary(s, raw + len, len))
        return MBEDTLS_ERR_ECP_VERIFY_FAILED;
    digest = as_it_is(digest, &digest_len, len, longer);
    return error_of(
        ovalis_verify_prehashed(&key, ovalis_signature_raw(), 0, digest, digest_len, raw, 2 * len));
}
#endif
