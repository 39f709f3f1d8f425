/* Confidence: how well the measurements around a pixel agree with a plane through its disparity.
 *
 * On a plane of any slant, two pixels on opposite sides average to the one between them. Each such
 * pair in a 5x5 grid, clamped to the image, supports the centre by how near its mean comes. A pair
 * with a hole gives nothing. */
#include <stdlib.h>

#include "core/dense.h"
#include "reference/reference.h"

static int support(extent size, const int16_t *measured, int x, int y, int disparity) {
    int sum = 0;
    for (int i = 0; i < CONFIDENCE_PAIRS; i++) {
        const int dx = (i % 5 - 2) * CONFIDENCE_SPACING, dy = (i / 5 - 2) * CONFIDENCE_SPACING;
        const int one = measured[clamped_index(size, x + dx, y + dy)];
        const int other = measured[clamped_index(size, x - dx, y - dy)];
        if (one != STEREO_FIXED_INVALID && other != STEREO_FIXED_INVALID)
            sum += max_int(0, CONFIDENCE_TOLERANCE - abs(((one + other) >> 1) - disparity));
    }
    return sum;
}

static uint8_t confidence_at(const reference *self, int x, int y) {
    const size_t pixel = (size_t)y * self->size.width + x;
    if (self->map[pixel] == STEREO_FIXED_INVALID)
        return 0;
    const int score = support(self->size, self->measured.disparity, x, y, self->map[pixel]) *
                      (STEREO_CONFIDENCE_MEASURED - 1) / (CONFIDENCE_PAIRS * CONFIDENCE_TOLERANCE);
    /* A filled pixel lacks its own support, so its score stays below the highest. */
    const bool is_filled = self->measured.disparity[pixel] == STEREO_FIXED_INVALID;
    return (uint8_t)((is_filled ? 1 : STEREO_CONFIDENCE_MEASURED) + score);
}

static void run(reference *self, void *state) {
    (void)state;
    uint8_t *out = self->confidence;
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++)
            *out++ = confidence_at(self, x, y);
}

const reference_stage REFERENCE_CONFIDENCE = {.run = run};
