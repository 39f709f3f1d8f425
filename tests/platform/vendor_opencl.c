/* Stands in for a vendor's library, such as libmali.so, whose objects the ICD loader cannot use.
 * Its answers are ones that PoCL never gives, so a test can tell who was asked. */
#include <stereo/opencl.h>

// NOLINTBEGIN(readability-non-const-parameter): CL/cl.h declares these
cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    (void)num_entries, (void)platforms, (void)num_platforms;
    return CL_INVALID_OPERATION;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    static void *no_dispatch_table;
    (void)context, (void)device, (void)properties, (void)errcode_ret;
    return (cl_command_queue)&no_dispatch_table;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    (void)command_queue, (void)param_name, (void)param_value_size, (void)param_value,
        (void)param_value_size_ret;
    return CL_INVALID_OPERATION;
}
// NOLINTEND(readability-non-const-parameter)
