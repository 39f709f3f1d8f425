#include "opencl/pipeline.h"

#include <string.h>

#define GPU_ENTRY(name) [STAGE_##name] = &GPU_##name,
static const gpu_stage *const STAGES[] = {EACH_STAGE(GPU_ENTRY)};

extern const char cl_source_lr_check[], cl_source_prefilter[], cl_source_transpose[],
    cl_source_screen[], cl_source_segment[], cl_source_speckle[], cl_source_output[];

enum {
    PLANE_MARGINS = 12 /* the prefilter's origin, and a word that repeats the right edge */
};

/* One program for all of these, since every program is a compilation on the user's board. */
static cl_program build_filters(const pipeline *self) {
    const speckle_design *speckle = self->variant->speckle;
    const speckle_tile tile = speckle->tile(&self->gpu->device.info);
    const char *const sources[] = {cl_source_lr_check, cl_source_prefilter, cl_source_transpose,
                                   cl_source_screen,   cl_source_segment,   cl_source_speckle,
                                   speckle->source,    cl_source_output,    NULL};
    return gpu_program(self->gpu, sources, "-DSPECKLE_WIDTH=%d -DSPECKLE_HEIGHT=%d", tile.width,
                       tile.height);
}

/* Returns the index of the last stage that the step covers, or -1 without memory. */
static int add_step(pipeline *self, int index) {
    const stage_kind kind = self->plan.stages[index].kind;
    const gpu_stage *own = self->variant->stages[kind];
    const gpu_stage *entry = own && (!own->suits || own->suits(self)) ? own : STAGES[kind];
    void *state = arena_take(&self->states, 1, entry->state_bytes);
    if (!state)
        return -1;
    gpu_step *step = &self->steps[self->step_count++];
    *step = (gpu_step){entry, memset(state, 0, entry->state_bytes), index, index};
    entry->build(self, state);
    return step->last;
}

bool pipeline_build(pipeline *self, gpu *target, const variant *kernels, const plan *stages) {
    *self =
        (pipeline){.gpu = target,
                   .variant = kernels,
                   .plan = *stages,
                   .size = stages->views.size,
                   .params = &self->plan.params,
                   .pitch = round_up(
                       stages->views.size.width + PLANE_MARGINS + 2 * kernels->plane_margin, 32)};
    target->inline_ptx = kernels->inline_ptx;
    self->filters = build_filters(self);
    if (self->params->lr_tolerance >= 0)
        self->right_best =
            gpu_buffer(target, (uint64_t)self->pitch * self->size.height * sizeof(cl_uint));
    for (int index = 0; index < stages->count; index++)
        if ((index = add_step(self, index)) < 0)
            return false;
    for (const gpu_step *step = self->steps; step < self->steps + self->step_count; step++)
        if (step->entry->build_last)
            step->entry->build_last(self, step->state);
    return true;
}

void pipeline_destroy(pipeline *self) {
    arena_free(&self->states);
}

gpu_planes pipeline_begin(gpu_frame frame) {
    return (gpu_planes){.frame = frame, .left = frame.left, .right = frame.right};
}

void pipeline_enqueue_step(const pipeline *self, int index, gpu_planes *planes) {
    self->steps[index].entry->enqueue(self, self->steps[index].state, planes);
}

void pipeline_enqueue(const pipeline *self, gpu_frame frame) {
    gpu_planes planes = pipeline_begin(frame);
    for (int i = 0; i < self->step_count; i++)
        pipeline_enqueue_step(self, i, &planes);
}

const stage *pipeline_stage(const pipeline *self) {
    return &self->plan.stages[self->steps[self->step_count - 1].last];
}

bool pipeline_next_is(const pipeline *self, stage_kind kind) {
    const stage *next = pipeline_stage(self) + 1;
    return next < self->plan.stages + self->plan.count && next->kind == kind;
}

bool pipeline_fuse(pipeline *self, stage_kind kind) {
    const bool fuses = pipeline_next_is(self, kind);
    self->steps[self->step_count - 1].last += fuses;
    return fuses;
}

gpu_image pipeline_packed_image(pipeline *self, size_t sample_bytes) {
    return (gpu_image){gpu_buffer(self->gpu, pixels_in(self->size) * sample_bytes),
                       self->size.width * sample_bytes};
}

gpu_image pipeline_map_target(pipeline *self, bool converts) {
    const bool suits_frame =
        !self->plan.views.transposed && (converts || self->plan.format == STEREO_OUTPUT_FIXED16);
    return suits_frame && pipeline_fuse(self, STAGE_OUTPUT)
               ? (gpu_image){0}
               : pipeline_packed_image(self, sizeof(cl_short));
}
