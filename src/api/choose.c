#include "api/choose.h"

#include "api/tuning.h"
#include "core/notice.h"
#include "cpu/backend.h"
#include "cpu/rig_bands.h"
#include "opencl/backend.h"
#include "opencl/runtime/status.h"
#include "reference/backend.h"

static stereo_status device_of_queue(cl_command_queue queue, device *found, stereo_error *error) {
    cl_device_id id = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL);
    if (!code)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code)
        return opencl_failure(error, "clGetCommandQueueInfo", code);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the queue is out of order; pass an in-order one");
    return device_query(id, found, error);
}

static stereo_status start_on_host(backend_order order, backend **created, stereo_error *error) {
    const bool is_reference = order.config->backend == STEREO_BACKEND_REFERENCE;
    return create_with_any_rig(is_reference ? &REFERENCE_MAKER : &CPU_MAKER, order.config,
                               order.params, order.reserved_bytes, created, error);
}

static bool choice_is_open(backend_order order) {
    return order.config->backend == STEREO_BACKEND_AUTO && !order.queue && !order.config->device;
}

stereo_status fall_back_to_cpu(backend_order order, stereo_status status, backend **created,
                               stereo_error *error) {
    if (!choice_is_open(order) || order.config->variant ||
        (status != STEREO_ERROR_DEVICE && status != STEREO_ERROR_MEMORY))
        return status;
    const stereo_error cause = *error;
    status = start_on_host(order, created, error);
    if (!status)
        NOTIFY(order.config, "using the CPU, because OpenCL failed: %s", cause.message);
    return status;
}

/* What tuning found, or else the best GPU, or else the CPU. */
static preference preferred(backend_order order, const device_list *devices) {
    const stereo_config *config = order.config;
    const int gpu_index = default_gpu(devices);
    preference saved;
    if (config->variant || !tuning_read(config->cache_dir, order.params->method, devices, &saved))
        return (preference){.device = gpu_index};
    const variant *best =
        gpu_index == PREFERS_CPU ? NULL : variant_at(&devices->devices[gpu_index], 0);
    if (best && !tuning_knows(&saved, best))
        NOTIFY(config,
               "the saved tuning is older than the kernel variant %s, which may be faster; run "
               "`stereo bench --tune` again",
               best->name);
    return saved;
}

static stereo_status start_automatic(backend_order order, backend **created, stereo_error *error) {
    device_list devices;
    device_list_all(&devices, NULL);
    stereo_config config = *order.config;
    const preference chosen = preferred(order, &devices);
    if (chosen.device == PREFERS_CPU)
        return start_on_host(order, created, error);
    if (!config.max_work_group)
        config.max_work_group = chosen.max_work_group;
    const opencl_request request = {.target = devices.devices[chosen.device],
                                    .first_variant = *chosen.variant ? chosen.variant : NULL,
                                    .reserved_bytes = order.reserved_bytes};
    stereo_error cause;
    stereo_status status = opencl_backend_create(&config, order.params, &request, created, &cause);
    if (status)
        status = fall_back_to_cpu(order, status, created, &cause);
    return status ? FAIL(error, status, "%s", cause.message) : STEREO_OK;
}

stereo_status choose_backend(backend_order order, backend **created, stereo_error *error) {
    const stereo_config *config = order.config;
    if (choice_is_open(order))
        return start_automatic(order, created, error);
    if (!order.queue && config->backend != STEREO_BACKEND_OPENCL &&
        config->backend != STEREO_BACKEND_AUTO)
        return start_on_host(order, created, error);
    opencl_request request = {.queue = order.queue, .reserved_bytes = order.reserved_bytes};
    const stereo_status status = order.queue
                                     ? device_of_queue(order.queue, &request.target, error)
                                     : device_choose(config->device, &request.target, error);
    return status ? status : opencl_backend_create(config, order.params, &request, created, error);
}
