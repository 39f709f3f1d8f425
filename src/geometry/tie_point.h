#ifndef STEREO_GEOMETRY_TIE_POINT_H
#define STEREO_GEOMETRY_TIE_POINT_H

#include "geometry/lens.h"

/* One point of the scene in both views, in pixels. */
typedef struct tie_point {
    image_point left, right;
    double weight; /* to 1, by how well its row is known */
} tie_point;

typedef struct tie_points {
    tie_point *items;
    int count;
    double unit; /* pixels of the images in one of those that the points were measured in */
} tie_points;

#endif
