/* Choosing the disparities to search from a coarse look at a pair. */
#ifndef STEREO_CORE_RANGE_H
#define STEREO_CORE_RANGE_H

#include <stereo/stereo.h>

/* Takes 8-bit grey images of any size from 1x1, with strides in bytes. The count is a multiple of
 * 16 and the range lies within the limits of stereo.h. It starts at 0, unless there is clear
 * evidence of negative disparities. Fails only for lack of memory. */
stereo_status estimate_range(const uint8_t *left, size_t left_stride, const uint8_t *right,
                             size_t right_stride, int width, int height, int *min_disparity,
                             int *disparities, stereo_error *error);

#endif
