// Every curve that PSA names, against OpenSSL. Mbed TLS has no code for most of them, but its core
// passes their keys on to a driver. Where it does not, the entry points are called directly.
//   families DRIVER.so
#define OPENSSL_SUPPRESS_DEPRECATED
#include "requests.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/objects.h>
#include <openssl/rsa.h>
#include <ovalis.h>
#include <stdio.h>

#define IN(blob) (blob).data, (blob).len
#define OUT(blob) (blob).data, sizeof(blob).data, &(blob).len
#define FRP 0x33

static performer *core, *direct;

static const struct {
    psa_ecc_family_t family;
    size_t bits;
    const char *name;
} CURVES[] = {
    {PSA_ECC_FAMILY_SECP_R1, 192, "prime192v1"},
    {PSA_ECC_FAMILY_SECP_R1, 224, "secp224r1"},
    {PSA_ECC_FAMILY_SECP_R1, 256, "prime256v1"},
    {PSA_ECC_FAMILY_SECP_R1, 384, "secp384r1"},
    {PSA_ECC_FAMILY_SECP_R1, 521, "secp521r1"},
    {PSA_ECC_FAMILY_SECP_R2, 160, "secp160r2"},
    {PSA_ECC_FAMILY_SECP_K1, 192, "secp192k1"},
    {PSA_ECC_FAMILY_SECP_K1, 225, "secp224k1"},
    {PSA_ECC_FAMILY_SECP_K1, 256, "secp256k1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 160, "brainpoolP160r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 192, "brainpoolP192r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 224, "brainpoolP224r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 256, "brainpoolP256r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 320, "brainpoolP320r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 384, "brainpoolP384r1"},
    {PSA_ECC_FAMILY_BRAINPOOL_P_R1, 512, "brainpoolP512r1"},
    {FRP, 256, "FRP256v1"},
    {PSA_ECC_FAMILY_SECT_K1, 163, "sect163k1"},
    {PSA_ECC_FAMILY_SECT_K1, 233, "sect233k1"},
    {PSA_ECC_FAMILY_SECT_K1, 239, "sect239k1"},
    {PSA_ECC_FAMILY_SECT_K1, 283, "sect283k1"},
    {PSA_ECC_FAMILY_SECT_K1, 409, "sect409k1"},
    {PSA_ECC_FAMILY_SECT_K1, 571, "sect571k1"},
    {PSA_ECC_FAMILY_SECT_R1, 163, "sect163r1"},
    {PSA_ECC_FAMILY_SECT_R1, 233, "sect233r1"},
    {PSA_ECC_FAMILY_SECT_R1, 283, "sect283r1"},
    {PSA_ECC_FAMILY_SECT_R1, 409, "sect409r1"},
    {PSA_ECC_FAMILY_SECT_R1, 571, "sect571r1"},
    {PSA_ECC_FAMILY_SECT_R2, 163, "sect163r2"},
};

// OpenSSL does not know FRP256v1 by name. These are the numbers that ANSSI published.
static EC_GROUP *frp256v1(void) {
    const char *digits[] = {
        "F1FD178C0B3AD58F10126DE8CE42435B3961ADBCABC8CA6DE8FCF353D86E9C03",
        "F1FD178C0B3AD58F10126DE8CE42435B3961ADBCABC8CA6DE8FCF353D86E9C00",
        "EE353FCA5428A9300D4ABA754A44C00FDFEC0C9AE4B1A1803075ED967B7BB73F",
        "B6B3D4C356C139EB31183D4749D423958C27D2DCAF98B70164C97A2DD98F5CFF",
        "6142E0F7C8B204911F9271F0F3ECEF8C2701C307E8E4C9E183115A1554062CFB",
        "F1FD178C0B3AD58F10126DE8CE42435B53DC67E140D2BF941FFDD459C6D655E1",
    };
    enum { P, A, B, X, Y, N };
    BIGNUM *n[COUNT(digits)] = {0};
    for (size_t i = 0; i < COUNT(digits); i++)
        REQUIRE(BN_hex2bn(&n[i], digits[i]));
    EC_GROUP *group = EC_GROUP_new_curve_GFp(n[P], n[A], n[B], NULL);
    EC_POINT *generator = EC_POINT_new(group);
    REQUIRE(EC_POINT_set_affine_coordinates(group, generator, n[X], n[Y], NULL));
    REQUIRE(EC_GROUP_set_generator(group, generator, n[N], BN_value_one()));
    return group;
}

static blob point_of(const EC_KEY *key) {
    blob made;
    made.len = EC_POINT_point2oct(EC_KEY_get0_group(key), EC_KEY_get0_public_key(key),
                                  POINT_CONVERSION_UNCOMPRESSED, made.data, sizeof made.data, NULL);
    return made;
}

