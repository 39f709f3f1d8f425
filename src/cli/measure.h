/* Timing one matcher on one pair, and checking the output that was timed. */
#ifndef STEREO_CLI_MEASURE_H
#define STEREO_CLI_MEASURE_H

#include "cli/map_checks.h"
#include "cli/matching.h"

typedef struct timing {
    double median_ms;
    int runs;
    map_difference difference;
} timing;

typedef struct measurement {
    timing resident; /* images and result on the device; on a CPU back end, the same as host */
    timing host;     /* from host memory to host memory */
} measurement;

/* The pair is 8-bit, and the matcher's output STEREO_OUTPUT_FIXED16. */
stereo_status measure(stereo_matcher *matcher, const image_pair *pair,
                      const disparity_map *reference, measurement *result, stereo_error *error);

#endif
