# The clients as the next release will record them, built here for the warnings and the analysers.
add_library(compatibility_client OBJECT client.c processor_client.c)
target_link_libraries(compatibility_client PRIVATE stereo::io)

stereo_add_python_test(old_programs BUILD_DIR=${PROJECT_BINARY_DIR})
stereo_add_python_test(old_commands)
stereo_add_python_test(abi)
stereo_label_tests(no_sanitizers old_programs old_commands abi)
stereo_label_tests(exhaustive old_commands abi)

if(STEREO_BUILD_PYTHON)
  stereo_add_python_test(old_scripts PACKAGE_DIR=${PROJECT_BINARY_DIR}/python)
  stereo_label_tests(no_sanitizers old_scripts)
endif()
