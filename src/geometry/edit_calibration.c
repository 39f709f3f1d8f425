/* The functions of stereo/geometry.h that change a calibration. */
#include <stereo/geometry.h>

#include "geometry/vector3.h"

void stereo_calibration_reverse(stereo_calibration *calibration) {
    const stereo_calibration old = *calibration;
    for (int camera = 0; camera < 2; camera++) {
        calibration->lens[camera] = old.lens[!camera];
        for (int i = 0; i < 9; i++) {
            calibration->matrix[camera][i] = old.matrix[!camera][i];
            calibration->rectification[camera][i] = old.rectification[!camera][i];
        }
        for (int i = 0; i < 12; i++) {
            calibration->distortion[camera][i] = old.distortion[!camera][i];
            calibration->projection[camera][i] = old.projection[!camera][i];
        }
    }
    for (int i = 0; i < 9; i++)
        calibration->rotation[i] = old.rotation[i % 3 * 3 + i / 3];
    vector3_store(scaled3(rotated_back(old.rotation, vector3_of(old.translation)), -1),
                  calibration->translation);
}

void stereo_calibration_scale(stereo_calibration *calibration, double factor) {
    for (int row = 0; row < 3; row++) {
        calibration->translation[row] *= factor;
        calibration->projection[0][4 * row + 3] *= factor;
        calibration->projection[1][4 * row + 3] *= factor;
    }
    calibration->baseline *= factor;
}
