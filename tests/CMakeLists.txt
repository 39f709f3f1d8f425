pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(STEREO_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "Folder of real pairs for the tests; they skip without it")

# Registers a command as a test. Exit status 77 means that it skipped, which CI does not allow.
function(stereo_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "STEREO=${PROJECT_BINARY_DIR}/stereo;STEREO_TEST_DATA=${STEREO_TEST_DATA}")
endfunction()

# Builds test_<name>.c with cmocka and the given libraries, and registers it.
function(stereo_add_c_test name)
  add_executable(test_${name} test_${name}.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
  stereo_add_test(${name} test_${name})
endfunction()

# Every folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
