/* Rigs for the tests. */
#ifndef STEREO_TESTS_RIGS_H
#define STEREO_TESTS_RIGS_H

#include <stereo/geometry.h>

#include "support/compare.h"

/* Two parallel cameras without distortion, the second at (x, y) from the first. */
stereo_calibration ideal_calibration(int width, int height, double focal, double x, double y);

stereo_rig *create_rig(const stereo_calibration *calibration);

/* Any lenses in any of the four layouts, zoomed in or far out. */
stereo_rig *random_rig(rng *random, int width, int height);

/* Matches a random pair through a random rig, and compares the map with the reference's. */
void expect_reference_through_rig(rng *random, stereo_config config, const stereo_params *params,
                                  int width, int height);

#endif
