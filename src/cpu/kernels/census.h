/* Census descriptors. Lanes are pixels, and every eight tests fill one plane. */
#ifndef STEREO_CPU_KERNELS_CENSUS_H
#define STEREO_CPU_KERNELS_CENSUS_H

#include "cpu/kernels/prefilter.h"

#define INTENSITY(i, j) load8(window.intensity[CENSUS_RADIUS_Y + (j)] + x + (i))
#define GRADIENT(i, j) load8(window.gradient[CENSUS_RADIUS_Y + (j)] + x + (i))
/* A comparison that holds is -1. */
#define RECORD(test) bits[tests / 8] += bits[tests / 8] - (u8v)(test), tests++;
#define BRIGHTER(i, j) RECORD(INTENSITY(i, j) > INTENSITY(0, 0))
#define STEEPER(i, j) RECORD(GRADIENT(i, j) > GRADIENT(0, 0))
#define ABOVE(i, j, threshold) RECORD(GRADIENT(i, j) > splat8(CENSUS_GRADIENT_CAP + (threshold)))

static void census_row(const census_window *given, int width, uint8_t *planes, size_t stride) {
    const census_window window = *given;
    for (int x = 0; x < width; x += LANES8) {
        u8v bits[CENSUS_BYTES] = {0};
        int tests = 0;
        CENSUS_TESTS(BRIGHTER, STEEPER, ABOVE)
        for (int plane = 0; plane < tests / 8; plane++)
            store8(planes + plane * stride + x, bits[plane]);
    }
}

static void split_nibbles(uint8_t *low, uint8_t *high, int count) {
    for (int i = 0; i < count; i += LANES8) {
        const u8v bytes = load8(low + i);
        store8(low + i, bytes & 15);
        store8(high + i, bytes >> 4);
    }
}

static void candidate_row(int width, int min_disparity, const uint8_t *planes, size_t stride,
                          census_planes candidates, int y) {
    const int count = (int)candidates.stride;
    /* Entry i is column rightmost - i; these lie in the image. */
    const int rightmost = width - 1 - min_disparity;
    const span inside = {clamp_int(rightmost - (width - 1), 0, count),
                         clamp_int(rightmost + 1, 0, count)};
    uint8_t *out = planes_of_row(candidates, y);
    for (int plane = 0; plane < CENSUS_BYTES; plane++, planes += stride) {
        memset(out, planes[width - 1], inside.begin);
        if (inside.begin < inside.end)
            mirror_row(planes + rightmost + 1 - inside.end, inside.end - inside.begin,
                       out + inside.begin);
        memset(out + inside.end, planes[0], count - inside.end);
        if (PLANE_BITS == 4)
            split_nibbles(out, out + count, count);
        out += 8 / PLANE_BITS * count;
    }
}

#endif
