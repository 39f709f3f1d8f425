#include "opencl/history.h"

#include <string.h>

#include "core/history.h"

static size_t bytes_above(const pipeline *owner, int row) {
    return (size_t)history_bytes(owner->size.width, row);
}

void gpu_history_advance(gpu_history *self) {
    *self = (gpu_history){.earlier = self->later, .later = self->earlier};
}

void gpu_history_load(pipeline *owner, const uint8_t *from) {
    gpu_history *self = &owner->history;
    self->is_empty =
        !from || !gpu_check(owner->gpu, "uploading the history",
                            clEnqueueWriteBuffer(owner->gpu->queue, self->earlier, CL_TRUE, 0,
                                                 bytes_above(owner, owner->size.height), from, 0,
                                                 NULL, NULL));
}

void gpu_history_save(const pipeline *owner, int first_row, uint8_t *to) {
    const size_t skipped = bytes_above(owner, first_row);
    const size_t bytes = bytes_above(owner, owner->size.height) - skipped;
    if (owner->history.is_empty)
        memset(to + skipped, 0, bytes);
    else
        gpu_check(owner->gpu, "downloading the history",
                  clEnqueueReadBuffer(owner->gpu->queue, owner->history.earlier, CL_TRUE, skipped,
                                      bytes, to + skipped, 0, NULL, NULL));
}
