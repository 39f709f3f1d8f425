# stereo_static also offers the library's internals, for the tests and benchmarks.
add_library(stereo_static STATIC core/coarse.c core/error.c core/range.c)
target_include_directories(stereo_static PUBLIC include .)
target_link_libraries(stereo_static PUBLIC OpenCL::OpenCL Threads::Threads m)
