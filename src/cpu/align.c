/* Row alignment. The stages after it see a frame with the aligned right image. */
#include "cpu/pipeline.h"

static void prepare(cpu_pipeline *self) {
    self->probe_strips =
        cpu_take_scratch(self, probe_strip_bytes(self->size.width) + self->kernels->vector_bytes);
    self->aligned = arena_take(&self->memory, self->size.height, self->size.width);
}

static void vote(void *context, int probe_row, int worker) {
    cpu_pipeline *self = context;
    reference_align_vote(&self->kernels->probing, self->size, &self->params, left_view(self),
                         right_view(self), probe_row, scratch_of(self->probe_strips, worker),
                         &self->alignment);
}

static void align_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (int y = rows.begin; y < rows.end; y++)
        reference_align_row(self->size, &self->alignment, right_view(self), y,
                            self->aligned + (size_t)y * self->size.width);
}

static void run(cpu_pipeline *self) {
    pool_run(self->pool, probe_grid_for(self->size.width, self->size.height).rows, vote, self);
    reference_align_count(self->size, &self->alignment);
    pool_run_slices(self->pool, self->size.height, align_slice, self);
    self->aligned_frame = *self->frame;
    self->aligned_frame.right = self->aligned;
    self->aligned_frame.right_stride = self->size.width;
    self->frame = &self->aligned_frame;
}

const cpu_stage CPU_ALIGN = {"align", prepare, run};
