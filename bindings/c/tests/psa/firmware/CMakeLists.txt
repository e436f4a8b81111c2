# image.c on Mbed TLS's PSA core, for a Cortex-M4. With OVALIS_PROFILE it has the driver, added as
# docs/psa.md says. WITH is NOTHING, CURVES or RSA: what crypto_config.h wants beside P-256.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS "-mcpu=cortex-m4 -mthumb -Os -ffunction-sections -fdata-sections")
project(image LANGUAGES C)

set(ovalis "${PROJECT_SOURCE_DIR}/../../..")
add_compile_definitions(WITH_${WITH} "MBEDTLS_CONFIG_FILE=\"${PROJECT_SOURCE_DIR}/config.h\""
  "MBEDTLS_PSA_CRYPTO_CONFIG_FILE=\"${PROJECT_SOURCE_DIR}/crypto_config.h\"")
set(ENABLE_PROGRAMS OFF CACHE BOOL "")
set(ENABLE_TESTING OFF CACHE BOOL "")
# With Python, it would look for a script that the crate leaves out.
set(CMAKE_DISABLE_FIND_PACKAGE_Python3 ON)

if(OVALIS_PROFILE)
  include("${ovalis}/psa/ovalis_psa.cmake")
  add_compile_definitions("MBEDTLS_PSA_CRYPTO_USER_CONFIG_FILE=\"${ovalis}/psa/ovalis_psa_config.h\"")
  set(OVALIS_CALLERS ${OVALIS_PSA_SOURCES})
  add_subdirectory("${ovalis}" ovalis)
endif()
add_subdirectory("${MBEDTLS_SOURCE}" mbedtls EXCLUDE_FROM_ALL)
if(OVALIS_PROFILE)
  ovalis_add_psa_driver(mbedcrypto)
endif()

add_executable(image image.c runtime.c ../../firmware/startup.c ../../firmware/vectors.c)
target_include_directories(image PRIVATE ../../firmware "${ovalis}/include")
target_compile_options(image PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_options(image PRIVATE -nostartfiles --specs=nano.specs -T${PROJECT_SOURCE_DIR}/link.x
  -Wl,--gc-sections,--fatal-warnings,-Map=map)
target_link_libraries(image mbedcrypto)
