/* From the map to the caller's format. */
#include <string.h>

#include "cpu/pipeline.h"

static void write_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const int width = self->size.width;
    for (int y = rows.begin; y < rows.end; y++) {
        const int16_t *row = self->current + (size_t)y * width;
        void *out = (char *)self->frame->disparity + y * self->frame->disparity_stride;
        if (self->output == STEREO_OUTPUT_FIXED16)
            memcpy(out, row, width * sizeof *row);
        else
            self->kernels->float_row(row, width, out);
    }
}

static void run(cpu_pipeline *self) {
    pool_run_slices(self->pool, self->size.height, write_slice, self);
}

const cpu_stage CPU_OUTPUT = {"output", NULL, run};
