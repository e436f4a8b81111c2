# The manual's example, as a user's project would build it. EXAMPLE is its path.
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES C CXX)
find_package(ovalis 0.1 REQUIRED)

add_executable(static ${EXAMPLE})
target_link_libraries(static ovalis::static)

configure_file(${EXAMPLE} example.cpp COPYONLY)
add_executable(shared example.cpp)
target_link_libraries(shared ovalis::shared)
