# A project that builds stereo as a part of itself, if STEREO_SOURCE names it.
cmake_minimum_required(VERSION 3.16)
project(parent C)

if(STEREO_SOURCE)
  include(FetchContent)
  FetchContent_Declare(stereo SOURCE_DIR ${STEREO_SOURCE})
  FetchContent_MakeAvailable(stereo)
  add_executable(program program.c)
  target_link_libraries(program PRIVATE stereo::stereo)
endif()

include(CTest)
install(FILES program.c DESTINATION share)
include(CPack)
