# The interface's tests and the manual's example, with each of the libraries for Windows.
cmake_minimum_required(VERSION 3.20)
project(windows LANGUAGES C)
find_package(ovalis REQUIRED)

file(GLOB tests ../api/*.c)
# Debian has no GMP for MinGW.
list(FILTER tests EXCLUDE REGEX "/(coprocessor|modular)\\.c$")
add_compile_options(-std=c11 -Wall -Wextra -Wpedantic -Werror)
# Microsoft's linker gives a thread half the stack that MinGW's does.
add_link_options(-Wl,--stack,1048576)
# The tests include Valgrind's header, which is the same on every system.
file(COPY /usr/include/valgrind DESTINATION include)
include_directories(SYSTEM "${PROJECT_BINARY_DIR}/include")

foreach(kind static shared)
  add_executable(api-${kind} ${tests})
  target_link_libraries(api-${kind} ovalis::${kind} -l:libwinpthread.a)
  add_executable(example-${kind} ${EXAMPLE})
  target_link_libraries(example-${kind} ovalis::${kind})
endforeach()
add_custom_command(TARGET api-shared POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy "$<TARGET_FILE:ovalis::shared>" .)
