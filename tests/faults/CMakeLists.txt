add_library(emulation_layer SHARED
  layer/commands.c layer/layer.c layer/models.c layer/objects.c layer/queries.c)
target_include_directories(emulation_layer PRIVATE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/include ${OpenCL_INCLUDE_DIRS})

add_library(emulation STATIC emulation.c)
target_link_libraries(emulation PUBLIC emulation_layer test_support)
target_compile_definitions(emulation PUBLIC STEREO_TEST_CACHE="${PROJECT_BINARY_DIR}/cache/stereo/faults")

# PoCL would otherwise compile each kernel again for each group size, and for offsets.
set(emulated OPENCL_LAYERS=$<TARGET_FILE:emulation_layer> "POCL_DEVICES=pthread pthread"
    POCL_WORK_GROUP_SPECIALIZATION=0 POCL_MAX_PTHREAD_COUNT=1)
foreach(name small_devices large_frames lifetimes progress history cache autotune endurance self_test)
  stereo_add_c_test(${name} emulation)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${emulated})
endforeach()
stereo_add_test(longer_lifetimes test_lifetimes longer)
set_property(TEST longer_lifetimes APPEND PROPERTY ENVIRONMENT ${emulated})
stereo_add_python_test(boards ${emulated} STEREO_LAYER_DEVICE=g610)

stereo_label_tests(exhaustive endurance large_frames longer_lifetimes)
# ASan holds freed memory back, so under it resident memory says nothing.
stereo_label_tests(no_sanitizers endurance large_frames)
set_property(TEST endurance APPEND PROPERTY ENVIRONMENT STEREO_LAYER_DEVICE=beignet)
set_tests_properties(small_devices endurance longer_lifetimes PROPERTIES COST 100)
