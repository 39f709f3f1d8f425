/* The left-right check of one row.
 *
 * A match's key is cost << DISPARITY_BITS | biased disparity, so the lowest key is the right view's
 * best. An invalid pixel has a key that never wins, on its own column, which keeps every loop free
 * of branches. */
#ifndef STEREO_CPU_KERNELS_LR_CHECK_H
#define STEREO_CPU_KERNELS_LR_CHECK_H

#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    DISPARITY_BITS = 12,
    DISPARITY_MASK = (1 << DISPARITY_BITS) - 1,
    DISPARITY_BIAS = STEREO_DISPARITY_LIMIT + 1
};

INLINE int matched_column(int x, uint32_t key) {
    return x - ((int)(key & DISPARITY_MASK) - DISPARITY_BIAS);
}

static void lr_check_row(int width, int tolerance, int16_t *restrict disparity,
                         const uint32_t *restrict cost, uint32_t *restrict keys) {
    const uint32_t no_match = UINT32_MAX << DISPARITY_BITS | DISPARITY_BIAS;
    uint32_t *by_left = keys, *by_right = keys + width, *partners = keys + 2 * width;
    for (int x = 0; x < width; x++) {
        const uint32_t key =
            cost[x] << DISPARITY_BITS | (whole_disparity(disparity[x]) + DISPARITY_BIAS);
        by_left[x] = disparity[x] == STEREO_FIXED_INVALID ? no_match : key;
        partners[x] = matched_column(x, by_left[x]);
    }
    memset(by_right, 0xff, width * sizeof *by_right);
#pragma GCC unroll 8
    for (int x = 0; x < width; x++) {
        const uint32_t key = by_left[x];
        uint32_t *winner = &by_right[partners[x]];
        *winner = key < *winner ? key : *winner;
    }
#pragma GCC unroll 8
    for (int x = 0; x < width; x++)
        by_left[x] = by_right[partners[x]];
    for (int x = 0; x < width; x++) {
        const int winner = (int)(by_left[x] & DISPARITY_MASK) - DISPARITY_BIAS;
        const bool agrees = abs(winner - whole_disparity(disparity[x])) <= tolerance;
        disparity[x] = (int16_t)(agrees ? disparity[x] : STEREO_FIXED_INVALID);
    }
}

#endif
