/* What the entries for SAD and SGM share: their input, and the selection that ends them. */
#ifndef STEREO_OPENCL_STAGES_MATCHING_H
#define STEREO_OPENCL_STAGES_MATCHING_H

#include "opencl/pipeline.h"

extern const char cl_source_lr_check[], cl_source_subpixel[], cl_source_select[];

/* Make and fill the pipeline's gradients: `count` planes, in which a word starts at left pixel
 * `left_x` and at right pixel `right_x`. Filling them also starts the left-right check. */
void gradients_build(pipeline *self, int count, int cap, int left_x, int right_x);
void gradients_enqueue(const pipeline *self, const gpu_planes *planes);

/* The state of an entry whose work-groups each walk down a tile. */
typedef struct sad_tiles {
    kernel kernel;
    int tile_width, tile_height;
    gpu_image target;
} sad_tiles;

void sad_tiles_enqueue(const pipeline *self, const void *state, gpu_planes *planes);

/* Of a cost_row in select.cl with 16-bit costs. */
static inline int cost_row_bytes(int range) {
    return 2 * range + 16;
}

/* Work-items that run in lock step. Bifrost's 4 or 8 divide Valhall's 16. */
static inline int warp_width(const pipeline *self) {
    return self->gpu->device.architecture & ARCH_NVIDIA ? 32 : 16;
}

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
