/* The files of visual odometry and its calibration tools. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/integer.h"
#include "io/calibration/containers/containers.h"
#include "io/calibration/dialects/parts.h"
#include "io/path.h"

/* A lens whose parameters each have a key. */
typedef struct keyed_lens {
    const char *names; /* of the model */
    const char *intrinsics, *coefficients;
    stereo_lens lens;
    int required; /* of the coefficients */
} keyed_lens;

/* `models` ends with NULL names. Without a `model`, it is the first of them. */
static void read_keyed_camera(field_reader reader, const field *model, const keyed_lens *models,
                              int camera, stereo_calibration *values) {
    const keyed_lens *kind = models;
    while (model && kind->names && !word_is_one_of(model, kind->names))
        kind++;
    if (!kind->names) {
        reject_field(reader, model,
                     "is '%s', a lens model that is not supported; calibrate with %s or %s",
                     model->word, models[0].names, models[1].names);
        return;
    }
    values->lens[camera] = kind->lens;
    read_intrinsics(reader, kind->intrinsics, values->matrix[camera]);
    read_each(reader, kind->coefficients, kind->required, values->distortion[camera]);
}

/* ---- Kalibr ---- */

void read_kalibr(field_reader reader, const stereo_calibration_request *request,
                 calibration_file *result) {
    char form[24];
    result->info.first_camera = request->pick_cameras ? request->first_camera : 0;
    for (int camera = 0; camera < 2; camera++) {
        snprintf(form, sizeof form, "cam%d.*", result->info.first_camera + camera);
        read_listed_camera(with_forms(reader, form), "distortion_coeffs", request, camera, result);
    }
    take_pose(read_pose(with_forms(reader, form), "T_cn_cnm1"), &result->values);
}

/* ---- Basalt ---- */

static const keyed_lens BASALT_LENSES[] = {
    {"ds", "fx fy cx cy", "xi alpha", STEREO_LENS_DOUBLE_SPHERE, 2},
    {"kb4", "fx fy cx cy", "k1 k2 k3 k4", STEREO_LENS_FISHEYE, 4},
    {"eucm", "fx fy cx cy", "alpha beta", STEREO_LENS_EXTENDED_UNIFIED, 2},
    {"ucm", "fx fy cx cy", "xi alpha", STEREO_LENS_DOUBLE_SPHERE, 0}, /* one sphere: xi is 0 */
    {"pinhole", "fx fy cx cy", "", STEREO_LENS_PINHOLE, 0},
    {"pinhole-radtan8", "fx fy cx cy", "k1 k2 p1 p2 k3 k4 k5 k6", STEREO_LENS_PINHOLE, 8},
    {0}};

void read_basalt(field_reader reader, const stereo_calibration_request *request,
                 calibration_file *result) {
    result->info.first_camera = request->pick_cameras ? request->first_camera : 0;
    const field *sizes = require_numbers(reader, "resolution");
    pose to_imu[2];
    for (int camera = 0; camera < 2; camera++) {
        const int number = result->info.first_camera + camera;
        const field_reader own = in_element(reader, number);
        read_keyed_camera(with_forms(own, "intrinsics.intrinsics.*"),
                          require_field(own, "intrinsics.camera_type"), BASALT_LENSES, camera,
                          &result->values);
        double quaternion[4];
        read_each(with_forms(own, "T_imu_cam.*"), "px py pz", 3, to_imu[camera].translation);
        read_each(with_forms(own, "T_imu_cam.*"), "qx qy qz qw", 4, quaternion);
        rotation_from_quaternion(quaternion, to_imu[camera].rotation);
        if (sizes && 2 * number + 1 < min_int(sizes->count, MAX_FIELD_NUMBERS))
            take_size(reader, sizes, sizes->numbers[2 * number], sizes->numbers[2 * number + 1],
                      result);
    }
    take_body_poses(to_imu, &result->values);
}

