/* The left-right check of one row.
 *
 * A claim is cost << CLAIM_BITS | biased disparity, so the lowest number wins. Invalid pixels make
 * a claim that never wins, on their own column, which keeps every loop free of branches. */
#ifndef STEREO_CPU_KERNELS_LR_CHECK_H
#define STEREO_CPU_KERNELS_LR_CHECK_H

#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    CLAIM_BITS = 12,
    CLAIM_MASK = (1 << CLAIM_BITS) - 1,
    CLAIM_BIAS = STEREO_DISPARITY_LIMIT + 1
};

INLINE int claimed_column(int x, uint32_t claim) {
    return x - ((int)(claim & CLAIM_MASK) - CLAIM_BIAS);
}

static void lr_check_row(int width, int tolerance, int16_t *restrict disparity,
                         const uint32_t *restrict cost, uint32_t *restrict claims) {
    const uint32_t no_claim = UINT32_MAX << CLAIM_BITS | CLAIM_BIAS;
    uint32_t *by_left = claims, *by_right = claims + width;
    for (int x = 0; x < width; x++) {
        const uint32_t claim = cost[x] << CLAIM_BITS | (whole_disparity(disparity[x]) + CLAIM_BIAS);
        by_left[x] = disparity[x] == STEREO_FIXED_INVALID ? no_claim : claim;
    }
    memset(by_right, 0xff, width * sizeof *by_right);
    for (int x = 0; x < width; x++) {
        const uint32_t claim = by_left[x];
        uint32_t *winner = &by_right[claimed_column(x, claim)];
        *winner = claim < *winner ? claim : *winner;
    }
    for (int x = 0; x < width; x++)
        by_left[x] = by_right[claimed_column(x, by_left[x])];
    for (int x = 0; x < width; x++) {
        const int winner = (int)(by_left[x] & CLAIM_MASK) - CLAIM_BIAS;
        const bool agrees = abs(winner - whole_disparity(disparity[x])) <= tolerance;
        disparity[x] = (int16_t)(agrees ? disparity[x] : STEREO_FIXED_INVALID);
    }
}

#endif
