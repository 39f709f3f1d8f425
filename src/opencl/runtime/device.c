#include "opencl/runtime/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <CL/cl_ext.h>

#include "core/cache.h"
#include "core/error.h"
#include "core/integer.h"
#include "opencl/runtime/loader.h"
#include "opencl/runtime/status.h"

enum {
    MAX_PLATFORMS = 16,
    MAX_DIMENSIONS = 16
};

/* The ICD loader hides why a driver did not start, so the cause cannot be told from the code. */
static const char REMEDIES[] =
    "install your GPU's OpenCL driver, or pocl-opencl-icd to run OpenCL on the CPU\n"
    "  Mali (libmali): write the library's path into /etc/OpenCL/vendors/mali.icd, join the group "
    "that owns /dev/mali0, and use the libmali release that matches the kernel's driver\n"
    "  Mesa (rusticl): name the driver, as in RUSTICL_ENABLE=panfrost, and join the group render\n"
    "  Jetson: NVIDIA has no OpenCL driver for it; use the CPU back end";

/* OpenCL fails rather than truncate a string, so strings are read into a large buffer first. */
typedef char long_text[1024];

static void copy_text(char *to, size_t room, const char *from) {
    const size_t length = strnlen(from, room - 1);
    memcpy(to, from, length);
    to[length] = 0;
}

static int nvidia_capability(cl_device_id id) {
    cl_uint major = 0, minor = 0;
    if (clGetDeviceInfo(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, NULL) ||
        clGetDeviceInfo(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor, NULL))
        return 0;
    return (int)(10 * major + minor);
}

/* Only NVIDIA's driver reports this. A card without a display has no watchdog. */
static bool may_have_watchdog(cl_device_id id, architecture family) {
    cl_bool times_out = CL_TRUE;
    if (family == ARCH_NVIDIA)
        clGetDeviceInfo(id, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, sizeof times_out, &times_out, NULL);
    return times_out;
}

void device_classify(device *self, uint32_t vendor, bool reports_local_memory) {
    const stereo_device_info *info = &self->info;
    self->architecture = info->is_gpu ? architecture_of_gpu(vendor, info->name) : ARCH_OTHER;
    self->has_own_local_memory =
        info->is_gpu && architecture_has_local_memory(self->architecture, reports_local_memory);
    self->is_mesa = strcmp(info->platform, "rusticl") == 0;
    /* A CPU has few, but its cache serves nearly as well. */
    self->has_ample_registers =
        !self->is_mesa && (!info->is_gpu || self->architecture == ARCH_NVIDIA);
}

stereo_status device_query(cl_device_id id, device *found, stereo_error *error) {
    *found = (device){0};
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_device_local_mem_type local_type = CL_GLOBAL;
    cl_uint vendor = 0, units = 0;
    cl_bool unified = CL_FALSE;
    size_t max_group = 0, max_items[MAX_DIMENSIONS] = {0};
    cl_ulong global = 0, allocation = 0, local = 0;
    long_text name = "", version = "", driver = "", platform_name = "";
    const struct {
        cl_device_info what;
        size_t bytes;
        void *value;
    } queries[] = {
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof max_group, &max_group},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof max_items, max_items},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof global, &global},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof allocation, &allocation},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local},
        {CL_DEVICE_LOCAL_MEM_TYPE, sizeof local_type, &local_type},
        {CL_DEVICE_NAME, sizeof name, name},
        {CL_DEVICE_VERSION, sizeof version, version},
        {CL_DRIVER_VERSION, sizeof driver, driver},
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        const cl_int code =
            clGetDeviceInfo(id, queries[i].what, queries[i].bytes, queries[i].value, NULL);
        if (code)
            return opencl_failure(error, "clGetDeviceInfo", code);
    }
    const cl_int code =
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    if (code)
        return opencl_failure(error, "clGetPlatformInfo", code);

    *found = (device){
        .id = id,
        .platform = platform,
        .info = {.size = sizeof found->info,
                 .is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0,
                 .compute_units = (int)units,
                 .unified_memory = unified != CL_FALSE,
                 .max_work_group = (int)min_u64(max_group, max_items[0]),
                 .global_memory = global,
                 .max_allocation = allocation,
                 .local_memory = local},
    };
    stereo_device_info *info = &found->info;
    copy_text(info->name, sizeof info->name, name);
    copy_text(info->version, sizeof info->version, version);
    copy_text(info->driver, sizeof info->driver, driver);
    copy_text(info->platform, sizeof info->platform, platform_name);
    device_classify(found, vendor, local_type == CL_LOCAL);
    if (found->architecture == ARCH_NVIDIA)
        found->nvidia_capability = usable_nvidia_capability(nvidia_capability(id), driver);
    found->has_watchdog = info->is_gpu && may_have_watchdog(id, found->architecture);
    return STEREO_OK;
}

