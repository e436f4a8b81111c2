# An image for the cycle model. PLACE is where the project gives the compiler the options in CPU.
# With PACKAGED it finds an installed library. OTHER_CPU adds a second program, and NEIGHBOUR a
# second Rust library and the C library.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER_WORKS ON)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(cores LANGUAGES C)

separate_arguments(options UNIX_COMMAND "${CPU}")
if(PLACE STREQUAL "flags")
  set(CMAKE_C_FLAGS "${CPU}")
elseif(PLACE STREQUAL "build-type")
  set(CMAKE_BUILD_TYPE Board)
  set(CMAKE_C_FLAGS_BOARD "${CPU}")
elseif(PLACE STREQUAL "directory")
  add_compile_options(${options})
endif()

if(PACKAGED)
  find_package(ovalis REQUIRED)
else()
  set(OVALIS_CURVES P-256)
  set(OVALIS_MAX_BITS 256)
  set(OVALIS_PROFILE fast CACHE STRING "")
  add_subdirectory(../.. ovalis)
endif()

add_executable(secp256r1 operations.c)
target_compile_options(secp256r1 PRIVATE -Os -ffreestanding -Wall -Wextra -Wpedantic -Werror)
target_link_options(secp256r1 PRIVATE ${options} -nostdlib -Wl,--entry=verify,--fatal-warnings
  -T${PROJECT_SOURCE_DIR}/../../../../firmware/measured/link.x)

# Ovalis is reached through another library, as it often is.
add_library(crypto INTERFACE)
add_library(app::crypto ALIAS crypto)
target_link_libraries(crypto INTERFACE ovalis::static)
target_link_libraries(secp256r1 app::crypto)

if(PLACE STREQUAL "target")
  target_compile_options(secp256r1 PRIVATE ${options})
elseif(PLACE STREQUAL "property")
  set_target_properties(secp256r1 PROPERTIES COMPILE_FLAGS "${CPU}")
elseif(PLACE STREQUAL "interface")
  add_library(board INTERFACE)
  target_compile_options(board INTERFACE "$<$<COMPILE_LANGUAGE:C>:${options}>")
  target_link_libraries(crypto INTERFACE board)
elseif(PLACE STREQUAL "expression")
  set_target_properties(secp256r1 PROPERTIES CORE "SHELL:${CPU}")
  target_compile_options(secp256r1 PRIVATE
    "$<IF:$<AND:$<C_COMPILER_ID:GNU,Clang>,$<NOT:$<BOOL:OFF>>>,$<TARGET_PROPERTY:CORE>,-mcpu=none>"
    "$<$<OR:$<CONFIG:Other>,$<STREQUAL:a,b>,$<COMPILE_LANGUAGE:ASM>>:-mcpu=none;-march=none>"
    "$<$<VERSION_LESS:1,2>:-Wshadow>")
elseif(PLACE STREQUAL "unreadable")
  target_compile_options(secp256r1 PRIVATE -mcpu=cortex-m7 "$<$<VERSION_LESS:1,2>:${options}>")
endif()

# A program that does not link Ovalis has no say.
add_executable(bystander EXCLUDE_FROM_ALL operations.c)
target_compile_options(bystander PRIVATE -mcpu=none)

if(OTHER_CPU)
  add_executable(other operations.c)
  target_compile_options(other PRIVATE ${OTHER_CPU})
  target_link_libraries(other ovalis::static)
endif()

if(NEIGHBOUR)
  target_sources(secp256r1 PRIVATE neighbours.c)
  target_link_libraries(secp256r1 ovalis::static -Wl,-Map=map,--cref m c gcc ${NEIGHBOUR})
endif()
