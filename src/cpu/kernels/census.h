/* Census descriptors. Lanes are pixels, and every eight tests fill one plane. */
#ifndef STEREO_CPU_KERNELS_CENSUS_H
#define STEREO_CPU_KERNELS_CENSUS_H

#include "cpu/kernels/prefilter.h"
#include "cpu/kernels/stripes.h"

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

/* Entry i is the row's pixel first - i * spacing, clamped. */
INLINE void fill_stripe(const uint8_t *row, int width, int first, int length, uint8_t *out,
                        int spacing) {
    const span inside = {min_int(divide_up(max_int(first - (width - 1), 0), spacing), length),
                         min_int(divide_up(max_int(first + 1, 0), spacing), length)};
    memset(out, row[width - 1], inside.begin);
    /* In two steps, since the compiler vectorises no loop that skips backwards. */
    uint8_t picked[1024];
    for (int i = inside.begin; i < inside.end; i += sizeof picked) {
        const int count = min_int(inside.end - i, sizeof picked);
        const uint8_t *leftmost = row + first - (i + count - 1) * spacing;
        for (int j = 0; j < count; j++)
            picked[j] = leftmost[j * spacing];
        mirror_row(picked, count, out + i);
    }
    memset(out + inside.end, row[0], length - inside.end);
}

static void candidate_row(int width, int min_disparity, const uint8_t *planes, size_t stride,
                          census_planes candidates, int y) {
    const int length = candidates.stripe_length;
    uint8_t *out = planes_of_row(candidates, y);
    for (int plane = 0; plane < CENSUS_BYTES; plane++, planes += stride, out += candidates.stride)
        for (int stripe = 0; stripe < candidates.stripes; stripe++)
            WITH_VECTORS(candidates.stripes, fill_stripe, planes, width,
                         width - 1 - min_disparity - stripe, length, out + stripe * length);
}

#endif
