# All but main is a library, which the tests and benchmarks link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(stereo_cli STATIC ${sources})
target_link_libraries(stereo_cli PUBLIC stereo_io stereo_static)

add_executable(stereo_command main.c)
target_link_libraries(stereo_command PRIVATE stereo_cli)
set_target_properties(stereo_command PROPERTIES
  OUTPUT_NAME stereo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
