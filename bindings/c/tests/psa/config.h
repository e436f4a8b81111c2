// TLS with no public-key code of Mbed TLS's own.
#include "tls_config.h"

#define MBEDTLS_PSA_CRYPTO_CONFIG
#define MBEDTLS_USE_PSA_CRYPTO
