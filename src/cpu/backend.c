#include "cpu/backend.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "cpu/pipeline.h"

typedef struct cpu_backend {
    backend base;
    cpu_pipeline pipeline;
} cpu_backend;

static stereo_status submit(backend *base, int slot, const stereo_frame *frame,
                            stereo_error *error) {
    (void)slot;
    cpu_pipeline *pipeline = &((cpu_backend *)base)->pipeline;
    if (!cpu_pipeline_run(pipeline, frame))
        return cancelled(error);
    history_advance(&pipeline->history);
    return STEREO_OK;
}

static void destroy(backend *base) {
    cpu_pipeline_destroy(&((cpu_backend *)base)->pipeline);
    free(base);
}

static void describe(const cpu_pipeline *pipeline, stereo_matcher_info *info) {
    *info =
        (stereo_matcher_info){.backend = STEREO_BACKEND_CPU, .host_bytes = pipeline->memory.bytes};
    snprintf(info->device, sizeof info->device, "%d thread%s", pipeline->threads,
             pipeline->threads == 1 ? "" : "s");
    snprintf(info->variant, sizeof info->variant, "%s", pipeline->kernels->name);
}

static uint64_t measure(void *user, const stereo_config *config, const stereo_params *params) {
    (void)user;
    const plan stages = plan_make(shape_of_views(config), config, params);
    const cpu_kernels *kernels = NULL;
    /* An unknown variant is for create to refuse. */
    return cpu_kernels_choose(config->variant, &kernels, NULL)
               ? 0
               : cpu_pipeline_bytes(&stages, config, kernels);
}

static stereo_status create(void *user, const stereo_config *config, const stereo_params *params,
                            backend **created, stereo_error *error) {
    (void)user;
    const plan stages = plan_make(shape_of_views(config), config, params);
    const cpu_kernels *kernels = NULL;
    const stereo_status status = cpu_kernels_choose(config->variant, &kernels, error);
    if (status)
        return status;
    cpu_backend *self = malloc(sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->base = (backend){.submit = submit, .destroy = destroy};
    if (!cpu_pipeline_create(&self->pipeline, &stages, config, kernels)) {
        destroy(&self->base);
        return out_of_working_memory(config, error);
    }
    describe(&self->pipeline, &self->base.info);
    self->base.pool = self->pipeline.pool;
    self->base.history = &self->pipeline.history;
    *created = &self->base;
    return STEREO_OK;
}

const backend_maker CPU_MAKER = {.measure = measure, .create = create};
