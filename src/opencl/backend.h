/* The OpenCL back end. */
#ifndef STEREO_OPENCL_BACKEND_H
#define STEREO_OPENCL_BACKEND_H

#include "core/backend.h"
#include "opencl/runtime/gpu.h"
#include "opencl/variant.h"

typedef struct opencl_request {
    device target;
    cl_command_queue queue;    /* the caller's, on `target`, or NULL */
    const char *first_variant; /* to start from, unless the config names one; NULL: the best */
    uint64_t reserved_bytes;   /* of memory_limit */
} opencl_request;

stereo_status opencl_backend_create(const stereo_config *config, const stereo_params *params,
                                    const opencl_request *request, backend **created,
                                    stereo_error *error);

gpu *opencl_backend_gpu(backend *base);

/* Waits for frames in flight, and frees all but the host buffers. */
void opencl_backend_retire(backend *base);

/* Matches a frame that is on the device already. */
stereo_status opencl_backend_enqueue(backend *base, const stereo_opencl_frame *frame,
                                     stereo_error *error);

#endif
