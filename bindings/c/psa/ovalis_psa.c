// The entry points. Each chooses by the key's type and the algorithm, among what is wanted.

#include "ovalis_psa.h"

#include "ovalis_psa_internal.h"

static driver_key key_of(const psa_key_attributes_t *attributes, const uint8_t *data, size_t len) {
    return (driver_key){psa_get_key_type(attributes), psa_get_key_bits(attributes), data, len,
                        NULL};
}

// A core may wipe as many bytes as the length says, so a failure must leave it alone.
static psa_status_t finish(psa_status_t status, const driver_output *out, size_t *length) {
    if (status == PSA_SUCCESS)
        *length = out->len;
    return status;
}

static inline bool is_ecc(const driver_key *key) {
    return WANTS_ECC_KEYS && PSA_KEY_TYPE_IS_ECC(key->type);
}

static inline bool is_ecc_pair(const driver_key *key) {
    return WANTS_ECC_PAIRS && PSA_KEY_TYPE_IS_ECC_KEY_PAIR(key->type);
}

static inline bool is_rsa(const driver_key *key) {
    return WANTS_RSA_KEYS && PSA_KEY_TYPE_IS_RSA(key->type);
}

static inline bool is_rsa_pair(const driver_key *key) {
    return WANTS_RSA_PAIRS && key->type == PSA_KEY_TYPE_RSA_KEY_PAIR;
}

static inline bool is_rsa_signature(psa_algorithm_t alg) {
    return (WANTS_PKCS1 && PSA_ALG_IS_RSA_PKCS1V15_SIGN(alg)) ||
           (WANTS_PSS && PSA_ALG_IS_RSA_PSS(alg));
}

psa_status_t ovalis_psa_import_key(const psa_key_attributes_t *attributes, const uint8_t *data,
                                   size_t data_length, uint8_t *key_buffer, size_t key_buffer_size,
                                   size_t *key_buffer_length, size_t *bits) {
    driver_key key = key_of(attributes, data, data_length);
    driver_output out = {key_buffer, key_buffer_size, 0};
    if (is_ecc(&key)) {
        TRY(ovalis_psa_find_bits(&key));
        TRY(ovalis_psa_find_curve(&key));
        TRY(ovalis_psa_ecc_import(&key, &out));
    } else if (is_rsa(&key)) {
        TRY(ovalis_psa_rsa_import(&key, &out));
    } else {
        return PSA_ERROR_NOT_SUPPORTED;
    }
    *key_buffer_length = out.len;
    *bits = key.bits;
    return PSA_SUCCESS;
}

