/* Confidence, in which rows are independent. */
#include "cpu/pipeline.h"

static void confidence_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const dense_maps maps = {self->measured.disparity, self->map};
    for (int y = rows.begin; y < rows.end; y++)
        self->kernels->confidence_row(self->size, maps, y,
                                      self->confidence + y * self->confidence_stride);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, confidence_slice);
}

const cpu_stage CPU_CONFIDENCE = {.run = run};
