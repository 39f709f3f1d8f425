#include "reference/backend.h"

#include <stdlib.h>

#include "geometry/rig.h"
#include "reference/reference.h"

typedef struct reference_backend {
    backend base;
    reference stages;
} reference_backend;

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    (void)slot;
    reference *self = &((reference_backend *)base)->stages;
    reference_begin(self, frame);
    for (int i = 0; i < self->plan.count && !self->cancelled; i++)
        reference_run_stage(self, i);
    if (!reference_goes_on(self, 1))
        return cancelled(error);
    history_advance(&self->history);
    return STEREO_OK;
}

static void destroy(backend *base) {
    reference_destroy(&((reference_backend *)base)->stages);
    free(base);
}

static reference reference_for(const stereo_config *config, const stereo_params *params) {
    return (reference){.plan = plan_make(shape_of_views(config), config, params),
                       .watcher = progress_of(config),
                       .memory_limit = config->memory_limit};
}

static uint64_t measure(void *user, const stereo_config *config, const stereo_params *params) {
    (void)user;
    reference measured = reference_for(config, params);
    measured.memory.measuring = true;
    reference_create(&measured);
    reference_destroy(&measured);
    return measured.memory.bytes;
}

static stereo_status create(void *user, const stereo_config *config, const stereo_params *params,
                            backend **created, stereo_error *error) {
    (void)user;
    reference_backend *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->base = (backend){
        .submit = submit,
        .destroy = destroy,
        .info = {.backend = STEREO_BACKEND_REFERENCE, .device = "CPU", .variant = "scalar"}};
    self->stages = reference_for(config, params);
    if (!reference_create(&self->stages)) {
        destroy(&self->base);
        return out_of_working_memory(config, error);
    }
    self->base.info.host_bytes = self->stages.memory.bytes;
    self->base.history = &self->stages.history;
    *created = &self->base;
    return STEREO_OK;
}

const backend_maker REFERENCE_MAKER = {.measure = measure, .create = create};
