/* SHA-2 through the low-level interface of OpenSSL or AWS-LC. */
#ifndef OPENSSL_HASH_H
#define OPENSSL_HASH_H

#include <openssl/sha.h>

#include "peer.h"

static size_t hash(size_t hash_len, struct bytes message, uint8_t *out) {
    if (hash_len == 32) {
        SHA256_CTX context;
        SHA256_Init(&context);
        SHA256_Update(&context, message.data, message.len);
        SHA256_Final(out, &context);
    } else {
        SHA512_CTX context;
        int is_384 = hash_len == 48;
        if (is_384) SHA384_Init(&context);
        else SHA512_Init(&context);
        SHA512_Update(&context, message.data, message.len);
        (is_384 ? SHA384_Final : SHA512_Final)(out, &context);
    }
    return hash_len;
}

#endif
