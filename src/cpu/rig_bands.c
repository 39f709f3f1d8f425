#include "cpu/rig_bands.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory_plan.h"
#include "core/screen.h"
#include "cpu/match_scale.h"
#include "cpu/rig.h"
#include "cpu/wrapper.h"

typedef struct rig_slot {
    uint8_t *views[2];
    int16_t *map; /* these three only for a vertical rig; otherwise the frame's own serve */
    uint8_t *confidence, *mask;
    stereo_frame given, inner; /* of the frame in flight */
} rig_slot;

typedef struct rig_bands {
    wrapper wrapper;
    const stereo_rig *rig;
    view_shape views;
    stereo_output format, inner_format;
    stereo_params params;
    rig_slot slots[MAX_QUEUE_DEPTH];
    const rig_slot *current;
} rig_bands;

static void rectify_slice(void *context, span cell_rows, int worker) {
    (void)worker;
    const rig_bands *self = context;
    for (int i = 0; i < 2; i++)
        rectify_rows(cpu_kernels_at(0), &self->rig->views[i],
                     raw_image_of(self->rig, &self->current->given, i), cell_rows,
                     self->current->views[i], self->views.size.width);
}

static void transpose_mask_slice(void *context, span rows, int worker) {
    (void)worker;
    const rig_bands *self = context;
    const int width = self->views.size.width;
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = 0; x < width; x++)
            self->current->mask[(size_t)y * width + x] =
                !is_masked(self->views, &self->current->given, x, y);
}

static void finish_slice(void *context, span rows, int worker) {
    (void)worker;
    const rig_bands *self = context;
    const rig_slot *slot = self->current;
    const stereo_frame *inner = &slot->inner;
    const rig_mask mask = {self->rig, &self->params, limits_of_depth(self->views, &self->params),
                           self->inner_format};
    for (int y = rows.begin; y < rows.end; y++)
        mask_row(&mask, y, (char *)inner->disparity + y * inner->disparity_stride,
                 inner->confidence ? inner->confidence + y * inner->confidence_stride : NULL);
    if (self->views.transposed)
        write_transposed(slot->map, slot->confidence, self->views.size.width, rows, self->format,
                         &slot->given);
}

static void run_slices(rig_bands *self, int slot, int count, pool_slice_task *task) {
    self->current = &self->slots[slot];
    wrapper_run_slices(&self->wrapper, count, task, self);
}

static stereo_status submit(backend *base, int index, const stereo_frame *frame,
                            stereo_error *error) {
    rig_bands *self = (rig_bands *)base;
    rig_slot *slot = &self->slots[index];
    const size_t width = self->views.size.width;
    slot->given = slot->inner = *frame;
    slot->inner.left = slot->views[0];
    slot->inner.right = slot->views[1];
    slot->inner.left_stride = slot->inner.right_stride = width;
    if (self->views.transposed) {
        slot->inner.disparity = slot->map;
        slot->inner.disparity_stride = width * sizeof *slot->map;
        slot->inner.confidence = slot->confidence;
        slot->inner.confidence_stride = width;
    }
    if (self->views.transposed && frame->mask) {
        slot->inner.mask = slot->mask;
        slot->inner.mask_stride = width;
        run_slices(self, index, self->views.size.height, transpose_mask_slice);
    }
    run_slices(self, index, divide_up(self->views.size.height, MESH_CELL), rectify_slice);
    return self->wrapper.inner->submit(self->wrapper.inner, index, &slot->inner, error);
}

static stereo_status wait(backend *base, int slot, stereo_error *error) {
    rig_bands *self = (rig_bands *)base;
    const stereo_status status = wrapper_wait(&self->wrapper, slot, error);
    if (!status)
        run_slices(self, slot, self->views.size.height, finish_slice);
    return status;
}

static void take_slots(rig_bands *self, const stereo_config *config) {
    const uint64_t pixels = pixels_in(self->views.size);
    for (rig_slot *slot = self->slots; slot < self->slots + config->queue_depth; slot++) {
        slot->views[0] = arena_take(&self->wrapper.memory, pixels, 1);
        slot->views[1] = arena_take(&self->wrapper.memory, pixels, 1);
        if (self->views.transposed)
            slot->map = arena_take(&self->wrapper.memory, pixels, sizeof *slot->map);
        if (self->views.transposed && config->confidence)
            slot->confidence = arena_take(&self->wrapper.memory, pixels, 1);
        if (self->views.transposed && config->mask)
            slot->mask = arena_take(&self->wrapper.memory, pixels, 1);
    }
}

static stereo_status create(const backend_maker *maker, const stereo_config *config,
                            const stereo_params *params, uint64_t reserved, backend **created,
                            stereo_error *error) {
    rig_bands *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    const view_shape views = shape_of_views(config);
    stereo_config inner = *config;
    inner.width = views.size.width;
    inner.height = views.size.height;
    inner.rig = NULL;
    inner.output = views.transposed ? STEREO_OUTPUT_FIXED16 : config->output;
    *self = (rig_bands){.wrapper = wrapper_make((backend){.submit = submit, .wait = wait}),
                        .rig = config->rig,
                        .views = views,
                        .format = config->output,
                        .inner_format = inner.output,
                        .params = *params};
    take_slots(self, config);
    const stereo_status status = create_at_scale(
        maker, &inner, params, reserved + self->wrapper.memory.bytes, &self->wrapper.inner, error);
    self->wrapper.memory = (arena){0};
    if (!status)
        take_slots(self, config);
    return wrapper_complete(&self->wrapper, status, created, error);
}

/* Whether the rig's stages come only before and after all others. */
static bool rig_encloses_matching(const stereo_config *config, const stereo_params *params) {
    const plan stages = plan_make(shape_of_views(config), config, params);
    for (int i = 0; i < stages.count - 2; i++)
        if (stages.stages[i].kind == STAGE_MASK)
            return false;
    return config->rig != NULL;
}

stereo_status create_with_any_rig(const backend_maker *maker, const stereo_config *config,
                                  const stereo_params *params, uint64_t reserved, backend **created,
                                  stereo_error *error) {
    if (config->rig && params->match_scale > 1)
        return create(maker, config, params, reserved, created, error);
    if (!maker->whole_frames && rig_encloses_matching(config, params) &&
        !whole_frame_fits(maker, config, params, reserved))
        return create(maker, config, params, reserved, created, error);
    return create_at_scale(maker, config, params, reserved, created, error);
}
