# Installs the libraries, the headers, and what CMake and pkg-config find them by.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries go, under the prefix")
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  file(RELATIVE_PATH CMAKE_INSTALL_LIBDIR "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_LIBDIR}")
endif()
# Installed files find the prefix from where they lie, so it can be moved.
string(REGEX REPLACE "[^/]+" ".." up "${CMAKE_INSTALL_LIBDIR}")

list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE compile_flags)
list(JOIN compile_flags " " compile_flags)
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE link_flags)
list(APPEND link_flags ${link_options})
list(JOIN link_flags " " link_flags)
if(shared_name)
  set(private_flags "${link_flags}")
else()
  set(public_flags "${link_flags}")
endif()
get_property(rust_target TARGET ovalis_cargo PROPERTY RUST_TARGET)
configure_file(cmake/ovalis.pc.in ovalis.pc @ONLY)
configure_file(cmake/ovalis-config.cmake.in ovalis-config.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ovalis-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/ DESTINATION include)
install(FILES mbedtls/ovalis_mbedtls_config.h DESTINATION include)
install(DIRECTORY mbedtls/ DESTINATION share/ovalis)
install(DIRECTORY psa DESTINATION share/ovalis OPTIONAL)

set(in_lib ${static_name} ${import_name} ${link_name})
if(import_name)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${shared_name}" DESTINATION bin)
else()
  list(APPEND in_lib ${shared_name})
endif()
if(link_name)
  file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/${link_name}" SYMBOLIC)
endif()
list(TRANSFORM in_lib PREPEND "${PROJECT_BINARY_DIR}/")
install(FILES ${in_lib} DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES "${PROJECT_BINARY_DIR}/ovalis.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/ovalis-config.cmake" "${PROJECT_BINARY_DIR}/ovalis-config-version.cmake"
  cmake/choice.cmake cmake/compiler.cmake cmake/expressions.cmake cmake/probe.c cmake/project.cmake
  cmake/targets.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ovalis)
