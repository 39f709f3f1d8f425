/* Launches prefilter.cl. */
#include "opencl/stages/matching.h"

enum {
    PREFILTER_ROWS = 4
};

/* The origin, 4 to 7, that puts pixel x at the start of a word. */
static int origin_aligning(int x) {
    return 4 + (-x & 3);
}

void gradients_build(pipeline *self, int cap) {
    const int radius = self->params->window / 2;
    self->gradients = (gpu_gradients){
        .kernel = gpu_kernel(self->gpu, self->filters, "prefilter", 64),
        .planes = gpu_buffer(self->gpu, 2 * (uint64_t)self->pitch * self->size.height),
        .cap = cap,
        .left_origin = origin_aligning(-radius),
        .right_origin = origin_aligning(-radius - self->params->min_disparity + 1)};
}

void gradients_enqueue(const pipeline *self, const gpu_planes *planes) {
    const gpu_gradients *out = &self->gradients;
    const grid items = {self->pitch / 4, divide_up(self->size.height, PREFILTER_ROWS), 2};
    GPU_LAUNCH(self->gpu, out->kernel, items, IMAGE_ARGS(planes->left), INT_ARG(out->left_origin),
               IMAGE_ARGS(planes->right), INT_ARG(out->right_origin), INT_ARG(self->size.width),
               INT_ARG(self->size.height), INT_ARG(out->cap), MEM_ARG(out->planes),
               INT_ARG(self->pitch / 4), MEM_ARG(self->right_best),
               INT_ARG(self->right_best != NULL));
}

static void build(pipeline *self, void *state) {
    (void)state;
    gradients_build(self, self->params->prefilter_cap);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    (void)state;
    gradients_enqueue(self, planes);
}

const gpu_stage GPU_PREFILTER = {.build = build, .enqueue = enqueue};
