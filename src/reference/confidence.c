/* Confidence: how well the measurements around a pixel agree with a plane through its disparity.
 *
 * On a plane of any slant, two pixels on opposite sides average to the one between them. Each such
 * pair in a 5x5 grid, clamped to the image, supports the centre by how near its mean comes. A pair
 * with a hole gives nothing. */
#include <stdlib.h>

#include "reference/dense.h"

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

void reference_confidence_row(extent size, dense_maps maps, int y, uint8_t *out) {
    for (int x = 0; x < size.width; x++) {
        const size_t pixel = (size_t)y * size.width + x;
        const int score = support(size, maps.measured, x, y, maps.current[pixel]) *
                          (STEREO_CONFIDENCE_MEASURED - 1) /
                          (CONFIDENCE_PAIRS * CONFIDENCE_TOLERANCE);
        if (maps.measured[pixel] != STEREO_FIXED_INVALID)
            out[x] = (uint8_t)(STEREO_CONFIDENCE_MEASURED + score);
        else /* without its centre, the score is below the highest */
            out[x] = (uint8_t)(maps.current[pixel] == STEREO_FIXED_INVALID ? 0 : 1 + score);
    }
}
