/* The results of cv::stereoCalibrate and cv::stereoRectify, under the names that people give them.
 */
#include "geometry/vector3.h"
#include "io/calibration/dialects/opencv_names.h"
#include "io/calibration/dialects/parts.h"

/* A matrix, or Rodrigues' vector. */
static void read_rotation(field_reader reader, double rotation[9]) {
    const field *found = require_numbers(reader, ROTATION_NAMES);
    if (found && found->count == 3)
        rotation_from_vector(found->numbers, rotation);
    else
        read_numbers(reader, ROTATION_NAMES, 9, rotation);
}

static void read_translation(field_reader reader, double translation[3]) {
    double unit;
    const field *with_unit = find_field(reader, TRANSLATION_NAMES)
                                 ? NULL
                                 : find_with_unit(reader, TRANSLATION_NAMES, &unit);
    if (with_unit && with_unit->count == 3 && !*with_unit->word)
        vector3_store(vector3_of(with_unit->numbers), translation);
    else
        read_numbers(reader, TRANSLATION_NAMES, 3, translation);
}

/* Rectified cameras come before R and T if they are complete, and were made for a pair. */
static bool uses_pose(field_reader pair, const field_reader cameras[2]) {
    if (!find_field(pair, ROTATION_NAMES " " TRANSLATION_NAMES))
        return !find_field(cameras[0], RECTIFICATION_NAMES " " PROJECTION_NAMES " projection") &&
               !find_field(cameras[1], RECTIFICATION_NAMES " " PROJECTION_NAMES " projection");
    double shift = 0;
    for (int camera = 0; camera < 2; camera++) {
        const field *projection = find_field(cameras[camera], PROJECTION_NAMES);
        if (!projection || !find_field(cameras[camera], RECTIFICATION_NAMES))
            return true;
        shift += projection_shift(projection->numbers);
    }
    return shift == 0;
}

void read_opencv(field_reader reader, const stereo_calibration_request *request,
                 calibration_file *result) {
    stereo_calibration *values = &result->values;
    const field_reader pair = with_forms(reader, PAIR_FORMS);
    const field_reader cameras[] = {with_forms(reader, FIRST_FORMS),
                                    with_forms(reader, SECOND_FORMS)};
    for (int camera = 0; camera < 2; camera++) {
        read_camera_matrix(cameras[camera], MATRIX_NAMES, values->matrix[camera]);
        read_lens(cameras[camera], reader, DISTORTION_NAMES, request, camera, result);
        read_size(cameras[camera], result);
    }
    read_size(reader, result);
    /* NumPy's shapes have the rows first. */
    if (values->width != request->width || values->height != request->height)
        take_size_if_centred(values->height, values->width, result);
    if (uses_pose(pair, cameras)) {
        read_rotation(pair, values->rotation);
        read_translation(pair, values->translation);
        result->metres_per_unit = stated_unit(reader, length3(vector3_of(values->translation)));
        return;
    }
    for (int camera = 0; camera < 2; camera++) {
        read_numbers(cameras[camera], RECTIFICATION_NAMES " rectification", 9,
                     values->rectification[camera]);
        read_numbers(cameras[camera], PROJECTION_NAMES " projection", 12,
                     values->projection[camera]);
    }
    result->metres_per_unit =
        stated_unit(reader, projection_shift(values->projection[1]) / values->projection[1][0]);
}
