/* Where a ray lands in a raw image. */
#ifndef STEREO_GEOMETRY_LENS_H
#define STEREO_GEOMETRY_LENS_H

#include <stdbool.h>

#include <stereo/geometry.h>

#include "geometry/vector3.h"

typedef struct lens {
    stereo_lens model;
    const double *matrix, *distortion;
    /* Beyond this angle from the axis the fitted polynomial turns back, and would show the middle
     * of the image a second time. */
    double widest_angle, cos_widest_angle;
} lens;

typedef struct image_point {
    double x, y;
} image_point;

/* Points into the calibration. */
lens lens_of(const stereo_calibration *calibration, int camera);

/* The focal length at the principal point, over the one in the camera matrix. */
double lens_magnification(const stereo_calibration *calibration, int camera);

/* The ray through a pixel of a complete calibration's rectified view, in the raw camera's frame. */
vector3 ray_through(const stereo_calibration *calibration, int camera, image_point pixel);

/* A ray beyond the widest angle lands where one at that angle would, and gives false. */
bool lens_project(const lens *self, vector3 ray, image_point *pixel);

#endif
