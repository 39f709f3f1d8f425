/* The rules by which Middlebury and KITTI compare a map with the truth. Maps are float images of
 * one size, with packed rows and +infinity where unknown. */
#ifndef STEREO_IO_MAPS_METRICS_H
#define STEREO_IO_MAPS_METRICS_H

#include <stereo/score.h>

#include "io/image/image.h"

bool is_wrong(stereo_criterion rule, float estimate, float truth);

/* Only pixels that have a truth are scored. Each is a hole or valid. */
typedef struct error_counts {
    size_t holes, valid;
    size_t wrong[STEREO_CRITERION_COUNT]; /* among the valid */
    double errors, squared_errors;        /* summed over the valid */
} error_counts;

error_counts count_errors(const stereo_image *estimate, const stereo_image *truth);

/* Whether one map clearly falls where the other rises, as depth does against disparity. */
bool maps_are_opposed(const stereo_image *estimate, const stereo_image *truth);

/* KITTI's filling, which leaves only empty rows between others unfilled. */
void fill_holes_as_kitti(stereo_image *map);

#endif
