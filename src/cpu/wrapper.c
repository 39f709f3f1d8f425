#include "cpu/wrapper.h"

#include <stdlib.h>

#include "core/error.h"

static stereo_status load_history(backend *base, const uint8_t *from, stereo_error *error) {
    return backend_load_history(((wrapper *)base)->inner, from, error);
}

static stereo_status save_history(backend *base, int first_row, uint8_t *to, stereo_error *error) {
    return backend_save_history(((wrapper *)base)->inner, first_row, to, error);
}

static void destroy(backend *base) {
    wrapper *self = (wrapper *)base;
    if (self->inner)
        self->inner->destroy(self->inner);
    arena_free(&self->memory);
    free(self);
}

wrapper wrapper_make(backend own) {
    own.load_history = load_history;
    own.save_history = save_history;
    own.destroy = destroy;
    own.host_takes_part = true;
    return (wrapper){.base = own, .memory.measuring = true};
}

stereo_status wrapper_complete(wrapper *self, stereo_status status, backend **created,
                               stereo_error *error) {
    if (self->memory.failed)
        status = out_of_memory(error);
    if (status) {
        destroy(&self->base);
        return status;
    }
    self->base.pool = self->inner->pool;
    self->base.info = self->inner->info;
    self->base.info.host_bytes += self->memory.bytes;
    *created = &self->base;
    return STEREO_OK;
}

void wrapper_run_slices(const wrapper *self, int rows, pool_slice_task *task, void *context) {
    if (self->inner->pool)
        pool_run_slices(self->inner->pool, rows, task, context);
    else
        task(context, (span){0, rows}, 0);
}
