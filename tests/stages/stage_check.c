#include "stages/stage_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "geometry/rig.h"
#include "reference/reference.h"

enum {
    DIRT = 0x5a
};

static void *allocate(size_t bytes) {
    void *block = malloc(bytes);
    if (!block)
        abort();
    return block;
}

static void begin_reference(void *self, const stereo_frame *frame) {
    reference_begin(self, frame);
}

static int run_reference(void *self, int first) {
    reference_run_stage(self, first);
    return first;
}

static uint32_t sample_reference(void *runner, plane_place at) {
    const reference *self = runner;
    const stereo_params *params = self->params;
    const size_t pixel = (size_t)at.y * self->size.width + at.x;
    const int partner = at.x - (params->disparities - 1) - params->min_disparity;
    switch (at.plane) {
    case PLANE_LEFT:
        return pixel_at(self->left, at.x, at.y);
    case PLANE_RIGHT:
        return pixel_at(self->right, at.x, at.y);
    case PLANE_FEATURES:
        if (params->method == STEREO_METHOD_SAD)
            return self->filtered[at.view][pixel];
        return self
            ->descriptors[at.view][clamped_index(self->size, at.view ? partner : at.x, at.y)];
    case PLANE_COST:
        return self->map[pixel] == STEREO_FIXED_INVALID ? 0 : self->measured.cost[pixel];
    case PLANE_CONFIDENCE:
        return self->confidence[pixel];
    default:
        return self->map[pixel];
    }
}

/* The output is taken byte by byte, between the rows too: the map, and then the confidence. */
static extent plane_size(const stage_check *self, unsigned plane, int view) {
    const stereo_params *params = &self->plan.params;
    extent size = self->plan.views.size;
    if (plane == PLANE_OUTPUT)
        return (extent){(int)(view ? self->frame.confidence_stride : self->frame.disparity_stride),
                        self->pair.height};
    if (view && plane != PLANE_FEATURES)
        return (extent){0};
    if (view && params->method == STEREO_METHOD_SGM)
        size.width += params->disparities - 1;
    return size;
}

static uint32_t sample(const stage_check *self, stage_runner runner, plane_place at) {
    const stereo_frame *frame = &self->frame;
    if (at.plane != PLANE_OUTPUT)
        return runner.sample(runner.self, at);
    return at.view ? frame->confidence[at.y * frame->confidence_stride + at.x]
                   : ((uint8_t *)frame->disparity)[at.y * frame->disparity_stride + at.x];
}

static uint32_t *capture(const stage_check *self, stage_runner runner, unsigned plane) {
    const uint64_t count =
        pixels_in(plane_size(self, plane, 0)) + pixels_in(plane_size(self, plane, 1));
    uint32_t *values = allocate((size_t)count * sizeof *values), *next = values;
    for (int view = 0; view < 2; view++) {
        const extent size = plane_size(self, plane, view);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                *next++ = sample(self, runner, (plane_place){plane, view, x, y});
    }
    return values;
}

static void dirty_output(const stage_check *self) {
    memset(self->frame.disparity, DIRT, self->frame.disparity_stride * self->pair.height);
    if (self->frame.confidence)
        memset(self->frame.confidence, DIRT, self->frame.confidence_stride * self->pair.height);
}

static stereo_frame frame_for(test_pair pair, const stereo_config *config) {
    const size_t stride = (pair.width + pair.left_stride % 3) * output_sample_bytes(config->output);
    const size_t confidence_stride = config->confidence ? pair.width + 1 : 0;
    return (stereo_frame){.left = pair.left,
                          .right = pair.right,
                          .left_stride = pair.left_stride,
                          .right_stride = pair.right_stride,
                          .disparity = allocate(stride * pair.height),
                          .disparity_stride = stride,
                          .confidence =
                              config->confidence ? allocate(confidence_stride * pair.height) : NULL,
                          .confidence_stride = confidence_stride,
                          .mask = make_mask(config, pair),
                          .mask_stride = MASK_STRIDE(pair.width)};
}

stage_check stage_check_open(test_pair pair, stereo_config config, const stereo_params *params) {
    config.width = pair.width;
    config.height = pair.height;
    stage_check self = {.pair = pair,
                        .plan = plan_make(shape_of_views(&config), &config, params),
                        .frame = frame_for(pair, &config)};
    reference stages = {.plan = self.plan};
    const stage_runner runner = {"reference",     &stages,       0,
                                 begin_reference, run_reference, sample_reference};
    if (!reference_create(&stages))
        abort();
    dirty_output(&self);
    runner.begin(&stages, &self.frame);
    for (int i = 0; i < self.plan.count; i++) {
        runner.run(&stages, i);
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            if (self.plan.stages[i].writes >> plane & 1)
                self.expected[i][plane] = capture(&self, runner, 1u << plane);
    }
    reference_destroy(&stages);
    return self;
}

void stage_check_close(stage_check *self) {
    for (int i = 0; i < MAX_STAGES * PLANE_COUNT; i++)
        free(self->expected[i / PLANE_COUNT][i % PLANE_COUNT]);
    free(self->frame.disparity);
    free(self->frame.confidence);
    free((void *)self->frame.mask);
}

static bool plane_is_exact(const stage_check *self, stage_runner runner, int index, int plane) {
    const uint32_t *expected = self->expected[index][plane];
    for (int view = 0; view < 2; view++) {
        const extent size = plane_size(self, 1u << plane, view);
        for (int i = 0; i < size.width * size.height; i++, expected++) {
            const plane_place at = {1u << plane, view, i % size.width, i / size.width};
            const uint32_t found = sample(self, runner, at);
            if (found == *expected)
                continue;
            printf("%s, stage %s: plane %d has %d at (%d, %d) of view %d, not %d\n  %dx%d; %s\n",
                   runner.name, stage_name(self->plan.stages[index].kind), plane, (int)found, at.x,
                   at.y, view, (int)*expected, self->pair.width, self->pair.height,
                   describe_params(&self->plan.params));
            return false;
        }
    }
    return true;
}

/* Each plane as the last of these stages to write it leaves it. With the output among them, the
 * results go straight there. */
static bool step_is_exact(const stage_check *self, stage_runner runner, int first, int last) {
    /* The history shows in later frames, which tests/temporal compares. */
    unsigned skipped = runner.hidden_planes | PLANE_HISTORY;
    if (self->plan.stages[last].writes & PLANE_OUTPUT)
        skipped |= self->plan.stages[last].reads;
    for (int i = last; i >= first; skipped |= self->plan.stages[i--].writes)
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            if ((self->plan.stages[i].writes & ~skipped) >> plane & 1 &&
                !plane_is_exact(self, runner, i, plane))
                return false;
    return true;
}

bool stages_are_exact(const stage_check *self, stage_runner runner, int count) {
    stereo_frame swapped = self->frame;
    swapped.left = self->frame.right, swapped.left_stride = self->frame.right_stride;
    swapped.right = self->frame.left, swapped.right_stride = self->frame.left_stride;
    runner.begin(runner.self, &swapped);
    for (int i = 0; i < count; i++)
        i = runner.run(runner.self, i);

    dirty_output(self);
    runner.begin(runner.self, &self->frame);
    for (int first = 0, last; first < count; first = last + 1) {
        last = runner.run(runner.self, first);
        if (!step_is_exact(self, runner, first, last))
            return false;
    }
    return true;
}