psa_status_t ovalis_psa_generate_key(const psa_key_attributes_t *attributes, uint8_t *key_buffer,
                                     size_t key_buffer_size, size_t *key_buffer_length) {
    driver_key key = key_of(attributes, NULL, 0);
    driver_output out = {key_buffer, key_buffer_size, 0};
    if (WANTS_RSA_GENERATION && is_rsa_pair(&key))
        return finish(ovalis_psa_rsa_generate(&key, &out), &out, key_buffer_length);
    if (!WANTS_ECC_GENERATION || !is_ecc_pair(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    return finish(ovalis_psa_ecc_generate(&key, &out), &out, key_buffer_length);
}

psa_status_t ovalis_psa_export_public_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *key_buffer, size_t key_buffer_size,
                                          uint8_t *data, size_t data_size, size_t *data_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    driver_output out = {data, data_size, 0};
    if (is_rsa_pair(&key))
        return finish(ovalis_psa_rsa_export_public(&key, &out), &out, data_length);
    if (!is_ecc_pair(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    return finish(ovalis_psa_ecc_export_public(&key, &out), &out, data_length);
}

psa_status_t ovalis_psa_sign_hash(const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
                                  size_t key_buffer_size, psa_algorithm_t alg, const uint8_t *hash,
                                  size_t hash_length, uint8_t *signature, size_t signature_size,
                                  size_t *signature_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes digest = {hash, hash_length};
    driver_output out = {signature, signature_size, 0};
    if (is_rsa_pair(&key) && is_rsa_signature(alg))
        return finish(ovalis_psa_rsa_sign(&key, alg, digest, &out), &out, signature_length);
    if (!is_ecc_pair(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    if (WANTS_ECDSA && PSA_ALG_IS_ECDSA(alg))
        return finish(ovalis_psa_ecdsa_sign(&key, alg, digest, &out), &out, signature_length);
    if (WANTS_HASH_EDDSA && PSA_ALG_IS_HASH_EDDSA(alg))
        return finish(ovalis_psa_eddsa_sign(&key, alg, digest, &out), &out, signature_length);
    return PSA_ERROR_NOT_SUPPORTED;
}

psa_status_t ovalis_psa_verify_hash(const psa_key_attributes_t *attributes,
                                    const uint8_t *key_buffer, size_t key_buffer_size,
                                    psa_algorithm_t alg, const uint8_t *hash, size_t hash_length,
                                    const uint8_t *signature, size_t signature_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes digest = {hash, hash_length}, given = {signature, signature_length};
    if (is_rsa(&key) && is_rsa_signature(alg))
        return ovalis_psa_rsa_verify(&key, alg, digest, given);
    if (!is_ecc(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    if (WANTS_ECDSA && PSA_ALG_IS_ECDSA(alg))
        return ovalis_psa_ecdsa_verify(&key, digest, given);
    if (WANTS_HASH_EDDSA && PSA_ALG_IS_HASH_EDDSA(alg))
        return ovalis_psa_eddsa_verify(&key, alg, digest, given);
    return PSA_ERROR_NOT_SUPPORTED;
}

psa_status_t ovalis_psa_sign_message(const psa_key_attributes_t *attributes,
                                     const uint8_t *key_buffer, size_t key_buffer_size,
                                     psa_algorithm_t alg, const uint8_t *input, size_t input_length,
                                     uint8_t *signature, size_t signature_size,
                                     size_t *signature_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes message = {input, input_length};
    driver_output out = {signature, signature_size, 0};
    if (!WANTS_PURE_EDDSA || alg != PSA_ALG_PURE_EDDSA || !is_ecc_pair(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    return finish(ovalis_psa_eddsa_sign(&key, alg, message, &out), &out, signature_length);
}

psa_status_t ovalis_psa_verify_message(const psa_key_attributes_t *attributes,
                                       const uint8_t *key_buffer, size_t key_buffer_size,
                                       psa_algorithm_t alg, const uint8_t *input,
                                       size_t input_length, const uint8_t *signature,
                                       size_t signature_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes message = {input, input_length}, given = {signature, signature_length};
    if (!WANTS_PURE_EDDSA || alg != PSA_ALG_PURE_EDDSA || !is_ecc(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    TRY(ovalis_psa_find_curve(&key));
    return ovalis_psa_eddsa_verify(&key, alg, message, given);
}

psa_status_t ovalis_psa_key_agreement(const psa_key_attributes_t *attributes,
                                      const uint8_t *key_buffer, size_t key_buffer_size,
                                      psa_algorithm_t alg, const uint8_t *peer_key,
                                      size_t peer_key_length, uint8_t *shared_secret,
                                      size_t shared_secret_size, size_t *shared_secret_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes peer = {peer_key, peer_key_length};
    driver_output out = {shared_secret, shared_secret_size, 0};
    if (!WANTS_ECDH || !PSA_ALG_IS_ECDH(alg))
        return PSA_ERROR_NOT_SUPPORTED;
    if (!is_ecc_pair(&key))
        return PSA_ERROR_INVALID_ARGUMENT;
    TRY(ovalis_psa_find_curve(&key));
    return finish(ovalis_psa_ecdh(&key, peer, &out), &out, shared_secret_length);
}

psa_status_t ovalis_psa_asymmetric_encrypt(const psa_key_attributes_t *attributes,
                                           const uint8_t *key_buffer, size_t key_buffer_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, const uint8_t *salt,
                                           size_t salt_length, uint8_t *output, size_t output_size,
                                           size_t *output_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes label = {salt, salt_length}, plaintext = {input, input_length};
    driver_output out = {output, output_size, 0};
    if (!WANTS_OAEP || !PSA_ALG_IS_RSA_OAEP(alg) || !is_rsa(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    return finish(ovalis_psa_rsa_encrypt(&key, alg, label, plaintext, &out), &out, output_length);
}

psa_status_t ovalis_psa_asymmetric_decrypt(const psa_key_attributes_t *attributes,
                                           const uint8_t *key_buffer, size_t key_buffer_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, const uint8_t *salt,
                                           size_t salt_length, uint8_t *output, size_t output_size,
                                           size_t *output_length) {
    driver_key key = key_of(attributes, key_buffer, key_buffer_size);
    ovalis_bytes label = {salt, salt_length}, message = {input, input_length};
    driver_output out = {output, output_size, 0};
    if (!WANTS_OAEP || !PSA_ALG_IS_RSA_OAEP(alg) || !is_rsa_pair(&key))
        return PSA_ERROR_NOT_SUPPORTED;
    return finish(ovalis_psa_rsa_decrypt(&key, alg, label, message, &out), &out, output_length);
}
