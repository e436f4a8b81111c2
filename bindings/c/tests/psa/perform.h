// One PSA operation as data, so that any build can be asked to do it.
#ifndef PERFORM_H
#define PERFORM_H

#include "harness.h"

#include <psa/crypto.h>

typedef struct {
    uint8_t data[2560];
    size_t len;
} blob;

// GENERATE and IMPORT give the key as it is exported.
typedef enum {
    GENERATE,
    IMPORT,
    EXPORT_PUBLIC,
    SIGN_HASH,
    VERIFY_HASH,
    SIGN_MESSAGE,
    VERIFY_MESSAGE,
    AGREE,
    ENCRYPT,
    DECRYPT
} operation;

typedef struct {
    operation what;
    psa_key_type_t type;
    size_t bits;
    psa_algorithm_t alg;
    // `input` may be the peer's key. `extra` is the signature, the label, or RSA's exponent.
    blob key, input, extra;
    // The size of the output buffer. 0 is ample.
    size_t room;
} request;

typedef struct {
    psa_status_t status;
    size_t bits;
    blob out;
} answer;

typedef void performer(const request *, answer *);

// Through the core, and through the driver's entry points.
performer perform, perform_directly;

#endif
