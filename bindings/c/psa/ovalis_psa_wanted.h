// What the core's configuration wants, as 0 or 1. The driver tests these with `if`, so all of it is
// always compiled, and the linker drops what is not wanted.

#ifndef OVALIS_PSA_WANTED_H
#define OVALIS_PSA_WANTED_H

#include <psa/crypto.h>

#ifdef PSA_WANT_KEY_TYPE_ECC_PUBLIC_KEY
#define WANTS_ECC_KEYS 1
#else
#define WANTS_ECC_KEYS 0
#endif

#ifdef PSA_WANT_KEY_TYPE_ECC_KEY_PAIR_BASIC
#define WANTS_ECC_PAIRS 1
#else
#define WANTS_ECC_PAIRS 0
#endif

#ifdef PSA_WANT_KEY_TYPE_ECC_KEY_PAIR_GENERATE
#define WANTS_ECC_GENERATION 1
#else
#define WANTS_ECC_GENERATION 0
#endif

#if defined(PSA_WANT_ECC_MONTGOMERY_255) || defined(PSA_WANT_ECC_MONTGOMERY_448)
#define WANTS_MONTGOMERY 1
#else
#define WANTS_MONTGOMERY 0
#endif

#if defined(PSA_WANT_ECC_TWISTED_EDWARDS_255) || defined(PSA_WANT_ECC_TWISTED_EDWARDS_448)
#define WANTS_EDWARDS 1
#else
#define WANTS_EDWARDS 0
#endif

#ifdef PSA_WANT_ALG_ECDH
#define WANTS_ECDH 1
#else
#define WANTS_ECDH 0
#endif

#if defined(PSA_WANT_ALG_ECDSA) || defined(PSA_WANT_ALG_DETERMINISTIC_ECDSA)
#define WANTS_ECDSA 1
#else
#define WANTS_ECDSA 0
#endif

#ifdef PSA_WANT_ALG_DETERMINISTIC_ECDSA
#define WANTS_DETERMINISTIC_ECDSA 1
#else
#define WANTS_DETERMINISTIC_ECDSA 0
#endif

#ifdef PSA_WANT_ALG_PURE_EDDSA
#define WANTS_PURE_EDDSA 1
#else
#define WANTS_PURE_EDDSA 0
#endif

#if defined(PSA_WANT_ALG_ED25519PH) || defined(PSA_WANT_ALG_ED448PH)
#define WANTS_HASH_EDDSA 1
#else
#define WANTS_HASH_EDDSA 0
#endif

#ifdef PSA_WANT_KEY_TYPE_RSA_PUBLIC_KEY
#define WANTS_RSA_KEYS 1
#else
#define WANTS_RSA_KEYS 0
#endif

#ifdef PSA_WANT_KEY_TYPE_RSA_KEY_PAIR_BASIC
#define WANTS_RSA_PAIRS 1
#else
#define WANTS_RSA_PAIRS 0
#endif

#ifdef PSA_WANT_KEY_TYPE_RSA_KEY_PAIR_GENERATE
#define WANTS_RSA_GENERATION 1
#else
#define WANTS_RSA_GENERATION 0
#endif

#ifdef PSA_WANT_ALG_RSA_PKCS1V15_SIGN
#define WANTS_PKCS1 1
#else
#define WANTS_PKCS1 0
#endif

#ifdef PSA_WANT_ALG_RSA_PSS
#define WANTS_PSS 1
#else
#define WANTS_PSS 0
#endif

#ifdef PSA_WANT_ALG_RSA_OAEP
#define WANTS_OAEP 1
#else
#define WANTS_OAEP 0
#endif

#ifdef OVALIS_FAULT_CHECKS
#define WANTS_FAULT_CHECKS 1
#else
#define WANTS_FAULT_CHECKS 0
#endif

#endif
