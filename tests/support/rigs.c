#include "support/rigs.h"

#include <stdlib.h>

stereo_rig *create_rig(const stereo_calibration *calibration) {
    stereo_rig *rig = NULL;
    stereo_error error;
    EXPECT_OK(stereo_rig_create(calibration, &rig, &error), error);
    return rig;
}

void expect_reference_through_rig(rng *random, stereo_config config, const stereo_params *params,
                                  int width, int height) {
    stereo_rig *rig = random_rig(random, width, height);
    const test_pair pair = make_pair(random, width, height, SCENERY_SURFACES, params);
    config.rig = rig;
    config.output = rng_between(random, STEREO_OUTPUT_FLOAT, STEREO_OUTPUT_FIXED16);
    expect_reference(config, params, pair);
    free_pair(pair);
    stereo_rig_destroy(rig);
}
