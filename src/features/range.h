/* Choosing the disparities to search from a coarse look at a pair. */
#ifndef STEREO_FEATURES_RANGE_H
#define STEREO_FEATURES_RANGE_H

#include "features/grey_pair.h"

/* Takes any size from 1x1. The count is a multiple of 16 and the range lies within the limits of
 * stereo.h. It starts at 0, unless there is clear evidence of negative disparities, and then need
 * not include 0. Fails only for lack of memory. */
stereo_status estimate_range(const grey_pair *pair, int *min_disparity, int *disparities,
                             stereo_error *error);

#endif
