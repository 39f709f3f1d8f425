/* One pass of the edge-aware median, over 3x3 taps that lie `spacing` apart, clamped to the image.
 * A tap weighs more the nearer its intensity is to the centre's, and more if it was measured. The
 * result is the lowest disparity that has at least half of the weight at or below it. */
#include <stdlib.h>

#include "reference/dense.h"

enum {
    TAPS = 9
};

static int16_t weighted_median(const int16_t *values, const int *weights) {
    int total = 0, median = INT16_MAX;
    for (int i = 0; i < TAPS; i++)
        total += weights[i];
    for (int i = 0; i < TAPS; i++) {
        int reached = 0;
        for (int j = 0; j < TAPS; j++)
            reached += (values[j] <= values[i]) * weights[j];
        median = min_int(median, 2 * reached >= total ? values[i] : INT16_MAX);
    }
    return (int16_t)median;
}

void reference_median_row(extent size, grey_image left, dense_maps maps, int spacing, int y,
                          int16_t *out) {
    for (int x = 0; x < size.width; x++) {
        int16_t values[TAPS];
        int weights[TAPS];
        for (int i = 0; i < TAPS; i++) {
            const int dx = (i % 3 - 1) * spacing, dy = (i / 3 - 1) * spacing;
            const size_t tap = clamped_index(size, x + dx, y + dy);
            const int unlikeness =
                abs(clamped_pixel(size, left, x + dx, y + dy) - pixel_at(left, x, y));
            values[i] = maps.current[tap];
            weights[i] = max_int(MEDIAN_LIKENESS - unlikeness, MEDIAN_LEAST_LIKENESS) *
                         (maps.measured[tap] == STEREO_FIXED_INVALID ? 1 : MEDIAN_MEASURED_FACTOR);
        }
        out[x] = weighted_median(values, weights);
    }
}
