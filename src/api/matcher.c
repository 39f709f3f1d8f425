#include "api/matcher.h"

#include <stdlib.h>

#include "api/arguments.h"
#include "api/choose.h"
#include "core/error.h"
#include "core/narrow.h"

static size_t pixel_count(const stereo_config *config) {
    return (size_t)config->width * config->height;
}

static stereo_status make_narrowing_buffers(stereo_matcher *self, stereo_error *error) {
    const size_t bytes = 2 * pixel_count(&self->config);
    for (int slot = 0; slot < self->config.queue_depth; slot++) {
        void *buffer = NULL;
        const stereo_status status = stereo_matcher_buffer(self, bytes, &buffer, error);
        if (status)
            return status;
        self->narrowed[slot] = buffer;
        self->backend->info.host_bytes += bytes;
    }
    return STEREO_OK;
}

static stereo_status check_memory_limit(const stereo_matcher *self, stereo_error *error) {
    const uint64_t needed = self->backend->info.host_bytes + self->backend->info.device_bytes;
    if (self->config.memory_limit && needed > self->config.memory_limit)
        return FAIL(error, STEREO_ERROR_MEMORY, "the memory limit is too small; it takes %lluK",
                    (unsigned long long)(needed + 1023) / 1024);
    return STEREO_OK;
}

stereo_status matcher_create(const stereo_config *given_config, const stereo_params *given_params,
                             cl_command_queue queue, stereo_matcher **matcher,
                             stereo_error *error) {
    if (!matcher)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the matcher is NULL");
    *matcher = NULL;
    stereo_config config;
    stereo_params params;
    if (accept_config(given_config, &config, error) || accept_params(given_params, &params, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_matcher *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, STEREO_ERROR_MEMORY, "out of memory");
    self->config = config;
    stereo_status status = choose_backend(&config, &params, queue, &self->backend, error);
    if (!status && config.input_bits > 8)
        status = make_narrowing_buffers(self, error);
    if (!status)
        status = check_memory_limit(self, error);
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
    if (self->backend)
        self->backend->destroy(self->backend);
    arena_free(&self->buffers);
    free(self);
}

void stereo_matcher_describe(const stereo_matcher *self, stereo_matcher_info *info) {
    if (self && info)
        return_struct(&self->backend->info, sizeof *info, info);
}

stereo_status stereo_matcher_buffer(stereo_matcher *self, size_t bytes, void **buffer,
                                    stereo_error *error) {
    if (!self || !buffer || !bytes)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "a buffer needs a matcher, a size and a place");
    if (self->backend->host_buffer)
        return self->backend->host_buffer(self->backend, bytes, buffer, error);
    *buffer = arena_take(&self->buffers, bytes, 1);
    return *buffer ? STEREO_OK
                   : FAIL(error, STEREO_ERROR_MEMORY, "out of memory for %zu bytes", bytes);
}

stereo_status stereo_submit(stereo_matcher *self, const stereo_frame *given, stereo_error *error) {
    if (!self)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the matcher is NULL");
    const stereo_config *config = &self->config;
    stereo_frame frame;
    if (accept_frame(config, given, &frame, error))
        return STEREO_ERROR_ARGUMENT;
    if (self->in_flight == config->queue_depth)
        return FAIL(error, STEREO_ERROR_QUEUE,
                    "the queue is full; call stereo_wait first, or raise queue_depth");
    const int slot = (self->oldest_slot + self->in_flight) % config->queue_depth;
    uint8_t *narrowed = self->narrowed[slot];
    if (narrowed)
        narrow_images(config, &frame, narrowed, narrowed + pixel_count(config));
    const stereo_status status = self->backend->submit(self->backend, slot, &frame, error);
    self->in_flight += status == STEREO_OK;
    return status;
}

stereo_status stereo_wait(stereo_matcher *self, stereo_error *error) {
    if (!self)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the matcher is NULL");
    if (!self->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE, "the queue is empty; call stereo_submit first");
    const int slot = self->oldest_slot;
    self->oldest_slot = (slot + 1) % self->config.queue_depth;
    self->in_flight--;
    return self->backend->wait ? self->backend->wait(self->backend, slot, error) : STEREO_OK;
}

stereo_status stereo_match(stereo_matcher *self, const stereo_frame *frame, stereo_error *error) {
    if (self && self->in_flight)
        return FAIL(error, STEREO_ERROR_QUEUE, "frames are in flight; stereo_wait for them first");
    const stereo_status status = stereo_submit(self, frame, error);
    return status ? status : stereo_wait(self, error);
}
