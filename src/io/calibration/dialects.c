#include "io/calibration/dialects.h"

#include <stdio.h>
#include <string.h>

#include "core/integer.h"
#include "geometry/vector3.h"

#define MATRIX_NAMES "M K cameraMatrix mtx intrinsicMatrix intrinsic intrinsics CM"
#define DISTORTION_NAMES "D distCoeffs distortion_coefficients distortion_coeffs distortion dist"
#define ROTATION_NAMES "R rotation rotationMatrix rot"
#define TRANSLATION_NAMES "T translation translationVector trans"
#define RECTIFICATION_NAMES "R rectification_matrix rect"
#define PROJECTION_NAMES "P projection_matrix projMatrix proj"
#define FIRST_FORMS "*1 *L *left left*"
#define SECOND_FORMS "*2 *R *right right*"

/* ---- What several formats share ---- */

static int to_side(double number) {
    return number >= 0 && number <= STEREO_MAX_SIDE && number == floor(number) ? (int)number : -1;
}

/* Takes the image size that the file states, if it does. */
static void read_size(field_reader reader, calibration_file *result) {
    static const char pair_names[] = "resolution image_size img_size size S_rect";
    double size[2] = {0, 0};
    const bool plain = !find_field(reader, "image_width");
    const field *stated = find_field(reader, "image_width width");
    if (stated) {
        read_numbers(reader, plain ? "width" : "image_width", 1, &size[0]);
        read_numbers(reader, plain ? "height" : "image_height", 1, &size[1]);
    } else if ((stated = find_field(reader, pair_names))) {
        read_numbers(reader, pair_names, 2, size);
    } else {
        return;
    }
    stereo_calibration *values = &result->values;
    if (to_side(size[0]) < 1 || to_side(size[1]) < 1)
        reject_field(reader, stated, "gives a size of %gx%g; give the images' size in pixels",
                     size[0], size[1]);
    if (result->has_size && (size[0] != values->width || size[1] != values->height))
        reject_field(reader, stated,
                     "gives a size of %gx%g, and the other camera has %dx%d; calibrate both at "
                     "one size",
                     size[0], size[1], values->width, values->height);
    result->has_size = true;
    values->width = to_side(size[0]);
    values->height = to_side(size[1]);
}

static bool is_one_of(const char *word, const char *const *choices) {
    while (*choices && !names_match(word, *choices))
        choices++;
    return *choices;
}

/* Returns whether the file names the model. */
static bool read_lens_model(field_reader reader, stereo_lens *lens) {
    static const char *const pinhole[] = {
        "pinhole", "plumb_bob", "rational_polynomial", "radtan", "radial-tangential", "none", NULL};
    static const char *const fisheye[] = {"equidistant", "equi", "fisheye", "kannala_brandt", NULL};
    const field *flag = find_field(reader, "fisheye_model fisheye");
    if (flag)
        *lens = flag->numbers[0] != 0 || names_match(flag->word, "true") ? STEREO_LENS_FISHEYE
                                                                         : STEREO_LENS_PINHOLE;
    const field *models[] = {find_field(reader, "camera_model"),
                             find_field(reader, "distortion_model")};
    for (int i = 0; i < 2; i++) {
        if (!models[i])
            continue;
        const bool is_fisheye = is_one_of(models[i]->word, fisheye);
        *lens = is_fisheye ? STEREO_LENS_FISHEYE : STEREO_LENS_PINHOLE;
        if (!is_fisheye && !is_one_of(models[i]->word, pinhole))
            reject_field(reader, models[i],
                         "is '%s'; calibrate with a pinhole camera and radial-tangential, "
                         "rational or equidistant distortion",
                         models[i]->word);
    }
    return flag || models[0] || models[1];
}

