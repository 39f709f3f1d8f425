/* The left-right check, in which rows are independent. */
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    *(scratch *)cpu_state(self) = cpu_take_scratch(self, 3 * sizeof(uint32_t) * self->size.width);
}

static void check_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++) {
        const winners row = winners_at(self->measured, (size_t)y * self->size.width);
        self->kernels->lr_check_row(self->size.width, self->params->lr_tolerance, row.disparity,
                                    row.cost, scratch_of(*(scratch *)cpu_state(self), worker));
    }
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, check_slice);
}

const cpu_stage CPU_LR_CHECK = {run, sizeof(scratch), .prepare = prepare};
