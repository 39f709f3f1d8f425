#include "api/matcher.h"

#include <stdlib.h>
#include <unistd.h>

#include "api/arguments.h"
#include "api/choose.h"
#include "core/error.h"
#include "core/history.h"
#include "core/integer.h"
#include "core/narrow.h"
#include "cpu/pool.h"
#include "geometry/rig.h"
#include "opencl/backend.h"
#include "opencl/runtime/loader.h"

static size_t pixel_count(const stereo_config *config) {
    return (size_t)config->width * config->height;
}

/* The matcher's own part of the working memory. */
static uint64_t own_bytes(const stereo_config *config) {
    return config->input_bits > 8 ? 2 * (uint64_t)pixel_count(config) * config->queue_depth : 0;
}

static backend_order order_of(const stereo_matcher *self) {
    return (backend_order){&self->config, &self->params, self->queue, own_bytes(&self->config)};
}

/* A driver's threads and device do not pass to a child of fork, where any call may hang. */
static bool is_stranded(const stereo_matcher *self, const backend *owned) {
    return owned->info.backend == STEREO_BACKEND_OPENCL && self->process != getpid();
}

stereo_status matcher_check(const stereo_matcher *self, stereo_error *error) {
    if (!self)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the matcher is NULL");
    if (is_stranded(self, self->backend))
        return FAIL(error, STEREO_ERROR_DEVICE, "%s", OPENCL_AFTER_FORK);
    return STEREO_OK;
}

/* Each image has its own, so that kernels on unified memory can work on it in place. */
static stereo_status make_narrowing_buffers(stereo_matcher *self, stereo_error *error) {
    stereo_status status = STEREO_OK;
    for (int i = 0; i < 2 * self->config.queue_depth && !status; i++) {
        void *buffer = NULL;
        status = stereo_matcher_buffer(self, pixel_count(&self->config), &buffer, error);
        self->narrowed[i / 2][i % 2] = buffer;
    }
    return status;
}

