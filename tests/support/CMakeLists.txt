add_library(test_support STATIC cases.c compare.c rig_cases.c rigs.c variants.c videos.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC stereo_static OpenCL::OpenCL PkgConfig::CMOCKA)
