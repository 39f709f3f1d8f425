#include "cli/cameras.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <stereo/io.h>

#define WIDEST_USUAL_BASELINE 2.0 /* metres */
#define SHORTEST_FOCAL 0.125      /* of the longer side: a view of over 150 degrees */
#define UNIT_REMEDY "give the files' unit, as in --calib-unit mm or --calib-unit 25mm"

typedef struct calibration_file {
    stereo_calibration values;
    stereo_calibration_info info;
} calibration_file;

exit_status check_camera_options(const options *given) {
    if (given->calib[0] && given->focal)
        return STOP(EXIT_USAGE, "--calib has the focal length; leave it or --focal out");
    if (!given->calib[0] && !given->focal != !given->baseline)
        return STOP(EXIT_USAGE, "--focal and --baseline go together; give both, or --calib");
    if (given->calib_unit && given->baseline)
        return STOP(EXIT_USAGE, "--baseline settles the unit; leave it or --calib-unit out");
    if (!given->calib[0] && (given->calib_unit || given->fisheye || given->calib_camera != UNSET ||
                             given->rectified_left || given->rectified_right))
        return STOP(EXIT_USAGE, "--calib-unit, --calib-camera, --fisheye and --rectified-left or "
                                "-right need a calibration; give it with --calib");
    if (!has_cameras(given) && (given->depth || given->cloud))
        return STOP(EXIT_USAGE,
                    "--%s needs the rig's geometry; give --calib, or --focal and "
                    "--baseline",
                    given->depth ? "depth" : "cloud");
    return EXIT_DONE;
}

/* Rectified cameras that look through the middle of their images. */
static calibration_file calibration_from_options(const options *given, int width, int height) {
    const double f = given->focal, x = (width - 1) / 2.0, y = (height - 1) / 2.0;
    return (calibration_file){.values = {.size = sizeof(stereo_calibration),
                                         .width = width,
                                         .height = height,
                                         .projection = {{f, 0, x, 0, 0, f, y, 0, 0, 0, 1, 0},
                                                        {f, 0, x, -f, 0, f, y, 0, 0, 0, 1, 0}}},
                              .info.first_camera = -1};
}

static exit_status check_focal(double focal, int width, int height) {
    if (focal >= SHORTEST_FOCAL * fmax(width, height))
        return EXIT_DONE;
    return STOP(EXIT_FAILED,
                "--focal %g is too short for %dx%d images; give it in pixels: the lens's "
                "millimetres x %d / the sensor's width in millimetres",
                focal, width, height, width);
}

static exit_status read_calibration(camera_shelf *shelf, const options *given,
                                    const stereo_config *config, calibration_file *file) {
    if (!given->calib[0]) {
        *file = calibration_from_options(given, config->width, config->height);
        return check_focal(given->focal, config->width, config->height);
    }
    const stereo_calibration_request request = {.size = sizeof request,
                                                .paths = given->calib,
                                                .path_count = given->calib[1] ? 2 : 1,
                                                .width = config->width,
                                                .height = config->height,
                                                .metres_per_unit = given->calib_unit,
                                                .fisheye = given->fisheye,
                                                .pick_cameras = given->calib_camera != UNSET,
                                                .first_camera = given->calib_camera};
    *file = (calibration_file){.values.size = sizeof file->values, .info.size = sizeof file->info};
    stereo_error error;
    const stereo_status status =
        stereo_calibration_load(&request, &WARNINGS, &file->values, &file->info, &error);
    if (status && status != STEREO_ERROR_SIZE && !shelf->first)
        shelf->hopeless = true;
    return exit_for(status, &error);
}

static stereo_status remake_rig(camera_pair *self, const stereo_calibration *calibration,
                                stereo_error *error) {
    stereo_rig_destroy(self->rig);
    const stereo_status status = stereo_rig_create(calibration, &self->rig, error);
    self->info.size = sizeof self->info;
    stereo_rig_describe(self->rig, &self->info);
    return status;
}

/* The row error through a rig, or infinity if the images make no sense through it. */
static double misfit(const stereo_rig *rig, stereo_config config, const stereo_frame *frame) {
    stereo_diagnosis found = {.size = sizeof found};
    config.rig = rig;
    return stereo_diagnose(&config, frame, &found, NULL) || !found.points ||
                   found.finding == STEREO_FINDING_SWAPPED
               ? INFINITY
               : found.row_error;
}

/* If the calibration's first camera is not the left one, the images may come in its order or from
 * left to right. Its order stands, unless the other fits far better. */
