/* Finds a way to match on a device. An attempt plans the memory, passes the self-test and
 * makes its buffers. If that fails, or the first frame does, the next attempt asks for less:
 * smaller work-groups, then less memory, then the next kernel variant. */
#include "opencl/backend.h"

#include <stdlib.h>
#include <string.h>

#include "core/notice.h"
#include "cpu/rig_bands.h"
#include "opencl/frames.h"
#include "opencl/self_test.h"

enum {
    SAFE_GROUP = 64,       /* what drivers that overstate their limit still launch */
    SPARE_MEMORY_SHARE = 8 /* the driver and the caller need some of the device's too */
};

/* How far the latest attempt came. */
typedef enum attempt_state {
    NOT_PLANNED,
    PLANNED,
    TESTED,
    PROVEN /* by a frame */
} attempt_state;

typedef struct opencl_backend {
    backend base;
    gpu gpu;
    const variant *variant;
    opencl_request request;
    stereo_config config;
    stereo_params params;
    char *cache_dir;
    bool variant_is_named;
    attempt_state reached;
    uint64_t too_many_bytes; /* what this variant last failed with; 0 if it has not */
    backend *attempt;        /* frames, or bands of them; NULL once there is nothing left to try */
} opencl_backend;

static void start_variant(opencl_backend *self, const variant *chosen) {
    self->variant = chosen;
    self->too_many_bytes = 0;
    self->gpu.device = self->request.target;
    stereo_device_info *limits = &self->gpu.device.info;
    limits->global_memory -= limits->global_memory / SPARE_MEMORY_SHARE;
    if (self->config.max_work_group)
        limits->max_work_group = min_int(limits->max_work_group,
                                         max_int(self->config.max_work_group, chosen->least_group));
}

static bool use_smaller_groups(gpu *target, int least_group) {
    stereo_device_info *limits = &target->device.info;
    const int failed = limits->max_work_group;
    if (target->group_limit) {
        limits->max_work_group = target->group_limit;
    } else {
        limits->max_work_group = failed > SAFE_GROUP ? SAFE_GROUP : failed / 4;
        limits->local_memory /= 2;
    }
    if (limits->max_work_group >= least_group && limits->max_work_group < failed)
        return true;
    limits->max_work_group = failed;
    return false;
}

static bool use_less_memory(opencl_backend *self) {
    self->too_many_bytes = self->gpu.buffer_bytes;
    self->gpu.device.info.global_memory = self->too_many_bytes / 2;
    return self->too_many_bytes > 0;
}

/* For when no plan fits in so little: halfway back to what was too much. */
static bool use_a_little_more_memory(opencl_backend *self) {
    uint64_t *budget = &self->gpu.device.info.global_memory;
    const uint64_t step = (self->too_many_bytes - min_u64(*budget, self->too_many_bytes)) / 2;
    *budget += step;
    return step > self->too_many_bytes / 32;
}

static bool use_next_variant(opencl_backend *self) {
    const device *target = &self->request.target;
    int rank = 0;
    while (variant_at(target, rank) != self->variant)
        rank++;
    const variant *next = variant_at(target, rank + 1);
    if (!next || self->variant_is_named)
        return false;
    start_variant(self, next);
    return true;
}

/* Returns false if there is nothing left to try. */
static bool ask_for_less(opencl_backend *self) {
    gpu *target = &self->gpu;
    if (target->shortage == SHORT_OF_RESOURCES &&
        use_smaller_groups(target, self->variant->least_group))
        return true;
    /* The test takes next to no memory, so less would not help it. */
    if (target->shortage && self->reached == TESTED && use_less_memory(self))
        return true;
    if (self->reached == NOT_PLANNED && use_a_little_more_memory(self))
        return true;
    if (!target->shortage && self->reached == PLANNED && gpu_drop_cached_programs(target))
        return true;
    return use_next_variant(self);
}

static void end_attempt(opencl_backend *self) {
    gpu_clear(&self->gpu);
    gpu_report(&self->gpu, NULL);
    self->gpu.shortage = SHORT_OF_NOTHING;
    self->gpu.group_limit = 0;
    if (self->attempt)
        self->attempt->destroy(self->attempt);
    self->attempt = NULL;
}

static uint64_t measure(void *user, const stereo_config *config, const stereo_params *params) {
    opencl_backend *self = user;
    return frames_measure(&self->gpu, self->variant, config, params);
}

static stereo_status test_and_create(void *user, const stereo_config *config,
                                     const stereo_params *params, backend **created,
                                     stereo_error *error) {
    opencl_backend *self = user;
    self->reached = PLANNED;
    const stereo_status status = self_test(&self->gpu, self->variant, config, params, error);
    if (status)
        return status;
    self->reached = TESTED;
    gpu_clear(&self->gpu);
    return frames_create(&self->gpu, self->variant, config, params, created, error);
}

static stereo_status make_attempt(opencl_backend *self, stereo_error *error) {
    const backend_maker maker = {measure, test_and_create, self, self->request.queue != NULL};
    end_attempt(self);
    self->reached = NOT_PLANNED;
    const stereo_status status = create_with_any_rig(
        &maker, &self->config, &self->params, self->request.reserved_bytes, &self->attempt, error);
    if (!status) {
        gpu_save_programs(&self->gpu);
        self->base.info = self->attempt->info;
        self->base.host_takes_part = self->attempt->host_takes_part;
    }
    return status;
}

