/* The test that a device's kernels pass before they are trusted. */
#ifndef STEREO_OPENCL_KNOWN_ANSWER_H
#define STEREO_OPENCL_KNOWN_ANSWER_H

#include "opencl/runtime/gpu.h"

/* Matches a small pair with the programs that these parameters need, and compares the map with the
 * reference's. Leaves its buffers for gpu_clear. */
stereo_status known_answer_test(gpu *target, const stereo_config *config,
                                const stereo_params *params, stereo_error *error);

#endif
