/* Between a frame and its copy at 1/scale of the size, rounded up. Both have explicit strides, and
 * the small one's map is in fixed point. */
#ifndef STEREO_CPU_RESCALE_H
#define STEREO_CPU_RESCALE_H

#include "core/block_means.h"
#include "core/plan.h"
#include "cpu/kernels.h"
#include "cpu/pool.h"

typedef struct rescaling {
    const cpu_kernels *kernels;
    int scale;
    extent full_size, small_size;
    stereo_output format;    /* of the full map */
    disparity_limits limits; /* of its range */
    stereo_frame full, small;
    uint8_t *small_inputs; /* packed planes: the left view, the right view and the mask */
} rescaling;

/* Their context is a rescaling. Each takes rows of the frame that it writes. */
pool_slice_task shrink_inputs, enlarge_results;

#endif
