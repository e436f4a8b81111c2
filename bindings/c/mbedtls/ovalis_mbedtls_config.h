// Hands Mbed TLS's ECDSA and ECDH to ovalis_mbedtls.c. Name it as MBEDTLS_USER_CONFIG_FILE, or
// include it at the end of your own configuration.
//
// The hooks take constant time, but do not blind against power analysis as Mbed TLS itself does.
#define MBEDTLS_ECDH_COMPUTE_SHARED_ALT
#define MBEDTLS_ECDH_GEN_PUBLIC_ALT
#define MBEDTLS_ECDSA_GENKEY_ALT
#define MBEDTLS_ECDSA_SIGN_ALT
#define MBEDTLS_ECDSA_VERIFY_ALT
