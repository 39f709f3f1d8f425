/* The arguments of the kernels that use screen.cl. */
#ifndef STEREO_OPENCL_STAGES_SCREEN_H
#define STEREO_OPENCL_STAGES_SCREEN_H

#include "core/screen.h"
#include "opencl/pipeline.h"

typedef struct gpu_screen {
    gpu_image image;
    int min_texture, highest;
    cl_mem mask;
    mask_steps steps;
} gpu_screen;

static inline gpu_screen screen_of(const pipeline *self, const gpu_planes *planes) {
    const gpu_image mask = planes->frame.mask;
    return (gpu_screen){
        planes->left, self->params->min_texture, screen_highest(self->params), mask.buffer,
        mask.buffer ? steps_of_mask(self->plan.views, mask.stride) : (mask_steps){0}};
}

/* For SCREEN_ARGUMENTS. */
#define SCREEN_ARGS(by)                                                                            \
    IMAGE_ARGS((by).image), INT_ARG((by).min_texture), INT_ARG((by).highest), MEM_ARG((by).mask),  \
        INT_ARG((by).steps.x), INT_ARG((by).steps.y)

#endif
