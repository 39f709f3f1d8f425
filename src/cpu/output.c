/* From the map to the caller's format. Confidence is in the frame already, unless it is turned. */
#include <math.h>

#include "cpu/pipeline.h"
#include "cpu/rig.h"

void write_transposed(const int16_t *map, const uint8_t *confidence, int width, span rows,
                      stereo_output format, const stereo_frame *frame) {
    for (size_t x = 0; x < (size_t)width; x++) {
        void *out = (char *)frame->disparity + x * frame->disparity_stride;
        for (size_t y = rows.begin; y < (size_t)rows.end; y++) {
            const int16_t value = map[y * width + x];
            if (format == STEREO_OUTPUT_FIXED16)
                ((int16_t *)out)[y] = value;
            else
                ((float *)out)[y] =
                    value == STEREO_FIXED_INVALID ? INFINITY : (float)value / STEREO_FIXED_SCALE;
        }
        for (size_t y = rows.begin; frame->confidence && y < (size_t)rows.end; y++)
            frame->confidence[x * frame->confidence_stride + y] = confidence[y * width + x];
    }
}

static void write_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const int width = self->size.width;
    if (self->plan.views.transposed) {
        write_transposed(self->map, self->confidence, width, rows, self->plan.format, self->frame);
        return;
    }
    for (int y = rows.begin; y < rows.end; y++) {
        const int16_t *row = self->map + (size_t)y * width;
        void *out = (char *)self->frame->disparity + y * self->frame->disparity_stride;
        if (self->plan.format == STEREO_OUTPUT_FIXED16)
            memcpy(out, row, width * sizeof *row);
        else
            self->kernels->float_row(row, width, out);
    }
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, write_slice);
}

const cpu_stage CPU_OUTPUT = {.run = run};
