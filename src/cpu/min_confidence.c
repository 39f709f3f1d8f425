/* The threshold on confidence, in a loop that the compiler vectorises. */
#include "cpu/pipeline.h"

static void threshold_row(int width, uint8_t least, int16_t *restrict map,
                          uint8_t *restrict confidence) {
    for (int x = 0; x < width; x++) {
        const bool stays = confidence[x] >= least;
        map[x] = (int16_t)(stays ? map[x] : STEREO_FIXED_INVALID);
        confidence[x] = stays ? confidence[x] : 0;
    }
}

static void threshold_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    for (size_t y = rows.begin; y < (size_t)rows.end; y++)
        threshold_row(self->size.width, (uint8_t)self->params->min_confidence,
                      self->map + y * self->size.width,
                      self->confidence + y * self->confidence_stride);
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, threshold_slice);
}

const cpu_stage CPU_MIN_CONFIDENCE = {.run = run};
