#include "core/census.h"
#include "opencl/stages/stages.h"

enum {
    PREFILTER_ROWS = 4
};

/* The origin, 4 to 7, that puts pixel x at the start of a word. */
static int origin_aligning(int x) {
    return 4 + (-x & 3);
}

void prefilter_build(prefilter_stage *self, const workspace *work) {
    const int radius = work->params.window / 2;
    self->cap =
        work->params.method == STEREO_METHOD_SGM ? CENSUS_GRADIENT_CAP : work->params.prefilter_cap;
    self->left_origin = origin_aligning(-radius);
    self->right_origin = origin_aligning(-radius - work->params.min_disparity + 1);
    self->kernel = gpu_kernel(work->gpu, work->filters, "prefilter", 64);
    self->planes = gpu_buffer(work->gpu, 2 * (uint64_t)work->pitch * work->height);
}

void prefilter_enqueue(const prefilter_stage *self, const workspace *work, gpu_image left,
                       gpu_image right) {
    const grid items = {work->pitch / 4, divide_up(work->height, PREFILTER_ROWS), 2};
    GPU_LAUNCH(work->gpu, self->kernel, items, MEM_ARG(left.buffer), INT_ARG(left.stride),
               INT_ARG(self->left_origin), MEM_ARG(right.buffer), INT_ARG(right.stride),
               INT_ARG(self->right_origin), INT_ARG(work->width), INT_ARG(work->height),
               INT_ARG(self->cap), MEM_ARG(self->planes), INT_ARG(work->pitch / 4),
               MEM_ARG(work->claims), INT_ARG(work->claims != NULL));
}
