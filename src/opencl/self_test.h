/* The test that a device's kernels pass before they are trusted. */
#ifndef STEREO_OPENCL_SELF_TEST_H
#define STEREO_OPENCL_SELF_TEST_H

#include "opencl/runtime/gpu.h"
#include "opencl/variant.h"

/* Matches small pairs with the programs that these parameters need, and compares the maps with the
 * reference's. Seals the gpu, so that a matcher gets no other program. Leaves its buffers for
 * gpu_clear. */
stereo_status self_test(gpu *target, const variant *kernels, const stereo_config *config,
                        const stereo_params *params, stereo_error *error);

#endif
