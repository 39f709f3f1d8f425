/* What a finished map says about the run that made it. */
#ifndef STEREO_CLI_MAP_CHECKS_H
#define STEREO_CLI_MAP_CHECKS_H

#include "cli/matching.h"

typedef struct map_counts {
    size_t valid;
    double valid_percent;
    size_t at_lowest, at_highest; /* valid pixels at each end of the range */
} map_counts;

map_counts count_pixels(const disparity_map *map);

/* Warns where the scene seems to go on beyond an end of the range that the user chose.
 * A diagnosis that was not made is zeroed. */
void warn_of_short_range(const options *given, const stereo_params *params,
                         const map_counts *counts, const stereo_diagnosis *diagnosis);

typedef struct map_difference {
    size_t pixels;
    int x, y;                /* the first of them, in reading order */
    int16_t found, expected; /* equal if only the confidence differs */
} map_difference;

map_difference compare_with_reference(const disparity_map *map, const disparity_map *reference);

/* Runs the reference on the pair, and compares. */
exit_status verify_map(const match_setup *setup, const image_pair *pair, const disparity_map *map,
                       map_difference *difference);

/* Reports a difference as an error, and says nothing if there is none. */
exit_status report_difference(const map_difference *difference);

#endif
