// Ovalis as a transparent driver for the PSA Crypto API. ovalis_psa.json describes it to a core.
//
// The entry points have the parameters that the PSA driver interface gives them, and keys are in
// PSA's export formats. PSA_ERROR_NOT_SUPPORTED asks the core to try elsewhere. A length is written
// only on success. The driver keeps no state and allocates nothing. It calls back into the core for
// psa_generate_random, and for psa_hash_compute in deterministic ECDSA.

#ifndef OVALIS_PSA_H
#define OVALIS_PSA_H

#include <psa/crypto.h>

#ifdef __cplusplus
extern "C" {
#endif

psa_status_t ovalis_psa_import_key(const psa_key_attributes_t *attributes, const uint8_t *data,
                                   size_t data_length, uint8_t *key_buffer, size_t key_buffer_size,
                                   size_t *key_buffer_length, size_t *bits);

psa_status_t ovalis_psa_generate_key(const psa_key_attributes_t *attributes, uint8_t *key_buffer,
                                     size_t key_buffer_size, size_t *key_buffer_length);

psa_status_t ovalis_psa_export_public_key(const psa_key_attributes_t *attributes,
                                          const uint8_t *key_buffer, size_t key_buffer_size,
                                          uint8_t *data, size_t data_size, size_t *data_length);

psa_status_t ovalis_psa_sign_hash(const psa_key_attributes_t *attributes, const uint8_t *key_buffer,
                                  size_t key_buffer_size, psa_algorithm_t alg, const uint8_t *hash,
                                  size_t hash_length, uint8_t *signature, size_t signature_size,
                                  size_t *signature_length);

psa_status_t ovalis_psa_verify_hash(const psa_key_attributes_t *attributes,
                                    const uint8_t *key_buffer, size_t key_buffer_size,
                                    psa_algorithm_t alg, const uint8_t *hash, size_t hash_length,
                                    const uint8_t *signature, size_t signature_length);

// These two take only PSA_ALG_PURE_EDDSA. For any other algorithm the core hashes the message.
psa_status_t ovalis_psa_sign_message(const psa_key_attributes_t *attributes,
                                     const uint8_t *key_buffer, size_t key_buffer_size,
                                     psa_algorithm_t alg, const uint8_t *input, size_t input_length,
                                     uint8_t *signature, size_t signature_size,
                                     size_t *signature_length);

psa_status_t ovalis_psa_verify_message(const psa_key_attributes_t *attributes,
                                       const uint8_t *key_buffer, size_t key_buffer_size,
                                       psa_algorithm_t alg, const uint8_t *input,
                                       size_t input_length, const uint8_t *signature,
                                       size_t signature_length);

psa_status_t ovalis_psa_key_agreement(const psa_key_attributes_t *attributes,
                                      const uint8_t *key_buffer, size_t key_buffer_size,
                                      psa_algorithm_t alg, const uint8_t *peer_key,
                                      size_t peer_key_length, uint8_t *shared_secret,
                                      size_t shared_secret_size, size_t *shared_secret_length);

// These two take only OAEP, whose label is the `salt`.
psa_status_t ovalis_psa_asymmetric_encrypt(const psa_key_attributes_t *attributes,
                                           const uint8_t *key_buffer, size_t key_buffer_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, const uint8_t *salt,
                                           size_t salt_length, uint8_t *output, size_t output_size,
                                           size_t *output_length);

psa_status_t ovalis_psa_asymmetric_decrypt(const psa_key_attributes_t *attributes,
                                           const uint8_t *key_buffer, size_t key_buffer_size,
                                           psa_algorithm_t alg, const uint8_t *input,
                                           size_t input_length, const uint8_t *salt,
                                           size_t salt_length, uint8_t *output, size_t output_size,
                                           size_t *output_length);

#ifdef __cplusplus
}
#endif

#endif
