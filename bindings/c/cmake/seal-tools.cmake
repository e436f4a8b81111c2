# Finds the tools of seal.cmake. Rust's own serve every target, and the C toolchain's stand in for a
# Rust that lacks them.
ovalis_ask_rustc(rust_root --print sysroot)
set(rust_tools "${rust_root}/lib/rustlib/${rust_host}/bin")
set(archiver "")
if(CMAKE_AR MATCHES "ar(-[0-9]+)?(\\.exe)?$")
  set(archiver "${CMAKE_AR}")
endif()
find_program(OVALIS_LD NAMES rust-lld ${CMAKE_LINKER} ld.lld ld HINTS "${rust_tools}"
  REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_program(OVALIS_OBJCOPY NAMES rust-objcopy ${CMAKE_OBJCOPY} llvm-objcopy objcopy
  HINTS "${rust_tools}" REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_program(OVALIS_AR NAMES ${archiver} llvm-ar ar REQUIRED NO_CMAKE_FIND_ROOT_PATH)
