/* Images and maps in host memory, as the reference and the CPU back end hold them.
 *
 * A map is packed rows of int16_t: disparity x STEREO_FIXED_SCALE, or STEREO_FIXED_INVALID. */
#ifndef STEREO_CORE_PLANES_H
#define STEREO_CORE_PLANES_H

#include <stdbool.h>

#include <stereo/stereo.h>

#include "core/integer.h"

typedef struct extent {
    int width, height;
} extent;

static inline uint64_t pixels_in(extent size) {
    return (uint64_t)size.width * size.height;
}

static inline bool contains(extent size, int x, int y) {
    return 0 <= x && x < size.width && 0 <= y && y < size.height;
}

/* Of the nearest pixel, among packed rows. */
static inline size_t clamped_index(extent size, int x, int y) {
    return (size_t)clamp_int(y, 0, size.height - 1) * size.width + clamp_int(x, 0, size.width - 1);
}

typedef struct grey_image {
    const uint8_t *pixels;
    size_t stride;
} grey_image;

static inline int pixel_at(grey_image image, int x, int y) {
    return image.pixels[y * image.stride + x];
}

static inline int clamped_pixel(extent size, grey_image image, int x, int y) {
    return pixel_at(image, clamp_int(x, 0, size.width - 1), clamp_int(y, 0, size.height - 1));
}

/* The nearest whole disparity; halves round up. */
static inline int whole_disparity(int disparity) {
    return (disparity + STEREO_FIXED_SCALE / 2) >> 4;
}

/* What winner-takes-all leaves for the later stages, one entry a pixel. */
typedef struct winners {
    int16_t *disparity;
    uint32_t *cost;
} winners;

/* The map before its holes were filled, and as it is now. Without filling they are the same. */
typedef struct dense_maps {
    const int16_t *measured, *current;
} dense_maps;

#endif
