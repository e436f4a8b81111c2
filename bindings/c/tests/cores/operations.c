// The operations of firmware/peers/operations.h on P-256, with RFC 6979's nonces.
#include <stdbool.h>

#include "ovalis.h"

#define OK(call) ((call) == OVALIS_OK)

static bool read_secret(ovalis_private_key *key, const uint8_t *secret) {
    return OK(ovalis_private_key_from_bytes(key, ovalis_curve_p256(), 0, secret, 32));
}

static bool read_point(ovalis_public_key *key, const uint8_t *point) {
    return OK(ovalis_public_key_from_sec1_uncompressed(key, ovalis_curve_p256(), point, 65));
}

static bool wiping(ovalis_private_key *key, bool result) {
    ovalis_private_key_wipe(key);
    return result;
}

bool keygen(uint8_t *point, const uint8_t *secret) {
    ovalis_private_key key;
    ovalis_public_key public_key;
    size_t len;
    return wiping(&key, read_secret(&key, secret) &&
                            OK(ovalis_public_key_from_private_key(&public_key, &key)) &&
                            OK(ovalis_public_key_to_bytes(&public_key, 0, point, 65, &len)));
}

bool sign(uint8_t *signature, const uint8_t *secret, const uint8_t *digest) {
    ovalis_private_key key;
    size_t len;
    return wiping(&key, read_secret(&key, secret) &&
                            OK(ovalis_sign_prehashed(&key, ovalis_hash_sha256(),
                                                     ovalis_signature_raw(), OVALIS_DETERMINISTIC,
                                                     NULL, digest, 32, signature, 64, &len)));
}

bool verify(uint8_t *unused, const uint8_t *point, const uint8_t *digest,
            const uint8_t *signature) {
    ovalis_public_key key;
    (void)unused;
    return read_point(&key, point) &&
           OK(ovalis_verify_prehashed(&key, ovalis_signature_raw(), 0, digest, 32, signature, 64));
}

bool derive(uint8_t *shared, const uint8_t *secret, const uint8_t *point) {
    ovalis_private_key key;
    ovalis_public_key peer;
    size_t len;
    return wiping(&key, read_secret(&key, secret) && read_point(&peer, point) &&
                            OK(ovalis_derive(&key, &peer, shared, 32, &len)));
}
