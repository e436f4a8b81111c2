# A program for each of the libraries, from this folder's parent or, with PACKAGED, from a prefix.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(systems LANGUAGES C)
if(PACKAGED)
  find_package(ovalis REQUIRED)
else()
  add_subdirectory(../.. ovalis)
endif()

# There is no SDK, and so no C library.
set(CMAKE_C_STANDARD_LIBRARIES "")
foreach(kind static shared)
  add_executable(${kind} main.c)
  target_link_libraries(${kind} ovalis::${kind})
endforeach()
