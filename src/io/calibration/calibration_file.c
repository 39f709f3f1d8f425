/* stereo_calibration_load: reads a rig's files into fields, and hands those to their dialect. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "io/arguments.h"
#include "io/calibration/containers/containers.h"
#include "io/calibration/dialects/dialects.h"
#include "io/log.h"

#define MAX_OFF_CENTRE 0.15 /* of the image's side, for a principal point without a warning */

enum {
    MAX_CAMERA_NUMBER = 999
};

static stereo_status interpret(const stereo_calibration_request *request, field_list *files,
                               calibration_file *result, stereo_error *error) {
    const dialect *kind = recognise_dialect(files, request->path_count, error);
    if (!kind)
        return STEREO_ERROR_READ;
    *result = (calibration_file){.values = {.size = sizeof result->values,
                                            .width = request->width,
                                            .height = request->height},
                                 .info = {.format = kind->name, .first_camera = -1},
                                 .metres_per_unit = kind->metres_per_unit};
    read_outcome outcome = {.error = error};
    kind->read((field_reader){files, request->path_count, "*", NO_ELEMENT, &outcome}, request,
               result);
    if (outcome.failed)
        return STEREO_ERROR_READ;
    const double unit =
        request->metres_per_unit > 0 ? request->metres_per_unit : result->metres_per_unit;
    result->info.has_unit = unit > 0;
    if (result->info.has_unit)
        stereo_calibration_scale(&result->values, unit);
    return STEREO_OK;
}

/* The files' numbers and keys are those of the C locale, which this thread takes meanwhile. */
static stereo_status read_files(const stereo_calibration_request *request, calibration_file *result,
                                stereo_error *error) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return out_of_memory(error);
    const locale_t callers = uselocale(plain);
    field_list *files = calloc((size_t)request->path_count, sizeof *files);
    stereo_status status = files ? STEREO_OK : out_of_memory(error);
    for (int i = 0; !status && i < request->path_count; i++)
        status = fields_read(request->paths[i], &files[i], error);
    if (!status)
        status = interpret(request, files, result, error);
    for (int i = 0; files && i < request->path_count; i++)
        free(files[i].items);
    free(files);
    uselocale(callers);
    freelocale(plain);
    return status;
}

/* A processor scales the calibration to the images, which therefore need only have its shape. */
static stereo_status check_shape(stereo_calibration values,
                                 const stereo_calibration_request *request, stereo_error *error) {
    const int width = request->width, height = request->height;
    if (stereo_calibration_resize(&values, width, height, NULL) == STEREO_OK)
        return STEREO_OK;
    stereo_calibration half = values;
    return FAIL(error, STEREO_ERROR_SIZE,
                "%s says that the calibration is for %dx%d images, but these are %dx%d, which is "
                "another shape; %s",
                request->paths[0], values.width, values.height, width, height,
                stereo_calibration_resize(&half, width / 2, height, NULL) == STEREO_OK
                    ? "if each holds both views, use --side-by-side"
                    : "capture at that size, or calibrate at this one");
}

/* Where the files state no size, the principal point hints at it. */
static stereo_status check_principal_point(const stereo_calibration *values, const char *path,
                                           const stereo_log *log, stereo_error *error) {
    const bool raw = values->matrix[0][0] != 0;
    const double x = raw ? values->matrix[0][2] : values->projection[0][2];
    const double y = raw ? values->matrix[0][5] : values->projection[0][6];
    const double off = fmax(fabs(x / values->width - 0.5), fabs(y / values->height - 0.5));
    if (off <= MAX_OFF_CENTRE)
        return STEREO_OK;
    if (x < 1 || y < 1)
        return FAIL(error, STEREO_ERROR_READ,
                    "the calibration in %s has its principal point at %.0f, %.0f, not near the "
                    "middle of any image; give it in pixels, and write matrices row by row",
                    path, x, y);
    stereo_error doubt;
    describe_failure(
        &doubt,
        "the calibration in %s states no size, but its principal point suggests images "
        "of about %.0fx%.0f, and these are %dx%d; capture at the size that you "
        "calibrated at, or add that size as image_width and image_height",
        path, 2 * x, 2 * y, values->width, values->height);
    if (off >= 0.5) /* outside the image */
        return FAIL(error, STEREO_ERROR_SIZE, "%s", doubt.message);
    log_warning(log, "%s", doubt.message);
    return STEREO_OK;
}

static stereo_status accept_request(const stereo_calibration_request *given,
                                    stereo_calibration_request *request, stereo_error *error) {
    if (accept_struct("stereo_calibration_request", given, request, sizeof *request, error) ||
        check_range("width", request->width, 1, STEREO_MAX_SIDE, error) ||
        check_range("height", request->height, 1, STEREO_MAX_SIDE, error) ||
        (request->pick_cameras &&
         check_range("first_camera", request->first_camera, 0, MAX_CAMERA_NUMBER, error)))
        return STEREO_ERROR_ARGUMENT;
    if (!request->paths || request->path_count < 1)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the request names no file; give at least one");
    return STEREO_OK;
}

stereo_status stereo_calibration_load(const stereo_calibration_request *request,
                                      const stereo_log *log, stereo_calibration *calibration,
                                      stereo_calibration_info *info, stereo_error *error) {
    stereo_calibration_request wanted;
    if (accept_request(request, &wanted, error) ||
        check_struct("stereo_calibration", calibration, error) ||
        (info && check_struct("stereo_calibration_info", info, error)))
        return STEREO_ERROR_ARGUMENT;
    calibration_file found;
    stereo_status status = read_files(&wanted, &found, error);
    if (!status)
        status = found.has_size ? check_shape(found.values, &wanted, error)
                                : check_principal_point(&found.values, wanted.paths[0], log, error);
    if (status)
        return status;
    if (found.lens_unclear)
        log_warning(log,
                    "the calibration has four distortion coefficients and names no lens model, "
                    "so they are taken as k1 k2 p1 p2; if they come from cv::fisheye, add "
                    "--fisheye");
    return_struct(&found.values, sizeof found.values, calibration);
    if (info)
        return_struct(&found.info, sizeof found.info, info);
    return STEREO_OK;
}
