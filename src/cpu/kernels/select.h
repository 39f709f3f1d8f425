/* From costs to disparities, for a batch of pixels in one row.
 *
 * Lanes are disparities. One pass over a pixel's costs leaves in each lane the lowest, its index
 * and the second lowest. The best and its two neighbours are in different lanes, so the best rival
 * is the lowest of: the second lowest where one of those three leads, else the lowest. The
 * uniqueness test and the sub-pixel fit then run with pixels as lanes. */
#ifndef STEREO_CPU_KERNELS_SELECT_H
#define STEREO_CPU_KERNELS_SELECT_H

#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    NO_NARROW_COST = UINT16_MAX,
    NO_COST = 1 << 20, /* more than any cost, by more than any uniqueness margin */
    INDEX_BITS = 11
};

/* Of a pixel without competitors these are arbitrary, as is a neighbour that does not compete. */
typedef struct picks {
    int32_t best[MAX_TILE_COLUMNS];
    int32_t cost[MAX_TILE_COLUMNS], rival[MAX_TILE_COLUMNS];
    int32_t below[MAX_TILE_COLUMNS], above[MAX_TILE_COLUMNS];
} picks;

/* The indices of the disparities with 0 <= x - d < width; may be empty. */
INLINE span competitors(int x, int width, const stereo_params *params) {
    const int nearest = x - params->min_disparity;
    return (span){max_int(0, nearest - (width - 1)), min_int(params->disparities, nearest + 1)};
}

typedef struct lane_leaders {
    u16v lowest, second, index;
} lane_leaders;

INLINE lane_leaders challenge(lane_leaders leaders, u16v costs, u16v index) {
    const u16v lowest = min16(leaders.lowest, costs);
    return (lane_leaders){lowest, min16(leaders.second, max16(leaders.lowest, costs)),
                          if_equal16(lowest, leaders.lowest, leaders.index, index)};
}

/* Reads up to a vector beyond the range, and one cost before it. */
INLINE void pick_narrow(const uint16_t *costs, span range, bool with_rival, picks *out, int pixel) {
    const u16v none = splat16(NO_NARROW_COST);
    u16v index = lane_numbers16() + (uint16_t)range.begin;
    lane_leaders leaders = {none, none, index};
    int i = range.begin;
    for (; i + LANES16 <= range.end; i += LANES16, index += LANES16)
        leaders = challenge(leaders, load16(costs + i), index);
    if (i < range.end)
        leaders = challenge(
            leaders, if_at_most16(index, splat16(range.end - 1), load16(costs + i), none), index);

    const u16v cost = lowest16(leaders.lowest);
    const u16v best = lowest16(if_equal16(leaders.lowest, cost, leaders.index, none));
    if (with_rival)
        out->rival[pixel] = lowest16(
            if_at_most16(leaders.index - best + 1, splat16(2), leaders.second, leaders.lowest))[0];
    out->best[pixel] = best[0];
    out->below[pixel] = costs[best[0] - 1];
    out->cost[pixel] = costs[best[0]];
    out->above[pixel] = costs[best[0] + 1];
}

/* The same with keys of cost << INDEX_BITS | index, for which 32 bits have room. */
INLINE void pick_wide(const uint32_t *costs, span range, picks *out, int pixel) {
    u32v index = lane_numbers32() + (uint32_t)range.begin;
    u32v lowest = splat32(UINT32_MAX), second = lowest;
    for (int i = range.begin; i < range.end; i += LANES32, index += LANES32) {
        const u32v keys =
            load32(costs + i) << INDEX_BITS | index | (u32v)(index >= (uint32_t)range.end);
        second = min32(second, max32(lowest, keys));
        lowest = min32(lowest, keys);
    }
    const uint32_t mask = (1 << INDEX_BITS) - 1;
    const int best = (int)(lowest32(lowest) & mask);
    const u32v adjacent = (u32v)((lowest & mask) - (uint32_t)best + 1 <= 2);
    out->rival[pixel] = (int32_t)(lowest32(max32(lowest, second & adjacent)) >> INDEX_BITS);
    out->best[pixel] = best;
    out->below[pixel] = (int32_t)costs[best - 1];
    out->cost[pixel] = (int32_t)costs[best];
    out->above[pixel] = (int32_t)costs[best + 1];
}

/* One step of long division: vectors have no other kind. */
INLINE int quotient_bit(int *rest, int divisor, int bit) {
    const int fits = -(*rest >= divisor * bit);
    *rest -= divisor * bit & fits;
    return bit & fits;
}

INLINE int subpixel_offset(int below, int cost, int above) {
    const int slope = max_int(below, above) - cost;
    int rest = abs(below - above) * STEREO_FIXED_SCALE + slope;
    int distance = quotient_bit(&rest, 2 * slope, 8);
    distance += quotient_bit(&rest, 2 * slope, 4);
    distance += quotient_bit(&rest, 2 * slope, 2);
    distance += quotient_bit(&rest, 2 * slope, 1);
    return below > above ? distance : -distance;
}

/* Free of branches, so that the compiler vectorises it. */
INLINE void judge_picks(const picks *in, int no_rival, span columns, int width,
                        stereo_params params, int16_t *restrict disparity,
                        uint32_t *restrict cost) {
    const int margin = params.uniqueness ? 100 + params.uniqueness : 0;
    const int lenience = !params.uniqueness, refine = -params.subpixel;
    for (int i = 0; i < columns.end - columns.begin; i++) {
        const span range = competitors(columns.begin + i, width, &params);
        const int best = in->best[i], rival = in->rival[i] >= no_rival ? NO_COST : in->rival[i];
        const int inner = -((range.begin < best) & (best + 1 < range.end)) & refine;
        const int offset = subpixel_offset(in->below[i] & inner, in->cost[i] & inner,
                                           in->above[i] & inner);
        const int found = (params.min_disparity + best) * STEREO_FIXED_SCALE + (offset & inner);
        const bool valid =
            (range.begin < range.end) & (rival * 100 + lenience > in->cost[i] * margin);
        disparity[i] = (int16_t)(valid ? found : STEREO_FIXED_INVALID);
        cost[i] = (uint32_t)in->cost[i];
    }
}

/* `costs` holds `stride` of them for each of at most MAX_TILE_COLUMNS pixels, of 32 bits if
 * `wide` and else of 16. `out` points at the row. */
static void select_pixels(const void *costs, int stride, bool wide, span columns, int width,
                          const stereo_params *given, winners out) {
    const stereo_params params = *given;
    picks found;
    for (int i = 0; i < columns.end - columns.begin; i++) {
        const span range = competitors(columns.begin + i, width, &params);
        found.rival[i] = 0;
        if (range.begin >= range.end)
            found.best[i] = found.cost[i] = found.below[i] = found.above[i] = 0;
        else if (wide)
            pick_wide((const uint32_t *)costs + i * stride, range, &found, i);
        else if (params.uniqueness)
            pick_narrow((const uint16_t *)costs + i * stride, range, true, &found, i);
        else
            pick_narrow((const uint16_t *)costs + i * stride, range, false, &found, i);
    }
    judge_picks(&found, wide ? NO_COST : NO_NARROW_COST, columns, width, params,
                out.disparity + columns.begin, out.cost + columns.begin);
}

#endif
