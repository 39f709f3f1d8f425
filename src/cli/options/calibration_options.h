/* The calibration that --calib, or --focal and --baseline, describe. */
#ifndef STEREO_CLI_OPTIONS_CALIBRATION_OPTIONS_H
#define STEREO_CLI_OPTIONS_CALIBRATION_OPTIONS_H

#include <stereo/io.h>

#include "options/options.h"

/* For images of one size. Lengths are in metres. */
typedef struct loaded_calibration {
    stereo_calibration values;
    stereo_calibration_info info; /* its format is NULL without files */
    bool unit_assumed;
} loaded_calibration;

static inline bool has_calibration(const options *given) {
    return given->calib[0] || given->focal;
}

/* Refuses options that lack another, or contradict it. Reads no file. */
exit_status check_calibration_options(const options *given);

/* Reports a failure. STEREO_ERROR_SIZE means that images of another size may do better. */
stereo_status load_calibration(const options *given, int width, int height,
                               loaded_calibration *loaded);

#endif
