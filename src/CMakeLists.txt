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

# Makes lib<name>.so, known to users as stereo::<export>, from a static library's objects and any
# further sources. It exports only what the public headers mark with STEREO_API.
function(stereo_add_shared_library target name export static)
  add_library(${target} SHARED $<TARGET_OBJECTS:${static}> ${ARGN})
  add_library(stereo::${export} ALIAS ${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  # Clang leaves the sanitizers' symbols for the program to define.
  if(NOT STEREO_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${export}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS /usr/local/cuda/include DOC "The folder above CL/cl.h")
if(NOT OpenCL_INCLUDE_DIR)
  message(FATAL_ERROR "CL/cl.h is missing: install opencl-c-headers, or set OpenCL_INCLUDE_DIR")
endif()
# The OpenCL library is loaded at run time. -DOpenCL_LIBRARY names another than the usual one.
if(OpenCL_LIBRARY AND NOT OpenCL_LIBRARY MATCHES "/libOpenCL\\.so$")
  set_property(SOURCE opencl/runtime/loader.c
    PROPERTY COMPILE_DEFINITIONS STEREO_OPENCL_LIBRARY="${OpenCL_LIBRARY}")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  api/*.c core/*.c geometry/*.c features/*.c opencl/*.c reference/*.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cl/*.cl)
include(cpu/sources.cmake)
include(core/network/weights.cmake)

# stereo_static also offers the library's internals, for the tests and benchmarks.
add_library(stereo_static STATIC ${sources} ${cpu_sources})
stereo_embed_kernels(stereo_static ${kernels})
stereo_embed_weights(stereo_static)
target_include_directories(stereo_static PUBLIC include .)
target_include_directories(stereo_static SYSTEM PUBLIC ${OpenCL_INCLUDE_DIR})
target_link_libraries(stereo_static PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
# The library keeps to OpenCL 1.1 calls, which old Mali drivers stop at.
target_compile_definitions(stereo_static PRIVATE
  STEREO_VERSION="${PROJECT_VERSION}" CL_USE_DEPRECATED_OPENCL_1_1_APIS)

stereo_add_shared_library(stereo_shared stereo stereo stereo_static)
target_link_libraries(stereo_shared PRIVATE stereo_static)
