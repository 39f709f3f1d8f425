/* The left-right check, in which rows are independent. */
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    self->claims = cpu_take_scratch(self, 2 * sizeof(uint32_t) * self->size.width);
}

static void check_slice(void *context, span rows, int worker) {
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++) {
        const winners row = winners_at(self->map, (size_t)y * self->size.width);
        self->kernels->lr_check_row(self->size.width, self->params.lr_tolerance, row.disparity,
                                    row.cost, scratch_of(self->claims, worker));
    }
}

static void run(cpu_pipeline *self) {
    pool_run_slices(self->pool, self->size.height, check_slice, self);
}

const cpu_stage CPU_LR_CHECK = {"lr_check", prepare, run};
