# ovalis_add_psa_driver(TARGET) puts the driver into the target that compiles Mbed TLS's psa_crypto.c:
# mbedcrypto, or in version 4 tfpsacrypto. Mbed TLS's files stay as they are. The target compiles a
# copy of that one file, with one more #include.
cmake_policy(VERSION 3.20)

# For OVALIS_CALLERS.
file(GLOB OVALIS_PSA_SOURCES "${CMAKE_CURRENT_LIST_DIR}/*.c")

function(ovalis_add_psa_driver target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(is_core "(^|/)psa_crypto\\.c$")
  set(core ${sources})
  list(FILTER core INCLUDE REGEX "${is_core}")
  list(FILTER sources EXCLUDE REGEX "${is_core}")
  list(REMOVE_DUPLICATES core)
  if(NOT core)
    message(FATAL_ERROR "${target} does not compile psa_crypto.c")
  endif()
  get_filename_component(core "${core}" ABSOLUTE BASE_DIR "${source_dir}")
  get_filename_component(core_dir "${core}" DIRECTORY)

  file(READ "${core}" original)
  set(wrappers "#include \"psa_crypto_driver_wrappers_no_static.h\"")
  string(REPLACE "${wrappers}" "${wrappers}\n#include \"ovalis_psa_dispatch.h\"" changed "${original}")
  if(changed STREQUAL original)
    message(FATAL_ERROR "${core} lacks the line that the driver goes after: ${wrappers}")
  endif()
  # The second step leaves an unchanged copy alone, so that it is not compiled again.
  set(copy "${binary_dir}/ovalis/${target}/psa_crypto.c")
  file(WRITE "${copy}.new" "${changed}")
  configure_file("${copy}.new" "${copy}" COPYONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${core}")

  file(GLOB driver "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.c")
  set_property(TARGET ${target} PROPERTY SOURCES ${sources} "${copy}" ${driver})
  target_include_directories(${target} PRIVATE "${core_dir}"
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}>")
  target_link_libraries(${target} PRIVATE ovalis::static)
endfunction()
