#include "cpu/rectifier.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory_plan.h"
#include "cpu/kernels.h"

typedef struct rectifier_slot {
    uint8_t *views[2];
    void *turned_map; /* only for a vertical rig */
    uint8_t *turned_confidence;
    stereo_frame given, inner; /* of the frame in flight */
} rectifier_slot;

typedef struct rectifier {
    backend base;
    backend *inner;
    const stereo_rig *rig;
    stereo_output format;
    stereo_params params;
    cell_rectifier *rectify_cell;
    arena memory;
    rectifier_slot slots[MAX_QUEUE_DEPTH];
    const rectifier_slot *current;
} rectifier;

static void rectify_rows(cell_rectifier *rectify_cell, const mesh *view, raw_image raw,
                         span cell_rows, uint8_t *out, size_t stride) {
    for (int top = cell_rows.begin * MESH_CELL; top < cell_rows.end * MESH_CELL; top += MESH_CELL)
        for (int left = 0; left < view->width; left += MESH_CELL)
            rectify_cell(view, raw, left, top, out + top * stride + left, stride);
}

void rectify_view(const mesh *view, raw_image raw, uint8_t *out, size_t stride) {
    rectify_rows(cpu_kernels_at(0)->rectify_cell, view, raw, (span){0, view->rows - 1}, out,
                 stride);
}

static void rectify_slice(void *context, span cell_rows, int worker) {
    (void)worker;
    const rectifier *self = context;
    for (int i = 0; i < 2; i++) {
        const mesh *view = &self->rig->views[i];
        rectify_rows(self->rectify_cell, view, raw_image_of(self->rig, &self->current->given, i),
                     cell_rows, self->current->views[i], view->width);
    }
}

void mask_row(const stereo_rig *rig, const stereo_params *params, stereo_output format,
              const stereo_frame *frame, int y) {
    const row_runs left = rig->views[0].inside[y], right = rig->views[1].inside[y];
    const int width = rig->views[0].width;
    const int lowest = params->min_disparity, highest = lowest + params->disparities - 1;
    /* Between these, both pixels are inside at every disparity. */
    int begin = max_int(left.start, right.start ? right.start + highest : 0);
    int end = min_int(left.end, right.end < width ? right.end + lowest : width);
    if (!right.end || begin >= end)
        begin = end = 0;
    reference_mask(rig, format, frame, y, 0, begin);
    reference_mask(rig, format, frame, y, end, width);
}

/* Makes these rows of `from` columns of `to`. */
static inline void transpose(const char *from, size_t from_stride, char *to, size_t to_stride,
                             size_t sample_bytes, int width, span rows) {
    for (int x = 0; x < width; x++)
        for (int y = rows.begin; y < rows.end; y++)
            memcpy(to + x * to_stride + y * sample_bytes, from + y * from_stride + x * sample_bytes,
                   sample_bytes);
}

static void finish_slice(void *context, span rows, int worker) {
    (void)worker;
    const rectifier *self = context;
    const stereo_frame *inner = &self->current->inner, *given = &self->current->given;
    const int width = self->rig->views[0].width;
    for (int y = rows.begin; y < rows.end; y++) {
        if (self->base.info.backend == STEREO_BACKEND_REFERENCE)
            reference_mask(self->rig, self->format, inner, y, 0, width);
        else
            mask_row(self->rig, &self->params, self->format, inner, y);
    }
    if (self->rig->info.vertical)
        transpose(inner->disparity, inner->disparity_stride, given->disparity,
                  given->disparity_stride, output_sample_bytes(self->format), width, rows);
    if (self->current->turned_confidence)
        transpose((const char *)inner->confidence, inner->confidence_stride,
                  (char *)given->confidence, given->confidence_stride, 1, width, rows);
}

static void run_slices(rectifier *self, int slot, int count, pool_slice_task *task) {
    self->current = &self->slots[slot];
    if (self->inner->pool)
        pool_run_slices(self->inner->pool, count, task, self);
    else
        task(self, (span){0, count}, 0);
}

static stereo_status submit(backend *base, int index, const stereo_frame *frame,
                            stereo_error *error) {
    rectifier *self = (rectifier *)base;
    rectifier_slot *slot = &self->slots[index];
    const mesh *view = &self->rig->views[0];
    slot->given = slot->inner = *frame;
    slot->inner.left = slot->views[0];
    slot->inner.right = slot->views[1];
    slot->inner.left_stride = slot->inner.right_stride = view->width;
    if (slot->turned_map) {
        slot->inner.disparity = slot->turned_map;
        slot->inner.disparity_stride = view->width * output_sample_bytes(self->format);
    }
    if (slot->turned_confidence) {
        slot->inner.confidence = slot->turned_confidence;
        slot->inner.confidence_stride = view->width;
    }
    run_slices(self, index, view->rows - 1, rectify_slice);
    return self->inner->submit(self->inner, index, &slot->inner, error);
}

static stereo_status wait(backend *base, int slot, stereo_error *error) {
    rectifier *self = (rectifier *)base;
    backend *inner = self->inner;
    const stereo_status status = inner->wait ? inner->wait(inner, slot, error) : STEREO_OK;
    if (!status)
        run_slices(self, slot, self->rig->views[0].height, finish_slice);
    return status;
}

static void destroy(backend *base) {
    rectifier *self = (rectifier *)base;
    if (self->inner)
        self->inner->destroy(self->inner);
    arena_free(&self->memory);
    free(self);
}

static void take_slots(rectifier *self, const stereo_config *config) {
    const uint64_t pixels = (uint64_t)config->width * config->height;
    for (rectifier_slot *slot = self->slots; slot < self->slots + config->queue_depth; slot++) {
        slot->views[0] = arena_take(&self->memory, pixels, 1);
        slot->views[1] = arena_take(&self->memory, pixels, 1);
        if (self->rig->info.vertical)
            slot->turned_map = arena_take(&self->memory, pixels, output_sample_bytes(self->format));
        if (self->rig->info.vertical && config->confidence)
            slot->turned_confidence = arena_take(&self->memory, pixels, 1);
    }
}

static cell_rectifier *cell_rectifier_for(const stereo_matcher_info *inner) {
    const cpu_kernels *kernels = cpu_kernels_at(0);
    if (inner->backend == STEREO_BACKEND_CPU)
        cpu_kernels_choose(inner->variant, &kernels, NULL);
    return inner->backend == STEREO_BACKEND_REFERENCE ? reference_rectify_cell
                                                      : kernels->rectify_cell;
}

stereo_status rectifier_create(const backend_maker *maker, const stereo_config *config,
                               const stereo_params *params, uint64_t reserved, backend **created,
                               stereo_error *error) {
    rectifier *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    *self = (rectifier){.base = {.submit = submit, .wait = wait, .destroy = destroy},
                        .rig = config->rig,
                        .format = config->output,
                        .params = *params,
                        .memory.measuring = true};
    take_slots(self, config);
    stereo_config views = config_of_views(config);
    views.rig = params->fill ? config->rig : NULL;
    stereo_status status = create_within_memory(maker, &views, params,
                                                reserved + self->memory.bytes, &self->inner, error);
    self->memory = (arena){0};
    if (!status)
        take_slots(self, config);
    if (self->memory.failed)
        status = out_of_memory(error);
    if (status) {
        destroy(&self->base);
        return status;
    }
    self->rectify_cell = cell_rectifier_for(&self->inner->info);
    self->base.info = self->inner->info;
    self->base.info.host_bytes += self->memory.bytes;
    *created = &self->base;
    return STEREO_OK;
}
