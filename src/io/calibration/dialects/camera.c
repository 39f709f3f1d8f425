/* One camera's matrix and lens. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/calibration/dialects/parts.h"

void take_intrinsics(field_reader reader, const field *stated, const double listed[4],
                     double matrix[9]) {
    if (listed[0] == 0)
        reject_field(reader, stated, "has no focal length; calibrate the camera first");
    const double filled[9] = {listed[0], 0, listed[2], 0, listed[1], listed[3], 0, 0, 1};
    memcpy(matrix, filled, sizeof filled);
}

void read_intrinsics(field_reader reader, const char *keys, double matrix[9]) {
    double listed[4] = {0};
    read_each(reader, keys, 4, listed);
    take_intrinsics(reader, find_field(reader, keys), listed, matrix);
}

void read_camera_matrix(field_reader reader, const char *names, double matrix[9]) {
    read_numbers(reader, names, 9, matrix);
    if (matrix[0] == 0)
        reject_field(reader, find_field(reader, names),
                     "has no focal length; calibrate the camera first");
    if (matrix[6] != 0 || matrix[7] != 0)
        reject_field(reader, find_field(reader, names),
                     "does not end in 0 0 1, so it seems transposed, as MATLAB writes it; write "
                     "it row by row: fx 0 cx, 0 fy cy, 0 0 1");
}

/* Returns whether the file names the model. */
static bool read_lens_model(field_reader reader, stereo_lens *lens) {
    const field *flag = find_field(reader, "fisheye_model fisheye");
    if (flag)
        *lens = flag->numbers[0] != 0 || names_match(flag->word, "true") ? STEREO_LENS_FISHEYE
                                                                         : STEREO_LENS_PINHOLE;
    const field *models[] = {find_field(reader, "camera_model"),
                             find_field(reader, "distortion_model")};
    for (int i = 0; i < 2; i++) {
        if (!models[i])
            continue;
        const bool is_fisheye =
            word_is_one_of(models[i], "equidistant equi fisheye kannala_brandt");
        *lens = is_fisheye ? STEREO_LENS_FISHEYE : STEREO_LENS_PINHOLE;
        if (!is_fisheye &&
            !word_is_one_of(models[i],
                            "pinhole plumb_bob rational_polynomial radtan radial-tangential none"))
            reject_field(reader, models[i],
                         "is '%s'; calibrate with a pinhole camera and radial-tangential, "
                         "rational or equidistant distortion",
                         models[i]->word);
    }
    return flag || models[0] || models[1];
}

int read_distortion(field_reader reader, const char *names, int camera,
                    stereo_calibration *values) {
    const field *found = require_numbers(reader, names);
    if (!found)
        return 0;
    const int count = found->count, most = values->lens[camera] == STEREO_LENS_FISHEYE ? 4 : 12;
    /* Elsewhere a decimal comma shows in the count, but here several counts are right. */
    if (found->has_decimal_comma)
        reject_field(reader, found,
                     "seems to have decimal commas; write 0.28, not 0,28, or put a space after "
                     "each comma that parts two numbers");
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        reject_field(reader, found, "has %d values and needs 4, 5, 8, 12 or 14", count);
    for (int i = 0; i < MAX_FIELD_NUMBERS; i++) {
        if (i < most)
            values->distortion[camera][i] = found->numbers[i];
        else if (found->numbers[i] != 0)
            reject_field(reader, found, "has over %d coefficients; %s", most,
                         most == 4 ? "a fisheye lens has 4" : "calibrate without sensor tilt");
    }
    return count;
}

void read_lens(field_reader reader, field_reader model, const char *names,
               const stereo_calibration_request *request, int camera, calibration_file *result) {
    stereo_lens *lens = &result->values.lens[camera];
    *lens = request->fisheye ? STEREO_LENS_FISHEYE : STEREO_LENS_PINHOLE;
    const bool named = read_lens_model(reader, lens) || read_lens_model(model, lens);
    const int count = read_distortion(reader, names, camera, &result->values);
    result->lens_unclear |=
        !named && !request->fisheye && count == 4 && result->values.distortion[camera][0] != 0;
}

void read_listed_camera(field_reader reader, const char *distortion_names,
                        const stereo_calibration_request *request, int camera,
                        calibration_file *result) {
    stereo_calibration *values = &result->values;
    const field *model = find_field(reader, "camera_model");
    double listed[6] = {0}; /* two parameters of the lens, then fx, fy, cx and cy */
    if (model && word_is_one_of(model, "ds eucm")) {
        values->lens[camera] =
            word_is_one_of(model, "ds") ? STEREO_LENS_DOUBLE_SPHERE : STEREO_LENS_EXTENDED_UNIFIED;
        read_numbers(reader, "intrinsics", 6, listed);
        memcpy(values->distortion[camera], listed, 2 * sizeof *listed);
    } else {
        read_lens(reader, reader, distortion_names, request, camera, result);
        read_numbers(reader, "intrinsics", 4, listed + 2);
    }
    take_intrinsics(reader, find_field(reader, "intrinsics"), listed + 2, values->matrix[camera]);
    read_size(reader, result);
}

void take_rectified_pair(const double matrix[9], double baseline, stereo_calibration *values) {
    for (int i = 0; i < 9; i++)
        values->projection[0][i + i / 3] = values->projection[1][i + i / 3] = matrix[i];
    values->projection[1][3] = -baseline * matrix[0];
}

double projection_shift(const double projection[12]) {
    return fabs(projection[3]) + fabs(projection[7]);
}
