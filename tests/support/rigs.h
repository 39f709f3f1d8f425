/* Matching through a rig under watch. Includes cmocka. */
#ifndef STEREO_TESTS_RIGS_H
#define STEREO_TESTS_RIGS_H

#include "support/compare.h"
#include "support/rig_cases.h"

stereo_rig *create_rig(const stereo_calibration *calibration);

/* Matches a random pair through a random rig, and compares the map with the reference's. */
void expect_reference_through_rig(rng *random, stereo_config config, const stereo_params *params,
                                  int width, int height);

#endif