static void openssl_accepts(const EC_GROUP *group, blob point, blob digest, blob signature) {
    EC_KEY *key = EC_KEY_new();
    ECDSA_SIG *pair = ECDSA_SIG_new();
    int len = BN_num_bytes(EC_GROUP_get0_order(group));
    REQUIRE(EC_KEY_set_group(key, group) && EC_KEY_oct2key(key, IN(point), NULL));
    REQUIRE(signature.len == 2 * (size_t)len);
    ECDSA_SIG_set0(pair, BN_bin2bn(signature.data, len, NULL),
                   BN_bin2bn(signature.data + len, len, NULL));
    REQUIRE(ECDSA_do_verify(digest.data, (int)digest.len, pair, key) == 1);
}

static blob openssl_signature(EC_KEY *key, blob digest) {
    ECDSA_SIG *pair = ECDSA_do_sign(digest.data, (int)digest.len, key);
    int len = BN_num_bytes(EC_GROUP_get0_order(EC_KEY_get0_group(key)));
    blob made = {.len = 2 * (size_t)len};
    BN_bn2binpad(ECDSA_SIG_get0_r(pair), made.data, len);
    BN_bn2binpad(ECDSA_SIG_get0_s(pair), made.data + len, len);
    return made;
}

// OpenSSL 3.0 lacks RFC 6979. The library's own code for it is not the driver's, and is tested
// against the RFC's vectors.
static blob deterministic_signature(const char *name, blob secret, blob digest) {
    const ovalis_curve *curve;
    ovalis_private_key key;
    blob made;
    REQUIRE(!ovalis_curve_named(&curve, name) &&
            !ovalis_private_key_from_bytes(&key, curve, OVALIS_LEGACY, IN(secret)));
    REQUIRE(!ovalis_sign_prehashed(&key, ovalis_hash_sha256(), ovalis_signature_raw(),
                                   OVALIS_DETERMINISTIC, NULL, IN(digest), OUT(made)));
    return made;
}

static void weierstrass(psa_ecc_family_t family, size_t bits, const char *name) {
    EC_GROUP *group = family == FRP ? frp256v1() : EC_GROUP_new_by_curve_name(OBJ_sn2nid(name));
    EC_KEY *theirs = EC_KEY_new();
    REQUIRE(group && EC_KEY_set_group(theirs, group) && EC_KEY_generate_key(theirs));

    request r = {.what = GENERATE, .type = PSA_KEY_TYPE_ECC_KEY_PAIR(family), .bits = bits};
    r.key = OK(core, r);
    REQUIRE(r.key.len == (bits + 7) / 8);
    request half = on_public_key(core, r);

    blob secret;
    EC_POINT *ours = EC_POINT_new(group);
    REQUIRE(EC_POINT_oct2point(group, ours, IN(half.key), NULL));
    secret.len = (size_t)ECDH_compute_key(secret.data, sizeof secret.data, ours, theirs, NULL);
    r.what = AGREE;
    r.alg = PSA_ALG_ECDH;
    r.input = point_of(theirs);
    REQUIRE(same(OK(core, r), secret));
    r.input.data[r.input.len - 1] ^= 1;
    GIVES(PSA_ERROR_INVALID_ARGUMENT, core, r);

    r.what = SIGN_HASH;
    r.alg = PSA_ALG_ECDSA(SHA_256);
    r.input = noise(32);
    openssl_accepts(group, half.key, r.input, OK(core, r));
    r.alg = PSA_ALG_DETERMINISTIC_ECDSA(SHA_256);
    REQUIRE(same(OK(core, r), deterministic_signature(name, r.key, r.input)));

    r.what = VERIFY_HASH;
    r.type = half.type;
    r.key = point_of(theirs);
    r.extra = openssl_signature(theirs, r.input);
    OK(core, r);
    r.input.data[0] ^= 1;
    GIVES(PSA_ERROR_INVALID_SIGNATURE, core, r);
    // Only sect233k1 and sect239k1 have keys of one length.
    r.what = IMPORT;
    r.bits = 0;
    GIVES(family == PSA_ECC_FAMILY_SECT_K1 && bits / 10 == 23 ? PSA_ERROR_INVALID_ARGUMENT
                                                              : PSA_SUCCESS,
          core, r);
}

// (0, 1) is on sect163k1, and has order 2.
static void small_subgroup(void) {
    request r = {.what = IMPORT,
                 .type = PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECT_K1),
                 .key = filled(0, 43)};
    r.key.data[0] = 4;
    r.key.data[42] = 1;
    GIVES(PSA_ERROR_INVALID_ARGUMENT, core, r);
}

static void verifies(performer *build, operation what, request r, blob signature) {
    r = on_public_key(core, as(what, r));
    r.extra = signature;
    OK(build, r);
    r.input.data[0] ^= 1;
    GIVES(PSA_ERROR_INVALID_SIGNATURE, build, r);
}

