/* rectify.cl: the stages before and after matching, for a calibrated rig. */
#ifndef STEREO_OPENCL_STAGES_RECTIFY_H
#define STEREO_OPENCL_STAGES_RECTIFY_H

#include "opencl/stages/stages.h"

typedef struct rig_stages {
    const stereo_rig *rig; /* NULL: both stages do nothing */
    stereo_output format;
    kernel rectify, mask;
    cl_mem meshes[2], views[2];
    cl_mem inside[2], map, confidence; /* unused if the mask would change nothing */
    bool masks, rated;
} rig_stages;

/* Returns the configuration for the stages in between. */
stereo_config rig_stages_build(rig_stages *self, gpu *target, const stereo_config *config);

/* Replaces the raw images by the views. */
void rectify_enqueue(const rig_stages *self, gpu *target, gpu_image *left, gpu_image *right);

/* Where the stages in between leave their results, for them to end up in `out`. */
gpu_results unmasked_results(const rig_stages *self, gpu_results out);

/* For a packed fixed-point map whose holes are about to be filled. */
void mask_in_place(const rig_stages *self, gpu *target, gpu_image map);

void mask_enqueue(const rig_stages *self, gpu *target, gpu_results out);

#endif
