/* What the entries for SAD and SGM share: their input, and the selection that ends them. */
#ifndef STEREO_OPENCL_STAGES_MATCHING_H
#define STEREO_OPENCL_STAGES_MATCHING_H

#include "opencl/pipeline.h"

extern const char cl_source_lr_check[], cl_source_subpixel[], cl_source_select[];

/* Make and fill the pipeline's gradients. A cap of 0 copies the intensities. */
void gradients_build(pipeline *self, int cap);
void gradients_enqueue(const pipeline *self, const gpu_planes *planes);

/* pipeline_map_target, but with the pipeline's pitch if filters follow. */
static inline gpu_image selection_target(pipeline *self) {
    if (!pipeline_next_is(self, STAGE_LR_CHECK) && !pipeline_next_is(self, STAGE_SCREEN) &&
        !pipeline_next_is(self, STAGE_SPECKLE))
        return pipeline_map_target(self, false);
    const size_t stride = self->pitch * sizeof(cl_short);
    return (gpu_image){gpu_buffer(self->gpu, (uint64_t)stride * self->size.height), stride};
}

/* For SELECTION_ARGUMENTS in select.cl. */
#define SELECTION_ARGS(self, map)                                                                  \
    INT_ARG((self)->size.width), INT_ARG((self)->params->min_disparity),                           \
        INT_ARG((self)->params->disparities), INT_ARG((self)->params->uniqueness),                 \
        MEM_ARG((map).buffer), INT_ARG((map).stride / sizeof(cl_short)),                           \
        MEM_ARG((self)->right_best), INT_ARG((self)->pitch)

#endif