/* Mali's driver version is only "1.2" or "3.0"; the release is in the device's version. */
uint64_t device_key(uint64_t key, const device *target) {
    const stereo_device_info *info = &target->info;
    const char *const texts[] = {info->platform, info->name, info->version, info->driver,
                                 sizeof(void *) == 4 ? "32-bit" : "64-bit"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        key = cache_key(key, texts[i]);
    return key;
}

/* GPUs first, then those with memory of their own, then the larger. */
static bool is_better(const stereo_device_info *a, const stereo_device_info *b) {
    if (a->is_gpu != b->is_gpu)
        return a->is_gpu;
    if (a->unified_memory != b->unified_memory)
        return !a->unified_memory;
    return a->compute_units > b->compute_units;
}

static bool is_wanted(const device_list *list, int index, const char *wanted) {
    if (!wanted)
        return true;
    /* Longer numbers are model names, such as 4090. */
    const size_t digits = strspn(wanted, "0123456789");
    if (digits > 0 && digits <= 2 && !wanted[digits])
        return strtol(wanted, NULL, 10) == index;
    const stereo_device_info *info = &list->devices[index].info;
    return strcasestr(info->name, wanted) || strcasestr(info->platform, wanted);
}

static device *best_device(device_list *list, const char *wanted) {
    device *best = NULL;
    for (int i = 0; i < list->count; i++)
        if (is_wanted(list, i, wanted) && (!best || is_better(&list->devices[i].info, &best->info)))
            best = &list->devices[i];
    return best;
}

/* A broken platform or device must not hide the others, so a failure is only recorded. */
static void add_devices(cl_platform_id platform, device_list *list, stereo_error *last_failure) {
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (code) {
        opencl_failure(last_failure, "clGetDeviceIDs", code);
        return;
    }
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && list->count < MAX_DEVICES; i++)
        if (device_query(ids[i], &list->devices[list->count], last_failure) == STEREO_OK)
            list->count++;
}

/* One thread at a time: PoCL starts its devices on the first query, without a lock of its own. */
static void discover(device_list *list, stereo_error *last_failure) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    pthread_mutex_lock(&lock);
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code)
        opencl_failure(last_failure, "clGetPlatformIDs", code);
    for (cl_uint i = 0; !code && i < count && i < MAX_PLATFORMS; i++)
        add_devices(platforms[i], list, last_failure);
    pthread_mutex_unlock(&lock);
}

stereo_status device_list_all(device_list *list, stereo_error *error) {
    list->count = 0;
    const stereo_status status = opencl_load(error);
    if (status)
        return status;
    stereo_error last_failure = {"there is no platform"};
    discover(list, &last_failure);
    device *best = best_device(list, NULL);
    if (!best)
        return FAIL(error, STEREO_ERROR_NO_DEVICE, "no OpenCL device was found (%s); %s",
                    last_failure.message, REMEDIES);
    best->info.is_default = 1;
    return STEREO_OK;
}

stereo_status device_choose(const char *wanted, device *chosen, stereo_error *error) {
    device_list list;
    const stereo_status status = device_list_all(&list, error);
    if (status)
        return status;
    const device *best = best_device(&list, wanted);
    if (!best)
        return FAIL(error, STEREO_ERROR_NO_DEVICE,
                    "no OpenCL device matches '%s'; `stereo devices` lists the %d there are",
                    wanted, list.count);
    *chosen = *best;
    return STEREO_OK;
}
