/* A result's disparities as fixed-point values, whichever stereo_output it has. */
#ifndef STEREO_IO_MAPS_DISPARITY_MAP_H
#define STEREO_IO_MAPS_DISPARITY_MAP_H

#include <math.h>
#include <stdbool.h>

#include <stereo/processor.h>

/* A copy of the result's fields, so that loops can keep them in registers. */
typedef struct disparity_map {
    int width, height;
    int lowest, highest; /* the ends of the range that was searched */
    bool is_float;
    const void *values;
} disparity_map;

static inline disparity_map disparity_map_of(const stereo_result *result) {
    const int lowest = result->params->min_disparity;
    return (disparity_map){.width = result->width,
                           .height = result->height,
                           .lowest = lowest,
                           .highest = lowest + result->params->disparities - 1,
                           .is_float = result->output == STEREO_OUTPUT_FLOAT,
                           .values = result->disparity};
}

static inline int16_t fixed_disparity(disparity_map map, int x, int y) {
    const size_t pixel = (size_t)y * (size_t)map.width + (size_t)x;
    if (!map.is_float)
        return ((const int16_t *)map.values)[pixel];
    const float value = ((const float *)map.values)[pixel];
    return (int16_t)(isfinite(value) ? value * STEREO_FIXED_SCALE : STEREO_FIXED_INVALID);
}

#endif
