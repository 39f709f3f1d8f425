/* The passes of the edge-aware median. Within each, rows are independent. */
#include "cpu/pipeline.h"

typedef struct pass {
    const cpu_pipeline *pipeline;
    int spacing;
} pass;

static void median_slice(void *context, span rows, int worker) {
    (void)worker;
    const pass *job = context;
    const cpu_pipeline *self = job->pipeline;
    const dense_maps maps = {self->measured.disparity, self->map};
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->median_row(self->size, self->left, maps, job->spacing, y,
                                  cpu_spare_map(self) + (size_t)y * self->size.width);
}

static void run(cpu_pipeline *self) {
    for (pass job = {self, MEDIAN_FIRST_SPACING}; job.spacing; job.spacing /= 2) {
        pool_run_slices(self->pool, self->size.height, median_slice, &job);
        self->map = cpu_spare_map(self);
    }
}

const cpu_stage CPU_MEDIAN = {.run = run};
