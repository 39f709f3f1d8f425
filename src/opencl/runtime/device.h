/* Finding OpenCL devices and reading their limits. */
#ifndef STEREO_OPENCL_RUNTIME_DEVICE_H
#define STEREO_OPENCL_RUNTIME_DEVICE_H

#include <stdbool.h>

#include <stereo/opencl.h>

#include "opencl/runtime/architecture.h"

enum {
    MAX_DEVICES = 32
};

typedef struct device {
    cl_device_id id;
    cl_platform_id platform;
    architecture architecture;
    bool is_mesa;
    bool has_ample_registers;  /* a work-item may keep well over 128 words */
    int nvidia_capability;     /* that PTX may use, as 90 for 9.0; 0 for other makers */
    bool has_own_local_memory; /* a GPU's, and not merely a part of global memory, as on Mali */
    bool has_watchdog;         /* as far as is known, its driver ends a launch that runs too long */
    stereo_device_info info;
} device;

typedef struct device_list {
    int count;
    device devices[MAX_DEVICES];
} device_list;

/* Fills in what follows from the vendor and from the names in self->info. */
void device_classify(device *self, uint32_t vendor, bool reports_local_memory);

stereo_status device_query(cl_device_id id, device *found, stereo_error *error);

/* Folds all that a compiled program depends on into a cache key. */
uint64_t device_key(uint64_t key, const device *target);

/* Lists the devices of all platforms, and marks the default. Finding none is an error. */
stereo_status device_list_all(device_list *list, stereo_error *error);

/* The best device that `wanted`, an index or part of a name, allows. NULL allows all. */
stereo_status device_choose(const char *wanted, device *chosen, stereo_error *error);

#endif
