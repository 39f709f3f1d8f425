/* What the back ends share that do some work on the host, before and after another back end. */
#ifndef STEREO_CPU_WRAPPER_H
#define STEREO_CPU_WRAPPER_H

#include "core/arena.h"
#include "core/backend.h"
#include "cpu/pool.h"

/* The first member of a struct from malloc. */
typedef struct wrapper {
    backend base;
    backend *inner;
    arena memory; /* starts by measuring */
} wrapper;

/* Takes submit and wait from `own`. */
wrapper wrapper_make(backend own);

/* Hands the wrapper over, or destroys it if `status` is a failure or its memory ran out. */
stereo_status wrapper_complete(wrapper *self, stereo_status status, backend **created,
                               stereo_error *error);

/* On the inner back end's threads, if it has any. */
void wrapper_run_slices(const wrapper *self, int rows, pool_slice_task *task, void *context);

static inline stereo_status wrapper_wait(const wrapper *self, int slot, stereo_error *error) {
    return self->inner->wait ? self->inner->wait(self->inner, slot, error) : STEREO_OK;
}

#endif
