#include "cpu/match_scale.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory_plan.h"
#include "cpu/rescale.h"
#include "cpu/wrapper.h"

typedef struct scaled_backend {
    wrapper wrapper;
    rescaling slots[MAX_QUEUE_DEPTH];
} scaled_backend;

static stereo_status submit(backend *base, int index, const stereo_frame *frame,
                            stereo_error *error) {
    scaled_backend *self = (scaled_backend *)base;
    rescaling *slot = &self->slots[index];
    slot->full = *frame;
    slot->small.mask = frame->mask ? slot->small_inputs + 2 * pixels_in(slot->small_size) : NULL;
    wrapper_run_slices(&self->wrapper, slot->small_size.height, shrink_inputs, slot);
    return self->wrapper.inner->submit(self->wrapper.inner, index, &slot->small, error);
}

static stereo_status wait(backend *base, int index, stereo_error *error) {
    scaled_backend *self = (scaled_backend *)base;
    rescaling *slot = &self->slots[index];
    const stereo_status status = wrapper_wait(&self->wrapper, index, error);
    if (!status)
        wrapper_run_slices(&self->wrapper, slot->full_size.height, enlarge_results, slot);
    return status;
}

static void take_slots(scaled_backend *self, const stereo_config *config, rescaling shape) {
    arena *memory = &self->wrapper.memory;
    const size_t pixels = (size_t)pixels_in(shape.small_size), width = shape.small_size.width;
    for (rescaling *slot = self->slots; slot < self->slots + config->queue_depth; slot++) {
        *slot = shape;
        slot->small_inputs = arena_take(memory, pixels, 2 + config->mask);
        slot->small =
            (stereo_frame){.size = sizeof slot->small,
                           .left = slot->small_inputs,
                           .right = slot->small_inputs ? slot->small_inputs + pixels : NULL,
                           .disparity = arena_take(memory, pixels, sizeof(int16_t)),
                           .confidence = config->confidence ? arena_take(memory, pixels, 1) : NULL,
                           .left_stride = width,
                           .right_stride = width,
                           .disparity_stride = width * sizeof(int16_t),
                           .confidence_stride = width,
                           .mask_stride = width};
    }
}

static int divide_down(int value, int divisor) {
    return value / divisor - (value % divisor < 0);
}

stereo_status create_at_scale(const backend_maker *maker, const stereo_config *config,
                              const stereo_params *params, uint64_t reserved, backend **created,
                              stereo_error *error) {
    const int scale = params->match_scale;
    if (scale <= 1)
        return create_within_memory(maker, config, params, reserved, created, error);
    if (maker->whole_frames)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "match-scale needs the images on the host; on your own queue, shrink them "
                    "yourself");
    const int first = params->min_disparity, last = first + params->disparities - 1;
    const rescaling shape = {
        .kernels = cpu_kernels_at(0),
        .scale = scale,
        .full_size = {config->width, config->height},
        .small_size = {divide_up(config->width, scale), divide_up(config->height, scale)},
        .format = config->output,
        .limits = {first * STEREO_FIXED_SCALE, last * STEREO_FIXED_SCALE}};
    stereo_config small_config = *config;
    small_config.width = shape.small_size.width;
    small_config.height = shape.small_size.height;
    small_config.output = STEREO_OUTPUT_FIXED16;
    stereo_params small_params = *params;
    small_params.min_disparity = divide_down(first, scale);
    small_params.disparities =
        divide_down(last + scale - 1, scale) + 1 - small_params.min_disparity;

    scaled_backend *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    wrapper *own = &self->wrapper;
    *own = wrapper_make((backend){.submit = submit, .wait = wait});
    take_slots(self, config, shape);
    const stereo_status status = create_within_memory(
        maker, &small_config, &small_params, reserved + own->memory.bytes, &own->inner, error);
    own->memory = (arena){0};
    if (!status)
        take_slots(self, config, shape);
    return wrapper_complete(own, status, created, error);
}
