/* The speckle filter: slices find their regions side by side, one thread joins them at the seams,
 * and the slices erase the small ones. */
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    const int row_words = divide_up(self->size.width, 64), height = self->size.height;
    self->runs = (speckle_runs){
        .width = self->size.width,
        .row_words = row_words,
        .range = self->params.speckle_range * STEREO_FIXED_SCALE,
        .map = self->map.disparity,
        .starts = arena_take(&self->memory, height, row_words * sizeof(uint64_t)),
        .first_run = arena_take(&self->memory, height, sizeof(int32_t)),
        .parents = (int32_t *)self->map.cost}; /* the costs have served, so they lend their room */
}

static void label_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    /* A slice has no more runs than pixels. */
    int32_t next_run = rows.begin * self->runs.width;
    for (int y = rows.begin; y < rows.end; y++) {
        next_run = self->kernels->find_runs(&self->runs, y, next_run);
        if (y > rows.begin)
            self->kernels->join_runs(&self->runs, y);
    }
}

static void erase_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->erase_speckles(&self->runs, y, self->params.speckle_size);
}

static void run(cpu_pipeline *self) {
    thread_pool *pool = self->pool;
    const int height = self->size.height, slice_rows = pool_slice_rows(pool, height);
    pool_run_slices(pool, height, label_slice, self);
    for (int seam = slice_rows; seam < height; seam += slice_rows)
        self->kernels->join_runs(&self->runs, seam);
    pool_run_slices(pool, height, erase_slice, self);
}

const cpu_stage CPU_SPECKLE = {"speckle", prepare, run};
