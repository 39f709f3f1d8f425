if(NOT STEREO_BUILD_PYTHON)
  return()
endif()

# Registers test_<name>.py, which can import the package from the build tree.
function(stereo_add_package_test name)
  stereo_add_python_test(${name} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_BINARY_DIR}/python
    ${ARGN})
  stereo_label_tests(no_sanitizers ${name})
endfunction()

stereo_add_package_test(python_matcher)
stereo_add_package_test(python_cv)
stereo_add_package_test(python_processes)
stereo_add_package_test(python_wheel)
stereo_label_tests(exhaustive python_wheel)