/* `model` looks up the lens model, which may be given once for both cameras. */
static void read_lens(field_reader reader, field_reader model, const char *names,
                      const stereo_calibration_request *request, int camera,
                      calibration_file *result) {
    stereo_lens *lens = &result->values.lens[camera];
    *lens = request->fisheye ? STEREO_LENS_FISHEYE : STEREO_LENS_PINHOLE;
    const bool named = read_lens_model(reader, lens) || read_lens_model(model, lens);
    const field *found = require_numbers(reader, names);
    if (!found)
        return;
    const int count = found->count, most = *lens == STEREO_LENS_FISHEYE ? 4 : 12;
    /* Elsewhere a decimal comma shows in the count, but here several counts are right. */
    if (found->has_decimal_comma)
        reject_field(reader, found,
                     "seems to have decimal commas; write 0.28, not 0,28, or put a space after "
                     "each comma that parts two numbers");
    if (count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        reject_field(reader, found, "has %d values and needs 4, 5, 8, 12 or 14", count);
    for (int i = 0; i < MAX_FIELD_NUMBERS; i++) {
        if (i < most)
            result->values.distortion[camera][i] = found->numbers[i];
        else if (found->numbers[i] != 0)
            reject_field(reader, found, "has over %d coefficients; %s", most,
                         most == 4 ? "a fisheye lens has 4" : "calibrate without sensor tilt");
    }
    result->lens_unclear |= !named && count == 4 && found->numbers[0] != 0;
}

static void read_camera_matrix(field_reader reader, const char *names, double matrix[9]) {
    read_numbers(reader, names, 9, matrix);
    if (matrix[0] == 0)
        reject_field(reader, find_field(reader, names),
                     "has no focal length; calibrate the camera first");
    if (matrix[6] != 0 || matrix[7] != 0)
        reject_field(reader, find_field(reader, names),
                     "does not end in 0 0 1, so it seems transposed, as MATLAB writes it; write "
                     "it row by row: fx 0 cx, 0 fy cy, 0 0 1");
}

/* Reads a 4x4 matrix that takes X to rotation X + translation. */
static void read_pose(field_reader reader, const char *names, double rotation[9],
                      double translation[3]) {
    double pose[16] = {[15] = 1};
    read_numbers(reader, names, 16, pose);
    if (length3(vector3_of(pose + 12)) + fabs(pose[15] - 1) > 1e-6)
        reject_field(reader, find_field(reader, names), "must end in 0 0 0 1; write it row by row");
    for (int row = 0; row < 3; row++) {
        memcpy(rotation + 3 * row, pose + 4 * row, 3 * sizeof *pose);
        translation[row] = pose[4 * row + 3];
    }
}

/* A camera as Kalibr and EuRoC describe it. */
static void read_listed_camera(field_reader reader, const char *distortion_names,
                               const stereo_calibration_request *request, int camera,
                               calibration_file *result) {
    double listed[4] = {0};
    read_lens(reader, reader, distortion_names, request, camera, result);
    read_numbers(reader, "intrinsics", 4, listed);
    const double matrix[9] = {listed[0], 0, listed[2], 0, listed[1], listed[3], 0, 0, 1};
    memcpy(result->values.matrix[camera], matrix, sizeof matrix);
    read_size(reader, result);
}

/* ---- OpenCV ---- */

/* A matrix, or Rodrigues' vector: the axis, as long as the angle. */
static void read_rotation(field_reader reader, double rotation[9]) {
    const field *found = require_numbers(reader, ROTATION_NAMES);
    if (!found || found->count != 3) {
        read_numbers(reader, ROTATION_NAMES, 9, rotation);
        return;
    }
    const double angle = length3(vector3_of(found->numbers));
    const vector3 axis = scaled3(vector3_of(found->numbers), angle > 0 ? 1 / angle : 0);
    for (int row = 0; row < 3; row++) {
        const vector3 unit = {row == 0, row == 1, row == 2};
        const vector3 around =
            sum3(scaled3(unit, cos(angle)), scaled3(cross3(unit, axis), sin(angle)));
        vector3_store(sum3(around, scaled3(axis, dot3(axis, unit) * (1 - cos(angle)))),
                      rotation + 3 * row);
    }
}

static void read_opencv(field_reader reader, const stereo_calibration_request *request,
                        calibration_file *result) {
    stereo_calibration *values = &result->values;
    const field_reader cameras[] = {with_forms(reader, FIRST_FORMS),
                                    with_forms(reader, SECOND_FORMS)};
    int rectifying_keys = 0;
    for (int camera = 0; camera < 2; camera++) {
        read_camera_matrix(cameras[camera], MATRIX_NAMES, values->matrix[camera]);
        read_lens(cameras[camera], reader, DISTORTION_NAMES, request, camera, result);
        read_size(cameras[camera], result);
        rectifying_keys += (find_field(cameras[camera], RECTIFICATION_NAMES) != NULL) +
                           (find_field(cameras[camera], PROJECTION_NAMES) != NULL);
    }
    read_size(reader, result);
    const bool has_pose = find_field(reader, ROTATION_NAMES " " TRANSLATION_NAMES);
    if (rectifying_keys == 0 || (rectifying_keys < 4 && has_pose)) {
        read_rotation(reader, values->rotation);
        read_numbers(reader, TRANSLATION_NAMES, 3, values->translation);
        return;
    }
    for (int camera = 0; camera < 2; camera++) {
        read_numbers(cameras[camera], RECTIFICATION_NAMES, 9, values->rectification[camera]);
        read_numbers(cameras[camera], PROJECTION_NAMES, 12, values->projection[camera]);
    }
}

/* ---- ROS ---- */

static double projection_shift(const double projection[12]) {
    return fabs(projection[3]) + fabs(projection[7]);
}

/* 0 if the file lacks it. */
static int read_optional_side(field_reader reader, const char *names) {
    double number = 0;
    if (find_field(reader, names))
        read_numbers(reader, names, 1, &number);
    return to_side(number);
}

/* The matrices are for the whole sensor, of which the camera may deliver a region, binned. Images
 * of the sensor's size show that it does not. */
static void read_roi_and_binning(field_reader reader, const stereo_calibration_request *request,
                                 stereo_calibration *values) {
    if (reader.outcome->failed ||
        (values->width == request->width && values->height == request->height))
        return;
    stereo_rectangle regions[2];
    for (int camera = 0; camera < 2; camera++) {
        const field_reader roi = with_forms(in_file(reader, camera), "roi.*");
        regions[camera] = (stereo_rectangle){
            read_optional_side(roi, "width"), read_optional_side(roi, "height"),
            read_optional_side(roi, "x_offset"), read_optional_side(roi, "y_offset")};
    }
    const field_reader first = in_file(reader, 0);
    stereo_error cause;
    if (stereo_calibration_reduce(values, regions, read_optional_side(first, "binning_x"),
                                  read_optional_side(first, "binning_y"), &cause))
        reject_field(first, find_field(first, "camera_matrix K"),
                     "cannot take the files' roi and binning: %s", cause.message);
}

static void read_ros(field_reader reader, const stereo_calibration_request *request,
                     calibration_file *result) {
    stereo_calibration *values = &result->values;
    for (int camera = 0; camera < 2; camera++) {
        const field_reader file = in_file(reader, camera);
        read_camera_matrix(file, "camera_matrix K", values->matrix[camera]);
        read_lens(file, file, "distortion_coefficients D", request, camera, result);
        read_numbers(file, "rectification_matrix R", 9, values->rectification[camera]);
        read_numbers(file, "projection_matrix P", 12, values->projection[camera]);
        read_size(file, result);
    }
    read_roi_and_binning(reader, request, values);
    /* The first camera is the origin. */
    if (projection_shift(values->projection[0]) > projection_shift(values->projection[1]))
        stereo_calibration_reverse(values);
}

/* ---- Kalibr ---- */

static void read_kalibr(field_reader reader, const stereo_calibration_request *request,
                        calibration_file *result) {
    char form[24];
    result->info.first_camera = request->pick_cameras ? request->first_camera : 0;
    for (int camera = 0; camera < 2; camera++) {
        snprintf(form, sizeof form, "cam%d.*", result->info.first_camera + camera);
        read_listed_camera(with_forms(reader, form), "distortion_coeffs", request, camera, result);
    }
    read_pose(with_forms(reader, form), "T_cn_cnm1", result->values.rotation,
              result->values.translation);
}

/* ---- EuRoC ---- */

static void read_euroc(field_reader reader, const stereo_calibration_request *request,
                       calibration_file *result) {
    stereo_calibration *values = &result->values;
    double to_body[2][9], place[2][3];
    for (int camera = 0; camera < 2; camera++) {
        const field_reader file = in_file(reader, camera);
        read_listed_camera(file, "distortion_coefficients", request, camera, result);
        read_pose(file, "T_BS", to_body[camera], place[camera]);
    }
    for (int row = 0; row < 3; row++) {
        const vector3 axis = {to_body[1][row], to_body[1][3 + row], to_body[1][6 + row]};
        vector3_store(rotated_back(to_body[0], axis), values->rotation + 3 * row);
        values->translation[row] =
            dot3(axis, vector3_of(place[0])) - dot3(axis, vector3_of(place[1]));
    }
    /* Nothing in the files says which camera is first, so the left or upper one is. */
    values->either_order = values->translation[0] + values->translation[1] > 0;
    if (values->either_order)
        stereo_calibration_reverse(values);
}

/* ---- Middlebury ---- */

static void read_middlebury(field_reader reader, const stereo_calibration_request *request,
                            calibration_file *result) {
    (void)request;
    double(*projection)[12] = result->values.projection;
    for (int camera = 0; camera < 2; camera++) {
        double matrix[9] = {0};
        read_camera_matrix(reader, camera ? "cam1" : "cam0", matrix);
        for (int i = 0; i < 9; i++)
            projection[camera][i + i / 3] = matrix[i];
    }
    double baseline = 0, offset = projection[1][2] - projection[0][2];
    read_numbers(reader, "baseline", 1, &baseline);
    if (find_field(reader, "doffs"))
        read_numbers(reader, "doffs", 1, &offset);
    projection[1][2] = projection[0][2] + offset;
    projection[1][3] = -baseline * projection[1][0];
    read_size(reader, result);
}

/* ---- KITTI ---- */

/* 2 if the images have this size, 1 if they may be scaled from it, and otherwise 0. */
static int size_fit(const stereo_calibration_request *request, const field *size) {
    if (!size)
        return 0;
    stereo_calibration trial = {.size = sizeof trial,
                                .width = to_side(size->numbers[0]),
                                .height = to_side(size->numbers[1])};
    if (trial.width == request->width && trial.height == request->height)
        return 2;
    return stereo_calibration_resize(&trial, request->width, request->height, NULL) == STEREO_OK;
}

static void read_kitti_camera(field_reader reader, const stereo_calibration_request *request,
                              int camera, calibration_file *result) {
    stereo_calibration *values = &result->values;
    read_numbers(reader, "P_rect P", 12, values->projection[camera]);
    const field *raw_size = find_field(reader, "S");
    if (size_fit(request, raw_size) <= size_fit(request, find_field(reader, "S_rect"))) {
        read_size(reader, result);
        return;
    }
    result->has_size = true;
    values->width = to_side(raw_size->numbers[0]);
    values->height = to_side(raw_size->numbers[1]);
    read_camera_matrix(reader, "K", values->matrix[camera]);
    read_lens(reader, reader, "D", request, camera, result);
    read_numbers(reader, "R_rect", 9, values->rectification[camera]);
}

static void read_kitti(field_reader reader, const stereo_calibration_request *request,
                       calibration_file *result) {
    const int usual = find_field(reader, "P_rect_02 P_rect_03 P2 P3") ? 2 : 0; /* the colour pair */
    result->info.first_camera = request->pick_cameras ? request->first_camera : usual;
    for (int camera = 0; camera < 2; camera++) {
        char forms[32];
        const int number = result->info.first_camera + camera;
        snprintf(forms, sizeof forms, "*_%02d *%d", number, number);
        read_kitti_camera(with_forms(reader, forms), request, camera, result);
    }
}

/* The more particular keys come first. */
static const dialect DIALECTS[] = {
    {"Middlebury", "*", "cam0 cam1 doffs", false, 0.001, read_middlebury},
    {"Kalibr", "cam0.* cam1.*", "intrinsics camera_model", false, 1, read_kalibr},
    {"KITTI", "*", "P_rect_00 P_rect_02 P_rect_03 P0 P3", false, 1, read_kitti},
    {"OpenCV", FIRST_FORMS " " SECOND_FORMS, MATRIX_NAMES " " PROJECTION_NAMES, false, 0,
     read_opencv},
    {"EuRoC", "*", "T_BS intrinsics", true, 1, read_euroc},
    {"ROS", "*", "camera_matrix projection_matrix K P", true, 0, read_ros},
    {"OpenCV", "*", ROTATION_NAMES " " TRANSLATION_NAMES, false, 0, read_opencv},
};

const dialect *dialect_of(field_reader file) {
    for (size_t i = 0; i < COUNT_OF(DIALECTS); i++)
        if (find_field(with_forms(file, DIALECTS[i].forms), DIALECTS[i].signature_keys))
            return &DIALECTS[i];
    return NULL;
}
