stereo_add_c_test(cpu_quota test_support)
stereo_add_c_test(timing test_support)
stereo_add_c_test(discovery test_support)

# It takes the functions that it does not define from the real library.
add_library(vendor_opencl SHARED vendor_opencl.c)
target_include_directories(vendor_opencl PRIVATE ${PROJECT_SOURCE_DIR}/src/include)
target_link_libraries(vendor_opencl PRIVATE OpenCL::OpenCL)
target_link_options(vendor_opencl PRIVATE LINKER:--no-as-needed)
set_target_properties(vendor_opencl PROPERTIES C_VISIBILITY_PRESET default)

stereo_add_python_test(opencl_library VENDOR_OPENCL=$<TARGET_FILE:vendor_opencl>)
stereo_add_c_test(linked_opencl stereo::stereo vendor_opencl)
set_property(TEST linked_opencl APPEND PROPERTY ENVIRONMENT STEREO_OPENCL_LIBRARY=libOpenCL.so.1)
