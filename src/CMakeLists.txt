# Compiles OpenCL files into a target, each as the C string cl_source_<name>.
function(stereo_embed_kernels target)
  set(embed ${PROJECT_SOURCE_DIR}/src/opencl/embed.cmake)
  foreach(kernel ${ARGN})
    get_filename_component(name ${kernel} NAME)
    add_custom_command(OUTPUT ${name}.c DEPENDS ${kernel} ${embed}
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${kernel} -DOUTPUT=${name}.c -P ${embed} VERBATIM)
    target_sources(${target} PRIVATE ${name}.c)
  endforeach()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  api/*.c core/*.c geometry/*.c features/*.c opencl/*.c reference/*.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cl/*.cl)
include(cpu/sources.cmake)

# stereo_static also offers the library's internals, for the tests and benchmarks.
add_library(stereo_static STATIC ${sources} ${cpu_sources})
stereo_embed_kernels(stereo_static ${kernels})
target_include_directories(stereo_static PUBLIC include .)
target_link_libraries(stereo_static PUBLIC OpenCL::OpenCL Threads::Threads m)
# The library keeps to OpenCL 1.1 calls, which old Mali drivers stop at.
target_compile_definitions(stereo_static PRIVATE
  STEREO_VERSION="${PROJECT_VERSION}" CL_USE_DEPRECATED_OPENCL_1_1_APIS)
