# The manual's example, as a user's project would build it. EXAMPLE is its path.
cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES C CXX)
find_package(ovalis 0.1 REQUIRED)

add_executable(static ${EXAMPLE})
target_link_libraries(static ovalis::static)

configure_file(${EXAMPLE} example.cpp COPYONLY)
add_executable(shared example.cpp)
target_link_libraries(shared ovalis::shared)

# NEIGHBOUR is the path of another Rust library. Neither order may clash.
if(NEIGHBOUR)
  add_executable(ovalis-first neighbours.c)
  target_link_libraries(ovalis-first ovalis::static ${NEIGHBOUR})
  add_executable(ovalis-last neighbours.c)
  target_link_libraries(ovalis-last ${NEIGHBOUR} ovalis::static)
endif()
