/* Checks a calibration, and works out the rectified cameras where it lacks them. */
#ifndef STEREO_GEOMETRY_CALIBRATION_H
#define STEREO_GEOMETRY_CALIBRATION_H

#include <stdbool.h>

#include "geometry/lens.h"

/* Afterwards matrix, rectification and projection are all filled in. Leaves info->warps alone. */
stereo_status complete_calibration(stereo_calibration *rig, stereo_rig_info *info,
                                   stereo_error *error);

/* Enlarges the image of a camera or projection matrix, which has so many columns, about a point. */
void zoom_camera(double *matrix, int columns, image_point fixed, image_point scale);

bool calibrations_are_equal(const stereo_calibration *a, const stereo_calibration *b);

#endif
