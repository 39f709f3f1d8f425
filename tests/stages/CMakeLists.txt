add_library(stage_check STATIC stage_check.c cpu_runner.c)
target_link_libraries(stage_check PUBLIC test_support)

stereo_add_c_test(plan test_support)
stereo_add_c_test(cpu_stages stage_check)
stereo_add_c_test(opencl_stages stage_check)
set_tests_properties(opencl_stages PROPERTIES COST 100)
