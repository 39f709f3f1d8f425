/* The reference back end: the stages, in order. */
#include <stdlib.h>

#include "core/arena.h"
#include "core/error.h"
#include "reference/dense.h"
#include "reference/rectify.h"
#include "reference/sgm.h"

typedef struct reference_backend {
    backend base;
    extent size;
    stereo_params params;
    const stereo_rig *rig; /* whose views these are, if holes are filled */
    stereo_output output;
    progress watcher;
    arena memory;
    row_alignment alignment;
    uint8_t *probe_strips, *aligned;
    uint8_t *left, *right; /* prefiltered, for SAD */
    sad_sums sums;
    sgm_matcher sgm;
    winners map;
    int *claimants;
    uint8_t *seen;
} reference_backend;

/* Returns the right image to match. */
static grey_image align(reference_backend *self, grey_image left, grey_image right) {
    const extent size = self->size;
    for (int row = 0; row < probe_grid_for(size.width, size.height).rows; row++)
        reference_align_vote(&REFERENCE_PROBING, size, &self->params, left, right, row,
                             self->probe_strips, &self->alignment);
    reference_align_count(size, &self->alignment);
    for (int y = 0; y < size.height; y++)
        reference_align_row(size, &self->alignment, right, y,
                            self->aligned + (size_t)y * size.width);
    return (grey_image){self->aligned, size.width};
}

/* Returns false if cancelled. */
static bool match(const reference_backend *self, grey_image left, grey_image right) {
    const stereo_params *params = &self->params;
    if (params->method == STEREO_METHOD_SGM)
        return reference_sgm(&self->sgm, left, right, self->map, self->watcher);
    reference_prefilter(self->size, left.pixels, left.stride, params->prefilter_cap, self->left);
    reference_prefilter(self->size, right.pixels, right.stride, params->prefilter_cap, self->right);
    return reference_sad(self->size, params, self->left, self->right, self->sums, self->map,
                         self->watcher);
}

/* Returns the map without holes, which is one of the two that `room` holds. */
static const int16_t *fill(const reference_backend *self, grey_image left, int16_t *room) {
    const extent size = self->size;
    const size_t width = size.width;
    const int16_t *measured = self->map.disparity;
    int16_t *maps[] = {room, room + width * size.height};
    const stereo_frame sparse = frame_of_map(self->map.disparity, size.width);
    for (int y = 0; self->rig && y < size.height; y++)
        reference_mask(self->rig, STEREO_OUTPUT_FIXED16, &sparse, y, 0, size.width);
    for (int y = 0; y < size.height; y++)
        reference_fill_row(size.width, self->params.min_disparity, measured + y * width,
                           maps[0] + y * width);
    int current = 0;
    for (int spacing = MEDIAN_FIRST_SPACING; spacing; spacing /= 2, current ^= 1)
        for (int y = 0; y < size.height; y++)
            reference_median_row(size, left, (dense_maps){measured, maps[current]}, spacing, y,
                                 maps[current ^ 1] + y * width);
    return maps[current];
}

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    (void)slot;
    reference_backend *self = (reference_backend *)base;
    const stereo_params *params = &self->params;
    const extent size = self->size;
    const grey_image left = {frame->left, frame->left_stride};
    const grey_image right = {frame->right, frame->right_stride};

    if (!match(self, left, params->align_rows ? align(self, left, right) : right))
        return cancelled(error);
    if (params->lr_tolerance >= 0)
        reference_lr_check(size, params->lr_tolerance, self->map, self->claimants);
    /* The costs have served, so they lend their room. */
    if (params->speckle_size)
        reference_speckle(size, params->speckle_size, params->speckle_range, self->map.disparity,
                          self->seen, self->map.cost);
    dense_maps maps = {self->map.disparity, self->map.disparity};
    if (params->fill)
        maps.current = fill(self, left, (int16_t *)self->map.cost);
    for (int y = 0; frame->confidence && y < size.height; y++)
        reference_confidence_row(size, maps, y, frame->confidence + y * frame->confidence_stride);
    reference_output(size, maps.current, self->output, frame->disparity, frame->disparity_stride);
    return STEREO_OK;
}

static void destroy(backend *base) {
    reference_backend *self = (reference_backend *)base;
    arena_free(&self->memory);
    free(self);
}

static void allocate_sad(reference_backend *self) {
    arena *memory = &self->memory;
    const uint64_t pixels = (uint64_t)self->size.width * self->size.height;
    const uint64_t columns = self->size.width + self->params.window - 1;
    const uint64_t disparities = self->params.disparities;
    self->left = arena_take(memory, pixels, 1);
    self->right = arena_take(memory, pixels, 1);
    self->sums.columns = arena_take(memory, columns * disparities, sizeof(uint16_t));
    self->sums.windows = arena_take(memory, disparities, sizeof(uint32_t));
    self->sums.right = arena_take(memory, columns + disparities, 1);
}

static void allocate(reference_backend *self, uint64_t limit) {
    arena *memory = &self->memory;
    const uint64_t pixels = (uint64_t)self->size.width * self->size.height;
    self->map.disparity = arena_take(memory, pixels, sizeof(int16_t));
    self->map.cost = arena_take(memory, pixels, sizeof(uint32_t));
    self->claimants = arena_take(memory, self->size.width, sizeof(int));
    self->seen = arena_take(memory, pixels, 1);
    if (self->params.align_rows) {
        self->probe_strips = arena_take(memory, probe_strip_bytes(self->size.width), 1);
        self->aligned = arena_take(memory, pixels, 1);
    }
    if (self->params.method == STEREO_METHOD_SGM)
        reference_sgm_allocate(&self->sgm, self->size, &self->params, limit, memory);
    else
        allocate_sad(self);
}

uint64_t reference_backend_bytes(const stereo_config *config, const stereo_params *params) {
    reference_backend plan = {
        .size = {config->width, config->height}, .params = *params, .memory.measuring = true};
    allocate(&plan, config->memory_limit);
    return plan.memory.bytes;
}

stereo_status reference_backend_create(const stereo_config *config, const stereo_params *params,
                                       backend **created, stereo_error *error) {
    reference_backend *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    *self = (reference_backend){
        .base = {.submit = submit,
                 .destroy = destroy,
                 .info = {.backend = STEREO_BACKEND_REFERENCE,
                          .device = "CPU",
                          .variant = "scalar"}},
        .size = {config->width, config->height},
        .params = *params,
        .rig = config->rig,
        .output = config->output,
        .watcher = progress_of(config),
    };
    allocate(self, config->memory_limit);
    self->base.info.host_bytes = self->memory.bytes;
    if (self->memory.failed) {
        destroy(&self->base);
        return out_of_working_memory(config, error);
    }
    *created = &self->base;
    return STEREO_OK;
}