// The core refuses pure EdDSA, and makes room for 56 of the 57 bytes of a new Ed448 key.
static void pure_eddsa(size_t bits, int kind) {
    request r = {.what = GENERATE,
                 .type = PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_TWISTED_EDWARDS),
                 .bits = bits};
    r.key = OK(bits == 255 ? core : direct, r);
    r.what = SIGN_MESSAGE;
    r.alg = PSA_ALG_PURE_EDDSA;
    r.input = noise(200);
    blob point = filled(0, 57), signature = filled(0, 114);
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(kind, NULL, IN(r.key));
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    REQUIRE(key && EVP_PKEY_get_raw_public_key(key, point.data, &point.len));
    REQUIRE(EVP_DigestSignInit(signer, NULL, NULL, NULL, key) &&
            EVP_DigestSign(signer, signature.data, &signature.len, IN(r.input)));
    REQUIRE(same(on_public_key(core, r).key, point) && same(OK(direct, r), signature));
    verifies(direct, VERIFY_MESSAGE, r, signature);
    restart_generator(0);
    GIVES(PSA_ERROR_INSUFFICIENT_ENTROPY, direct, r);
    restart_generator(UNLIMITED);
    r.room = signature.len - 1;
    GIVES(PSA_ERROR_BUFFER_TOO_SMALL, direct, r);
    r.room = 0;
    r.input = point;
    r.alg = PSA_ALG_ECDH;
    r.what = AGREE;
    GIVES(PSA_ERROR_INVALID_ARGUMENT, core, r);
}

// RFC 8032, 7.3 and 7.5. The core has no SHAKE256, and so refuses Ed448ph.
static void prehashed_eddsa(size_t bits, const char *secret, const char *signature) {
    performer *build = bits == 255 ? core : direct;
    request r = {.what = SIGN_HASH,
                 .type = PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_TWISTED_EDWARDS),
                 .bits = bits,
                 .alg = bits == 255 ? PSA_ALG_ED25519PH : PSA_ALG_ED448PH,
                 .key = hex(secret),
                 .input.len = 64};
    EVP_MD_CTX *hasher = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestInit(hasher, bits == 255 ? EVP_sha512() : EVP_shake256()) &&
            EVP_DigestUpdate(hasher, "abc", 3));
    REQUIRE(bits == 255 ? EVP_DigestFinal(hasher, r.input.data, NULL)
                        : EVP_DigestFinalXOF(hasher, IN(r.input)));
    REQUIRE(same(OK(build, r), hex(signature)));
    verifies(build, VERIFY_HASH, r, hex(signature));
    r.input.len--;
    GIVES(PSA_ERROR_INVALID_ARGUMENT, build, r);
    r.input.len++;
    r.alg ^= PSA_ALG_ED25519PH ^ PSA_ALG_ED448PH;
    GIVES(PSA_ERROR_INVALID_ARGUMENT, direct, r);
}

// Mbed TLS makes only the usual salt, so the signatures with others are OpenSSL's.
static void salts(void) {
    request r = {.what = GENERATE, .type = PSA_KEY_TYPE_RSA_KEY_PAIR, .bits = 1024};
    r.key = OK(core, r);
    const uint8_t *der = r.key.data;
    RSA *key = d2i_RSAPrivateKey(NULL, &der, (long)r.key.len);
    REQUIRE(key && RSA_check_key(key) == 1);
    r.what = VERIFY_HASH;
    r.input = noise(32);
    r.extra.len = 128;
    for (int salt = 0; salt <= 64; salt += 32) {
        uint8_t block[128];
        REQUIRE(RSA_padding_add_PKCS1_PSS(key, block, r.input.data, EVP_sha256(), salt));
        REQUIRE(RSA_private_encrypt(128, block, r.extra.data, key, RSA_NO_PADDING) == 128);
        r.alg = PSA_ALG_RSA_PSS_ANY_SALT(SHA_256);
        OK(core, r);
        r.alg = PSA_ALG_RSA_PSS(SHA_256);
        GIVES(salt == 32 ? PSA_SUCCESS : PSA_ERROR_INVALID_SIGNATURE, core, r);
    }
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    core = load_performer(arguments[1], "perform");
    direct = load_performer(arguments[1], "perform_directly");
    for (size_t i = 0; i < COUNT(CURVES); i++)
        weierstrass(CURVES[i].family, CURVES[i].bits, CURVES[i].name);
    small_subgroup();
    pure_eddsa(255, EVP_PKEY_ED25519);
    pure_eddsa(448, EVP_PKEY_ED448);
    prehashed_eddsa(255, "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
                    "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
                    "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406");
    prehashed_eddsa(448,
                    "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42"
                    "ef7822e0d5104127dc05d6dbefde69e3ab2cec7c867c6e2c49",
                    "822f6901f7480f3d5f562c592994d9693602875614483256505600bbc281ae38"
                    "1f54d6bce2ea911574932f52a4e6cadd78769375ec3ffd1b801a0d9b3f4030cd"
                    "433964b6457ea39476511214f97469b57dd32dbc560a9a94d00bff07620464a3"
                    "ad203df7dc7ce360c3cd3696d9d9fab90f00");
    salts();
    printf("driver: agrees with OpenSSL on %zu Weierstrass curves, EdDSA and PSS\n", COUNT(CURVES));
}
