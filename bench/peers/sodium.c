/* libsodium. */
#include <sodium.h>
#include <stdlib.h>

#include "peer.h"

static void *open_peer(const struct setup *setup) {
    if (setup->algorithm != ALGORITHM_EDDSA && setup->algorithm != ALGORITHM_XDH) return NULL;
    if (setup->secret_key.len != 32 || sodium_init() < 0) return NULL;
    /* The signing key starts with the seed, which is all that X25519 reads. */
    uint8_t *secret = malloc(crypto_sign_SECRETKEYBYTES), unused[crypto_sign_PUBLICKEYBYTES];
    crypto_sign_seed_keypair(unused, secret, setup->secret_key.data);
    return secret;
}

static size_t sign(void *secret, struct bytes message, uint8_t *out) {
    return crypto_sign_detached(out, NULL, message.data, message.len, secret) ? 0 : crypto_sign_BYTES;
}

static int verify(void *secret, struct bytes key, struct bytes message, struct bytes signature) {
    (void)secret;
    return !crypto_sign_verify_detached(signature.data, message.data, message.len, key.data);
}

static size_t derive(void *secret, struct bytes key, uint8_t *out) {
    return crypto_scalarmult(out, secret, key.data) ? 0 : crypto_scalarmult_BYTES;
}

const struct peer peer = {open_peer, sign, verify, NULL, derive};
