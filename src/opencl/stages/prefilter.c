/* Launches prefilter.cl. */
#include "opencl/stages/matching.h"

enum {
    PREFILTER_ROWS = 4
};

/* An origin that puts pixel x at the start of a word or, in a margin, of 16 bytes. */
static int origin_aligning(const pipeline *self, int x) {
    const int margin = self->variant->plane_margin;
    return margin ? margin - (x & 15) : 4 + (-x & 3);
}

void gradients_build(pipeline *self, int count, int cap, int left_x, int right_x) {
    self->gradients = (gpu_gradients){
        .kernel = gpu_kernel(self->gpu, self->filters, "prefilter", 64),
        .planes = gpu_buffer(self->gpu, (uint64_t)count * self->pitch * self->size.height),
        .count = count,
        .cap = cap,
        .left_origin = origin_aligning(self, left_x),
        .right_origin = origin_aligning(self, right_x)};
}

void gradients_enqueue(const pipeline *self, const gpu_planes *planes) {
    const gpu_gradients *out = &self->gradients;
    const grid items = {self->pitch / 4, divide_up(self->size.height, PREFILTER_ROWS), out->count};
    GPU_LAUNCH(self->gpu, out->kernel, items, IMAGE_ARGS(planes->left), INT_ARG(out->left_origin),
               IMAGE_ARGS(planes->right), INT_ARG(out->right_origin), INT_ARG(self->size.width),
               INT_ARG(self->size.height), INT_ARG(out->cap), MEM_ARG(out->planes),
               INT_ARG(self->pitch / 4), MEM_ARG(self->right_best),
               INT_ARG(self->right_best != NULL));
}

static void build(pipeline *self, void *state) {
    (void)state;
    const int radius = self->params->window / 2;
    gradients_build(self, 2, self->params->prefilter_cap, -radius,
                    -radius - self->params->min_disparity + 1);
}

static void enqueue(const pipeline *self, const void *state, gpu_planes *planes) {
    (void)state;
    gradients_enqueue(self, planes);
}

const gpu_stage GPU_PREFILTER = {.build = build, .enqueue = enqueue};
