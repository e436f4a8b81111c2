// Mbed TLS with only the trusted key's scheme, set for size or for speed.
#include "trusted_key.h"

#define MBEDTLS_ASN1_PARSE_C
#define MBEDTLS_ASN1_WRITE_C
#define MBEDTLS_HAVE_ASM
// Smaller, and no slower: these cores have no 64-bit division.
#define MBEDTLS_NO_UDBL_DIVISION
#define MBEDTLS_SHA256_C
#if IS_SMALL
#define MBEDTLS_SHA256_SMALLER
#endif

#if defined(MBEDTLS_PSA_P256M_DRIVER_ENABLED)
// p256-m has no settings for Arm.
#elif defined(TRUSTED_KEY_IS_P256)
#define MBEDTLS_BIGNUM_C
#define MBEDTLS_ECDSA_C
#define MBEDTLS_ECP_C
#define MBEDTLS_ECP_DP_SECP256R1_ENABLED
// Even when small: without it, each reduction is a long division.
#define MBEDTLS_ECP_NIST_OPTIM
#define MBEDTLS_ECP_FIXED_POINT_OPTIM (!IS_SMALL)
#define MBEDTLS_ECP_WINDOW_SIZE (IS_SMALL ? 2 : 6)
#else
#define MBEDTLS_BIGNUM_C
#define MBEDTLS_MD_C
#define MBEDTLS_OID_C
#define MBEDTLS_PKCS1_V21
#define MBEDTLS_RSA_C
#define MBEDTLS_MPI_MAX_SIZE SIGNATURE_MAX_BYTES
#endif
