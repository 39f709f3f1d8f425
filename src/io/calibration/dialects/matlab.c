/* MATLAB's stereoParameters as JSON. Its pixels count from 1, and its older properties are
 * transposed. */
#include "io/calibration/dialects/parts.h"

static void read_matlab_matrix(field_reader reader, double matrix[9]) {
    if (find_field(reader, "K")) {
        read_camera_matrix(reader, "K", matrix);
    } else if (find_field(reader, "IntrinsicMatrix")) {
        read_numbers(reader, "IntrinsicMatrix", 9, matrix);
        transpose3(matrix);
    } else {
        double listed[4] = {0};
        read_numbers(reader, "FocalLength", 2, listed);
        read_numbers(reader, "PrincipalPoint", 2, listed + 2);
        take_intrinsics(reader, find_field(reader, "FocalLength"), listed, matrix);
        matrix[1] = read_number_or(reader, "Skew", 0);
    }
    matrix[2] -= 1;
    matrix[5] -= 1;
}

static void read_matlab_distortion(field_reader reader, double distortion[12]) {
    const field *radial = require_numbers(reader, "RadialDistortion");
    if (!radial)
        return;
    if ((radial->count != 2 && radial->count != 3 && radial->count != 6) ||
        radial->has_decimal_comma)
        reject_field(reader, radial, "must have 2, 3 or 6 values; look for decimal commas");
    for (int i = 0; i < 6; i++) /* p1 and p2 come after k2 */
        distortion[i < 2 ? i : i + 2] = radial->numbers[i];
    if (find_field(reader, "TangentialDistortion"))
        read_numbers(reader, "TangentialDistortion", 2, distortion + 2);
}

void read_matlab(field_reader reader, const stereo_calibration_request *request,
                 calibration_file *result) {
    (void)request;
    stereo_calibration *values = &result->values;
    for (int camera = 0; camera < 2; camera++) {
        const field_reader own =
            with_forms(reader, camera ? "CameraParameters2.* CameraParameters2.Intrinsics.*"
                                      : "CameraParameters1.* CameraParameters1.Intrinsics.*");
        read_matlab_matrix(own, values->matrix[camera]);
        read_matlab_distortion(own, values->distortion[camera]);
        const field *size = find_field(own, "ImageSize");
        if (size && size->count)
            take_size(own, size, size->numbers[1], size->numbers[0], result);
    }
    if (find_field(reader, "PoseCamera2.R")) {
        read_numbers(reader, "PoseCamera2.R", 9, values->rotation);
    } else {
        read_numbers(reader, "RotationOfCamera2", 9, values->rotation);
        transpose3(values->rotation);
    }
    read_numbers(reader, "TranslationOfCamera2 PoseCamera2.Translation", 3, values->translation);
    static const char unit_names[] = "WorldUnits CameraParameters1.WorldUnits";
    const field *unit = find_field(reader, unit_names);
    if (unit && *unit->word && !word_is_one_of(unit, "null"))
        result->metres_per_unit = read_unit(reader, unit_names, 0);
}
