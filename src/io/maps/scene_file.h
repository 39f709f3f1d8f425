/* Writing what a calibration adds to a map: depth and a point cloud. */
#ifndef STEREO_IO_MAPS_SCENE_FILE_H
#define STEREO_IO_MAPS_SCENE_FILE_H

#include "io/image/image.h"
#include "io/output.h"

#define DEPTH_FORMULA "metres = value; +infinity is invalid"
#define DEPTH_PNG_FORMULA "millimetres = value; value 0 is invalid"
#define DEPTH_PNG_LIMIT 65.535 /* metres */

/* A map as stereo_reproject leaves it, in metres. */
typedef struct point_map {
    int width, height;
    float *points;
} point_map;

/* The points whose depth is finite and at least this. */
size_t count_points_from(const point_map *map, double metres);

/* Writes the format that the file's ending asks for, as disparity_write does. In a PNG, depths
 * past its limit are invalid. */
bool depth_write(output_file *file, const point_map *map, stereo_error *error);

/* A binary PLY of the finite points, in reading order. `colours` has the map's size. */
bool cloud_write(output_file *file, const point_map *map, const image *colours,
                 stereo_error *error);

#endif
