/* The horizontal Sobel gradient, clipped to [-cap, cap] and raised by cap. It ignores a difference
 * in brightness between the views, and clipping keeps strong edges from ruling a window. */
#include "core/integer.h"
#include "reference/reference.h"

void reference_prefilter(extent size, const uint8_t *image, size_t stride, int cap,
                         uint8_t *filtered) {
    for (int y = 0; y < size.height; y++) {
        const uint8_t *above = image + (size_t)max_int(y - 1, 0) * stride;
        const uint8_t *row = image + (size_t)y * stride;
        const uint8_t *below = image + (size_t)min_int(y + 1, size.height - 1) * stride;
        for (int x = 0; x < size.width; x++) {
            const int before = max_int(x - 1, 0);
            const int after = min_int(x + 1, size.width - 1);
            const int gradient = (above[after] + 2 * row[after] + below[after]) -
                                 (above[before] + 2 * row[before] + below[before]);
            *filtered++ = cap ? (uint8_t)(clamp_int(gradient, -cap, cap) + cap) : row[x];
        }
    }
}
