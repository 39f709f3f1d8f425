/* The speckle filter: slices find their regions side by side, join them at the seams, and erase the
 * small ones. */
#include "core/params.h"
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    const int row_words = divide_up(self->size.width, 64), height = self->size.height;
    *(speckle_runs *)cpu_state(self) =
        (speckle_runs){.width = self->size.width,
                       .row_words = row_words,
                       .range = params_speckle_step(self->params),
                       .max_size = self->params->speckle_size,
                       .map = self->measured.disparity,
                       .words = arena_take(&self->memory, height, row_words * sizeof(run_word)),
                       .first_run = arena_take(&self->memory, height, sizeof(int32_t)),
                       .parents = (int32_t *)self->measured.cost}; /* reuse the cost buffer */
}

static void label_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    self->kernels->label_regions(cpu_state(self), rows);
}

static void join_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    if (rows.begin > 0)
        self->kernels->join_seam(cpu_state(self), rows.begin);
}

static void erase_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->erase_speckles(cpu_state(self), y);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, label_slice);
    cpu_each_slice(self, join_slice);
    cpu_each_slice(self, erase_slice);
}

const cpu_stage CPU_SPECKLE = {run, sizeof(speckle_runs), .prepare = prepare};
