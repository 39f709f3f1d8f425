/* Semi-global matching in strips, as core/path_strips.h describes them. Within a strip the threads
 * first share out the columns, for the vertical paths, and then the rows.
 *
 * Strips are short even with memory to spare. The upward path then runs twice, but the cells stay
 * in cache, and a first frame does not wait for a whole volume to be paged in. */
#include <math.h>

#include "core/path_strips.h"
#include "cpu/pipeline.h"

#define SWEEP_SHARE 0.2 /* of the time, roughly */

typedef struct sgm_state {
    sgm_job job;
    scratch path_rows;
    span strip; /* the one in hand */
} sgm_state;

static sgm_state *state_of(const cpu_pipeline *self) {
    return cpu_state(self);
}

static void prepare(cpu_pipeline *self) {
    sgm_job *job = &state_of(self)->job;
    job->size = self->size;
    job->params = self->params;
    job->penalties = penalties_for(self->params);
    job->padded_range = round_up(self->params->disparities, self->kernels->vector_bytes);
    job->row_cells = (size_t)self->size.width * job->padded_range;
    job->down = arena_take(&self->memory, job->row_cells, 1);
    job->left = self->descriptors;
    job->candidates = self->candidates;
    job->out = self->measured;
    state_of(self)->path_rows =
        cpu_take_scratch(self, sgm_row_room(job, self->kernels->vector_bytes));
}

static void take_strips(cpu_pipeline *self) {
    sgm_job *job = &state_of(self)->job;
    const int height = self->size.height;
    /* The square root gives the least memory for strips and checkpoints together. Every thread
     * needs rows of its own. */
    const path_demand demand = {.height = height,
                                .max_rows =
                                    round_up((int)sqrt(height / 2.0) + 1, 2 * self->threads),
                                .row_bytes = 2 * (uint64_t)job->row_cells,
                                .checkpoint_bytes = job->row_cells};
    const path_strips strips = plan_path_strips(
        demand, self->memory_limit - min_u64(self->memory_limit, self->memory.bytes));
    job->strip_rows = strips.rows;
    job->costs = arena_take(&self->memory, strips.rows, job->row_cells);
    job->vertical = arena_take(&self->memory, strips.rows, job->row_cells);
    job->checkpoints = arena_take(&self->memory, strips.count - 1, job->row_cells);
}

static int batch_count(const cpu_pipeline *self) {
    return divide_up(self->size.width, self->kernels->vector_bytes / 2);
}

static span batch_columns(const cpu_pipeline *self, int index) {
    const int columns = self->kernels->vector_bytes / 2;
    return (span){index * columns, min_int((index + 1) * columns, self->size.width)};
}

static void sweep_batch(void *context, int index, int worker) {
    cpu_pipeline *self = context;
    if (cpu_goes_on(self, worker, SWEEP_SHARE * index / batch_count(self)))
        self->kernels->sweep_columns(&state_of(self)->job, batch_columns(self, index));
}

static void aggregate_batch(void *context, int index, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    self->kernels->aggregate_columns(&state_of(self)->job, batch_columns(self, index),
                                     state_of(self)->strip);
}

static void finish_row(void *context, int index, int worker) {
    const cpu_pipeline *self = context;
    self->kernels->finish_row(&state_of(self)->job, state_of(self)->strip.begin + index,
                              scratch_of(state_of(self)->path_rows, worker));
}

static void run(cpu_pipeline *self) {
    const int height = self->size.height, rows = state_of(self)->job.strip_rows;
    state_of(self)->job.image = self->left;
    pool_run(self->pool, batch_count(self), sweep_batch, self);
    for (int top = 0; top < height; top += rows) {
        if (!cpu_goes_on(self, 0, SWEEP_SHARE + (1 - SWEEP_SHARE) * top / height))
            return;
        state_of(self)->strip = (span){top, min_int(top + rows, height)};
        pool_run(self->pool, batch_count(self), aggregate_batch, self);
        pool_run(self->pool, state_of(self)->strip.end - top, finish_row, self);
    }
}

const cpu_stage CPU_SGM = {run, sizeof(sgm_state), prepare, take_strips};
