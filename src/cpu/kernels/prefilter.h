/* The prefilter, in loops that the compiler vectorises. */
#ifndef STEREO_CPU_KERNELS_PREFILTER_H
#define STEREO_CPU_KERNELS_PREFILTER_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

/* In 16 bits, for twice the lanes. */
INLINE uint8_t clip_and_raise(int gradient, int16_t cap) {
    const int16_t raised = (int16_t)(gradient + cap), top = (int16_t)(2 * cap);
    const int16_t positive = (int16_t)(raised < 0 ? 0 : raised);
    return (uint8_t)(positive > top ? top : positive);
}

INLINE uint8_t clipped_gradient(const uint8_t *above, const uint8_t *row, const uint8_t *below,
                                int before, int after, int16_t cap) {
    return clip_and_raise((above[after] + 2 * row[after] + below[after]) -
                              (above[before] + 2 * row[before] + below[before]),
                          cap);
}

static void prefilter_row(extent size, grey_image image, int y, int cap,
                          uint8_t *restrict filtered) {
    const uint8_t *above = image.pixels + max_int(y - 1, 0) * image.stride;
    const uint8_t *row = image.pixels + y * image.stride;
    const uint8_t *below = image.pixels + min_int(y + 1, size.height - 1) * image.stride;
    const int last = size.width - 1;
    if (!cap) {
        memcpy(filtered, row, size.width);
        return;
    }
    filtered[0] = clipped_gradient(above, row, below, 0, min_int(1, last), (int16_t)cap);
    for (int x = 1; x < last; x++)
        filtered[x] = clipped_gradient(above, row, below, x - 1, x + 1, (int16_t)cap);
    filtered[last] = clipped_gradient(above, row, below, max_int(last - 1, 0), last, (int16_t)cap);
}

static void mirror_row(const uint8_t *row, int width, uint8_t *restrict mirrored) {
    for (int x = 0; x < width; x++)
        mirrored[x] = row[width - 1 - x];
}

#endif
