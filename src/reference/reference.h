/* The scalar definition of every stage. All other back ends must give these bytes.
 *
 * Maps are packed rows of int16_t: disparity x STEREO_FIXED_SCALE, or STEREO_FIXED_INVALID. */
#ifndef STEREO_REFERENCE_REFERENCE_H
#define STEREO_REFERENCE_REFERENCE_H

#include "core/backend.h"
#include "core/integer.h"
#include "core/progress.h"

typedef struct extent {
    int width, height;
} extent;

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

/* What selection leaves for the later stages, one entry a pixel. */
typedef struct winners {
    int16_t *disparity;
    uint32_t *cost;
} winners;

/* Writes the packed image that is matched: clipped gradients, or a copy if cap is 0. */
void reference_prefilter(extent size, const uint8_t *image, size_t stride, int cap,
                         uint8_t *filtered);

/* Running sums for reference_sad. */
typedef struct sad_sums {
    uint16_t *columns; /* (width + window - 1) x disparities */
    uint32_t *windows; /* disparities */
    uint8_t *right;    /* width + window - 1 + disparities */
} sad_sums;

/* Returns false if cancelled. */
bool reference_sad(extent size, const stereo_params *params, const uint8_t *left,
                   const uint8_t *right, sad_sums sums, winners out, progress watcher);

/* `gradients` has room for every pixel. */
void reference_census(extent size, grey_image image, uint8_t *gradients, uint32_t *descriptors);

/* Where a symmetric V through three costs has its tip, in sixteenths of a step from the middle one.
 * That must be the lowest, and not equal to both others. Halves round away from zero. */
int reference_subpixel(int below, int cost, int above);

/* Chooses pixel (x, y)'s disparity from its costs; costs[i] belongs to min_disparity + i. */
void reference_select(extent size, const stereo_params *params, const uint32_t *costs, int x, int y,
                      winners out);

/* `claimants` has room for one row. */
void reference_lr_check(extent size, int tolerance, winners map, int *claimants);

/* `seen` and `region` have room for every pixel. */
void reference_speckle(extent size, int max_size, int range, int16_t *map, uint8_t *seen,
                       uint32_t *region);

void reference_output(extent size, const int16_t *map, stereo_output format, void *out,
                      size_t stride);

uint64_t reference_backend_bytes(const stereo_config *config, const stereo_params *params);

stereo_status reference_backend_create(const stereo_config *config, const stereo_params *params,
                                       backend **created, stereo_error *error);

#endif
