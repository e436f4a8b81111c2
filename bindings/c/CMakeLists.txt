# Builds the libraries with Cargo. docs/building.md describes the options.
cmake_minimum_required(VERSION 3.20)
file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(ovalis VERSION ${version} LANGUAGES NONE)
set(abi_version 2)

# A cache entry would hide an option that the project has set as a plain variable.
function(ovalis_option name help)
  if(NOT DEFINED ${name})
    set(${name} "" CACHE STRING "${help}")
  endif()
endfunction()
ovalis_option(OVALIS_TARGET "Rust's name for the target; by default what the C compiler builds for")
ovalis_option(OVALIS_CURVES "Bare metal: the only curves to build")
ovalis_option(OVALIS_CALLERS "Bare metal: every source file that calls the library")
ovalis_option(OVALIS_PROFILE "Bare metal: fast or small")
ovalis_option(OVALIS_MAX_BITS "Bare metal: the widest field")
ovalis_option(OVALIS_MAX_RSA_BITS "Bare metal: the largest RSA modulus")
ovalis_option(OVALIS_DSP "Armv8-M: whether the core has the DSP extension; by default as in the C flags")
if(NOT OVALIS_CARGO_DIR OR DEFINED CACHE{OVALIS_CARGO_DIR})
  set(OVALIS_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_whole_project)
if(is_whole_project)
  # The compiler is only asked what it builds for, and a bare-metal one cannot link a test program.
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  enable_language(C)
endif()

include(cmake/rust.cmake)
include(cmake/system.cmake)
ovalis_ask_rustc(rust_host --print host-tuple)
ovalis_first_target(rust_target ${rust_host})
ovalis_describe_system("${rust_target}" ${abi_version})
if(system MATCHES "^(none|unix)$")
  include(cmake/seal-tools.cmake)
elseif(system STREQUAL "apple")
  find_program(OVALIS_LIPO NAMES lipo llvm-lipo NO_CMAKE_FIND_ROOT_PATH)
endif()

set(definitions "")
set(callers "")
set(profile release)
if(system STREQUAL "none")
  string(TOLOWER "${OVALIS_PROFILE}" setting)
  set(profile firmware)
  if(setting STREQUAL "small")
    set(profile firmware-small)
  endif()
  foreach(caller IN LISTS OVALIS_CALLERS)
    cmake_path(ABSOLUTE_PATH caller BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    list(APPEND callers "${caller}")
  endforeach()
  # The header sizes its objects by these. A host's library ignores the limits, so its users must too.
  foreach(limit MAX_BITS MAX_RSA_BITS)
    string(STRIP "${OVALIS_${limit}}" bits)
    if(bits MATCHES "^[1-9][0-9]*$")
      list(APPEND definitions OVALIS_BUILT_${limit}=${bits})
    elseif(NOT bits STREQUAL "")
      message(FATAL_ERROR "OVALIS_${limit} must be a number of bits, and is '${bits}'")
    endif()
  endforeach()
elseif(CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(profile dev)
endif()

set(settings "set(rust_target [[$<TARGET_PROPERTY:ovalis_cargo,RUST_TARGET>]])
set(linker [[$<TARGET_PROPERTY:ovalis_cargo,LINKER>]])\n")
foreach(variable version rust_host rust_root profile system static_name shared_name import_name soname
    callers OVALIS_CURVES OVALIS_PROFILE OVALIS_MAX_BITS OVALIS_MAX_RSA_BITS OVALIS_CARGO OVALIS_CARGO_DIR
    OVALIS_RUSTC OVALIS_LD OVALIS_OBJCOPY OVALIS_AR OVALIS_LIPO
    CMAKE_OSX_DEPLOYMENT_TARGET CMAKE_OSX_SYSROOT)
  string(APPEND settings "set(${variable} [[${${variable}}]])\n")
endforeach()
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/settings.cmake" CONTENT "${settings}")

add_custom_target(ovalis_cargo ALL
  COMMAND ${CMAKE_COMMAND} "-DSETTINGS=${PROJECT_BINARY_DIR}/settings.cmake"
    -P "${PROJECT_SOURCE_DIR}/cmake/build.cmake"
  BYPRODUCTS ${static_name} ${shared_name} ${import_name}
  USES_TERMINAL VERBATIM)
set_target_properties(ovalis_cargo PROPERTIES RUST_HOST ${rust_host} RUST_TARGET "${rust_target}")

# The same targets serve add_subdirectory and find_package.
include(cmake/targets.cmake)
ovalis_import("${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}" GLOBAL)
add_dependencies(ovalis::static ovalis_cargo)
if(shared_name)
  add_dependencies(ovalis::shared ovalis_cargo)
endif()

if(is_whole_project)
  ovalis_settle_target()
  include(cmake/install.cmake)
else()
  # A project may set its options after it adds this directory.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL ovalis_settle_target)
endif()
