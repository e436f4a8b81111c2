# Mbed TLS with the driver in place of its own curves and RSA, for ../mbedtls/Makefile. With
# RESTARTABLE it has the configuration that it ships with instead, and MBEDTLS_ECP_RESTARTABLE.
cmake_minimum_required(VERSION 3.20)
project(driver LANGUAGES C)

find_package(ovalis REQUIRED)
include("${OVALIS_PSA_DIR}/ovalis_psa.cmake")

include_directories(../mbedtls)
add_compile_definitions("MBEDTLS_PSA_CRYPTO_USER_CONFIG_FILE=\"${OVALIS_PSA_DIR}/ovalis_psa_config.h\"")
if(RESTARTABLE)
  add_compile_definitions(MBEDTLS_PSA_CRYPTO_CONFIG MBEDTLS_USE_PSA_CRYPTO MBEDTLS_ECP_RESTARTABLE)
else()
  add_compile_definitions("MBEDTLS_CONFIG_FILE=\"${PROJECT_SOURCE_DIR}/config.h\""
    "MBEDTLS_PSA_CRYPTO_CONFIG_FILE=\"${PROJECT_SOURCE_DIR}/crypto_config.h\"")
endif()
set(ENABLE_PROGRAMS OFF CACHE BOOL "")
set(ENABLE_TESTING OFF CACHE BOOL "")
# With Python, it would look for a script that the crate leaves out.
set(CMAKE_DISABLE_FIND_PACKAGE_Python3 ON)
add_subdirectory("${MBEDTLS_SOURCE}" mbedtls)
ovalis_add_psa_driver(mbedcrypto)

add_library(driver SHARED ../mbedtls/endpoint.c perform.c perform_directly.c)
target_compile_options(driver PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(driver mbedtls)
