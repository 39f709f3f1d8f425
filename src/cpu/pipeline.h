/* The stages of the CPU back end, and the memory that they share. A stage's `prepare` takes its
 * memory, and its `run` spreads its kernels over the pool. */
#ifndef STEREO_CPU_PIPELINE_H
#define STEREO_CPU_PIPELINE_H

#include <stdatomic.h>
#include <string.h>

#include "core/arena.h"
#include "cpu/kernels.h"

typedef struct cpu_pipeline cpu_pipeline;

typedef struct cpu_stage {
    const char *name;
    void (*prepare)(cpu_pipeline *self); /* may be NULL */
    void (*run)(cpu_pipeline *self);
} cpu_stage;

extern const cpu_stage CPU_ALIGN, CPU_PREFILTER, CPU_SAD, CPU_CENSUS, CPU_SGM, CPU_LR_CHECK,
    CPU_SPECKLE, CPU_FILL, CPU_MEDIAN, CPU_CONFIDENCE, CPU_OUTPUT;

enum {
    MAX_CPU_STAGES = 12
};

/* A block for each worker, on cache lines of its own. */
typedef struct scratch {
    char *memory;
    size_t bytes;
} scratch;

struct cpu_pipeline {
    const cpu_kernels *kernels;
    thread_pool *pool;
    int threads;
    extent size;
    stereo_params params;
    const stereo_rig *rig; /* whose views these are, if holes are filled */
    stereo_output output;
    bool confidence;
    progress watcher;
    uint64_t memory_limit; /* UINT64_MAX for none */
    arena memory;
    const cpu_stage *stages[MAX_CPU_STAGES];
    int stage_count;

    const stereo_frame *frame;
    atomic_bool cancelled;

    row_alignment alignment;
    scratch probe_strips;
    uint8_t *aligned;
    stereo_frame aligned_frame;
    padded_image left, mirrored_right;
    winners map;
    scratch unmirrored_row;
    extent tile;
    scratch tile_costs;
    sgm_job sgm;
    scratch census_rows, path_rows;
    span strip;
    scratch claims;
    speckle_runs runs;
    const int16_t *current; /* map.disparity, or what the dense stages have made of it */
};

/* The working memory that cpu_pipeline_create would take. */
uint64_t cpu_pipeline_bytes(const stereo_config *config, const stereo_params *params,
                            const cpu_kernels *kernels);

/* False without memory. Destroy the pipeline either way, and do not move it. */
bool cpu_pipeline_create(cpu_pipeline *self, const stereo_config *config,
                         const stereo_params *params, const cpu_kernels *kernels);

void cpu_pipeline_destroy(cpu_pipeline *self);

/* For running the stages one by one. */
void cpu_pipeline_begin(cpu_pipeline *self, const stereo_frame *frame);

/* False if cancelled. */
bool cpu_pipeline_run(cpu_pipeline *self, const stereo_frame *frame);

/* ---- For the stages ---- */

static inline grey_image left_view(const cpu_pipeline *self) {
    return (grey_image){self->frame->left, self->frame->left_stride};
}

static inline grey_image right_view(const cpu_pipeline *self) {
    return (grey_image){self->frame->right, self->frame->right_stride};
}

scratch cpu_take_scratch(cpu_pipeline *self, size_t bytes);

static inline void *scratch_of(scratch all, int worker) {
    return all.memory + worker * all.bytes;
}

/* With `slack` zeroed bytes before and after, so that vectors may overshoot. */
void *cpu_take_with_slack(cpu_pipeline *self, uint64_t bytes, size_t slack);

/* Takes the memory for SGM's strips, out of what the stages have left of the limit. */
void cpu_plan_strips(cpu_pipeline *self);

/* Repeats a row's first and last pixel. */
static inline void repeat_edges(uint8_t *row, int width, int margin) {
    memset(row - margin, row[0], margin);
    memset(row + width, row[width - 1], margin);
}

/* Reports progress if this worker is the caller's thread. False once the frame is cancelled. */
bool cpu_goes_on(cpu_pipeline *self, int worker, double done);

#endif
