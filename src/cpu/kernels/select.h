/* From costs to disparities, for batches of as many pixels as a vector has 16-bit lanes.
 *
 * Lanes are disparities. One pass over a pixel's costs leaves in each lane the lowest, its index
 * and the second lowest. The best and its two neighbours are in different lanes, so the best rival
 * is the lowest of: the second lowest where one of those three leads, else the lowest. A batch's
 * vectors are folded together, so that from there on lanes are pixels. */
#ifndef STEREO_CPU_KERNELS_SELECT_H
#define STEREO_CPU_KERNELS_SELECT_H

#include <stdlib.h>

#include "cpu/kernels.h"
#include "cpu/vector.h"

enum {
    NO_NARROW_COST = UINT16_MAX,
    NO_COST = 1 << 20, /* more than any cost, by more than any uniqueness margin */
    INDEX_BITS = 11,
    BATCH = LANES16,
    /* Pixels that share a loop over the disparities: enough to hide the latency. */
    INTERLEAVED = 4
};

/* Arbitrary for a pixel without competitors. */
typedef struct picks {
    int32_t best[BATCH], cost[BATCH], rival[BATCH];
    int32_t offset[BATCH]; /* the sub-pixel fit; arbitrary unless both neighbours compete */
} picks;

/* The indices of the disparities with 0 <= x - d < width; may be empty. */
INLINE span competitors(int x, int width, const stereo_params *params) {
    const int nearest = x - params->min_disparity;
    return (span){max_int(0, nearest - (width - 1)), min_int(params->disparities, nearest + 1)};
}

typedef struct batch {
    const void *costs; /* [pixel][stride] */
    int stride;
    int x, width;
    const stereo_params *params;
} batch;

typedef struct lane_minima {
    u16v lowest[BATCH], second[BATCH], index[BATCH];
} lane_minima;

/* The costs of a pixel from index i on, with NO_NARROW_COST for those that do not compete. */
INLINE u16v competing_costs(batch in, int pixel, int i, u16v index, bool at_edge) {
    const u16v costs = load16((const uint16_t *)in.costs + pixel * in.stride + i);
    if (!at_edge)
        return costs;
    const span range = competitors(in.x + pixel, in.width, in.params);
    return if_at_most16(index - (uint16_t)range.begin, splat16(range.end - 1 - range.begin), costs,
                        splat16(NO_NARROW_COST));
}

/* Goes from the last vector to the first. Away from the edges, only the last has lanes to strike
 * out, and it needs no comparing. */
INLINE void find_lane_minima(batch in, int first, bool with_rival, bool at_edge, lane_minima *out) {
    const int end =
        at_edge ? max_int(competitors(in.x + first + INTERLEAVED - 1, in.width, in.params).end, 1)
                : in.params->disparities;
    int i = (end - 1) & -LANES16;
    u16v index = lane_numbers16() + (uint16_t)i;
    const u16v beyond = (u16v)((i16v)index >= (int16_t)end);
    u16v lowest[INTERLEAVED], second[INTERLEAVED], best_index[INTERLEAVED];
    for (int k = 0; k < INTERLEAVED; k++) {
        lowest[k] = competing_costs(in, first + k, i, index, at_edge) | beyond;
        second[k] = splat16(NO_NARROW_COST);
        best_index[k] = index;
    }
    while ((i -= LANES16) >= 0) {
        index -= LANES16;
        for (int k = 0; k < INTERLEAVED; k++) {
            const u16v cost = competing_costs(in, first + k, i, index, at_edge);
            if (with_rival)
                second[k] = min16(second[k], max16(lowest[k], cost));
            lowest[k] = min16(lowest[k], cost);
            best_index[k] = if_equal16(cost, lowest[k], index, best_index[k]);
        }
    }
    for (int k = 0; k < INTERLEAVED; k++) {
        out->lowest[first + k] = lowest[k];
        out->second[first + k] = second[k];
        out->index[first + k] = best_index[k];
    }
}

INLINE void pick_narrow(batch in, bool with_rival, picks *out) {
    lane_minima minima;
    if (competitors(in.x, in.width, in.params).end < in.params->disparities ||
        competitors(in.x + BATCH - 1, in.width, in.params).begin > 0)
        for (int first = 0; first < BATCH; first += INTERLEAVED)
            find_lane_minima(in, first, with_rival, true, &minima);
    else
        for (int first = 0; first < BATCH; first += INTERLEAVED)
            find_lane_minima(in, first, with_rival, false, &minima);

    u16v candidates[BATCH];
    uint16_t cost[BATCH], best[BATCH], rival[BATCH] = {0};
    store16(cost, lowest_of_each(minima.lowest));
#pragma GCC unroll 32
    for (int p = 0; p < BATCH; p++)
        candidates[p] =
            if_equal16(minima.lowest[p], splat16(cost[p]), minima.index[p], splat16(UINT16_MAX));
    store16(best, lowest_of_each(candidates));
    if (with_rival) {
#pragma GCC unroll 32
        for (int p = 0; p < BATCH; p++)
            candidates[p] = if_at_most16(minima.index[p] - best[p] + 1, splat16(2),
                                         minima.second[p], minima.lowest[p]);
        store16(rival, lowest_of_each(candidates));
    }
    ROLLED_FOR (p, BATCH) {
        out->best[p] = best[p];
        out->cost[p] = cost[p];
        out->rival[p] = rival[p] == NO_NARROW_COST ? NO_COST : rival[p];
    }
}

