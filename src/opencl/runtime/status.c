#include "opencl/runtime/status.h"

#include <CL/cl_ext.h>

#include "core/error.h"

#define NAMED(code)                                                                                \
    case code:                                                                                     \
        return #code

static const char *code_name(cl_int code) {
    switch (code) {
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_PLATFORM);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_BINARY);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_WORK_ITEM_SIZE);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_BUFFER_SIZE);
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
        NAMED(CL_PLATFORM_NOT_FOUND_KHR);
    default:
        return "an unexpected code";
    }
}

static const char *remedy(cl_int code) {
    switch (code) {
    case CL_PLATFORM_NOT_FOUND_KHR:
    case CL_DEVICE_NOT_FOUND:
        return ""; /* device.c has several */
    case CL_OUT_OF_HOST_MEMORY:
        return "; free some memory or, on Mali, check that you may open /dev/mali0";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "; close other programs that use the device, or use the CPU";
    default:
        return "; update the OpenCL driver, or use another kernel variant or the CPU";
    }
}

stereo_status opencl_failure(stereo_error *error, const char *call, cl_int code) {
    const int lacks_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                             code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
    return FAIL(error, lacks_memory ? STEREO_ERROR_MEMORY : STEREO_ERROR_DEVICE,
                "%s failed with %s (%d)%s", call, code_name(code), (int)code, remedy(code));
}
