#include "geometry/reproject.h"

#include <float.h>

#include "geometry/vector3.h"

static double disparity_at(stereo_output format, const void *row, int x) {
    if (format == STEREO_OUTPUT_FLOAT)
        return ((const float *)row)[x];
    const int16_t fixed = ((const int16_t *)row)[x];
    return fixed == STEREO_FIXED_INVALID ? INFINITY : (double)fixed / STEREO_FIXED_SCALE;
}

static vector3 point_at(const stereo_rig_info *camera, int x, int y, double disparity) {
    const double focal = camera->vertical ? camera->focal_y : camera->focal_x;
    const double z = focal * camera->baseline / (disparity + camera->disparity_offset);
    const vector3 point = {(x - camera->centre_x) / camera->focal_x * z,
                           (y - camera->centre_y) / camera->focal_y * z, z};
    if (z > 0 && fabs(point.x) + fabs(point.y) + z <= FLT_MAX)
        return point;
    return (vector3){INFINITY, INFINITY, INFINITY};
}

void reproject_row(const stereo_rig_info *camera, stereo_output format, const void *disparity,
                   int width, int y, float *depth, float *points) {
    for (int x = 0; x < width; x++) {
        const vector3 point = point_at(camera, x, y, disparity_at(format, disparity, x));
        if (depth)
            depth[x] = (float)point.z;
        if (points) {
            points[3 * x] = (float)point.x;
            points[3 * x + 1] = (float)point.y;
            points[3 * x + 2] = (float)point.z;
        }
    }
}
