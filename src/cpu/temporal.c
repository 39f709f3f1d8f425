/* The temporal filter, in which rows are independent. */
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    self->history = history_take(&self->memory, self->size);
    *(scratch *)cpu_state(self) = cpu_take_scratch(self, self->size.width + 2 * TEMPORAL_RADIUS);
}

static void filter_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->temporal_row(&self->history, self->left, y,
                                    self->map + (size_t)y * self->size.width,
                                    scratch_of(*(scratch *)cpu_state(self), worker));
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, filter_slice);
}

const cpu_stage CPU_TEMPORAL = {run, sizeof(scratch), .prepare = prepare};
