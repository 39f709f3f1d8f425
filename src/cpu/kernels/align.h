/* The inner loops of row alignment.
 *
 * A patch is sixteen runs of eight pixels. Each run is compared with a whole vector of the other
 * strip, so the 64-bit lanes gather the costs of places that lie eight apart. */
#ifndef STEREO_CPU_KERNELS_ALIGN_H
#define STEREO_CPU_KERNELS_ALIGN_H

#include "cpu/kernels/prefilter.h"

enum {
    RUN = 8
};

INLINE uint8_t vertical_gradient(const uint8_t *above, const uint8_t *below, int before, int x,
                                 int after) {
    return clip_and_raise((below[before] + 2 * below[x] + below[after]) -
                              (above[before] + 2 * above[x] + above[after]),
                          ALIGN_GRADIENT_CAP);
}

static void gradient_row(const uint8_t *above, const uint8_t *below, int width,
                         uint8_t *restrict out) {
    const int last = width - 1;
    out[0] = vertical_gradient(above, below, 0, 0, min_int(1, last));
    for (int x = 1; x < last; x++)
        out[x] = vertical_gradient(above, below, x - 1, x, x + 1);
    out[last] = vertical_gradient(above, below, max_int(last - 1, 0), last, last);
}

/* Each 64-bit lane has the cost of its place in its low 32 bits. */
INLINE u32v patch_costs(const uint8_t *patch, const uint8_t *places, size_t width) {
    u16v sums = {0};
    for (int j = 0; j < PATCH_HEIGHT; j++)
        for (int i = 0; i < PATCH_WIDTH; i += RUN) {
            uint64_t run;
            memcpy(&run, patch + j * width + i, RUN);
            sums = add_distances(sums, (u8v)((u64v){0} + run), load8(places + j * width + i));
        }
    const u64v halves = (u64v)sums + ((u64v)sums >> 32);
    return (u32v)(((halves + (halves >> 16)) & UINT16_MAX) | ~(uint64_t)UINT32_MAX);
}

/* Reads up to a vector beyond the last place. */
static int lowest_patch_cost(const uint8_t *patch, const uint8_t *places, int count, int width) {
    u32v lowest = splat32(UINT32_MAX);
    for (int block = 0; block < count; block += LANES8)
        for (int place = block; place < min_int(block + RUN, count); place++) {
            const u32v beyond = (u32v)(lane_numbers32() / 2 * RUN >= (uint32_t)(count - place));
            lowest = min32(lowest, patch_costs(patch, places + place, width) | beyond);
        }
    return (int)lowest32(lowest);
}

#endif
