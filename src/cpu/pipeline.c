#include "cpu/pipeline.h"

enum {
    MAP_SLACK = 64 * sizeof(int16_t) /* a word of speckle links */
};

scratch cpu_take_scratch(cpu_pipeline *self, size_t bytes) {
    bytes = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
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
    if (worker == 0 && !self->cancelled && !progress_goes_on(self->watcher, done))
        self->cancelled = true;
    return !self->cancelled;
}

static void add_stage(cpu_pipeline *self, const cpu_stage *stage) {
    self->stages[self->stage_count++] = stage;
    if (stage->prepare)
        stage->prepare(self);
}

static void add_stages(cpu_pipeline *self) {
    const uint64_t pixels = (uint64_t)self->size.width * self->size.height;
    self->map.disparity = cpu_take_with_slack(self, pixels * sizeof(int16_t), MAP_SLACK);
    self->map.cost = arena_take(&self->memory, pixels, sizeof(uint32_t));
    const bool sgm = self->params.method == STEREO_METHOD_SGM;
    self->stage_count = 0;
    if (self->params.align_rows)
        add_stage(self, &CPU_ALIGN);
    add_stage(self, sgm ? &CPU_CENSUS : &CPU_PREFILTER);
    add_stage(self, sgm ? &CPU_SGM : &CPU_SAD);
    if (self->params.lr_tolerance >= 0)
        add_stage(self, &CPU_LR_CHECK);
    if (self->params.speckle_size)
        add_stage(self, &CPU_SPECKLE);
    if (self->params.fill) {
        add_stage(self, &CPU_FILL);
        add_stage(self, &CPU_MEDIAN);
    }
    if (self->confidence)
        add_stage(self, &CPU_CONFIDENCE);
    add_stage(self, &CPU_OUTPUT);
    if (sgm)
        cpu_plan_strips(self);
}

/* Only measures. Each thread has scratch memory, so a tight limit is met with fewer of them. */
static void plan(cpu_pipeline *self, const stereo_config *config, const stereo_params *params,
                 const cpu_kernels *kernels) {
    *self =
        (cpu_pipeline){.kernels = kernels,
                       .threads = threads_or_cores(config->threads),
                       .size = {config->width, config->height},
                       .params = *params,
                       .rig = config->rig,
                       .output = config->output,
                       .confidence = config->confidence,
                       .watcher = progress_of(config),
                       .memory_limit = config->memory_limit ? config->memory_limit : UINT64_MAX};
    for (;; self->threads--) {
        self->memory = (arena){.measuring = true};
        add_stages(self);
        if (self->memory.bytes <= self->memory_limit || self->threads == 1)
            return;
    }
}

uint64_t cpu_pipeline_bytes(const stereo_config *config, const stereo_params *params,
                            const cpu_kernels *kernels) {
    cpu_pipeline planned;
    plan(&planned, config, params, kernels);
    return planned.memory.bytes;
}

bool cpu_pipeline_create(cpu_pipeline *self, const stereo_config *config,
                         const stereo_params *params, const cpu_kernels *kernels) {
    plan(self, config, params, kernels);
    self->memory = (arena){0};
    add_stages(self);
    self->pool = self->memory.failed ? NULL : pool_create(self->threads);
    return self->pool != NULL;
}

void cpu_pipeline_destroy(cpu_pipeline *self) {
    pool_destroy(self->pool);
    arena_free(&self->memory);
}

void cpu_pipeline_begin(cpu_pipeline *self, const stereo_frame *frame) {
    self->frame = frame;
    self->current = self->map.disparity;
    self->cancelled = false;
}

bool cpu_pipeline_run(cpu_pipeline *self, const stereo_frame *frame) {
    cpu_pipeline_begin(self, frame);
    cpu_goes_on(self, 0, 0);
    for (int i = 0; i < self->stage_count && !self->cancelled; i++)
        self->stages[i]->run(self);
    return cpu_goes_on(self, 0, 1);
}