/* The same with keys of cost << INDEX_BITS | index, for which 32 bits have room. */
INLINE void pick_wide(batch in, int pixel, picks *out) {
    const uint32_t *costs = (const uint32_t *)in.costs + pixel * in.stride;
    const span range = competitors(in.x + pixel, in.width, in.params);
    u32v index = lane_numbers32() + (uint32_t)range.begin;
    u32v lowest = splat32(UINT32_MAX), second = lowest;
    for (int i = range.begin; i < range.end; i += LANES32, index += LANES32) {
        const u32v keys =
            load32(costs + i) << INDEX_BITS | index | (u32v)(index >= (uint32_t)range.end);
        second = min32(second, max32(lowest, keys));
        lowest = min32(lowest, keys);
    }
    const uint32_t mask = (1 << INDEX_BITS) - 1;
    const int best = range.begin < range.end ? (int)(lowest32(lowest) & mask) : 0;
    const u32v adjacent = (u32v)((lowest & mask) - (uint32_t)best + 1 <= 2);
    out->rival[pixel] = (int32_t)(lowest32(max32(lowest, second & adjacent)) >> INDEX_BITS);
    out->best[pixel] = best;
    out->cost[pixel] = (int32_t)costs[best];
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

INLINE void fit_subpixels(batch in, bool wide, picks *found) {
    int32_t below[BATCH], above[BATCH];
    ROLLED_FOR (p, BATCH) {
        const int at = p * in.stride + found->best[p];
        const uint16_t *narrow_costs = in.costs;
        const int32_t *wide_costs = in.costs;
        below[p] = wide ? wide_costs[at - 1] : narrow_costs[at - 1];
        above[p] = wide ? wide_costs[at + 1] : narrow_costs[at + 1];
    }
    ROLLED_FOR (p, BATCH)
        found->offset[p] = subpixel_offset(below[p], found->cost[p], above[p]);
}

/* Free of branches, so that the compiler vectorises it. */
INLINE void finish_picks(batch in, const picks *found, int16_t *restrict disparity) {
    const stereo_params *params = in.params;
    const int margin = params->uniqueness ? 100 + params->uniqueness : 0;
    const int slack = !params->uniqueness; /* lets a rival of 0 pass */
    ROLLED_FOR (p, BATCH) {
        const span range = competitors(in.x + p, in.width, params);
        const int best = found->best[p], cost = found->cost[p];
        const int inner = -((range.begin < best) & (best + 1 < range.end));
        const int value =
            (params->min_disparity + best) * STEREO_FIXED_SCALE + (found->offset[p] & inner);
        const bool valid =
            (range.begin < range.end) & (found->rival[p] * 100 + slack > cost * margin);
        disparity[p] = (int16_t)(valid ? value : STEREO_FIXED_INVALID);
    }
}

/* `costs` holds `stride` of them for each pixel, of 32 bits if `wide` and else of 16. Reads whole
 * batches, and up to a vector beyond either end. `out` points at the row. */
NOINLINE void select_pixels(const void *costs, int stride, bool wide, span columns, int width,
                            const stereo_params *given, winners out) {
    const stereo_params params = *given;
    for (batch in = {costs, stride, columns.begin, width, &params}; in.x < columns.end;
         in.x += BATCH) {
        in.costs = (const char *)costs + (size_t)(in.x - columns.begin) * stride * (wide ? 4 : 2);
        picks found;
        if (wide)
            for (int pixel = 0; pixel < BATCH; pixel++)
                pick_wide(in, pixel, &found);
        else if (params.uniqueness)
            pick_narrow(in, true, &found);
        else
            pick_narrow(in, false, &found);
        if (params.subpixel)
            fit_subpixels(in, wide, &found);
        else
            memset(found.offset, 0, sizeof found.offset);
        int16_t disparity[BATCH];
        finish_picks(in, &found, disparity);
        store_within(out.disparity + in.x, disparity, columns.end - in.x, sizeof *disparity);
        store_within(out.cost + in.x, found.cost, columns.end - in.x, sizeof *out.cost);
    }
}

#endif
