/* Calibrations and seeded random rigs. */
#ifndef STEREO_TESTS_RIG_CASES_H
#define STEREO_TESTS_RIG_CASES_H

#include <stereo/geometry.h>

#include "support/cases.h"

/* Two parallel cameras without distortion, the second at (x, y) from the first. */
stereo_calibration ideal_calibration(int width, int height, double focal, double x, double y);

/* Any lenses in any of the four layouts, zoomed in or far out. */
stereo_rig *random_rig(rng *random, int width, int height);

#endif
