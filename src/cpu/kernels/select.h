/* The rules of selection that both methods share. */
#ifndef STEREO_CPU_KERNELS_SELECT_H
#define STEREO_CPU_KERNELS_SELECT_H

#include "cpu/kernels.h"
#include "cpu/vector.h"

/* The indices of the disparities with 0 <= x - d < width; may be empty. */
INLINE span competing_indices(const stereo_params *params, int width, int x) {
    const int nearest = x - params->min_disparity;
    return (span){max_int(0, nearest - (width - 1)), min_int(params->disparities, nearest + 1)};
}

/* reference_subpixel, by long division in 16 bits. Lanes are pixels. */
INLINE u16v fit_subpixel(u16v below, u16v cost, u16v above) {
    const u16v higher = max16(below, above), slope = higher - cost;
    u16v rest = higher - min16(below, above), quotient = {0};
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        const u16v room = slope - rest, fits = (u16v)(min16(rest, room) == room);
        rest += rest - (slope & fits);
        quotient += quotient - fits;
    }
    const u16v distance = (quotient + 1) >> 1, negative = (u16v)(higher == above);
    return (distance ^ negative) - negative;
}

#endif
