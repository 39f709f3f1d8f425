# Here the examples meet the project's warnings and analysers; the test builds them as users do.
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples examples)

stereo_add_python_test(install BUILD_DIR=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR})
# A sanitized library loads only into sanitized programs.
set_tests_properties(install PROPERTIES LABELS slow)
