/* The functions of stereo/geometry.h that change a calibration. */
#include <stdlib.h>

#include "core/rectangle.h"
#include "core/sized_struct.h"
#include "geometry/calibration.h"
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

/* The images become a region of the old ones, from `corner`, enlarged by `scale`. */
static void resample(double *matrix, int columns, image_point corner, image_point scale) {
    const image_point fixed = {-0.5, -0.5}; /* the outer corner of the first pixel */
    if (matrix[0] == 0)
        return;
    matrix[2] -= corner.x;
    matrix[columns + 2] -= corner.y;
    zoom_camera(matrix, columns, fixed, scale);
}

static void resample_cameras(stereo_calibration *calibration, const stereo_rectangle regions[2],
                             image_point scale) {
    for (int camera = 0; camera < 2; camera++) {
        /* Raw images share one rectified view, whatever their own regions are. */
        const stereo_rectangle own = regions[camera];
        const stereo_rectangle view = calibration->matrix[0][0] != 0 ? regions[0] : own;
        resample(calibration->matrix[camera], 3, (image_point){own.x, own.y}, scale);
        resample(calibration->projection[camera], 4, (image_point){view.x, view.y}, scale);
    }
}

/* Whether one factor gives both sides, but for rounding. A single side that changes is a crop. */
static bool is_scaled(extent from, extent to) {
    const int64_t skew = (int64_t)to.width * from.height - (int64_t)to.height * from.width;
    return llabs(skew) < max_int(from.width, from.height) && to.width != from.width &&
           to.height != from.height && min_int(from.width, from.height) > 0 &&
           min_int(to.width, to.height) > 0;
}

stereo_status stereo_calibration_resize(stereo_calibration *calibration, int width, int height,
                                        stereo_error *error) {
    if (check_struct("stereo_calibration", calibration, error))
        return STEREO_ERROR_ARGUMENT;
    const extent from = {calibration->width, calibration->height};
    if (from.width == width && from.height == height)
        return STEREO_OK;
    if (!is_scaled(from, (extent){width, height}))
        return FAIL(error, STEREO_ERROR_SIZE,
                    "the calibration is for %dx%d images, and these are %dx%d, which is another "
                    "shape; capture at the size that you calibrated at, or scale the whole image",
                    from.width, from.height, width, height);
    resample_cameras(calibration, (stereo_rectangle[2]){{0}},
                     (image_point){(double)width / from.width, (double)height / from.height});
    calibration->width = width;
    calibration->height = height;
    return STEREO_OK;
}

stereo_status stereo_calibration_reduce(stereo_calibration *calibration,
                                        const stereo_rectangle *regions, int binning_x,
                                        int binning_y, stereo_error *error) {
    if (check_struct("stereo_calibration", calibration, error))
        return STEREO_ERROR_ARGUMENT;
    const extent size = {calibration->width, calibration->height};
    stereo_rectangle parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = rectangle_or_whole(regions ? regions[i] : (stereo_rectangle){0}, size);
        if (!rectangle_fits(parts[i], size) || parts[i].width != parts[0].width ||
            parts[i].height != parts[0].height)
            return FAIL(error, STEREO_ERROR_ARGUMENT,
                        "the region " RECTANGLE_FORMAT " must lie within the calibration's %dx%d "
                        "pixels, and be of one size for both cameras",
                        RECTANGLE_VALUES(parts[i]), size.width, size.height);
    }
    if (check_range("binning_x", binning_x, 0, parts[0].width, error) ||
        check_range("binning_y", binning_y, 0, parts[0].height, error))
        return STEREO_ERROR_ARGUMENT;
    const extent bin = {max_int(binning_x, 1), max_int(binning_y, 1)};
    resample_cameras(calibration, parts, (image_point){1.0 / bin.width, 1.0 / bin.height});
    calibration->width = parts[0].width / bin.width;
    calibration->height = parts[0].height / bin.height;
    return STEREO_OK;
}
