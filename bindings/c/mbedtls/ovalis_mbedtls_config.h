// Hands Mbed TLS's ECDSA and ECDH to ovalis_mbedtls.c. Name it as MBEDTLS_USER_CONFIG_FILE, or
// include it at the end of your own configuration.

#ifdef MBEDTLS_ECP_RESTARTABLE
#error "The Ovalis hooks cannot pause: turn MBEDTLS_ECP_RESTARTABLE off, or use the PSA driver"
#endif

#define MBEDTLS_ECDH_COMPUTE_SHARED_ALT
#define MBEDTLS_ECDH_GEN_PUBLIC_ALT
#define MBEDTLS_ECDSA_GENKEY_ALT
#define MBEDTLS_ECDSA_SIGN_ALT
#define MBEDTLS_ECDSA_VERIFY_ALT
