// Puts the driver in front of Mbed TLS's driver wrappers, whose templates name each driver by hand.
// psa_crypto.c includes this right after "psa_crypto_driver_wrappers_no_static.h", and from there
// on each of its calls to a wrapper asks Ovalis first. ovalis_psa.cmake adds that line to a copy.

#ifndef OVALIS_PSA_DISPATCH_H
#define OVALIS_PSA_DISPATCH_H

#include "ovalis_psa.h"

// A key in any other location belongs to an opaque driver.
static inline int ovalis_psa_is_local(const psa_key_attributes_t *attributes) {
    return PSA_KEY_LIFETIME_GET_LOCATION(psa_get_key_lifetime(attributes)) ==
           PSA_KEY_LOCATION_LOCAL_STORAGE;
}

#define OVALIS_PSA_TRY_FIRST(entry, ...)                                                           \
    psa_status_t status = ovalis_psa_is_local(attributes)                                          \
                              ? ovalis_psa_##entry(attributes, __VA_ARGS__)                        \
                              : PSA_ERROR_NOT_SUPPORTED;                                           \
    return status != PSA_ERROR_NOT_SUPPORTED ? status                                              \
                                             : psa_driver_wrapper_##entry(attributes, __VA_ARGS__)

static inline psa_status_t ovalis_psa_first_import_key(const psa_key_attributes_t *attributes,
                                                       const uint8_t *data, size_t data_len,
                                                       uint8_t *out, size_t out_size,
                                                       size_t *out_len, size_t *bits) {
    OVALIS_PSA_TRY_FIRST(import_key, data, data_len, out, out_size, out_len, bits);
}

// A driver is not told of custom parameters, such as RSA's exponent, so those pass it by.
static inline psa_status_t ovalis_psa_first_generate_key(const psa_key_attributes_t *attributes,
                                                         const psa_custom_key_parameters_t *custom,
                                                         const uint8_t *custom_data,
                                                         size_t custom_len, uint8_t *out,
                                                         size_t out_size, size_t *out_len) {
    psa_status_t status = PSA_ERROR_NOT_SUPPORTED;
    if (ovalis_psa_is_local(attributes) && custom->flags == 0 && custom_len == 0)
        status = ovalis_psa_generate_key(attributes, out, out_size, out_len);
    if (status != PSA_ERROR_NOT_SUPPORTED)
        return status;
    return psa_driver_wrapper_generate_key(attributes, custom, custom_data, custom_len, out,
                                           out_size, out_len);
}

static inline psa_status_t
ovalis_psa_first_export_public_key(const psa_key_attributes_t *attributes, const uint8_t *key,
                                   size_t key_len, uint8_t *out, size_t out_size, size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(export_public_key, key, key_len, out, out_size, out_len);
}

static inline psa_status_t ovalis_psa_first_sign_hash(const psa_key_attributes_t *attributes,
                                                      const uint8_t *key, size_t key_len,
                                                      psa_algorithm_t alg, const uint8_t *in,
                                                      size_t in_len, uint8_t *out, size_t out_size,
                                                      size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(sign_hash, key, key_len, alg, in, in_len, out, out_size, out_len);
}

static inline psa_status_t ovalis_psa_first_sign_message(const psa_key_attributes_t *attributes,
                                                         const uint8_t *key, size_t key_len,
                                                         psa_algorithm_t alg, const uint8_t *in,
                                                         size_t in_len, uint8_t *out,
                                                         size_t out_size, size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(sign_message, key, key_len, alg, in, in_len, out, out_size, out_len);
}

static inline psa_status_t ovalis_psa_first_key_agreement(const psa_key_attributes_t *attributes,
                                                          const uint8_t *key, size_t key_len,
                                                          psa_algorithm_t alg, const uint8_t *in,
                                                          size_t in_len, uint8_t *out,
                                                          size_t out_size, size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(key_agreement, key, key_len, alg, in, in_len, out, out_size, out_len);
}

static inline psa_status_t ovalis_psa_first_verify_hash(const psa_key_attributes_t *attributes,
                                                        const uint8_t *key, size_t key_len,
                                                        psa_algorithm_t alg, const uint8_t *in,
                                                        size_t in_len, const uint8_t *signature,
                                                        size_t signature_len) {
    OVALIS_PSA_TRY_FIRST(verify_hash, key, key_len, alg, in, in_len, signature, signature_len);
}

static inline psa_status_t ovalis_psa_first_verify_message(const psa_key_attributes_t *attributes,
                                                           const uint8_t *key, size_t key_len,
                                                           psa_algorithm_t alg, const uint8_t *in,
                                                           size_t in_len, const uint8_t *signature,
                                                           size_t signature_len) {
    OVALIS_PSA_TRY_FIRST(verify_message, key, key_len, alg, in, in_len, signature, signature_len);
}

static inline psa_status_t
ovalis_psa_first_asymmetric_encrypt(const psa_key_attributes_t *attributes, const uint8_t *key,
                                    size_t key_len, psa_algorithm_t alg, const uint8_t *in,
                                    size_t in_len, const uint8_t *label, size_t label_len,
                                    uint8_t *out, size_t out_size, size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(asymmetric_encrypt, key, key_len, alg, in, in_len, label, label_len, out,
                         out_size, out_len);
}

static inline psa_status_t
ovalis_psa_first_asymmetric_decrypt(const psa_key_attributes_t *attributes, const uint8_t *key,
                                    size_t key_len, psa_algorithm_t alg, const uint8_t *in,
                                    size_t in_len, const uint8_t *label, size_t label_len,
                                    uint8_t *out, size_t out_size, size_t *out_len) {
    OVALIS_PSA_TRY_FIRST(asymmetric_decrypt, key, key_len, alg, in, in_len, label, label_len, out,
                         out_size, out_len);
}

#define psa_driver_wrapper_import_key ovalis_psa_first_import_key
#define psa_driver_wrapper_generate_key ovalis_psa_first_generate_key
#define psa_driver_wrapper_export_public_key ovalis_psa_first_export_public_key
#define psa_driver_wrapper_sign_hash ovalis_psa_first_sign_hash
#define psa_driver_wrapper_sign_message ovalis_psa_first_sign_message
#define psa_driver_wrapper_key_agreement ovalis_psa_first_key_agreement
#define psa_driver_wrapper_verify_hash ovalis_psa_first_verify_hash
#define psa_driver_wrapper_verify_message ovalis_psa_first_verify_message
#define psa_driver_wrapper_asymmetric_encrypt ovalis_psa_first_asymmetric_encrypt
#define psa_driver_wrapper_asymmetric_decrypt ovalis_psa_first_asymmetric_decrypt

#endif
