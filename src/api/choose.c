#include "api/choose.h"

#include "core/error.h"
#include "cpu/backend.h"
#include "opencl/backend.h"
#include "opencl/status.h"
#include "reference/reference.h"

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

stereo_status choose_backend(const stereo_config *config, const stereo_params *params,
                             cl_command_queue queue, backend **created, stereo_error *error) {
    device target;
    const bool automatic = config->backend == STEREO_BACKEND_AUTO;
    if (queue || config->backend == STEREO_BACKEND_OPENCL || (automatic && config->device)) {
        const stereo_status status = queue ? device_of_queue(queue, &target, error)
                                           : device_choose(config->device, &target, error);
        return status ? status
                      : opencl_backend_create(config, params, &target, queue, created, error);
    }
    if (automatic && device_choose(NULL, &target, NULL) == STEREO_OK && target.info.is_gpu)
        return opencl_backend_create(config, params, &target, NULL, created, error);
    if (config->backend == STEREO_BACKEND_REFERENCE)
        return reference_backend_create(config, params, created, error);
    return cpu_backend_create(config, params, created, error);
}
