/* The edge-aware median: three passes over 3x3 taps that lie 4, 2 and 1 apart, clamped to the
 * image. A tap weighs more the nearer its intensity is to the centre's, and more if it was
 * measured. The result is the lowest disparity that has at least half of the weight at or below it.
 */
#include <stdlib.h>
#include <string.h>

#include "core/dense.h"
#include "reference/reference.h"

enum {
    TAPS = 9
};

static int16_t weighted_median(const int16_t *values, const int *weights) {
    int total = 0, median = INT16_MAX;
    for (int i = 0; i < TAPS; i++)
        total += weights[i];
    for (int i = 0; i < TAPS; i++) {
        int at_or_below = 0;
        for (int j = 0; j < TAPS; j++)
            at_or_below += (values[j] <= values[i]) * weights[j];
        median = min_int(median, 2 * at_or_below >= total ? values[i] : INT16_MAX);
    }
    return (int16_t)median;
}

static int16_t median_at(const reference *self, const int16_t *map, int spacing, int x, int y) {
    int16_t values[TAPS];
    int weights[TAPS];
    for (int i = 0; i < TAPS; i++) {
        const int tap_x = x + (i % 3 - 1) * spacing, tap_y = y + (i / 3 - 1) * spacing;
        const size_t tap = clamped_index(self->size, tap_x, tap_y);
        const int contrast =
            abs(clamped_pixel(self->size, self->left, tap_x, tap_y) - pixel_at(self->left, x, y));
        const bool is_measured = self->measured.disparity[tap] != STEREO_FIXED_INVALID;
        values[i] = map[tap];
        weights[i] = max_int(MEDIAN_LIKENESS - contrast, MEDIAN_LEAST_LIKENESS) *
                     (is_measured ? MEDIAN_MEASURED_FACTOR : 1);
    }
    return weighted_median(values, weights);
}

static void run(reference *self, void *state) {
    (void)state;
    int16_t *before = (int16_t *)self->measured.cost; /* reuse the cost buffer */
    for (int spacing = MEDIAN_FIRST_SPACING; spacing; spacing /= 2) {
        memcpy(before, self->filled, (size_t)pixels_in(self->size) * sizeof *before);
        int16_t *out = self->filled;
        for (int y = 0; y < self->size.height; y++)
            for (int x = 0; x < self->size.width; x++)
                *out++ = median_at(self, before, spacing, x, y);
    }
}

const reference_stage REFERENCE_MEDIAN = {.run = run};
