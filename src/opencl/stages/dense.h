/* fill.cl, median.cl and confidence.cl: the stages that start from the finished, sparse map. */
#ifndef STEREO_OPENCL_STAGES_DENSE_H
#define STEREO_OPENCL_STAGES_DENSE_H

#include "opencl/stages/stages.h"

typedef struct dense_stages {
    int width, height;
    int farthest;
    bool fills, rates; /* with neither, the stages do nothing */
    stereo_output format;
    kernel mark_valid, fill, median, confidence, deliver;
    cl_mem measured, valid, maps[2];
} dense_stages;

/* Returns the configuration for the stages before. */
stereo_config dense_build(dense_stages *self, gpu *target, const stereo_config *config,
                          const stereo_params *params);

/* Where the stages before leave their map, for it to end up in `out`. */
gpu_image measured_map(const dense_stages *self, gpu_image out);

void dense_enqueue(const dense_stages *self, gpu *target, gpu_image left, gpu_results out);

#endif
