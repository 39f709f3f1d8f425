/* The functions of stereo/geometry.h. */
#include "api/geometry.h"

#include <math.h>
#include <stdlib.h>

#include "api/arguments.h"
#include "core/backend.h"
#include "core/error.h"
#include "cpu/rig.h"
#include "geometry/reproject.h"

#define SHORTEST_FOCAL 0.125 /* of the longer side: a view of over 150 degrees */

/* The size of the raw images, in the form that the checks of arguments take. */
static stereo_config shape_of(int width, int height) {
    return (stereo_config){.size = sizeof(stereo_config), .width = width, .height = height};
}

stereo_status stereo_calibration_from_focal(stereo_calibration *calibration, int width, int height,
                                            double focal, double baseline, stereo_error *error) {
    if (check_struct("stereo_calibration", calibration, error))
        return STEREO_ERROR_ARGUMENT;
    if (!(baseline > 0))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the baseline must be a positive length");
    if (!(focal >= SHORTEST_FOCAL * fmax(width, height)))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "the focal length is too short for %dx%d images; give it in pixels: the lens's "
                    "millimetres x %d / the sensor's width in millimetres",
                    width, height, width);
    const double f = focal, x = (width - 1) / 2.0, y = (height - 1) / 2.0;
    const stereo_calibration full = {
        .width = width,
        .height = height,
        .projection = {{f, 0, x, 0, 0, f, y, 0, 0, 0, 1, 0},
                       {f, 0, x, -f * baseline, 0, f, y, 0, 0, 0, 1, 0}}};
    return_struct(&full, sizeof full, calibration);
    return STEREO_OK;
}

stereo_status rig_create(const stereo_calibration *given, view_choice choice, stereo_rig **rig,
                         stereo_error *error) {
    if (!rig)
        return FAIL(error, STEREO_ERROR_ARGUMENT, "the place for the rig is NULL");
    *rig = NULL;
    stereo_calibration calibration;
    if (accept_struct("stereo_calibration", given, &calibration, sizeof calibration, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_config shape = shape_of(calibration.width, calibration.height), checked;
    if (accept_config(&shape, &checked, error))
        return STEREO_ERROR_ARGUMENT;
    stereo_rig *self = calloc(1, sizeof *self);
    if (!self)
        return out_of_memory(error);
    const stereo_status status = rig_build(self, &calibration, choice, error);
    if (status)
        stereo_rig_destroy(self);
    else
        *rig = self;
    return status;
}

stereo_status stereo_rig_create(const stereo_calibration *given, stereo_rig **rig,
                                stereo_error *error) {
    return rig_create(given, (view_choice){0}, rig, error);
}

void stereo_rig_destroy(stereo_rig *self) {
    if (!self || self->sharers-- > 0)
        return;
    arena_free(&self->memory);
    free(self);
}

const stereo_rig *rig_share(const stereo_rig *rig) {
    if (rig)
        ((stereo_rig *)rig)->sharers++;
    return rig;
}

void rig_release(const stereo_rig *rig) {
    stereo_rig_destroy((stereo_rig *)rig);
}

void stereo_rig_describe(const stereo_rig *self, stereo_rig_info *info) {
    if (self && info)
        return_struct(&self->info, sizeof *info, info);
}

static void rectify_channel(const mesh *view, raw_image raw, uint8_t *out, size_t x_step,
                            size_t y_step) {
    const bool vectorised = raw.step == 1 && x_step == 1;
    if (vectorised)
        rectify_view(view, raw, out, y_step);
    for (int y = 0; y < view->height; y++, out += y_step) {
        const row_runs runs = view->inside[y];
        for (int x = 0; x < view->width; x++) {
            if (!is_inside(runs, x))
                out[x * x_step] = 0;
            else if (!vectorised)
                out[x * x_step] = rectify_pixel(view, raw, x, y);
            else if (x == runs.start)
                x = runs.end - 1;
        }
    }
}

stereo_status stereo_rectify(const stereo_rig *self, int camera, int channels, const uint8_t *raw,
                             size_t raw_stride, uint8_t *rectified, size_t rectified_stride,
                             stereo_error *error) {
    if (!self || !raw || !rectified || raw == rectified || camera < 0 || camera > 1 ||
        channels < 1 || channels > 4)
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "rectifying needs a rig, camera 0 or 1, 1 to 4 channels and two images");
    const mesh *view = &self->views[camera ^ self->info.camera];
    const stereo_config bytes = shape_of(view->raw_width * channels, view->raw_height);
    const stereo_config rectified_bytes = shape_of(self->info.width * channels, self->info.height);
    if (accept_stride("raw", &bytes, 1, &raw_stride, error) ||
        accept_stride("rectified", &rectified_bytes, 1, &rectified_stride, error))
        return STEREO_ERROR_ARGUMENT;
    const size_t x_step = self->info.vertical ? rectified_stride : (size_t)channels;
    const size_t y_step = self->info.vertical ? (size_t)channels : rectified_stride;
    for (int channel = 0; channel < channels; channel++)
        rectify_channel(view, (raw_image){raw + channel, raw_stride, channels}, rectified + channel,
                        x_step, y_step);
    return STEREO_OK;
}

stereo_status stereo_reproject(const stereo_rig *self, stereo_output format, const void *disparity,
                               size_t stride, float *depth, float *points, stereo_error *error) {
    if (!self || (format != STEREO_OUTPUT_FLOAT && format != STEREO_OUTPUT_FIXED16))
        return FAIL(error, STEREO_ERROR_ARGUMENT, "reprojecting needs a rig and the map's format");
    const stereo_config shape = shape_of(self->info.width, self->info.height);
    if (accept_plane("disparity", &shape, disparity, output_sample_bytes(format), &stride, error))
        return STEREO_ERROR_ARGUMENT;
    for (int y = 0; y < shape.height; y++) {
        const size_t first = (size_t)y * shape.width;
        reproject_row(&self->info, format, (const char *)disparity + y * stride, shape.width, y,
                      depth ? depth + first : NULL, points ? points + 3 * first : NULL);
    }
    return STEREO_OK;
}
