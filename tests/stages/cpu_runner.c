#include "stages/cpu_runner.h"

#include <stdlib.h>

static void begin(void *self, const stereo_frame *frame) {
    cpu_pipeline_begin(self, frame);
}

static int run(void *self, int first) {
    cpu_pipeline_run_stage(self, first);
    return first;
}

static uint32_t descriptor_at(census_planes planes, int column, int y) {
    const uint8_t *bytes = planes_of_row(planes, y) + place_in_plane(planes, column);
    uint32_t descriptor = 0;
    for (int plane = 0; plane < CENSUS_BYTES; plane++)
        descriptor = descriptor << 8 | bytes[plane * planes.stride];
    return descriptor;
}

/* The right view's are mirrored. */
static uint32_t feature_at(const cpu_pipeline *self, plane_place at) {
    const int mirrored = self->size.width - 1 - at.x;
    if (self->params->method == STEREO_METHOD_SGM)
        return at.view
                   ? descriptor_at(self->candidates, mirrored + self->params->disparities - 1, at.y)
                   : descriptor_at(self->descriptors, at.x, at.y);
    return at.view ? self->mirrored_right.pixels[at.y * self->mirrored_right.stride + mirrored]
                   : self->filtered_left.pixels[at.y * self->filtered_left.stride + at.x];
}

static uint32_t sample(void *runner, plane_place at) {
    const cpu_pipeline *self = runner;
    const size_t pixel = (size_t)at.y * self->size.width + at.x;
    switch (at.plane) {
    case PLANE_LEFT:
    case PLANE_RIGHT:
        return pixel_at(at.plane == PLANE_LEFT ? self->left : self->right, at.x, at.y);
    case PLANE_FEATURES:
        return feature_at(self, at);
    case PLANE_COST:
        return self->map[pixel] == STEREO_FIXED_INVALID ? 0 : self->measured.cost[pixel];
    case PLANE_CONFIDENCE:
        return self->confidence[at.y * self->confidence_stride + at.x];
    default:
        return self->map[pixel];
    }
}

stage_runner cpu_runner(cpu_pipeline *pipeline, const plan *stages, const cpu_kernels *kernels,
                        int threads) {
    if (!cpu_pipeline_create(pipeline, stages, &(stereo_config){.threads = threads}, kernels))
        abort();
    return (stage_runner){kernels->name, pipeline, 0, begin, run, sample};
}
