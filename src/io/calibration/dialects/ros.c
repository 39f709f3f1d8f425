/* ROS's camera_info, a file for each camera. */
#include "io/calibration/dialects/opencv_names.h"
#include "io/calibration/dialects/parts.h"

/* 0 if the file lacks it. */
static int read_optional_side(field_reader reader, const char *names) {
    return to_side(read_number_or(reader, names, 0));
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
        reject_field(first, find_field(first, "camera_matrix K " MATRIX_NAMES),
                     "cannot take the files' roi and binning: %s", cause.message);
}

void read_ros(field_reader reader, const stereo_calibration_request *request,
              calibration_file *result) {
    stereo_calibration *values = &result->values;
    for (int camera = 0; camera < 2; camera++) {
        const field_reader file = in_file(reader, camera);
        read_camera_matrix(file, "camera_matrix K " MATRIX_NAMES, values->matrix[camera]);
        read_lens(file, file, "distortion_coefficients " DISTORTION_NAMES, request, camera, result);
        read_numbers(file, "rectification_matrix R rectification", 9,
                     values->rectification[camera]);
        read_numbers(file, "projection_matrix P projection", 12, values->projection[camera]);
        read_size(file, result);
    }
    read_roi_and_binning(reader, request, values);
    /* The first camera is the origin. */
    if (projection_shift(values->projection[0]) > projection_shift(values->projection[1]))
        stereo_calibration_reverse(values);
}
