/* From block matching's 32-bit keys to disparities, a pixel at a time.
 *
 * The lowest key is the best. It is unique if no other key lies under the uniqueness limit but its
 * two neighbours'. The top bit marks a disparity that does not compete. */
#ifndef STEREO_CPU_KERNELS_SAD_WIDE_H
#define STEREO_CPU_KERNELS_SAD_WIDE_H

#include <stdlib.h>

#include "cpu/kernels/sad_costs.h"

#define NO_KEY 0x80000000u

INLINE uint32_t key_at(const uint32_t *keys, int pairs, int index) {
    return index >= 0 && index < 2 * pairs ? keys[(index & 1) * pairs + (index >> 1)] : NO_KEY;
}

INLINE int count_keys_below(const uint32_t *keys, int count, uint32_t limit) {
    i32v counts = {0};
    for (int i = 0; i < count; i += LANES32)
        counts += (i32v)((load32(keys + i) - limit) & ~load32(keys + i)) >> 31;
    int total = 0;
    ROLLED_FOR (lane, LANES32)
        total -= counts[lane];
    return total;
}

INLINE int fit_wide_subpixel(int below, int cost, int above) {
    const int slope = max_int(below, above) - cost;
    const int distance = (abs(below - above) * STEREO_FIXED_SCALE + slope) / (2 * slope);
    return below > above ? distance : -distance;
}

INLINE void select_wide(const sad_tile_state *tile, int column, winners out) {
    const stereo_params *params = tile->params;
    const int pairs = tile->pairs;
    const uint32_t *keys = (const uint32_t *)tile->costs + (size_t)2 * pairs * column;
    u32v lowest = load32(keys);
    for (int i = LANES32; i < 2 * pairs; i += LANES32)
        lowest = min32(lowest, load32(keys + i));
    const uint32_t key = lowest32(lowest), cost = key >> KEY_INDEX_BITS;
    const int best = (int)(key & ((1 << KEY_INDEX_BITS) - 1));
    const uint32_t below = key_at(keys, pairs, best - 1), above = key_at(keys, pairs, best + 1);

    bool valid = key < NO_KEY;
    if (params->uniqueness) {
        const uint32_t limit = (cost * (100 + params->uniqueness) / 100 + 1) << KEY_INDEX_BITS;
        valid &= count_keys_below(keys, 2 * pairs, limit) == 1 + (below < limit) + (above < limit);
    }
    int value = (params->min_disparity + tile->range.begin + best) * STEREO_FIXED_SCALE;
    if (params->subpixel && (below | above) < NO_KEY)
        value += fit_wide_subpixel((int)(below >> KEY_INDEX_BITS), (int)cost,
                                   (int)(above >> KEY_INDEX_BITS));
    *out.disparity = (int16_t)(valid ? value : STEREO_FIXED_INVALID);
    *out.cost = cost;
}

#endif
