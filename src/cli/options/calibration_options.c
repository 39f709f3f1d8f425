#include "options/calibration_options.h"

exit_status check_calibration_options(const options *given) {
    if (given->calib[0] && given->focal)
        return STOP(EXIT_USAGE, "--calib has the focal length; leave it or --focal out");
    if (!given->calib[0] && !given->focal != !given->baseline)
        return STOP(EXIT_USAGE, "--focal and --baseline go together; give both, or --calib");
    if (given->calib_unit && given->baseline)
        return STOP(EXIT_USAGE, "--baseline settles the unit; leave it or --calib-unit out");
    if (!given->calib[0] && (given->calib_unit || given->fisheye || given->calib_camera != UNSET))
        return STOP(
            EXIT_USAGE,
            "--calib-unit, --calib-camera and --fisheye need a calibration; give it with --calib");
    if (!given->calib[0] && !rectifies_automatically(given) &&
        (given->rectified_left || given->rectified_right))
        return STOP(EXIT_USAGE, "--rectified-left and -right need a calibration; give it with "
                                "--calib, or add --rectify auto");
    if (!given->calib[0] && settings_get(&given->settings, "framing"))
        return STOP(EXIT_USAGE, "--framing is for raw images; give their calibration with --calib");
    if (!has_calibration(given) && (given->depth || given->cloud || given->output == CONTENT_DEPTH))
        return STOP(EXIT_USAGE,
                    "--%s needs the rig's geometry; give --calib, or --focal and "
                    "--baseline",
                    given->depth   ? "depth"
                    : given->cloud ? "cloud"
                                   : "output depth");
    return EXIT_DONE;
}

static stereo_status from_focal(const options *given, int width, int height,
                                loaded_calibration *loaded) {
    stereo_error error;
    if (stereo_calibration_from_focal(&loaded->values, width, height, given->focal, given->baseline,
                                      &error))
        return STOP(STEREO_ERROR_SIZE, "cannot use --focal %g: %s", given->focal, error.message);
    return STEREO_OK;
}

static stereo_status from_files(const options *given, int width, int height,
                                loaded_calibration *loaded) {
    const stereo_calibration_request request = {.size = sizeof request,
                                                .paths = given->calib,
                                                .path_count = text_count(given->calib),
                                                .width = width,
                                                .height = height,
                                                .metres_per_unit = given->calib_unit,
                                                .fisheye = given->fisheye,
                                                .pick_cameras = given->calib_camera != UNSET,
                                                .first_camera = given_or(given->calib_camera, 0)};
    stereo_error error;
    const stereo_status status =
        stereo_calibration_load(&request, &WARNINGS, &loaded->values, &loaded->info, &error);
    if (status != STEREO_OK)
        return STOP(status, "%s", error.message);
    loaded->values.baseline = given->baseline;
    loaded->unit_assumed = !loaded->info.has_unit && !given->baseline;
    return STEREO_OK;
}

stereo_status load_calibration(const options *given, int width, int height,
                               loaded_calibration *loaded) {
    *loaded = (loaded_calibration){.values = {.size = sizeof loaded->values},
                                   .info = {.size = sizeof loaded->info, .first_camera = -1}};
    return (given->calib[0] ? from_files : from_focal)(given, width, height, loaded);
}
