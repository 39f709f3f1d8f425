/* The stages in order: from two images on the device to a map on the device. */
#ifndef STEREO_OPENCL_PIPELINE_H
#define STEREO_OPENCL_PIPELINE_H

#include "opencl/stages/sgm.h"

typedef struct pipeline {
    workspace work;
    stereo_output format;
    prefilter_stage prefilter;
    sad_stage sad;
    sad_vector_stage sad_vector;
    sgm_stage sgm;
    speckle_stage speckle;
    kernel output;
} pipeline;

void pipeline_build(pipeline *self, gpu *target, const stereo_config *config,
                    const stereo_params *params);

void pipeline_enqueue(const pipeline *self, gpu_image left, gpu_image right, gpu_image out);

#endif
