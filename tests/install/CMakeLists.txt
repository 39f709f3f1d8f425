# Here the examples meet the project's warnings and analysers; the test builds them as users do.
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)

stereo_add_python_test(install BUILD_DIR=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR})
stereo_add_python_test(configure)
# A sanitized library loads only into sanitized programs, and `configure` makes its own builds.
stereo_label_tests(no_sanitizers install configure)
