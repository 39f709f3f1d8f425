/* Reading a disparity map, ours or another program's. */
#ifndef STEREO_IO_MAPS_DISPARITY_READ_H
#define STEREO_IO_MAPS_DISPARITY_READ_H

#include "io/image/image.h"

/* Disparities in pixels, with packed rows; +infinity where there is none. */
typedef struct float_map {
    int width, height;
    float *values;
} float_map;

static inline size_t float_map_pixels(const float_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

static inline float *float_map_row(const float_map *map, int y) {
    return map->values + (size_t)y * (size_t)map->width;
}

typedef struct disparity_source {
    const char *path;
    int scale;                   /* stored values per pixel; 0: as the file says, else KITTI's */
    const char *scale_option;    /* how the user gives that, for messages */
    char formula[FORMULA_BYTES]; /* receives the rule that was applied */
} disparity_source;

/* The caller frees map->values, which is NULL on failure. */
bool disparity_read(disparity_source *source, float_map *map, stereo_error *error);

#endif
