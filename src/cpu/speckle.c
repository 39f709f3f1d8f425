/* The speckle filter: slices find their regions side by side, one thread joins them at the seams,
 * and the slices erase the small ones. */
#include "core/params.h"
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    const int row_words = divide_up(self->size.width, 64), height = self->size.height;
    *(speckle_runs *)cpu_state(self) =
        (speckle_runs){.width = self->size.width,
                       .row_words = row_words,
                       .range = params_speckle_step(self->params),
                       .map = self->measured.disparity,
                       .starts = arena_take(&self->memory, height, row_words * sizeof(uint64_t)),
                       .first_run = arena_take(&self->memory, height, sizeof(int32_t)),
                       .parents = (int32_t *)self->measured.cost}; /* reuse the cost buffer */
}

static void label_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    /* A slice has no more runs than pixels. */
    int32_t next_run = rows.begin * self->size.width;
    for (int y = rows.begin; y < rows.end; y++) {
        next_run = self->kernels->find_runs(cpu_state(self), y, next_run);
        if (y > rows.begin)
            self->kernels->join_runs(cpu_state(self), y);
    }
}

static void erase_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->erase_speckles(cpu_state(self), y, self->params->speckle_size);
}

static void run(cpu_pipeline *self) {
    const int height = self->size.height, slice_rows = pool_slice_rows(self->pool, height);
    cpu_each_slice(self, label_slice);
    for (int seam = slice_rows; seam < height; seam += slice_rows)
        self->kernels->join_runs(cpu_state(self), seam);
    cpu_each_slice(self, erase_slice);
}

const cpu_stage CPU_SPECKLE = {run, sizeof(speckle_runs), .prepare = prepare};