/* Goes on from a failure until an attempt stands. If none does, reports the failure that ended the
 * last variant to run: that a still smaller plan does not exist would explain nothing. */
static stereo_status recover(opencl_backend *self, stereo_status status, stereo_error *cause) {
    const variant *failed = self->variant;
    const stereo_error first = *cause;
    while (ask_for_less(self)) {
        stereo_error latest;
        const stereo_status outcome = make_attempt(self, &latest);
        if (!outcome && self->variant != failed)
            NOTIFY(&self->config, "using the kernel variant %s, because %s failed: %s",
                   self->variant->name, failed->name, first.message);
        if (!outcome)
            return STEREO_OK;
        if (self->reached != NOT_PLANNED) {
            status = outcome;
            *cause = latest;
        }
    }
    end_attempt(self);
    return status;
}

static stereo_status check_alive(const opencl_backend *self, stereo_error *error) {
    return self->attempt ? STEREO_OK
                         : FAIL(error, STEREO_ERROR_DEVICE, "%s has failed; make a new matcher",
                                self->gpu.device.info.name);
}

/* Some drivers fail only at the full size, so the first frame is waited for, and may be tried
 * again. */
static stereo_status match_first_frame(opencl_backend *self, const stereo_frame *frame,
                                       stereo_error *error) {
    stereo_error cause;
    stereo_status status = check_alive(self, &cause);
    while (!status && (status = backend_match(self->attempt, frame, &cause)) &&
           status != STEREO_ERROR_CANCELLED)
        status = recover(self, status, &cause);
    if (status)
        return FAIL(error, status, "%s", cause.message);
    self->reached = PROVEN;
    return STEREO_OK;
}

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    return self->reached == PROVEN ? self->attempt->submit(self->attempt, slot, frame, error)
                                   : match_first_frame(self, frame, error);
}

static stereo_status wait(backend *base, int slot, stereo_error *error) {
    backend *attempt = ((opencl_backend *)base)->attempt;
    return attempt->wait ? attempt->wait(attempt, slot, error) : STEREO_OK;
}

static stereo_status load_history(backend *base, const uint8_t *from, stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    const stereo_status status = check_alive(self, error);
    return status ? status : backend_load_history(self->attempt, from, error);
}

static stereo_status save_history(backend *base, int first_row, uint8_t *to, stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    const stereo_status status = check_alive(self, error);
    return status ? status : backend_save_history(self->attempt, first_row, to, error);
}

static void *host_buffer(backend *base, size_t bytes) {
    gpu *target = opencl_backend_gpu(base);
    void *buffer = gpu_pinned(target, bytes);
    gpu_report(target, NULL);
    return buffer;
}

static void destroy(backend *base) {
    opencl_backend *self = (opencl_backend *)base;
    end_attempt(self);
    gpu_close(&self->gpu);
    free(self->cache_dir);
    free(self);
}

static stereo_status start(opencl_backend *self, const variant *chosen, stereo_error *error) {
    gpu_open(&self->gpu, &self->request.target, self->request.queue);
    self->gpu.cache_dir = self->cache_dir;
    start_variant(self, chosen);
    stereo_error cause;
    stereo_status status = gpu_report(&self->gpu, &cause);
    if (!status && (status = make_attempt(self, &cause)) && self->reached != NOT_PLANNED)
        status = recover(self, status, &cause);
    return status ? FAIL(error, status, "%s", cause.message) : STEREO_OK;
}

stereo_status opencl_backend_create(const stereo_config *config, const stereo_params *params,
                                    const opencl_request *request, backend **created,
                                    stereo_error *error) {
    const variant *chosen = NULL;
    stereo_status status =
        variant_choose(&request->target, config->variant ? config->variant : request->first_variant,
                       &chosen, error);
    if (status)
        return status;
    opencl_backend *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    *self = (opencl_backend){.base = {.submit = submit,
                                      .wait = wait,
                                      .host_buffer = host_buffer,
                                      .load_history = load_history,
                                      .save_history = save_history,
                                      .destroy = destroy},
                             .request = *request,
                             .config = *config,
                             .params = *params,
                             .cache_dir = config->cache_dir ? strdup(config->cache_dir) : NULL,
                             .variant_is_named = config->variant != NULL};
    status = start(self, chosen, error);
    if (status)
        destroy(&self->base);
    else
        *created = &self->base;
    return status;
}

gpu *opencl_backend_gpu(backend *base) {
    return &((opencl_backend *)base)->gpu;
}

void opencl_backend_retire(backend *base) {
    end_attempt((opencl_backend *)base);
}

stereo_status opencl_backend_enqueue(backend *base, const stereo_opencl_frame *frame,
                                     stereo_error *error) {
    opencl_backend *self = (opencl_backend *)base;
    const stereo_status status = check_alive(self, error);
    return status ? status : frames_enqueue(self->attempt, frame, error);
}