/* ---- ORB-SLAM ---- */

#define ORB_POSE_NAMES "Stereo.T_c1_c2 Tlr"

static const keyed_lens ORB_LENSES[] = {
    {"PinHole", "fx fy cx cy", "k1 k2 p1 p2 k3", STEREO_LENS_PINHOLE, 0},
    {"KannalaBrandt8", "fx fy cx cy", "k1 k2 k3 k4", STEREO_LENS_FISHEYE, 4},
    {0}};

static void read_orb_rectified(field_reader reader, field_reader camera,
                               stereo_calibration *values) {
    double matrix[9];
    read_intrinsics(camera, "fx fy cx cy", matrix);
    if (read_number_or(camera, "k1", 0) != 0)
        reject_field(reader, find_field(camera, "k1"),
                     "is not 0, and there is no second camera, so these settings are not for a "
                     "stereo pair; give those with LEFT.K and RIGHT.K, or with Stereo.T_c1_c2");
    const double baseline = find_field(reader, "Stereo.b")
                                ? read_number(reader, "Stereo.b")
                                : read_number(reader, "Camera.bf") / matrix[0];
    take_rectified_pair(matrix, baseline, values);
}

void read_orb_slam(field_reader reader, const stereo_calibration_request *request,
                   calibration_file *result) {
    (void)request;
    const field_reader cameras[] = {with_forms(reader, "Camera1.* Camera.*"),
                                    with_forms(reader, "Camera2.*")};
    const field *model = find_field(reader, "Camera.type");
    read_size(with_forms(reader, "Camera.*"), result);
    if ((model && word_is_one_of(model, "Rectified")) ||
        !find_field(reader, "Camera2.fx " ORB_POSE_NAMES)) {
        read_orb_rectified(reader, cameras[0], &result->values);
        return;
    }
    for (int camera = 0; camera < 2; camera++)
        read_keyed_camera(cameras[camera], model, ORB_LENSES, camera, &result->values);
    take_pose(pose_inverse(read_pose(reader, ORB_POSE_NAMES)), &result->values);
}

/* ---- VINS-Fusion ---- */

static const keyed_lens VINS_LENSES[] = {
    {"PINHOLE", "fx fy cx cy", "k1 k2 p1 p2 k3", STEREO_LENS_PINHOLE, 4},
    {"KANNALA_BRANDT", "mu mv u0 v0", "k2 k3 k4 k5", STEREO_LENS_FISHEYE, 4},
    {"PINHOLE_FULL", "fx fy cx cy", "k1 k2 p1 p2 k3 k4 k5 k6", STEREO_LENS_PINHOLE, 8},
    {0}};

/* `name` holds the name of the camera's file, which lies beside its own. */
static void read_vins_camera(field_reader reader, const field *name, int camera,
                             calibration_file *result) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", *name->text == '/' ? 0 : folder_length(name->path),
             name->path, name->text);
    field_list file;
    stereo_error cause;
    if (fields_read(path, &file, &cause)) {
        reject_field(reader, name, "names a camera's file: %s", cause.message);
    } else {
        const field_reader own = {&file, 1, "*", NO_ELEMENT, reader.outcome};
        read_keyed_camera(with_forms(own, "projection_parameters.* distortion_parameters.*"),
                          find_field(own, "model_type"), VINS_LENSES, camera, &result->values);
        read_size(own, result);
    }
    free(file.items);
}

void read_vins(field_reader reader, const stereo_calibration_request *request,
               calibration_file *result) {
    (void)request;
    pose to_body[2];
    for (int camera = 0; camera < 2; camera++) {
        const field *name = require_field(reader, camera ? "cam1_calib" : "cam0_calib");
        if (name)
            read_vins_camera(reader, name, camera, result);
        to_body[camera] = read_pose(reader, camera ? "body_T_cam1" : "body_T_cam0");
    }
    take_body_poses(to_body, &result->values);
}
