#include "geometry/calibration.h"

#include <stdbool.h>
#include <string.h>

#include "core/error.h"
#include "geometry/vector3.h"

#define ROTATION_TOLERANCE 0.01 /* people round what they copy */
#define LARGEST_VALUE 1e12
#define REFUSE(error, ...) FAIL(error, STEREO_ERROR_ARGUMENT, __VA_ARGS__)

/* Places in a camera matrix, and in a projection matrix. */
enum {
    K_FX = 0,
    K_CX = 2,
    K_FY = 4,
    K_CY = 5
};
enum {
    P_FX = 0,
    P_CX = 2,
    P_TX = 3,
    P_FY = 5,
    P_CY = 6,
    P_TY = 7,
    P_ONE = 10
};

static bool all_within(const double *values, int count, double limit) {
    for (int i = 0; i < count; i++)
        if (!(fabs(values[i]) <= limit))
            return false;
    return true;
}

static bool is_rotation(const double matrix[9]) {
    const vector3 x = vector3_of(matrix), y = vector3_of(matrix + 3), z = vector3_of(matrix + 6);
    const double errors[] = {length3(x) - 1, length3(y) - 1, dot3(x, y),
                             length3(sum3(cross3(y, x), z))};
    return all_within(errors, 4, ROTATION_TOLERANCE);
}

/* Whether the left 3x3 of a matrix with this many columns is [fx s cx; 0 fy cy; 0 0 1]. */
static bool is_camera_matrix(const double *matrix, int columns) {
    const double *second = matrix + columns, *third = second + columns;
    const double zeros[] = {second[0], third[0], third[1], third[2] - 1};
    return all_within(matrix, 3 * columns, LARGEST_VALUE) && all_within(zeros, 4, 1e-6) &&
           matrix[0] >= 1 && second[1] >= 1;
}

static stereo_status check_camera_matrix(const char *name, int camera, const double *matrix,
                                         int columns, stereo_error *error) {
    if (is_camera_matrix(matrix, columns))
        return STEREO_OK;
    return REFUSE(error,
                  "the %s camera's %s does not start [fx 0 cx; 0 fy cy; 0 0 1] with focal lengths "
                  "in pixels; it is transposed, or the camera is not calibrated",
                  camera ? "second" : "first", name);
}

static stereo_status check_lens(const stereo_calibration *given, int camera, stereo_error *error) {
    const stereo_lens model = given->lens[camera];
    const double *k = given->distortion[camera];
    if ((unsigned)model > STEREO_LENS_EXTENDED_UNIFIED)
        return REFUSE(error, "there is no lens model %d", (int)model);
    if (model == STEREO_LENS_DOUBLE_SPHERE && (k[0] <= -1 || k[1] < 0 || k[1] > 1))
        return REFUSE(error,
                      "a double-sphere lens needs xi over -1 and alpha from 0 to 1, not %g and %g; "
                      "calibrate again",
                      k[0], k[1]);
    if (model == STEREO_LENS_EXTENDED_UNIFIED && (k[0] < 0 || k[0] > 1 || k[1] <= 0))
        return REFUSE(error,
                      "an extended unified lens needs alpha from 0 to 1 and beta over 0, not %g "
                      "and %g; calibrate again",
                      k[0], k[1]);
    if (!all_within(given->distortion[camera], 12, LARGEST_VALUE))
        return REFUSE(error, "a distortion coefficient is not finite; calibrate again");
    return check_camera_matrix("matrix", camera, given->matrix[camera], 3, error);
}

/* Turns both cameras to face their mean direction, at right angles to the baseline, which makes the
 * epipolar lines parallel. */
static void choose_rotations(stereo_calibration *rig, vector3 along, bool vertical) {
    const vector3 ahead = {0, 0, 1};
    const vector3 across = unit3(cross3(sum3(ahead, rotated_back(rig->rotation, ahead)), along));
    const vector3 x = vertical ? scaled3(across, -1) : along, y = vertical ? along : across;
    const vector3 axes[] = {x, y, cross3(x, y)};
    for (int row = 0; row < 3; row++) {
        vector3_store(axes[row], rig->rectification[0] + 3 * row);
        vector3_store(rotated(rig->rotation, axes[row]), rig->rectification[1] + 3 * row);
    }
}

/* One camera for both views. It keeps the resolution at the principal point and, on average, that
 * point's place in the image. */
static void choose_projections(stereo_calibration *rig) {
    double *shared = rig->projection[0];
    for (int camera = 0; camera < 2; camera++) {
        shared[P_FX] += rig->matrix[camera][K_FX] * lens_magnification(rig, camera) / 2;
        shared[P_FY] += rig->matrix[camera][K_FY] * lens_magnification(rig, camera) / 2;
    }
    shared[P_ONE] = 1;
    for (int camera = 0; camera < 2; camera++) {
        const vector3 axis = rotated(rig->rectification[camera], (vector3){0, 0, 1});
        shared[P_CX] += (rig->matrix[camera][K_CX] - shared[P_FX] * axis.x / axis.z) / 2;
        shared[P_CY] += (rig->matrix[camera][K_CY] - shared[P_FY] * axis.y / axis.z) / 2;
    }
    memcpy(rig->projection[1], shared, sizeof rig->projection[1]);
}

