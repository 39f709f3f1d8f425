/* align.cl: the stage before matching that corrects small errors of rectification. */
#ifndef STEREO_OPENCL_STAGES_ALIGN_H
#define STEREO_OPENCL_STAGES_ALIGN_H

#include "opencl/stages/stages.h"

typedef struct align_stage {
    int width, height; /* 0: the stage does nothing */
    int lowest, highest, least_span;
    kernel make_gradients, probe, priors, vote, count, resample;
    cl_mem strips, costs, tallies, nodes, aligned;
} align_stage;

void align_build(align_stage *self, gpu *target, const stereo_config *config,
                 const stereo_params *params);

/* Returns the right image to match. */
gpu_image align_enqueue(const align_stage *self, gpu *target, gpu_image left, gpu_image right);

#endif
