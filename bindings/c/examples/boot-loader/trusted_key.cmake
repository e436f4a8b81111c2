# Writes trusted_key.h, with the public half of BOOT_KEY, and sets `scheme` and `signature_bytes`.
# Another build system runs
#   cmake -DBOOT_KEY=vendor.pem -P trusted_key.cmake
# and finds the header in its working directory.
cmake_minimum_required(VERSION 3.20)
if(NOT BOOT_KEY)
  message(FATAL_ERROR "Name the key that signs your images: -DBOOT_KEY=vendor.pem")
endif()
find_program(IMGTOOL imgtool REQUIRED)

# These are the bytes whose hash an image names its key by.
set(der_file "${CMAKE_CURRENT_BINARY_DIR}/trusted_key.der")
execute_process(COMMAND "${IMGTOOL}" getpub --key "${BOOT_KEY}" --encoding raw --output "${der_file}"
  RESULT_VARIABLE failed ERROR_VARIABLE reason)
if(failed)
  # The last line of Python's traceback.
  string(REGEX MATCH "[^\n]+\n?$" reason "${reason}")
  message(FATAL_ERROR "imgtool cannot read a key from ${BOOT_KEY}\n${reason}")
endif()
file(READ "${der_file}" der HEX)
file(SHA256 "${der_file}" hash)

# DER has one encoding for each value, so what surrounds each kind of key is constant.
if(der MATCHES "^3059301306072a8648ce3d020106082a8648ce3d030107034200(04.*)$")
  set(facts p256 0x22 72)
elseif(der MATCHES "^302a300506032b6570032100(.*)$")
  set(facts ed25519 0x24 64)
elseif(der MATCHES "^3082010a0282010100(.*)0203010001$")
  set(facts rsa 0x20 256)
elseif(der MATCHES "^3082018a0282018100(.*)0203010001$")
  set(facts rsa 0x23 384)
else()
  message(FATAL_ERROR "${BOOT_KEY} is not a key for P-256, Ed25519, or RSA-2048 or RSA-3072 with e = 65537")
endif()
list(POP_FRONT facts scheme signature_type signature_bytes)
string(TOUPPER ${scheme} kind)
string(REGEX REPLACE ".." "0x\\0," key "${CMAKE_MATCH_1}")
string(REGEX REPLACE ".." "0x\\0," hash "${hash}")

file(CONFIGURE OUTPUT trusted_key.h CONTENT [[
// Written by trusted_key.cmake.
#define TRUSTED_KEY_IS_${kind}
#define TRUSTED_KEY ${key}
#define TRUSTED_KEY_HASH ${hash}
#define SIGNATURE_TYPE ${signature_type}
#define SIGNATURE_MAX_BYTES ${signature_bytes}
]])
