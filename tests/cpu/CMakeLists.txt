add_library(stage_check STATIC stage_check.c)
target_link_libraries(stage_check PUBLIC test_support)

stereo_add_c_test(stages stage_check)
stereo_add_c_test(cpu_matcher test_support)
stereo_add_python_test(no_driver)
