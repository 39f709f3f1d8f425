/* The limits are those that the devices' owners have published. Where a report gives only a
 * symptom, such as a refused kernel, the threshold is ours. */
#include <string.h>

#include "core/integer.h"
#include "layer.h"

#define KIB ((cl_ulong)1 << 10)
#define MIB ((cl_ulong)1 << 20)

static const device_model models[] = {
    {.key = "t628",
     .name = "Mali-T628",
     .version = "OpenCL 1.1",
     .vendor_id = 0x6200010,
     .units = {2, 4},
     .max_group = 256,
     .kernel_group = 64,
     .local_type = CL_GLOBAL,
     .local_bytes = 32 * KIB,
     .max_allocation = 498 * MIB,
     .global_bytes = 1992 * MIB,
     .language = "-cl-std=CL1.1",
     .launch_group = 64,
     .launch_error = CL_OUT_OF_RESOURCES},
    {.key = "g610",
     .name = "Mali-G610 r0p0",
     .version = "OpenCL 3.0 v1.g6p0",
     .vendor_id = 0xa8670000,
     .units = {4},
     .max_group = 1024,
     .kernel_group = 512,
     .local_type = CL_GLOBAL,
     .local_bytes = 32 * KIB,
     .max_allocation = 4096 * MIB,
     .global_bytes = 4096 * MIB,
     .launch_group = 512,
     .launch_error = CL_INVALID_WORK_GROUP_SIZE},
    {.key = "gc7000l",
     .name = "Vivante OpenCL Device GC7000L",
     .version = "OpenCL 1.2",
     .vendor_id = 0x564956,
     .units = {1},
     .max_group = 1024,
     .kernel_group = 1024,
     .local_type = CL_GLOBAL,
     .local_bytes = 32 * KIB,
     .max_allocation = 128 * MIB,
     .global_bytes = 256 * MIB,
     .launch_group = 128,
     .launch_error = CL_INVALID_WORK_GROUP_SIZE,
     .kernel_local_bytes = 8 * KIB,
     .real_bytes = 256 * MIB},
    {.key = "beignet",
     .name = "Intel(R) HD Graphics Haswell GT2 Desktop",
     .version = "OpenCL 1.2 beignet 1.3",
     .vendor_id = 0x8086,
     .units = {20},
     .max_group = 512,
     .kernel_group = 512,
     .local_type = CL_LOCAL,
     .local_bytes = 64 * KIB,
     .max_allocation = 1536 * MIB,
     .global_bytes = 2048 * MIB,
     .max_events = 22000},
};

device_model layer_model(const char *key) {
    for (size_t i = 0; key && i < COUNT_OF(models); i++)
        if (strcmp(models[i].key, key) == 0)
            return models[i];
    return (device_model){0};
}
