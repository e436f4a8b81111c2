// The PSA API on a microcontroller. P-256 must give the RFCs' answers, and a new key of each kind
// that is configured must work.
#include "firmware.h"

#include <psa/crypto.h>

#define NIST PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1)
#define RANDOMISED PSA_ALG_ECDSA(PSA_ALG_SHA_256)
#define DETERMINISTIC PSA_ALG_DETERMINISTIC_ECDSA(PSA_ALG_SHA_256)
#define DONE(call) ((call) == PSA_SUCCESS)

static uint8_t out[256];
static size_t len;

// With no data, the key is generated. A failure gives an identifier that every call refuses.
static psa_key_id_t key(psa_key_type_t type, size_t bits, psa_algorithm_t alg, const uint8_t *data,
                        size_t size) {
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_key_id_t id;
    psa_set_key_type(&attributes, type);
    psa_set_key_bits(&attributes, bits);
    psa_set_key_algorithm(&attributes, alg);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH |
                                             PSA_KEY_USAGE_DERIVE);
    psa_status_t status =
        data ? psa_import_key(&attributes, data, size, &id) : psa_generate_key(&attributes, &id);
    return DONE(status) ? id : PSA_KEY_ID_NULL;
}

// It accepts the signature of DIGEST, and for no other.
static bool verifies(psa_key_id_t id, psa_algorithm_t alg, const uint8_t *signature, size_t size) {
    return DONE(psa_verify_hash(id, alg, ALL(DIGEST), signature, size)) &&
           psa_verify_hash(id, alg, ALL(SHARED), signature, size) == PSA_ERROR_INVALID_SIGNATURE;
}

static bool knows_answers(void) {
    psa_key_id_t pair = key(NIST, 256, DETERMINISTIC, ALL(SECRET));
    psa_key_id_t half =
        key(PSA_KEY_TYPE_PUBLIC_KEY_OF_KEY_PAIR(NIST), 256, RANDOMISED, ALL(PUBLIC));
    psa_key_id_t ours = key(NIST, 256, PSA_ALG_ECDH, ALL(OURS));
    return DONE(psa_export_public_key(pair, ALL(out), &len)) && same(out, len, ALL(PUBLIC)) &&
           DONE(psa_sign_hash(pair, DETERMINISTIC, ALL(DIGEST), ALL(out), &len)) &&
           same(out, len, ALL(SIGNATURE)) && verifies(half, RANDOMISED, ALL(SIGNATURE)) &&
           DONE(psa_raw_key_agreement(PSA_ALG_ECDH, ours, ALL(THEIRS), ALL(out), &len)) &&
           same(out, len, ALL(SHARED));
}

static bool signs(psa_key_type_t type, size_t bits, psa_algorithm_t alg) {
    psa_key_id_t pair = key(type, bits, alg, NULL, 0);
    return DONE(psa_sign_hash(pair, alg, ALL(DIGEST), ALL(out), &len)) &&
           verifies(pair, alg, out, len);
}

static bool agrees(psa_key_type_t type, size_t bits) {
    psa_key_id_t pairs[] = {key(type, bits, PSA_ALG_ECDH, NULL, 0),
                            key(type, bits, PSA_ALG_ECDH, NULL, 0)};
    uint8_t secrets[2][48];
    size_t lens[2];
    for (int i = 0; i < 2; i++)
        if (!DONE(psa_export_public_key(pairs[!i], ALL(out), &len)) ||
            !DONE(
                psa_raw_key_agreement(PSA_ALG_ECDH, pairs[i], out, len, ALL(secrets[i]), &lens[i])))
            return false;
    return same(secrets[0], lens[0], secrets[1], lens[1]);
}

bool passes(void) {
    return DONE(psa_crypto_init()) && knows_answers() &&
#ifdef WITH_CURVES
           signs(NIST, 384, RANDOMISED) && agrees(NIST, 384) &&
           agrees(PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_MONTGOMERY), 255) &&
#endif
#ifdef WITH_RSA
           signs(PSA_KEY_TYPE_RSA_KEY_PAIR, 2048, PSA_ALG_RSA_PSS(PSA_ALG_SHA_256)) &&
           signs(PSA_KEY_TYPE_RSA_KEY_PAIR, 1024, PSA_ALG_RSA_PKCS1V15_SIGN(PSA_ALG_SHA_256)) &&
#endif
           signs(NIST, 256, RANDOMISED) && agrees(NIST, 256);
}
