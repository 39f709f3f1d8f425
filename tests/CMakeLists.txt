pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(STEREO_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "Folder of real pairs for the tests; they skip without it")

# Registers a command as a test. Exit status 77 means that it skipped, which CI does not allow.
function(stereo_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "STEREO=${PROJECT_BINARY_DIR}/stereo;STEREO_TEST_DATA=${STEREO_TEST_DATA}")
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endfunction()

# `exhaustive` tests run in CI, but not by default. `no_sanitizers` marks those that cannot run under
# ASan, or would show nothing more there.
function(stereo_label_tests label)
  set_property(TEST ${ARGN} APPEND PROPERTY LABELS ${label})
endfunction()

# Builds test_<name>.c with cmocka and the given libraries.
function(stereo_add_test_program name)
  add_executable(test_${name} test_${name}.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
endfunction()

# The same, and registers it.
function(stereo_add_c_test name)
  stereo_add_test_program(${name} ${ARGN})
  stereo_add_test(${name} test_${name})
endfunction()

# The Python tests read our files with OpenCV, which the first python3 on the path may lack.
if(NOT STEREO_PYTHON)
  find_program(STEREO_PATH_PYTHON python3)
  foreach(python /usr/bin/python3 ${STEREO_PATH_PYTHON})
    execute_process(COMMAND ${python} -c "import cv2" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      set(STEREO_PYTHON ${python} CACHE FILEPATH "A Python 3 with OpenCV, for the tests")
      break()
    endif()
  endforeach()
endif()
if(NOT STEREO_PYTHON)
  message(WARNING "The tests of the command need OpenCV for Python: install python3-opencv")
  set(STEREO_PYTHON python3)
endif()

# Registers test_<name>.py, which can import command_test. Further arguments are NAME=VALUE
# settings for its environment.
function(stereo_add_python_test name)
  stereo_add_test(${name} ${STEREO_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests ${ARGN})
endfunction()

# Every folder with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
