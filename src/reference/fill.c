/* Fills each hole in a row from the valid pixels at its ends. Ends that could lie on one surface
 * are joined by a straight line. Otherwise the hole is an occlusion, which hides the farther of the
 * two. A row with no valid pixel takes the far end of the range. */
#include <stdlib.h>

#include "core/dense.h"
#include "reference/reference.h"

/* The hole lies between pixels `before` and `after`, either of which may be outside the row. */
static void fill_hole(int width, int farthest, const int16_t *measured, int before, int after,
                      int16_t *filled) {
    int left = before >= 0 ? measured[before] : farthest;
    const int right = after < width ? measured[after] : left;
    /* Where the right end's surface would be out of the right view, a match is likely false. */
    if (before < 0 || before * STEREO_FIXED_SCALE < right)
        left = right;
    const int length = after - before;
    const bool one_surface = abs(left - right) <= FILL_STEP + FILL_SLOPE * length;
    for (int x = before + 1; x < after; x++)
        filled[x] = (int16_t)(one_surface ? (left * (after - x) + right * (x - before)) / length
                                          : min_int(left, right));
}

static void fill_row(int width, int min_disparity, const int16_t *measured, int16_t *filled) {
    for (int before = -1, x = 0; x <= width; x++) {
        if (x < width && measured[x] == STEREO_FIXED_INVALID)
            continue;
        if (x - before > 1)
            fill_hole(width, min_disparity * STEREO_FIXED_SCALE, measured, before, x, filled);
        if (x < width)
            filled[x] = measured[x];
        before = x;
    }
}

static void run(reference *self, void *state) {
    (void)state;
    const size_t width = self->size.width;
    for (int y = 0; y < self->size.height; y++)
        fill_row(self->size.width, self->params->min_disparity,
                 self->measured.disparity + y * width, self->filled + y * width);
    self->map = self->filled;
}

const reference_stage REFERENCE_FILL = {.run = run};
