# Each fuzz_<name>.c is a libFuzzer target, whose first inputs are in seeds/<name>/. scripts/fuzz.sh
# fuzzes them; in any other build, a target only replays its seeds, as a test.
add_library(fuzz_support STATIC fuzz.c images.c replay.c)
target_link_libraries(fuzz_support PUBLIC stereo_cli stereo_io)
add_custom_target(fuzzers)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE fuzz_ "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE fuzz_support)
  add_dependencies(fuzzers ${target})
  if(STEREO_SANITIZE MATCHES fuzzer)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  endif()
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  stereo_add_test(${target} ${target} ${seeds})
endforeach()

stereo_add_python_test(limits)
# ASan's own memory would break the cap.
stereo_label_tests(no_sanitizers limits)
