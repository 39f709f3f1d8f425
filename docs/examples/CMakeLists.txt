cmake_minimum_required(VERSION 3.16)
project(stereo_examples C)

if(NOT TARGET stereo::stereo)
  find_package(stereo 0.1 REQUIRED)
endif()

add_executable(match_pair match_pair.c)
target_link_libraries(match_pair PRIVATE stereo::stereo)

if(TARGET stereo::io)
  add_executable(cloud cloud.c)
  target_link_libraries(cloud PRIVATE stereo::io)
endif()

find_package(OpenCL REQUIRED)
add_executable(opencl_buffers opencl_buffers.c)
target_link_libraries(opencl_buffers PRIVATE stereo::stereo OpenCL::OpenCL)
