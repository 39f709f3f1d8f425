/* A pipeline on an open gpu, and the transfers that feed it. */
#ifndef STEREO_OPENCL_FRAMES_H
#define STEREO_OPENCL_FRAMES_H

#include "core/backend.h"
#include "opencl/runtime/gpu.h"
#include "opencl/variant.h"

/* Measure and create, as core/backend.h has them. The buffers outlive the back end, until
 * gpu_clear. */
uint64_t frames_measure(gpu *target, const variant *kernels, const stereo_config *config,
                        const stereo_params *params);
stereo_status frames_create(gpu *target, const variant *kernels, const stereo_config *config,
                            const stereo_params *params, backend **created, stereo_error *error);

/* Matches a frame that is on the device already. */
stereo_status frames_enqueue(backend *base, const stereo_opencl_frame *frame, stereo_error *error);

#endif