static stereo_status settle_order(camera_pair *self, stereo_calibration *calibration,
                                  const stereo_config *config, const stereo_frame *frame,
                                  stereo_error *error) {
    const double in_order = misfit(self->rig, *config, frame);
    stereo_calibration_reverse(calibration);
    const stereo_status status = remake_rig(self, calibration, error);
    if (status || 2 * misfit(self->rig, *config, frame) < in_order)
        return status;
    stereo_calibration_reverse(calibration);
    return remake_rig(self, calibration, error);
}

static stereo_status make_rig(camera_pair *self, calibration_file *file, const options *given,
                              const stereo_config *config, const stereo_frame *frame,
                              stereo_error *error) {
    stereo_status status = remake_rig(self, &file->values, error);
    if (!status && (self->info.camera || self->info.vertical || file->values.either_order))
        status = settle_order(self, &file->values, config, frame, error);
    if (status || !given->baseline)
        return status;
    stereo_calibration_scale(&file->values, given->baseline / self->info.baseline);
    return remake_rig(self, &file->values, error);
}

static exit_status add_cameras(camera_shelf *shelf, const options *given,
                               const stereo_config *config, const stereo_frame *frame) {
    calibration_file file;
    if (read_calibration(shelf, given, config, &file) != EXIT_DONE)
        return EXIT_FAILED;
    camera_pair *self = malloc(sizeof *self);
    if (!self)
        return STOP(EXIT_FAILED, "there is not enough memory for the rig; free some");
    *self = (camera_pair){.width = config->width,
                          .height = config->height,
                          .format = file.info.format,
                          .first_camera = file.info.first_camera,
                          .unit_assumed = !file.info.has_unit && !given->baseline,
                          .next = shelf->first};
    stereo_error error;
    if (make_rig(self, &file, given, config, frame, &error)) {
        free(self);
        if (!shelf->first)
            shelf->hopeless = true;
        return STOP(EXIT_FAILED, "cannot use %s: %s",
                    file.info.format ? given->calib[0] : "--focal", error.message);
    }
    if (self->info.baseline > WIDEST_USUAL_BASELINE &&
        (self->unit_assumed || given->baseline || given->calib_unit))
        WARN("the baseline is taken as %g metres, which is unusually wide; if that is wrong, %s",
             self->info.baseline,
             given->baseline ? "give its unit, as in --baseline 60mm" : UNIT_REMEDY);
    shelf->first = self;
    return EXIT_DONE;
}

exit_status cameras_for(camera_shelf *shelf, const options *given, const stereo_config *config,
                        const stereo_frame *frame, const camera_pair **cameras) {
    pthread_mutex_lock(&shelf->lock);
    const camera_pair *found = shelf->first;
    while (found && (found->width != config->width || found->height != config->height))
        found = found->next;
    if (!found && add_cameras(shelf, given, config, frame) == EXIT_DONE)
        found = shelf->first;
    pthread_mutex_unlock(&shelf->lock);
    *cameras = found;
    return found ? EXIT_DONE : EXIT_FAILED;
}

void camera_shelf_empty(camera_shelf *shelf) {
    while (shelf->first) {
        camera_pair *first = shelf->first;
        shelf->first = first->next;
        stereo_rig_destroy(first->rig);
        free(first);
    }
}

void print_cameras(const camera_pair *self) {
    if (!self)
        return;
    printf("rig       %s", self->format ? self->format : "from the options");
    if (self->first_camera >= 0)
        printf(", cameras %d and %d", self->first_camera, self->first_camera + 1);
    printf(", %s images, focal length %.1f px\n", self->info.warps ? "raw" : "rectified",
           self->info.focal_x);
    if (self->info.camera || self->info.vertical)
        printf("view      the %s image, whose camera is %s\n",
               self->info.camera ? "second" : "first",
               self->info.vertical ? "the upper one; disparity is vertical" : "on the left");
    printf("baseline  %.5g m%s\n", self->info.baseline,
           self->unit_assumed ? " (metres assumed; if not, " UNIT_REMEDY ")" : "");
}

void json_cameras(json_object *object, const camera_pair *self) {
    if (!self)
        return;
    json_string(object, "calibration", self->format);
    json_boolean(object, "warped", self->info.warps);
    json_boolean(object, "vertical", self->info.vertical);
    json_integer(object, "map_image", self->info.camera);
    json_number(object, "baseline", self->info.baseline);
    json_boolean(object, "unit_assumed", self->unit_assumed);
    json_number(object, "focal_x", self->info.focal_x);
    json_number(object, "focal_y", self->info.focal_y);
    json_number(object, "centre_x", self->info.centre_x);
    json_number(object, "centre_y", self->info.centre_y);
    json_number(object, "disparity_offset", self->info.disparity_offset);
}
