# The benchmark's other back ends. PEER is mbedtls or p256-m, and MBEDTLS is Mbed TLS's source, which
# carries both. p256-m has no hash function, and borrows Mbed TLS's.
set(library sha256 platform_util)
if(PEER STREQUAL "p256-m")
  set(p256_m "${MBEDTLS}/3rdparty/p256-m/p256-m")
  target_sources(boot-loader PRIVATE verify_p256_m.c "${p256_m}/p256-m.c")
  target_include_directories(boot-loader SYSTEM PRIVATE "${p256_m}")
  target_compile_definitions(boot-loader PRIVATE MBEDTLS_PSA_P256M_DRIVER_ENABLED)
else()
  list(APPEND library asn1parse bignum bignum_core constant_time ecdsa ecp ecp_curves md rsa)
  target_sources(boot-loader PRIVATE verify_mbedtls.c)
  # newlib's heap starts at `end`.
  target_link_options(boot-loader PRIVATE --specs=nosys.specs -Wl,--defsym=end=bss_end)
endif()

list(TRANSFORM library REPLACE .+ "${MBEDTLS}/library/\\0.c")
target_sources(boot-loader PRIVATE hash_mbedtls.c ${library})
target_include_directories(boot-loader SYSTEM PRIVATE "${MBEDTLS}/include" "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(boot-loader PRIVATE MBEDTLS_CONFIG_FILE="config.h"
  IS_SMALL=$<STREQUAL:${OVALIS_PROFILE},small>)
