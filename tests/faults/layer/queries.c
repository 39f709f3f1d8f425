/* Device and kernel queries, answered from the model. */
#include <string.h>

#include "calls.h"

/* Not PoCL's, so that a model's tuning file has the same name on every machine. */
static const char PLATFORM_NAME[] = "Emulation", DRIVER_VERSION[] = "1.0";

static cl_device_id second_device;

typedef struct reply {
    size_t room;
    void *value;
    size_t *bytes;
} reply;

static cl_int answer(reply to, const void *value, size_t bytes) {
    if (to.value && to.room < bytes)
        return CL_INVALID_VALUE;
    if (to.value)
        memcpy(to.value, value, bytes);
    if (to.bytes)
        *to.bytes = bytes;
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(to, &(type){value}, sizeof(type))

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    MAY_FAIL();
    return next->clGetPlatformIDs(room, platforms, count);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info what, size_t room,
                                void *value, size_t *bytes) {
    MAY_FAIL();
    if (layer.model.name && what == CL_PLATFORM_NAME)
        return answer((reply){room, value, bytes}, PLATFORM_NAME, sizeof PLATFORM_NAME);
    return next->clGetPlatformInfo(platform, what, room, value, bytes);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
    MAY_FAIL();
    const cl_int code = next->clGetDeviceIDs(platform, type, room, devices, count);
    if (code || !count || *count < 2)
        return code;
    if (room >= 2)
        second_device = devices[1];
    *count = layer.model.units[1] ? 2 : 1;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t room, void *value,
                              size_t *bytes) {
    MAY_FAIL();
    const device_model *model = &layer.model;
    const reply to = {room, value, bytes};
    switch (model->name ? what : 0) {
    case CL_DEVICE_NAME:
        return answer(to, model->name, strlen(model->name) + 1);
    case CL_DEVICE_VERSION:
        return answer(to, model->version, strlen(model->version) + 1);
    case CL_DRIVER_VERSION:
        return answer(to, DRIVER_VERSION, sizeof DRIVER_VERSION);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, model->vendor_id);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, model->units[device == second_device]);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, model->max_group);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, !model->discrete);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return ANSWER(cl_device_local_mem_type, model->local_type);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, model->local_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, model->max_allocation);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, model->global_bytes);
    default:
        return next->clGetDeviceInfo(device, what, room, value, bytes);
    }
}

static cl_int get_kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                              size_t room, void *value, size_t *bytes) {
    MAY_FAIL();
    const reply to = {room, value, bytes};
    if (what == CL_KERNEL_WORK_GROUP_SIZE && layer.model.kernel_group)
        return ANSWER(size_t, layer.model.kernel_group);
    return next->clGetKernelWorkGroupInfo(kernel, device, what, room, value, bytes);
}

static cl_int get_program_info(cl_program program, cl_program_info what, size_t room, void *value,
                               size_t *bytes) {
    MAY_FAIL();
    return next->clGetProgramInfo(program, what, room, value, bytes);
}

void intercept_queries(cl_icd_dispatch *table) {
    table->clGetPlatformIDs = get_platforms;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_device_info;
    table->clGetKernelWorkGroupInfo = get_kernel_info;
    table->clGetProgramInfo = get_program_info;
}
