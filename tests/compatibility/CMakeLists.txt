# The client as the next release will record it, built here for the warnings and the analysers.
add_library(compatibility_client OBJECT client.c)
target_link_libraries(compatibility_client PRIVATE stereo::stereo)

stereo_add_python_test(old_programs BUILD_DIR=${PROJECT_BINARY_DIR})
stereo_add_python_test(abi)
stereo_label_tests(no_sanitizers old_programs abi)
stereo_label_tests(exhaustive abi)
