# Objects of their own, so that the tests can also link them with a faulty matcher.
add_library(stereo_cli OBJECT
  bench.c
  devices.c
  interrupt.c
  job_files.c
  json.c
  main.c
  map_checks.c
  match.c
  matching.c
  measure.c
  option_parser.c
  options.c
  report.c
  synthetic_pair.c)
target_link_libraries(stereo_cli PUBLIC stereo_io stereo_static)

add_executable(stereo_command)
target_link_libraries(stereo_command PRIVATE stereo_cli)
set_target_properties(stereo_command PROPERTIES
  OUTPUT_NAME stereo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
