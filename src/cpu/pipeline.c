#include "cpu/pipeline.h"

#define CPU_ENTRY(name) [STAGE_##name] = &CPU_##name,
static const cpu_stage *const STAGES[] = {EACH_STAGE(CPU_ENTRY)};

enum {
    /* A core's prefetcher runs on past the end of its block, and would keep taking the lines of the
     * next block from the core that writes them. */
    SCRATCH_GAP = 4096,
    MAP_SLACK = 64 * sizeof(int16_t) /* a word of speckle links */
};

scratch cpu_take_scratch(cpu_pipeline *self, size_t bytes) {
    bytes = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    if (self->threads > 1)
        bytes += SCRATCH_GAP;
    return (scratch){arena_take(&self->memory, self->threads, bytes), bytes};
}

void *cpu_take_with_slack(cpu_pipeline *self, uint64_t bytes, size_t slack) {
    char *block = arena_take(&self->memory, bytes + 2 * slack, 1);
    if (!block)
        return NULL;
    memset(block, 0, slack);
    memset(block + slack + bytes, 0, slack);
    return block + slack;
}

bool cpu_goes_on(cpu_pipeline *self, int worker, double done) {
    if (worker == 0 && !self->cancelled &&
        !progress_goes_on(self->watcher, plan_progress(&self->plan, self->stage, done)))
        self->cancelled = true;
    return !self->cancelled;
}

static const cpu_stage *current_stage(const cpu_pipeline *self) {
    return STAGES[self->plan.stages[self->stage].kind];
}

static void take_planes(cpu_pipeline *self) {
    const uint64_t pixels = pixels_in(self->size);
    const plan *stages = &self->plan;
    self->measured.disparity = cpu_take_with_slack(self, pixels * sizeof(int16_t), MAP_SLACK);
    self->measured.cost = arena_take(&self->memory, pixels, sizeof(uint32_t));
    if (plan_planes(stages) & PLANE_CONFIDENCE &&
        (!stages->delivers_confidence || stages->views.transposed))
        self->confidence_buffer = arena_take(&self->memory, pixels, 1);
}

static void prepare_stages(cpu_pipeline *self, bool measuring) {
    self->memory = (arena){.measuring = measuring};
    take_planes(self);
    for (self->stage = 0; self->stage < self->plan.count; self->stage++)
        if (current_stage(self)->prepare)
            current_stage(self)->prepare(self);
    for (self->stage = 0; self->stage < self->plan.count; self->stage++)
        if (current_stage(self)->prepare_last)
            current_stage(self)->prepare_last(self);
}

/* Each thread has scratch memory, so a tight limit is met with fewer of them. */
static bool measure(cpu_pipeline *self, const plan *stages, const stereo_config *config,
                    const cpu_kernels *kernels) {
    *self =
        (cpu_pipeline){.plan = *stages,
                       .size = stages->views.size,
                       .params = &self->plan.params,
                       .kernels = kernels,
                       .threads = threads_or_cores(config->threads),
                       .watcher = progress_of(config),
                       .memory_limit = config->memory_limit ? config->memory_limit : UINT64_MAX};
    for (int i = 0; i < stages->count; i++)
        self->state[i] = arena_take(&self->states, 1, STAGES[stages->stages[i].kind]->state_bytes);
    for (; !self->states.failed; self->threads--) {
        prepare_stages(self, true);
        if (self->memory.bytes <= self->memory_limit || self->threads == 1)
            return true;
    }
    return false;
}

uint64_t cpu_pipeline_bytes(const plan *stages, const stereo_config *config,
                            const cpu_kernels *kernels) {
    cpu_pipeline measured;
    measure(&measured, stages, config, kernels);
    cpu_pipeline_destroy(&measured);
    return measured.memory.bytes;
}

bool cpu_pipeline_create(cpu_pipeline *self, const plan *stages, const stereo_config *config,
                         const cpu_kernels *kernels) {
    if (!measure(self, stages, config, kernels))
        return false;
    prepare_stages(self, false);
    self->pool = self->memory.failed ? NULL : pool_create(self->threads);
    return self->pool != NULL;
}

void cpu_pipeline_destroy(cpu_pipeline *self) {
    pool_destroy(self->pool);
    arena_free(&self->memory);
    arena_free(&self->states);
}

void cpu_pipeline_begin(cpu_pipeline *self, const stereo_frame *frame) {
    self->frame = frame;
    self->stage = 0;
    self->cancelled = false;
    self->left = (grey_image){frame->left, frame->left_stride};
    self->right = (grey_image){frame->right, frame->right_stride};
    self->map = self->measured.disparity;
    self->confidence = self->confidence_buffer ? self->confidence_buffer : frame->confidence;
    self->confidence_stride =
        self->confidence_buffer ? (size_t)self->size.width : frame->confidence_stride;
}

void cpu_pipeline_run_stage(cpu_pipeline *self, int index) {
    self->stage = index;
    current_stage(self)->run(self);
}

bool cpu_pipeline_run(cpu_pipeline *self, const stereo_frame *frame) {
    cpu_pipeline_begin(self, frame);
    cpu_goes_on(self, 0, 0);
    for (int i = 0; i < self->plan.count && !self->cancelled; i++)
        cpu_pipeline_run_stage(self, i);
    return cpu_goes_on(self, 0, 1);
}