static stereo_status rectify_from_pose(stereo_calibration *rig, stereo_error *error) {
    if (!is_rotation(rig->rotation))
        return REFUSE(error, "the rotation between the cameras is not a rotation matrix; check "
                             "its nine values");
    const vector3 second = scaled3(rotated_back(rig->rotation, vector3_of(rig->translation)), -1);
    const bool vertical = fabs(second.y) > fabs(second.x);
    const double aside = vertical ? second.y : second.x;
    if (!all_within(rig->translation, 3, LARGEST_VALUE) || fabs(aside) <= fabs(second.z) ||
        rig->rotation[8] <= 0)
        return REFUSE(error,
                      "the second camera is at (%g, %g, %g) from the first; the two must be "
                      "side by side or one above the other, and look the same way",
                      second.x, second.y, second.z);
    const double baseline = copysign(length3(second), aside);
    choose_rotations(rig, scaled3(second, 1 / baseline), vertical);
    choose_projections(rig);
    double *projection = rig->projection[1];
    projection[vertical ? P_TY : P_TX] = -baseline * projection[vertical ? P_FY : P_FX];
    return STEREO_OK;
}

/* For rectified images: no distortion, no rotation, and the projections as camera matrices. */
static void adopt_projections(stereo_calibration *rig) {
    memset(rig->distortion, 0, sizeof rig->distortion);
    for (int camera = 0; camera < 2; camera++) {
        rig->lens[camera] = STEREO_LENS_PINHOLE;
        for (int i = 0; i < 9; i++) {
            rig->matrix[camera][i] = rig->projection[camera][i + i / 3];
            rig->rectification[camera][i] = i % 4 == 0;
        }
    }
}

static stereo_status describe_pair(const stereo_calibration *rig, stereo_rig_info *info,
                                   stereo_error *error) {
    const double *first = rig->projection[0], *second = rig->projection[1];
    const double x = (first[P_TX] - second[P_TX]) / first[P_FX];
    const double y = (first[P_TY] - second[P_TY]) / first[P_FY];
    info->vertical = fabs(y) > fabs(x);
    const double baseline = info->vertical ? y : x;
    if (baseline == 0)
        return REFUSE(error,
                      "the baseline in the projection matrices is 0; calibrate the cameras "
                      "as a pair, not one by one, or give the baseline if they are rectified");
    const int along = info->vertical ? P_CY : P_CX, across = info->vertical ? P_CX : P_CY;
    const double mismatches[] = {first[P_FX] - second[P_FX], first[P_FY] - second[P_FY],
                                 first[across] - second[across]};
    if (!all_within(mismatches, 3, 0.5))
        return REFUSE(error, "the projection matrices differ in focal length or across the "
                             "baseline, so they are not a rectified pair; take both from one "
                             "calibration");
    info->camera = baseline < 0;
    const double *own = rig->projection[info->camera], *other = rig->projection[!info->camera];
    info->focal_x = own[P_FX];
    info->focal_y = own[P_FY];
    info->centre_x = own[P_CX];
    info->centre_y = own[P_CY];
    memcpy(info->rotation, rig->rectification[info->camera], sizeof info->rotation);
    for (int i = 0; i < 12; i++) /* points are in this camera's own frame, so nothing shifts them */
        info->projection[i] = i % 4 == 3 ? 0 : own[i];
    info->baseline = fabs(baseline);
    info->disparity_offset = other[along] - own[along];
    return STEREO_OK;
}

stereo_status complete_calibration(stereo_calibration *rig, stereo_rig_info *info,
                                   stereo_error *error) {
    const bool raw = !all_within(rig->matrix[0], 9, 0) || !all_within(rig->matrix[1], 9, 0);
    const bool has_projections =
        !all_within(rig->projection[0], 12, 0) || !all_within(rig->projection[1], 12, 0);
    if (!raw)
        adopt_projections(rig);
    else if (check_lens(rig, 0, error) || check_lens(rig, 1, error) ||
             (!has_projections && rectify_from_pose(rig, error)))
        return STEREO_ERROR_ARGUMENT;
    for (int camera = 0; camera < 2; camera++) {
        if (check_camera_matrix("projection", camera, rig->projection[camera], 4, error))
            return STEREO_ERROR_ARGUMENT;
        if (has_projections && !is_rotation(rig->rectification[camera]))
            return REFUSE(error,
                          "the %s camera's rectification is not a rotation matrix; check its nine "
                          "values",
                          camera ? "second" : "first");
    }
    /* Simulators leave the baseline out. */
    double *first = rig->projection[0], *second = rig->projection[1];
    if (first[P_TX] == second[P_TX] && first[P_TY] == second[P_TY])
        second[P_TX] -= rig->baseline * second[P_FX];
    return describe_pair(rig, info, error);
}

void zoom_camera(double *matrix, int columns, image_point fixed, image_point scale) {
    double *second = matrix + columns;
    for (int i = 0; i < columns; i++) {
        matrix[i] *= scale.x;
        second[i] *= scale.y;
    }
    matrix[2] += fixed.x * (1 - scale.x);
    second[2] += fixed.y * (1 - scale.y);
}

static bool all_equal(const double *a, const double *b, int count) {
    for (int i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static bool cameras_are_equal(const stereo_calibration *a, const stereo_calibration *b, int i) {
    return a->lens[i] == b->lens[i] && all_equal(a->matrix[i], b->matrix[i], 9) &&
           all_equal(a->distortion[i], b->distortion[i], 12) &&
           all_equal(a->rectification[i], b->rectification[i], 9) &&
           all_equal(a->projection[i], b->projection[i], 12);
}

bool calibrations_are_equal(const stereo_calibration *a, const stereo_calibration *b) {
    return a->width == b->width && a->height == b->height && cameras_are_equal(a, b, 0) &&
           cameras_are_equal(a, b, 1) && all_equal(a->rotation, b->rotation, 9) &&
           all_equal(a->translation, b->translation, 3) && a->either_order == b->either_order &&
           a->baseline == b->baseline;
}
