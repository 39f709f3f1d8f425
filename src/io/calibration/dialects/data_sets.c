/* The calibrations of public data sets. */
#include <stdio.h>

#include "io/calibration/dialects/parts.h"

enum {
    CITYSCAPES_WIDTH = 2048,
    CITYSCAPES_HEIGHT = 1024
};

void read_euroc(field_reader reader, const stereo_calibration_request *request,
                calibration_file *result) {
    stereo_calibration *values = &result->values;
    pose to_body[2];
    for (int camera = 0; camera < 2; camera++) {
        const field_reader file = in_file(reader, camera);
        read_listed_camera(file, "distortion_coefficients", request, camera, result);
        to_body[camera] = read_pose(file, "T_BS");
    }
    take_body_poses(to_body, values);
    /* Nothing in the files says which camera is first, so the left or upper one is. */
    values->either_order = values->translation[0] + values->translation[1] > 0;
    if (values->either_order)
        stereo_calibration_reverse(values);
}

void read_middlebury(field_reader reader, const stereo_calibration_request *request,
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

/* The rest of `extrinsic` places the rig on the car. */
void read_cityscapes(field_reader reader, const stereo_calibration_request *request,
                     calibration_file *result) {
    (void)request;
    double matrix[9];
    read_intrinsics(with_forms(reader, "intrinsic.*"), "fx fy u0 v0", matrix);
    take_rectified_pair(matrix, read_number(reader, "extrinsic.baseline"), &result->values);
    take_size_if_centred(CITYSCAPES_WIDTH, CITYSCAPES_HEIGHT, result);
}

static int stated_size_fit(const stereo_calibration_request *request, const field *size) {
    return size ? size_fit(request, size->numbers[0], size->numbers[1]) : 0;
}

static void read_kitti_camera(field_reader reader, const stereo_calibration_request *request,
                              int camera, calibration_file *result) {
    stereo_calibration *values = &result->values;
    read_numbers(reader, "P_rect P", 12, values->projection[camera]);
    const field *raw_size = find_field(reader, "S");
    if (stated_size_fit(request, raw_size) <=
        stated_size_fit(request, find_field(reader, "S_rect"))) {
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

void read_kitti(field_reader reader, const stereo_calibration_request *request,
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
