#include "support/rig_cases.h"

#include <math.h>
#include <string.h>

#include "core/integer.h"

stereo_calibration ideal_calibration(int width, int height, double focal, double x, double y) {
    stereo_calibration calibration = {.size = sizeof calibration,
                                      .width = width,
                                      .height = height,
                                      .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                      .translation = {-x, -y, 0}};
    const double matrix[9] = {focal, 0, (width - 1) / 2.0, 0, focal, (height - 1) / 2.0, 0, 0, 1};
    for (int camera = 0; camera < 2; camera++)
        memcpy(calibration.matrix[camera], matrix, sizeof matrix);
    return calibration;
}

static double around_zero(rng *random, double reach) {
    return rng_between(random, -1000, 1000) * reach / 1000;
}

stereo_rig *random_rig(rng *random, int width, int height) {
    const double focal = 8 + 0.7 * max_int(width, height);
    const double zoom = exp(around_zero(random, 0.9));
    stereo_calibration calibration = ideal_calibration(width, height, focal, 0, 0);
    for (int camera = 0; camera < 2; camera++) {
        calibration.lens[camera] = rng_between(random, STEREO_LENS_PINHOLE, STEREO_LENS_FISHEYE);
        calibration.distortion[camera][0] = around_zero(random, 0.4);
        calibration.distortion[camera][2] = around_zero(random, 0.02);
        const double roll = around_zero(random, rng_between(random, 0, 3) ? 0.1 : 3);
        const double turn[9] = {cos(roll), -sin(roll), 0, sin(roll), cos(roll), 0, 0, 0, 1};
        memcpy(calibration.rectification[camera], turn, sizeof turn);
        for (int i = 0; i < 9; i++)
            calibration.projection[camera][i + i / 3] =
                calibration.matrix[camera][i] * (i == 0 || i == 4 ? zoom : 1);
    }
    calibration.projection[1][rng_between(random, 0, 1) ? 3 : 7] = rng_between(random, 0, 1) - 0.5;
    stereo_rig *rig = NULL;
    /* Nothing may be left of a tiny image. */
    return stereo_rig_create(&calibration, &rig, NULL) ? random_rig(random, width, height) : rig;
}
