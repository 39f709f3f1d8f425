/* Reading and writing a packed map along the rows that were matched. */
#ifndef STEREO_API_PROCESSOR_MAP_LINE_H
#define STEREO_API_PROCESSOR_MAP_LINE_H

#include <math.h>

#include "geometry/rig.h"

/* A row of the views, within a packed map. A vertical rig's views are its maps transposed. */
typedef struct map_line {
    stereo_output format;
    size_t start, step; /* in pixels */
    int length;
} map_line;

static inline map_line line_of(const stereo_config *config, int y) {
    const view_shape views = shape_of_views(config);
    const size_t width = (size_t)views.size.width, height = (size_t)views.size.height;
    return (map_line){config->output, views.transposed ? (size_t)y : y * width,
                      views.transposed ? height : 1, views.size.width};
}

static inline size_t index_of(map_line line, int x) {
    return line.start + (size_t)x * line.step;
}

/* +infinity where invalid. */
static inline float load_disparity(const void *map, stereo_output format, size_t index) {
    if (format == STEREO_OUTPUT_FLOAT)
        return ((const float *)map)[index];
    const int16_t fixed = ((const int16_t *)map)[index];
    return fixed == STEREO_FIXED_INVALID ? INFINITY : (float)fixed / STEREO_FIXED_SCALE;
}

static inline void store_disparity(void *map, stereo_output format, size_t index, float value) {
    if (format == STEREO_OUTPUT_FLOAT)
        ((float *)map)[index] = value;
    else
        ((int16_t *)map)[index] =
            (int16_t)(isfinite(value) ? value * STEREO_FIXED_SCALE : STEREO_FIXED_INVALID);
}

static inline int nearest_pixel(float x) {
    return (int)floorf(x + 0.5f);
}

#endif
