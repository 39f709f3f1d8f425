/* From the map to the caller's format, transposed back if the rig is vertical. Sixteenths are exact
 * as floats. */
#include <math.h>

#include "reference/reference.h"

static void run(reference *self, void *state) {
    (void)state;
    const stereo_frame *frame = self->frame;
    const bool transposed = self->plan.views.transposed;
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++) {
            const size_t pixel = (size_t)y * self->size.width + x;
            const size_t out_x = transposed ? y : x, out_y = transposed ? x : y;
            const int16_t disparity = self->map[pixel];
            void *row = (char *)frame->disparity + out_y * frame->disparity_stride;
            if (self->plan.format == STEREO_OUTPUT_FIXED16)
                ((int16_t *)row)[out_x] = disparity;
            else
                ((float *)row)[out_x] = disparity == STEREO_FIXED_INVALID
                                            ? INFINITY
                                            : (float)disparity / STEREO_FIXED_SCALE;
            if (self->plan.delivers_confidence)
                frame->confidence[out_y * frame->confidence_stride + out_x] =
                    self->confidence[pixel];
        }
}

const reference_stage REFERENCE_OUTPUT = {.run = run};
