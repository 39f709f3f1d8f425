cmake_minimum_required(VERSION 3.16)
project(stereo VERSION 0.1.0 DESCRIPTION "Fast, exact stereo matching on OpenCL" LANGUAGES C)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(STEREO_WERROR "Treat compiler warnings as errors" OFF)
set(STEREO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wvla $<$<BOOL:${STEREO_WERROR}>:-Werror>)
if(STEREO_SANITIZE)
  add_compile_options(-fsanitize=${STEREO_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${STEREO_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)

add_subdirectory(src)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
