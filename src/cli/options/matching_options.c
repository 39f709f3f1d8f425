#include "options/matching_options.h"

#include <stdio.h>
#include <stdlib.h>

#include "options/calibration_options.h"

exit_status check_matching_options(const options *given, stereo_params *params) {
    if (given->device &&
        (given->backend == STEREO_BACKEND_CPU || given->backend == STEREO_BACKEND_REFERENCE))
        return STOP(EXIT_USAGE, "--device names an OpenCL device; leave it or --backend %s out",
                    keyword_for(BACKEND_NAMES, given->backend));
    if (given->cross_eyed && given->over_under)
        return STOP(EXIT_USAGE, "--cross-eyed and --over-under are two layouts; leave one out");
    exit_status status = check_calibration_options(given);
    if (status == EXIT_DONE)
        status = settings_parse(&given->settings, params);
    if (status == EXIT_DONE && !has_calibration(given) &&
        (params->min_depth > 0 || params->max_depth > 0))
        return STOP(EXIT_USAGE,
                    "--min-depth and --max-depth need the rig's geometry; give --calib, "
                    "or --focal and --baseline");
    return status;
}

void warn_of_ignored_for_pairs(const options *given, const stereo_params *params) {
    warn_of_ignored_settings(&given->settings, params);
    if (params->temporal)
        WARN("--temporal has no effect on separate pairs; leave it out, or use stereo stream");
}

stereo_config reference_config(const options *given) {
    return (stereo_config){.size = sizeof(stereo_config),
                           .input_bits = given_or(given->input_bits, 0),
                           .output = STEREO_OUTPUT_FIXED16,
                           .backend = STEREO_BACKEND_REFERENCE};
}

stereo_config config_from_options(const options *given) {
    stereo_config config = reference_config(given);
    config.backend = given_or(given->backend, STEREO_BACKEND_AUTO);
    config.threads = given_or(given->threads, 0);
    config.memory_limit = given->memory_limit;
    config.device = given->device;
    config.variant = given->variant;
    config.max_work_group = given_or(given->max_work_group, 0);
    config.cache_dir = cache_folder();
    config.notice = report_notice;
    return config;
}

unsigned wanted_outputs(const options *given) {
    return (given->confidence ? STEREO_WANT_CONFIDENCE : 0) |
           (given->depth || given->output == CONTENT_DEPTH ? STEREO_WANT_DEPTH : 0) |
           (given->cloud ? STEREO_WANT_POINTS : 0) |
           (given->right_disparity || given->occlusion ? STEREO_WANT_RIGHT_VIEW : 0) |
           (given->rectified_left || given->rectified_right ? STEREO_WANT_RECTIFIED : 0);
}

const char *cache_folder(void) {
    static char folder[PATH_MAX];
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && *cache == '/') /* the XDG specification has relative paths ignored */
        snprintf(folder, sizeof folder, "%s/stereo", cache);
    else if (home && *home)
        snprintf(folder, sizeof folder, "%s/.cache/stereo", home);
    return *folder ? folder : NULL;
}
