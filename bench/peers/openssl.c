/* OpenSSL and AWS-LC, through the low-level interface, which is the quicker one in both. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/ecdh.h>
#include <openssl/ecdsa.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/rsa.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPENSSL_IS_AWSLC
#include <openssl/curve25519.h>
#endif

#include "openssl_hash.h"
#include "peer.h"

struct state {
    const struct setup *setup;
    BN_CTX *numbers;
    EC_KEY *ec, *ec_other;
    EC_POINT *point;
    RSA *rsa;
    int raw_type;
    EVP_PKEY *raw;
    uint8_t ed25519[64];
};

static int read_point(struct state *s, struct bytes key) {
    return EC_POINT_oct2point(EC_KEY_get0_group(s->ec), s->point, key.data, key.len, s->numbers);
}

static int open_ec(struct state *s) {
    const char *name = s->setup->name;
    if (!strcmp(name, "secp192r1")) name = "prime192v1";
    if (!strcmp(name, "secp256r1")) name = "prime256v1";
    if (!(s->ec = EC_KEY_new_by_curve_name(OBJ_sn2nid(name)))) return 0;
    s->ec_other = EC_KEY_new_by_curve_name(OBJ_sn2nid(name));
    s->point = EC_POINT_new(EC_KEY_get0_group(s->ec));
    struct bytes secret = s->setup->secret_key;
    return EC_KEY_set_private_key(s->ec, BN_bin2bn(secret.data, secret.len, NULL)) &&
           read_point(s, s->setup->public_key) && EC_KEY_set_public_key(s->ec, s->point);
}

static void *open_peer(const struct setup *setup) {
    struct state *s = calloc(1, sizeof *s);
    struct bytes secret = setup->secret_key;
    s->setup = setup;
    s->numbers = BN_CTX_new();
    if (setup->algorithm == ALGORITHM_EC) return open_ec(s) ? s : NULL;
    if (setup->algorithm == ALGORITHM_RSA) {
        return (s->rsa = d2i_RSAPrivateKey(NULL, &secret.data, secret.len)) ? s : NULL;
    }
    if (setup->algorithm == ALGORITHM_EDDSA) s->raw_type = secret.len == 32 ? NID_ED25519 : NID_ED448;
    if (setup->algorithm == ALGORITHM_XDH) s->raw_type = secret.len == 32 ? NID_X25519 : NID_X448;
    if (s->raw_type == NID_ED25519) {
        memcpy(s->ed25519, secret.data, 32);
        memcpy(s->ed25519 + 32, setup->public_key.data, 32);
    }
    return (s->raw = EVP_PKEY_new_raw_private_key(s->raw_type, NULL, secret.data, secret.len)) ? s : NULL;
}

#ifdef OPENSSL_IS_AWSLC
static size_t sign_raw(struct state *s, struct bytes message, uint8_t *out) {
    return ED25519_sign(out, message.data, message.len, s->ed25519) ? 64 : 0;
}

static int verify_raw(struct state *s, struct bytes key, struct bytes message, struct bytes signature) {
    (void)s;
    return ED25519_verify(message.data, message.len, signature.data, key.data);
}

static size_t derive_raw(struct state *s, struct bytes key, uint8_t *out) {
    return X25519(out, s->setup->secret_key.data, key.data) ? 32 : 0;
}
#else
static size_t sign_raw(struct state *s, struct bytes message, uint8_t *out) {
    size_t len = 114;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    int ok = EVP_DigestSignInit(context, NULL, NULL, NULL, s->raw) == 1 &&
             EVP_DigestSign(context, out, &len, message.data, message.len) == 1;
    EVP_MD_CTX_free(context);
    return ok ? len : 0;
}

static int verify_raw(struct state *s, struct bytes key, struct bytes message, struct bytes signature) {
    EVP_PKEY *other = EVP_PKEY_new_raw_public_key(s->raw_type, NULL, key.data, key.len);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    int ok = EVP_DigestVerifyInit(context, NULL, NULL, NULL, other) == 1 &&
             EVP_DigestVerify(context, signature.data, signature.len, message.data, message.len) == 1;
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(other);
    return ok;
}

static size_t derive_raw(struct state *s, struct bytes key, uint8_t *out) {
    size_t len = key.len;
    EVP_PKEY *other = EVP_PKEY_new_raw_public_key(s->raw_type, NULL, key.data, key.len);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(s->raw, NULL);
    int ok = EVP_PKEY_derive_init(context) == 1 && EVP_PKEY_derive_set_peer_ex(context, other, 0) == 1 &&
             EVP_PKEY_derive(context, out, &len) == 1;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(other);
    return ok ? len : 0;
}
#endif

static size_t sign(void *state, struct bytes message, uint8_t *out) {
    struct state *s = state;
    if (s->raw) return sign_raw(s, message, out);
    uint8_t digest[64];
    size_t digest_len = hash(s->setup->hash_len, message, digest), half = s->setup->secret_key.len;
    if (s->rsa) {
        unsigned len;
        return RSA_sign(NID_sha256, digest, digest_len, out, &len, s->rsa) ? len : 0;
    }
    ECDSA_SIG *pair = ECDSA_do_sign(digest, digest_len, s->ec);
    if (!pair) return 0;
    BN_bn2binpad(ECDSA_SIG_get0_r(pair), out, half);
    BN_bn2binpad(ECDSA_SIG_get0_s(pair), out + half, half);
    ECDSA_SIG_free(pair);
    return 2 * half;
}

static int verify_with(struct state *s, EC_KEY *ec, RSA *rsa, struct bytes message, struct bytes signature) {
    uint8_t digest[64];
    size_t digest_len = hash(s->setup->hash_len, message, digest), half = signature.len / 2;
    if (rsa) return RSA_verify(NID_sha256, digest, digest_len, signature.data, signature.len, rsa);
    ECDSA_SIG *pair = ECDSA_SIG_new();
    ECDSA_SIG_set0(pair, BN_bin2bn(signature.data, half, NULL), BN_bin2bn(signature.data + half, half, NULL));
    int ok = ECDSA_do_verify(digest, digest_len, pair, ec) == 1;
    ECDSA_SIG_free(pair);
    return ok;
}

/* A point is checked to be on the curve. OpenSSL is spared the subgroup check that binary curves
 * need, which would cost it one more scalar multiplication. */
static int verify(void *state, struct bytes key, struct bytes message, struct bytes signature) {
    struct state *s = state;
    if (s->raw) return verify_raw(s, key, message, signature);
    if (s->rsa) {
        RSA *rsa = d2i_RSAPublicKey(NULL, &key.data, key.len);
        int ok = rsa && verify_with(s, NULL, rsa, message, signature);
        RSA_free(rsa);
        return ok;
    }
    return read_point(s, key) && EC_KEY_set_public_key(s->ec_other, s->point) &&
           verify_with(s, s->ec_other, NULL, message, signature);
}

static int verify_kept(void *state, struct bytes message, struct bytes signature) {
    struct state *s = state;
    if (s->raw) return verify_raw(s, s->setup->public_key, message, signature);
    return verify_with(s, s->ec, s->rsa, message, signature);
}

static size_t derive(void *state, struct bytes key, uint8_t *out) {
    struct state *s = state;
    if (s->raw) return derive_raw(s, key, out);
    int len = read_point(s, key) ? ECDH_compute_key(out, key.len / 2, s->point, s->ec, NULL) : 0;
    return len > 0 ? len : 0;
}

const struct peer peer = {open_peer, sign, verify, verify_kept, derive};
