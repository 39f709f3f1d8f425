/* The left-right check of one row.
 *
 * A match's key is cost << DISPARITY_BITS | biased disparity, so the lowest key is the right view's
 * best. An invalid pixel has a key that never wins, on its own column, which keeps every loop free
 * of branches. The loops are of 16 bits where they can be, and the compiler vectorises all but the
 * two that index by partner. */
#ifndef STEREO_CPU_KERNELS_LR_CHECK_H
#define STEREO_CPU_KERNELS_LR_CHECK_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    DISPARITY_BITS = 12,
    DISPARITY_MASK = (1 << DISPARITY_BITS) - 1,
    DISPARITY_BIAS = STEREO_DISPARITY_LIMIT + 1,
    LINE_OF_COSTS = CACHE_LINE / sizeof(uint32_t)
};

/* whole_disparity + DISPARITY_BIAS */
INLINE uint16_t biased_disparity(int16_t disparity) {
    return (uint16_t)(disparity + DISPARITY_BIAS * STEREO_FIXED_SCALE + STEREO_FIXED_SCALE / 2) /
           STEREO_FIXED_SCALE;
}

INLINE void lower_key(uint32_t *best, uint32_t key) {
    uint32_t rival = *best;
    KEEP_SCALAR(key);
    KEEP_SCALAR(rival);
    *best = key < rival ? key : rival;
}

static void lr_check_row(int width, int tolerance, int16_t *restrict disparity,
                         const uint32_t *restrict cost, uint32_t *restrict room) {
    uint32_t *by_left = room, *by_right = room + width;
    uint16_t *partners = (uint16_t *)(room + 2 * width), *best = partners + width;
    uint16_t column = 0;
    for (int x = 0; x < width; x++, column++) {
        const int16_t invalid = (int16_t) - (disparity[x] == STEREO_FIXED_INVALID);
        const uint16_t biased = biased_disparity(disparity[x]);
        by_left[x] = cost[x] << DISPARITY_BITS | (uint32_t)(int16_t)(biased | invalid);
        partners[x] = column - ((biased - DISPARITY_BIAS) & ~invalid);
    }
    memset(by_right, 0xff, width * sizeof *by_right);
    int next = 0;
    for (; next + LINE_OF_COSTS <= width; next += LINE_OF_COSTS) {
        /* Another core may have written the next row, and this loop leaves time to fetch it. */
        __builtin_prefetch(cost + width + next);
        __builtin_prefetch(disparity + width + next, 1);
#pragma GCC unroll 16
        for (int i = 0; i < LINE_OF_COSTS; i++)
            lower_key(by_right + partners[next + i], by_left[next + i]);
    }
    for (; next < width; next++)
        lower_key(by_right + partners[next], by_left[next]);
#pragma GCC unroll 8
    for (int x = 0; x < width; x++) {
        uint32_t key = by_right[partners[x]];
        KEEP_SCALAR(key);
        best[x] = (uint16_t)key;
    }
    for (int x = 0; x < width; x++) {
        const uint16_t raised =
            (best[x] & DISPARITY_MASK) - biased_disparity(disparity[x]) + tolerance;
        const bool agrees = raised <= (uint16_t)(2 * tolerance);
        disparity[x] = (int16_t)(agrees ? disparity[x] : STEREO_FIXED_INVALID);
    }
}

#endif
