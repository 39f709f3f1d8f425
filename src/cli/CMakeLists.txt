# The libraries as any other program sees them: their code, and the public headers alone.
add_library(stereo_public INTERFACE)
target_include_directories(stereo_public INTERFACE ${PROJECT_SOURCE_DIR}/src/include)
target_link_libraries(stereo_public INTERFACE
  $<LINK_ONLY:stereo_io> $<LINK_ONLY:stereo_static> Threads::Threads m)

# All but main is a library, which the tests and benchmarks link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(stereo_cli STATIC ${sources})
target_include_directories(stereo_cli PUBLIC .)
target_link_libraries(stereo_cli PUBLIC stereo_public)

add_executable(stereo_command main.c)
target_link_libraries(stereo_command PRIVATE stereo_cli)
set_target_properties(stereo_command PROPERTIES
  OUTPUT_NAME stereo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
