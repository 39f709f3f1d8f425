/* The prefilter, into the padded images that matching reads. */
#include "cpu/pipeline.h"

static int margin_of(const cpu_pipeline *self) {
    return self->params->window / 2;
}

static padded_image take_image(cpu_pipeline *self) {
    const size_t stride = self->size.width + 2 * margin_of(self);
    uint8_t *rows = cpu_take_with_slack(self, (uint64_t)stride * self->size.height, IMAGE_SLACK);
    return (padded_image){rows ? rows + margin_of(self) : NULL, stride};
}

static void prepare(cpu_pipeline *self) {
    self->filtered_left = take_image(self);
    self->mirrored_right = take_image(self);
    *(scratch *)cpu_state(self) = cpu_take_scratch(self, self->size.width);
}

static void filter_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    const int cap = self->params->prefilter_cap;
    uint8_t *unmirrored = scratch_of(*(scratch *)cpu_state(self), worker);
    for (int y = rows.begin; y < rows.end; y++) {
        uint8_t *left = self->filtered_left.pixels + y * self->filtered_left.stride;
        uint8_t *right = self->mirrored_right.pixels + y * self->mirrored_right.stride;
        self->kernels->prefilter_row(self->size, self->left, y, cap, left);
        self->kernels->prefilter_row(self->size, self->right, y, cap, unmirrored);
        self->kernels->mirror_row(unmirrored, self->size.width, right);
        repeat_edges(left, self->size.width, margin_of(self));
        repeat_edges(right, self->size.width, margin_of(self));
    }
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, filter_slice);
}

const cpu_stage CPU_PREFILTER = {run, sizeof(scratch), .prepare = prepare};
