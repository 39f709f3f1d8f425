/* A plan on the CPU: its planes, and the pool that its stages spread their kernels over. */
#ifndef STEREO_CPU_PIPELINE_H
#define STEREO_CPU_PIPELINE_H

#include <stdatomic.h>
#include <string.h>

#include "core/arena.h"
#include "core/plan.h"
#include "core/progress.h"
#include "cpu/kernels.h"

typedef struct cpu_pipeline {
    plan plan;
    extent size;
    const stereo_params *params;
    const cpu_kernels *kernels;
    thread_pool *pool;
    int threads;
    progress watcher;
    uint64_t memory_limit; /* UINT64_MAX for none */
    arena memory, states;
    void *state[MAX_STAGES];

    const stereo_frame *frame;
    int stage; /* the index of the one that runs */
    atomic_bool cancelled;

    grey_image left, right;
    padded_image filtered_left, mirrored_right; /* SAD's features */
    census_planes descriptors, candidates;      /* SGM's, of the left and the right view */
    uint32_t *learned[2];                       /* the same as words, for the refiner */
    winners measured;
    int16_t *map;        /* measured.disparity, or what the dense stages have made of it */
    uint8_t *confidence; /* the frame's own, if that has the map's layout */
    size_t confidence_stride;
    uint8_t *confidence_buffer; /* for when it has not */
    history history;
} cpu_pipeline;

/* A stage may keep a state of its own. `prepare` takes its buffers from the pipeline's memory, and
 * `prepare_last` out of what all other stages have left of the limit; both are optional. */
typedef struct cpu_stage {
    void (*run)(cpu_pipeline *self);
    size_t state_bytes;
    void (*prepare)(cpu_pipeline *self);
    void (*prepare_last)(cpu_pipeline *self);
} cpu_stage;

#define DECLARE_CPU_STAGE(name) extern const cpu_stage CPU_##name;
EACH_STAGE(DECLARE_CPU_STAGE)

/* The working memory that cpu_pipeline_create would take. */
uint64_t cpu_pipeline_bytes(const plan *stages, const stereo_config *config,
                            const cpu_kernels *kernels);

/* False without memory. Destroy the pipeline either way, and do not move it. */
bool cpu_pipeline_create(cpu_pipeline *self, const plan *stages, const stereo_config *config,
                         const cpu_kernels *kernels);

void cpu_pipeline_destroy(cpu_pipeline *self);

/* False if cancelled. */
bool cpu_pipeline_run(cpu_pipeline *self, const stereo_frame *frame);

/* The same, stage by stage. */
void cpu_pipeline_begin(cpu_pipeline *self, const stereo_frame *frame);
void cpu_pipeline_run_stage(cpu_pipeline *self, int index);

/* ---- For the stages ---- */

/* That of the stage which is being prepared or run. */
static inline void *cpu_state(const cpu_pipeline *self) {
    return self->state[self->stage];
}

/* Runs the task on slices of the rows, with the pipeline as its context. */
static inline void cpu_each_slice(cpu_pipeline *self, pool_slice_task *task) {
    pool_run_slices(self->pool, self->size.height, task, self);
}

/* Reports how much of the stage is done, if this worker is the caller's thread. False once the
 * frame is cancelled. */
bool cpu_goes_on(cpu_pipeline *self, int worker, double done);

/* A block for each worker, on cache lines of its own. */
typedef struct scratch {
    char *memory;
    size_t bytes;
} scratch;

scratch cpu_take_scratch(cpu_pipeline *self, size_t bytes);

static inline void *scratch_of(scratch all, int worker) {
    return all.memory + worker * all.bytes;
}

/* With `slack` zeroed bytes before and after, so that vectors may overshoot. */
void *cpu_take_with_slack(cpu_pipeline *self, uint64_t bytes, size_t slack);

/* Takes `descriptors` and `candidates`. */
void cpu_take_descriptor_planes(cpu_pipeline *self);

/* After the left-right check, the cost buffer holds two maps. This is one that is not in use. */
static inline int16_t *cpu_spare_map(const cpu_pipeline *self) {
    int16_t *first = (int16_t *)self->measured.cost;
    return self->map == first ? first + pixels_in(self->size) : first;
}

/* Repeats a row's first and last pixel. */
static inline void repeat_edges(uint8_t *row, int width, int margin) {
    memset(row - margin, row[0], margin);
    memset(row + width, row[width - 1], margin);
}

#endif
