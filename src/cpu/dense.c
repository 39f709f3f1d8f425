/* The stages that start from the finished, sparse map. Within each pass, rows are independent. */
#include "cpu/pipeline.h"
#include "cpu/rectifier.h"

typedef struct pass {
    const cpu_pipeline *pipeline;
    int spacing;
    int16_t *out;
} pass;

static dense_maps maps_of(const cpu_pipeline *self) {
    return (dense_maps){self->map.disparity, self->current};
}

/* The costs have served, so they lend their room to two maps. Returns the one that is free. */
static int16_t *spare_map(const cpu_pipeline *self) {
    int16_t *first = (int16_t *)self->map.cost;
    return self->current == first ? first + (size_t)self->size.width * self->size.height : first;
}

static void run_pass(cpu_pipeline *self, pool_slice_task *task, int spacing) {
    pass job = {self, spacing, spare_map(self)};
    pool_run_slices(self->pool, self->size.height, task, &job);
    self->current = job.out;
}

static void fill_slice(void *context, span rows, int worker) {
    (void)worker;
    const pass *job = context;
    const cpu_pipeline *self = job->pipeline;
    const stereo_frame sparse = frame_of_map(self->map.disparity, self->size.width);
    for (int y = rows.begin; y < rows.end; y++) {
        const size_t row = (size_t)y * self->size.width;
        if (self->rig)
            mask_row(self->rig, &self->params, STEREO_OUTPUT_FIXED16, &sparse, y);
        reference_fill_row(self->size.width, self->params.min_disparity, self->map.disparity + row,
                           job->out + row);
    }
}

static void run_fill(cpu_pipeline *self) {
    run_pass(self, fill_slice, 0);
}

static void median_slice(void *context, span rows, int worker) {
    (void)worker;
    const pass *job = context;
    const cpu_pipeline *self = job->pipeline;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->median_row(self->size, left_view(self), maps_of(self), job->spacing, y,
                                  job->out + (size_t)y * self->size.width);
}

static void run_median(cpu_pipeline *self) {
    for (int spacing = MEDIAN_FIRST_SPACING; spacing; spacing /= 2)
        run_pass(self, median_slice, spacing);
}

static void confidence_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->confidence_row(self->size, maps_of(self), y,
                                      self->frame->confidence + y * self->frame->confidence_stride);
}

static void run_confidence(cpu_pipeline *self) {
    pool_run_slices(self->pool, self->size.height, confidence_slice, self);
}

const cpu_stage CPU_FILL = {"fill", NULL, run_fill};
const cpu_stage CPU_MEDIAN = {"median", NULL, run_median};
const cpu_stage CPU_CONFIDENCE = {"confidence", NULL, run_confidence};
