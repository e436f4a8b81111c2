// Only the PSA core. Its own curves, if they are built, have the settings that Mbed TLS ships with.
#define MBEDTLS_HAVE_ASM
#define MBEDTLS_ECP_NIST_OPTIM

#define MBEDTLS_PSA_CRYPTO_C
#define MBEDTLS_PSA_CRYPTO_CONFIG
#define MBEDTLS_PSA_CRYPTO_EXTERNAL_RNG
