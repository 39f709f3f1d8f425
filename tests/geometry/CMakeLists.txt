add_library(test_rigs STATIC rigs.c)
target_link_libraries(test_rigs PUBLIC test_support)

stereo_add_c_test(rig test_rigs)
stereo_add_c_test(rectify_cpu test_rigs)
stereo_add_c_test(rectify_opencl test_rigs)

stereo_add_python_test(calibration_files)
stereo_add_python_test(depth)
stereo_add_python_test(real_rigs)
