/* What the benchmark asks of a C peer. src/peers/native.rs is the other side. */
#ifndef PEER_H
#define PEER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *data;
    size_t len;
};

enum algorithm { ALGORITHM_EC, ALGORITHM_EDDSA, ALGORITHM_XDH, ALGORITHM_RSA };

/* EC keys are a scalar and an uncompressed point, RSA keys PKCS#1, and the others raw bytes.
 * It outlives the peer's state. */
struct setup {
    enum algorithm algorithm;
    const char *name;
    size_t hash_len;
    struct bytes secret_key;
    struct bytes public_key;
};

/* An operation that the peer lacks is NULL. Those that write give the length, or 0 on failure. */
struct peer {
    /* The state for one key pair, or NULL if the peer lacks the algorithm. It is never freed. */
    void *(*open)(const struct setup *setup);
    /* ECDSA signatures are r || s. RSA signatures are PKCS#1 v1.5. */
    size_t (*sign)(void *state, struct bytes message, uint8_t *out);
    /* Decodes and validates the key each time. */
    int (*verify)(void *state, struct bytes key, struct bytes message, struct bytes signature);
    /* Against the setup's key, with whatever the peer keeps for it. */
    int (*verify_kept)(void *state, struct bytes message, struct bytes signature);
    size_t (*derive)(void *state, struct bytes key, uint8_t *out);
};

enum { LANES = 8 };
typedef uint8_t output[256];

/* A peer that takes LANES items in each call. The results of one call have one length.
 * src/peers/x86_64/crypto_mb.rs is the other side. */
struct batch_peer {
    void *(*open)(const struct setup *setup);
    /* Each result is a secret key followed by its public key. */
    size_t (*keygen)(void *state, const struct bytes *unused, output *out);
    size_t (*sign)(void *state, const struct bytes *messages, output *out);
    void (*verify)(void *state, const struct bytes *keys, const struct bytes *messages,
                   const struct bytes *signatures, bool *verdicts);
    size_t (*derive)(void *state, const struct bytes *keys, output *out);
};

#endif
