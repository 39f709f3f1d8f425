#include "core/bands.h"

#include <stdlib.h>
#include <string.h>

#include "core/history.h"
#include "core/integer.h"
#include "core/memory_plan.h"
#include "core/plan.h"
#include "core/progress.h"

enum {
    LEAST_EXACT_ROWS = 16
};

typedef struct bands {
    backend base;
    backend *inner;
    stereo_config config;
    int rows, halo, count;
    int current;
    arena memory;
    history history; /* the whole frame's; without planes if the plan has none */
    char saved[];    /* `halo` exact rows of the results, while the next band overwrites them */
} bands;

/* The views' shape does not matter: with a rig, the halo is the whole frame. */
static int halo_of(const stereo_config *config, const stereo_params *params) {
    const plan stages = plan_make((view_shape){0}, config, params);
    return plan_halo(&stages);
}

int bands_least_rows(const stereo_config *config, const stereo_params *params) {
    const int halo = min_int(halo_of(config, params), config->height);
    return min_int(2 * halo + LEAST_EXACT_ROWS, config->height);
}

static int band_count(const stereo_config *config, int halo, int rows) {
    return divide_up(config->height - 2 * halo, rows - 2 * halo);
}

int bands_levelled_rows(const stereo_config *config, const stereo_params *params, int rows) {
    const int halo = halo_of(config, params);
    return 2 * halo + divide_up(config->height - 2 * halo, band_count(config, halo, rows));
}

static size_t row_bytes(const stereo_config *config) {
    return config->width * output_sample_bytes(config->output);
}

static size_t confidence_row_bytes(const stereo_config *config) {
    return config->confidence ? config->width : 0;
}

static uint64_t saved_bytes(const stereo_config *config, const stereo_params *params) {
    return (uint64_t)halo_of(config, params) * (row_bytes(config) + confidence_row_bytes(config));
}

uint64_t bands_bytes(const stereo_config *config, const stereo_params *params) {
    return saved_bytes(config, params) +
           (params->temporal ? 2 * history_bytes(config->width, config->height) : 0);
}

stereo_config bands_config(const stereo_config *config, const stereo_params *params, int rows) {
    stereo_config band = *config;
    band.height = rows;
    band.queue_depth = 1;
    band.memory_limit = limit_less(config->memory_limit, bands_bytes(config, params));
    return band;
}

static void copy_rows(void *to, size_t to_stride, const void *from, size_t from_stride,
                      size_t bytes, int rows) {
    for (int y = 0; bytes && y < rows; y++)
        memcpy((char *)to + y * to_stride, (const char *)from + y * from_stride, bytes);
}

/* Lends the back end the band's rows of the history, and takes the exact ones back. */
static stereo_status match_with_history(bands *self, const stereo_frame *frame, int top,
                                        int inexact, stereo_error *error) {
    const size_t offset = (size_t)history_bytes(self->config.width, top);
    stereo_status status = backend_load_history(self->inner, self->history.earlier + offset, error);
    if (status || (status = backend_match(self->inner, frame, error)))
        return status;
    return backend_save_history(self->inner, inexact, self->history.later + offset, error);
}

static stereo_status match_band(bands *self, stereo_frame frame, stereo_error *error) {
    const size_t top =
        (uint64_t)self->current * (self->config.height - self->rows) / (self->count - 1);
    frame.left = (const char *)frame.left + top * frame.left_stride;
    frame.right = (const char *)frame.right + top * frame.right_stride;
    frame.disparity = (char *)frame.disparity + top * frame.disparity_stride;
    if (frame.confidence)
        frame.confidence += top * frame.confidence_stride;
    if (frame.mask)
        frame.mask += top * frame.mask_stride;

    const size_t bytes = row_bytes(&self->config),
                 confidence_bytes = confidence_row_bytes(&self->config);
    const int inexact = self->current ? self->halo : 0;
    char *saved_confidence = self->saved + inexact * bytes;
    copy_rows(self->saved, bytes, frame.disparity, frame.disparity_stride, bytes, inexact);
    copy_rows(saved_confidence, confidence_bytes, frame.confidence, frame.confidence_stride,
              confidence_bytes, inexact);
    const stereo_status status = self->history.earlier
                                     ? match_with_history(self, &frame, (int)top, inexact, error)
                                     : backend_match(self->inner, &frame, error);
    copy_rows(frame.disparity, frame.disparity_stride, self->saved, bytes, bytes, inexact);
    copy_rows(frame.confidence, frame.confidence_stride, saved_confidence, confidence_bytes,
              confidence_bytes, inexact);
    return status;
}

static int report_progress(void *user, double band_done) {
    const bands *self = user;
    return !progress_goes_on(progress_of(&self->config), (self->current + band_done) / self->count);
}

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    (void)slot;
    bands *self = (bands *)base;
    stereo_status status = STEREO_OK;
    for (self->current = 0; self->current < self->count && !status; self->current++)
        status = report_progress(self, 0) ? cancelled(error) : match_band(self, *frame, error);
    if (!status)
        history_advance(&self->history);
    return status;
}

static void destroy(backend *base) {
    bands *self = (bands *)base;
    if (self->inner)
        self->inner->destroy(self->inner);
    arena_free(&self->memory);
    free(self);
}

stereo_status bands_create(const backend_maker *maker, const stereo_config *config,
                           const stereo_params *params, int rows, backend **created,
                           stereo_error *error) {
    const uint64_t saved = saved_bytes(config, params);
    bands *self = saved < PTRDIFF_MAX ? malloc(sizeof *self + (size_t)saved) : NULL;
    if (!self)
        return out_of_memory(error);
    const int halo = halo_of(config, params);
    *self = (bands){.base = {.submit = submit, .destroy = destroy, .history = &self->history},
                    .config = *config,
                    .rows = rows,
                    .halo = halo,
                    .count = band_count(config, halo, rows)};
    if (params->temporal)
        self->history = history_take(&self->memory, (extent){config->width, config->height});
    stereo_config band = bands_config(config, params, rows);
    band.notice = NULL;
    band.progress = config->progress ? report_progress : NULL;
    band.user = self;
    const stereo_status status =
        self->memory.failed ? out_of_memory(error)
                            : maker->create(maker->user, &band, params, &self->inner, error);
    if (status) {
        destroy(&self->base);
        return status;
    }
    self->base.pool = self->inner->pool;
    self->base.host_takes_part = true;
    self->base.info = self->inner->info;
    self->base.info.host_bytes += bands_bytes(config, params);
    self->base.info.bands = self->count;
    *created = &self->base;
    return STEREO_OK;
}
