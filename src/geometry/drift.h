/* A calibration's drift: a turn of the second view's camera about its centre. The map's own camera,
 * the focal length and the baseline stay, so depth stays metric. */
#ifndef STEREO_GEOMETRY_DRIFT_H
#define STEREO_GEOMETRY_DRIFT_H

#include "geometry/rig.h"
#include "geometry/robust_fit.h"
#include "geometry/tie_point.h"

/* A rotation vector in radians, in the frame of the rig's views. */
enum {
    DRIFT_PITCH, /* about the baseline */
    DRIFT_ROLL,
    DRIFT_YAW, /* last, since it barely shows in the rows */
    DRIFT_TERMS
};

/* Equations for the drift, exact near `estimate`, from points in the rig's views. `memory` has room
 * for one a point. */
linear_system drift_system(const stereo_rig *rig, const tie_points *points,
                           const double estimate[DRIFT_TERMS], equation *memory);

/* The rig's calibration with the drift corrected. It is framed already. */
stereo_calibration correct_drift(const stereo_rig *rig, const double drift[DRIFT_TERMS]);

#endif
