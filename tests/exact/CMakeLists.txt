stereo_add_c_test(reference test_support)
stereo_add_c_test(opencl test_support)
stereo_add_c_test(opencl_sgm test_support)
stereo_add_c_test(opencl_limits test_support)
stereo_add_c_test(opencl_presets test_support)
stereo_add_c_test(variant_order test_support)

# Only for Oclgrind: on PoCL, larger tests cover the same kernels.
stereo_add_test_program(small_kernels test_support)
find_program(OCLGRIND oclgrind)
stereo_add_test(oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh ${OCLGRIND}
                $<TARGET_FILE:test_small_kernels>)
stereo_label_tests(exhaustive oclgrind opencl_limits opencl_presets)
stereo_label_tests(no_sanitizers oclgrind opencl_limits opencl_presets)
# The longest tests start first, so that no core waits for them at the end.
set_tests_properties(oclgrind opencl opencl_sgm PROPERTIES COST 100)
