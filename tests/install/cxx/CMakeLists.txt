cmake_minimum_required(VERSION 3.16)
project(stereo_from_cxx CXX)

find_package(stereo 0.1 REQUIRED)
add_executable(from_cxx from_cxx.cpp)
target_link_libraries(from_cxx PRIVATE stereo::stereo)
