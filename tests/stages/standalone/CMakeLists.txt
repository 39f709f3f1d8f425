# The library's sources and the CPU stage checks, with no library but libc: for cross compilers,
# which have the OpenCL headers but nothing to link, and for ThreadSanitizer.
cmake_minimum_required(VERSION 3.16)
project(stereo_standalone LANGUAGES C)

get_filename_component(root ../../.. ABSOLUTE)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 STEREO_VERSION="0"
                        CL_USE_DEPRECATED_OPENCL_1_1_APIS)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Werror)
include_directories(${root}/src ${root}/src/include ${root}/tests)

include(${root}/src/cpu/sources.cmake)
include(${root}/src/core/network/weights.cmake)
file(GLOB_RECURSE sources ${root}/src/api/*.c ${root}/src/core/*.c ${root}/src/geometry/*.c
                  ${root}/src/features/*.c ${root}/src/reference/*.c)
add_library(matching STATIC ${sources} ${cpu_sources})
stereo_embed_weights(matching)

file(GLOB_RECURSE others ${root}/src/opencl/*.c)
add_library(only_compiled OBJECT ${others})

add_executable(test_cpu_stages ../test_cpu_stages.c ../stage_check.c ../cpu_runner.c
               ${root}/tests/support/cases.c ${root}/tests/support/rig_cases.c)
# These never run on the pool's threads, and watching them would take most of the time.
file(GLOB_RECURSE reference ${root}/src/reference/*.c)
set_property(SOURCE ${reference} ../stage_check.c ../cpu_runner.c
             PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
target_link_libraries(test_cpu_stages PRIVATE matching pthread m)

# For bench/neon_model.py.
add_executable(sgm_frame EXCLUDE_FROM_ALL ${root}/bench/sgm_frame.c ../stage_check.c
               ../cpu_runner.c ${root}/tests/support/cases.c)
target_link_libraries(sgm_frame PRIVATE matching pthread m -static)
