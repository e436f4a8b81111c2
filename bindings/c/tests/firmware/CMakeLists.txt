# Links each of IMAGES, a C file here or a Rust library, with the same start-up code and flags.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS "-mcpu=cortex-m4 -mthumb -Os -fdata-sections -Wall -Wextra -Wpedantic -Werror")
project(firmware LANGUAGES C)

set(OVALIS_MAX_BITS 256 CACHE STRING "")
add_subdirectory(../.. ovalis)

include_directories(../../include)
add_link_options(-nostartfiles --specs=nano.specs -T${PROJECT_SOURCE_DIR}/link.x
  -Wl,--gc-sections,--fatal-warnings)
foreach(image ${IMAGES})
  get_filename_component(name ${image} NAME_WE)
  add_executable(${name} startup.c vectors.c)
  if(image MATCHES "\\.c$")
    target_sources(${name} PRIVATE ${image})
    target_link_libraries(${name} ovalis::static)
  else()
    target_link_libraries(${name} ${image} -Wl,-z,noexecstack)
  endif()
endforeach()
