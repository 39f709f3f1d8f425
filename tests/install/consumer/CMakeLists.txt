cmake_minimum_required(VERSION 3.16)
project(stereo_consumer C CXX)

find_package(stereo 0.1 REQUIRED)
add_executable(from_cxx from_cxx.cpp)
target_link_libraries(from_cxx PRIVATE stereo::stereo)

configure_file(image_size.c image_size.cpp COPYONLY)
add_executable(io_from_c image_size.c)
add_executable(io_from_cxx image_size.cpp)
target_link_libraries(io_from_c PRIVATE stereo::io)
target_link_libraries(io_from_cxx PRIVATE stereo::io)
