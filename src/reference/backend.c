/* The reference back end: the stages, in order. */
#include <stdlib.h>

#include "core/arena.h"
#include "core/error.h"
#include "reference/sgm.h"

typedef struct reference_backend {
    backend base;
    extent size;
    stereo_params params;
    stereo_output output;
    progress watcher;
    arena memory;
    uint8_t *left, *right; /* prefiltered, for SAD */
    sad_sums sums;
    sgm_matcher sgm;
    winners map;
    int *claimants;
    uint8_t *seen;
} reference_backend;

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

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    (void)slot;
    const reference_backend *self = (reference_backend *)base;
    const stereo_params *params = &self->params;
    const extent size = self->size;

    if (!match(self, (grey_image){frame->left, frame->left_stride},
               (grey_image){frame->right, frame->right_stride}))
        return cancelled(error);
    if (params->lr_tolerance >= 0)
        reference_lr_check(size, params->lr_tolerance, self->map, self->claimants);
    /* The costs have served, so they lend their room. */
    if (params->speckle_size)
        reference_speckle(size, params->speckle_size, params->speckle_range, self->map.disparity,
                          self->seen, self->map.cost);
    reference_output(size, self->map.disparity, self->output, frame->disparity,
                     frame->disparity_stride);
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
        return FAIL(error, STEREO_ERROR_MEMORY, "out of memory");
    *self = (reference_backend){
        .base = {.submit = submit,
                 .destroy = destroy,
                 .info = {.backend = STEREO_BACKEND_REFERENCE,
                          .device = "CPU",
                          .variant = "scalar"}},
        .size = {config->width, config->height},
        .params = *params,
        .output = config->output,
        .watcher = progress_of(config),
    };
    allocate(self, config->memory_limit);
    self->base.info.host_bytes = self->memory.bytes;
    if (self->memory.failed) {
        destroy(&self->base);
        return FAIL(error, STEREO_ERROR_MEMORY, "out of memory for %dx%d images", config->width,
                    config->height);
    }
    *created = &self->base;
    return STEREO_OK;
}
