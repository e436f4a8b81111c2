// Tells Mbed TLS what the driver does, so that it leaves its own code for that out. Include it at
// the end of your PSA configuration, or name it as MBEDTLS_PSA_CRYPTO_USER_CONFIG_FILE. In version
// 4 that is TF_PSA_CRYPTO_USER_CONFIG_FILE.

// The driver cannot pause, so the interruptible calls need the built-in curves.
#ifndef MBEDTLS_ECP_RESTARTABLE
#define MBEDTLS_PSA_ACCEL_ALG_ECDH
#define MBEDTLS_PSA_ACCEL_ALG_ECDSA
#define MBEDTLS_PSA_ACCEL_ALG_DETERMINISTIC_ECDSA
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_ECC_PUBLIC_KEY
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_ECC_KEY_PAIR_BASIC
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_ECC_KEY_PAIR_IMPORT
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_ECC_KEY_PAIR_EXPORT
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_ECC_KEY_PAIR_GENERATE
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_192
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_224
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_256
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_384
#define MBEDTLS_PSA_ACCEL_ECC_SECP_R1_521
#define MBEDTLS_PSA_ACCEL_ECC_SECP_K1_192
#define MBEDTLS_PSA_ACCEL_ECC_SECP_K1_256
#define MBEDTLS_PSA_ACCEL_ECC_BRAINPOOL_P_R1_256
#define MBEDTLS_PSA_ACCEL_ECC_BRAINPOOL_P_R1_384
#define MBEDTLS_PSA_ACCEL_ECC_BRAINPOOL_P_R1_512
#define MBEDTLS_PSA_ACCEL_ECC_MONTGOMERY_255
#define MBEDTLS_PSA_ACCEL_ECC_MONTGOMERY_448
#endif

// The PK layer of version 3 signs deterministically only under this option, which would go with the
// built-in curves. The other two are its prerequisites.
#if defined(PSA_WANT_ALG_DETERMINISTIC_ECDSA) && defined(MBEDTLS_PK_C) &&                          \
    !defined(TF_PSA_CRYPTO_VERSION_MAJOR)
#define MBEDTLS_ECDSA_DETERMINISTIC
#define MBEDTLS_HMAC_DRBG_C
#define MBEDTLS_MD_C
#endif

// Version 3.6.5 sets this only for its own ECDH and ECDSA. Without it a TLS 1.2 client names no
// curves, and a server finds none in common.
#if defined(MBEDTLS_SSL_PROTO_TLS1_2) && defined(PSA_WANT_ALG_ECDH)
#define MBEDTLS_SSL_TLS1_2_SOME_ECC
#endif

// It also sizes TLS 1.2's premaster secret by the widest built-in curve, which with none is one
// byte. These name members of the union in ssl.h that gives that size, and add room for P-521's 66
// bytes.
#define _pms_ecdh ovalis_pms_ecdh[66], _pms_ecdh
#define _pms_ecdhe_psk ovalis_pms_ecdhe_psk[4 + 66 + MBEDTLS_PSK_MAX_LEN], _pms_ecdhe_psk

#define MBEDTLS_PSA_ACCEL_KEY_TYPE_RSA_PUBLIC_KEY
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_RSA_KEY_PAIR_BASIC
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_RSA_KEY_PAIR_IMPORT
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_RSA_KEY_PAIR_EXPORT
#define MBEDTLS_PSA_ACCEL_KEY_TYPE_RSA_KEY_PAIR_GENERATE

// Ovalis has neither of these hash functions, so RSA with them needs the built-in code.
#if !defined(PSA_WANT_ALG_MD5) && !defined(PSA_WANT_ALG_RIPEMD160) && !defined(MBEDTLS_MD5_C) &&   \
    !defined(MBEDTLS_RIPEMD160_C)
#define MBEDTLS_PSA_ACCEL_ALG_RSA_PKCS1V15_SIGN
#define MBEDTLS_PSA_ACCEL_ALG_RSA_PSS
#define MBEDTLS_PSA_ACCEL_ALG_RSA_OAEP
#endif
