/* The OpenCL back end. */
#ifndef STEREO_OPENCL_BACKEND_H
#define STEREO_OPENCL_BACKEND_H

#include "core/backend.h"
#include "opencl/gpu.h"

/* `queue` is the caller's, on `target`, or NULL. */
stereo_status opencl_backend_create(const stereo_config *config, const stereo_params *params,
                                    const device *target, cl_command_queue queue, backend **created,
                                    stereo_error *error);

gpu *opencl_backend_gpu(backend *base);

/* Matches a frame that is on the device already. */
stereo_status opencl_backend_enqueue(backend *base, const stereo_opencl_frame *frame,
                                     stereo_error *error);

#endif