stereo_status matcher_create(const stereo_config *given_config, const stereo_params *given_params,
                             cl_command_queue queue, stereo_matcher **matcher,
                             stereo_error *error) {
    if (!matcher)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the matcher is NULL");
    *matcher = NULL;
    stereo_config config;
    stereo_params params;
    if (accept_matching(given_config, given_params, &config, &params, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_matcher *self = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->config = config;
    self->params = params;
    self->queue = queue;
    self->process = getpid();
    stereo_status status = choose_backend(order_of(self), &self->backend, error);
    if (!status && config.input_bits > 8)
        status = make_narrowing_buffers(self, error);
    if (status)
        stereo_matcher_destroy(self);
    else
        *matcher = self;
    return status;
}

stereo_status stereo_matcher_create(const stereo_config *config, const stereo_params *params,
                                    stereo_matcher **matcher, stereo_error *error) {
    return matcher_create(config, params, NULL, matcher, error);
}

void stereo_matcher_destroy(stereo_matcher *self) {
    if (!self)
        return;
    if (self->backend && !is_stranded(self, self->backend))
        self->backend->destroy(self->backend);
    if (self->abandoned && !is_stranded(self, self->abandoned))
        self->abandoned->destroy(self->abandoned);
    arena_free(&self->buffers);
    free(self);
}

void matcher_retire(stereo_matcher *self) {
    if (self->backend->info.backend != STEREO_BACKEND_OPENCL) {
        self->backend->destroy(self->backend);
        self->backend = NULL;
    } else if (!is_stranded(self, self->backend)) {
        opencl_backend_retire(self->backend);
    }
}

void stereo_matcher_describe(const stereo_matcher *self, stereo_matcher_info *info) {
    if (!self || !info)
        return;
    stereo_matcher_info full = self->backend->info;
    full.host_bytes += own_bytes(&self->config);
    full.bands = max_int(full.bands, 1);
    return_struct(&full, sizeof full, info);
}

stereo_status stereo_matcher_buffer(stereo_matcher *self, size_t bytes, void **buffer,
                                    stereo_error *error) {
    if (!self || !buffer || !bytes)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "a buffer needs a matcher, a size and a place");
    /* Plain memory serves too, if the device has none to spare. */
    if (self->backend && self->backend->host_buffer && !is_stranded(self, self->backend) &&
        (*buffer = self->backend->host_buffer(self->backend, bytes)))
        return STEREO_OK;
    *buffer = arena_take(&self->buffers, bytes, 1);
    return *buffer ? STEREO_OK : out_of_memory(error);
}

/* If the device can no longer be read, the new back end starts without a history. */
static void rescue_history(stereo_matcher *self) {
    arena memory = {0};
    uint8_t *rows =
        arena_take(&memory, pixels_in(shape_of_views(&self->config).size), HISTORY_PIXEL_BYTES);
    if (rows && backend_save_history(self->abandoned, 0, rows, NULL) == STEREO_OK)
        backend_load_history(self->backend, rows, NULL);
    arena_free(&memory);
}

static stereo_status submit_or_fall_back(stereo_matcher *self, int slot, const stereo_frame *frame,
                                         stereo_error *error) {
    backend *current = self->backend;
    stereo_error cause;
    stereo_status status = current->submit(current, slot, frame, &cause);
    if (status && !self->in_flight && current->info.backend == STEREO_BACKEND_OPENCL &&
        !(status = fall_back_to_cpu(order_of(self), status, &self->backend, &cause))) {
        self->abandoned = current;
        if (self->params.temporal)
            rescue_history(self);
        status = self->backend->submit(self->backend, slot, frame, &cause);
    }
    return status ? FAIL(error, status, "%s", cause.message) : STEREO_OK;
}

stereo_status stereo_submit(stereo_matcher *self, const stereo_frame *given, stereo_error *error) {
    stereo_status status = matcher_check(self, error);
    if (status)
        return status;
    const stereo_config *config = &self->config;
    stereo_frame frame;
    if (accept_frame(config, given, &frame, error))
        return STEREO_ERROR_ARGUMENT;
    if (self->in_flight == config->queue_depth)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "the queue is full; call stereo_wait first, or raise queue_depth");
    const int slot = (self->oldest_slot + self->in_flight) % config->queue_depth;
    if (config->input_bits > 8)
        narrow_images(config, &frame, self->narrowed[slot][0], self->narrowed[slot][1]);
    if (check_overlap(config, &frame, error))
        return STEREO_ERROR_ARGUMENT;
    if (self->backend->pool)
        pool_revive(self->backend->pool);
    status = submit_or_fall_back(self, slot, &frame, error);
    self->in_flight += status == STEREO_OK;
    return status;
}

stereo_status stereo_wait(stereo_matcher *self, stereo_error *error) {
    const stereo_status status = matcher_check(self, error);
    if (status)
        return status;
    if (!self->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE, "the queue is empty; call stereo_submit first");
    const int slot = self->oldest_slot;
    self->oldest_slot = (slot + 1) % self->config.queue_depth;
    self->in_flight--;
    return self->backend->wait ? self->backend->wait(self->backend, slot, error) : STEREO_OK;
}

static stereo_status expect_idle(const stereo_matcher *self, stereo_error *error) {
    if (!self)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the matcher is NULL");
    if (self->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE, "frames are in flight; stereo_wait for them first");
    return STEREO_OK;
}

stereo_status stereo_matcher_reset(stereo_matcher *self, stereo_error *error) {
    const stereo_status status = expect_idle(self, error);
    if (status || !self->params.temporal)
        return status;
    return backend_load_history(self->backend, NULL, error);
}

stereo_status stereo_match(stereo_matcher *self, const stereo_frame *frame, stereo_error *error) {
    stereo_status status = expect_idle(self, error);
    if (!status)
        status = stereo_submit(self, frame, error);
    return status ? status : stereo_wait(self, error);
}
