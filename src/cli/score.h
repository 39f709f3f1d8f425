/* The rules by which Middlebury and KITTI compare a map with the truth. */
#ifndef STEREO_CLI_SCORE_H
#define STEREO_CLI_SCORE_H

#include "io/maps/disparity_read.h"

/* The ways in which a pixel can be wrong: by over so many pixels, or as KITTI's outlier. */
typedef enum criterion {
    BAD_HALF,
    BAD_1,
    BAD_2,
    BAD_4,
    D1,
    CRITERION_COUNT
} criterion;

bool is_wrong(criterion rule, float estimate, float truth);

/* Only pixels that have a truth are scored. Each is a hole or valid. */
typedef struct tally {
    size_t holes, valid;
    size_t wrong[CRITERION_COUNT]; /* among the valid */
    double errors, squared_errors; /* summed over the valid */
} tally;

/* The maps have one size. */
tally tally_errors(const float_map *estimate, const float_map *truth);

/* Repeats each pixel, and multiplies its disparity. Fails only for lack of memory. */
bool enlarge_map(float_map *map, int factor);

void clip_map(float_map *map, int highest);
void round_map(float_map *map);

/* KITTI's filling, which leaves only empty rows between others unfilled. */
void fill_holes_as_kitti(float_map *map);

#endif
