/* Confidence. Lanes are pixels, and disparities are unsigned, with invalid at 0. */
#ifndef STEREO_CPU_KERNELS_CONFIDENCE_H
#define STEREO_CPU_KERNELS_CONFIDENCE_H

#include "cpu/kernels/edges.h"

_Static_assert((int)CONFIDENCE_HALO <= EDGE_MARGIN, "the grid must stay within the edge copies");

INLINE u16v pair_support(u16v one, u16v other, u16v disparity) {
    const u16v mean = (one & other) + ((one ^ other) >> 1), none = {0};
    const u16v gap = max16(mean, disparity) - min16(mean, disparity);
    return if_equal16(min16(one, other), none, none,
                      CONFIDENCE_TOLERANCE - min16(gap, splat16(CONFIDENCE_TOLERANCE)));
}

static void confidence_row(extent size, dense_maps maps, int y, uint8_t *out) {
    for (int x = 0; x < size.width; x += LANES16) {
        edge_copy room[6];
        const int16_t *rows[5];
        for (int j = 0; j < 5; j++)
            rows[j] = map_at(size, maps.measured, x, y + (j - 2) * CONFIDENCE_SPACING, room[j]);
        const u16v current = flip_sign(load16(map_at(size, maps.current, x, y, room[5])));
        const u16v none = {0};
        u16v support = none;
#pragma GCC unroll 13
        for (int i = 0; i < CONFIDENCE_PAIRS; i++) {
            const int dx = (i % 5 - 2) * CONFIDENCE_SPACING;
            support += pair_support(flip_sign(load16(rows[i / 5] + dx)),
                                    flip_sign(load16(rows[4 - i / 5] - dx)), current);
        }
        const u16v score =
            support * (STEREO_CONFIDENCE_MEASURED - 1) / (CONFIDENCE_PAIRS * CONFIDENCE_TOLERANCE);
        const u16v unmeasured = if_equal16(current, none, none, 1 + score);
        const half_u8v bytes =
            __builtin_convertvector(if_equal16(flip_sign(load16(rows[2])), none, unmeasured,
                                               STEREO_CONFIDENCE_MEASURED + score),
                                    half_u8v);
        store_within(out + x, &bytes, size.width - x, 1);
    }
}

#endif
