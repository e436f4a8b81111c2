// All that the boot loader asks of a cryptographic library. Each function returns true on success.
#ifndef CRYPTO_H
#define CRYPTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trusted_key.h"

enum { CRYPTO_DIGEST_BYTES = 32 };

// SHA-256, of one message at a time. A start abandons the last message.
bool crypto_hash_start(void);
bool crypto_hash_update(const uint8_t *bytes, size_t len);
bool crypto_hash_finish(uint8_t digest[CRYPTO_DIGEST_BYTES]);

// Whether the trusted key made this signature. `len` is anything up to SIGNATURE_MAX_BYTES.
//
//   TRUSTED_KEY_IS_   TRUSTED_KEY                 The signature
//   P256              04 || x || y                ECDSA, in DER
//   ED25519           RFC 8032's 32 bytes         plain Ed25519, whose message is the digest
//   RSA               the modulus; e is 65537     PSS, with SHA-256 and 32 bytes of salt
bool crypto_verify(const uint8_t digest[CRYPTO_DIGEST_BYTES], const uint8_t *signature, size_t len);

#endif
