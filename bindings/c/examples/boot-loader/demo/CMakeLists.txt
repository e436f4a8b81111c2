# Makes application.bin, and has the boot loader say why it refuses an image.
target_sources(boot-loader PRIVATE report.c)

add_executable(application application.c)
target_link_options(application PRIVATE "-T${CMAKE_CURRENT_SOURCE_DIR}/application.ld")
add_custom_command(TARGET application POST_BUILD
  COMMAND "${CMAKE_OBJCOPY}" -O binary $<TARGET_FILE:application> "${PROJECT_BINARY_DIR}/application.bin"
  VERBATIM)
