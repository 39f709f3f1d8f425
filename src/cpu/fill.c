/* Filling, in which rows are independent. A row is copied whole, and then each hole is patched. */
#include <stdlib.h>

#include "cpu/pipeline.h"

/* `hole` has a valid pixel or the row's end on either side. */
static void fill_hole(int16_t *row, int width, span hole, int farthest) {
    const bool has_left = hole.begin > 0, has_right = hole.end < width;
    const int right = has_right ? row[hole.end] : has_left ? row[hole.begin - 1] : farthest;
    const bool left_counts = has_left && (hole.begin - 1) * STEREO_FIXED_SCALE >= right;
    const int left = left_counts ? row[hole.begin - 1] : right;
    const int length = hole.end - hole.begin + 1;
    if (left == right || abs(right - left) > FILL_STEP + FILL_SLOPE * length) {
        for (int x = hole.begin; x < hole.end; x++)
            row[x] = (int16_t)min_int(left, right);
        return;
    }
    for (int x = hole.begin, sum = left * length; x < hole.end; x++) {
        sum += right - left;
        row[x] = (int16_t)(sum / length);
    }
}

static void fill_slice(void *context, span rows, int worker) {
    (void)worker;
    const cpu_pipeline *self = context;
    const int width = self->size.width, farthest = self->params->min_disparity * STEREO_FIXED_SCALE;
    for (size_t y = rows.begin; y < (size_t)rows.end; y++) {
        int16_t *row =
            memcpy(cpu_spare_map(self) + y * width, self->map + y * width, width * sizeof *row);
        for (int x = 0; x < width; x++) {
            const int begin = x;
            while (x < width && row[x] == STEREO_FIXED_INVALID)
                x++;
            if (x > begin)
                fill_hole(row, width, (span){begin, x}, farthest);
        }
    }
}

static void run(cpu_pipeline *self) {
    cpu_each_slice(self, fill_slice);
    self->map = cpu_spare_map(self);
}

const cpu_stage CPU_FILL = {.run = run};
