/* From block matching's 16-bit costs to disparities, for a batch of pixels.
 *
 * The lowest cost and the uniqueness margin give a limit, under which lie the best disparity and
 * whatever rivals it. One comparison of the pairs' costs with that limit leaves a bit for each
 * pair. In a pixel that passes, only the first such pair and the next can have theirs set, so the
 * five costs around them decide the rest. For that part, lanes are pixels.
 *
 * Each step has a long latency, and so is a loop of its own over the batch. */
#ifndef STEREO_CPU_KERNELS_SAD_SELECT_H
#define STEREO_CPU_KERNELS_SAD_SELECT_H

#include "cpu/kernels/sad_costs.h"
#include "cpu/kernels/select.h"

typedef struct finalists {
    uint16_t cost[SAD_BATCH], limit[SAD_BATCH];
    uint16_t first[SAD_BATCH], count[SAD_BATCH]; /* of the pairs under the limit */
    /* The costs of the disparity before the first pair, and of that pair and the next. */
    uint16_t before[SAD_BATCH];
    uint32_t evens[SAD_BATCH], odds[SAD_BATCH];
} finalists;

/* The least cost that is more than `percent` above `cost`, or else above the ceiling. */
INLINE u16v rival_limit(u16v cost, uint16_t percent, uint16_t ceiling) {
    const u16v hundreds = cost / 100;
    const u16v margin = hundreds * percent + (cost - hundreds * 100) * percent / 100;
    return cost + min16(margin, ceiling - cost) + 1;
}

INLINE void find_limits(const u16v *lowest, int count, uint16_t percent, uint16_t ceiling,
                        finalists *found) {
    for (int pixel = 0; pixel < count; pixel += LANES16)
        store16(found->cost + pixel, lowest_of_each(lowest + pixel));
    for (int pixel = 0; pixel < count; pixel += LANES16)
        store16(
            found->limit + pixel,
            rival_limit(min16(load16(found->cost + pixel), splat16(ceiling)), percent, ceiling));
}

INLINE void compare_group(const sad_group *group, const uint16_t *limits, int count,
                          uint64_t *bits) {
    ROLLED_FOR (pixel, count)
        bits[pixel] = bits_below(group->pair_costs[pixel], splat16(limits[pixel]));
}

/* `bare` selection, without the uniqueness test or the sub-pixel fit, needs only two fields. */
INLINE void find_finalists(const sad_tile_state *tile, int groups, span columns, bool bare,
                           finalists *found) {
    const int count = columns.end - columns.begin;
    const size_t pairs = tile->pairs;
    uint64_t bits[STEREO_MAX_DISPARITIES / SAD_GROUP][SAD_BATCH];
    for (int i = 0; i < groups; i++)
        compare_group(group_at(tile, i), found->limit, count, bits[i]);

    const uint16_t *even = (const uint16_t *)tile->costs + 2 * pairs * columns.begin;
    const uint16_t *odd = even + pairs;
    for (int pixel = 0; pixel < count; pixel++, even += 2 * pairs, odd += 2 * pairs) {
        uint64_t word = bits[groups - 1][pixel];
        size_t first = (size_t)(groups - 1) * GROUP_PAIRS + __builtin_ctzll(word | 1ull << 63);
        int below = __builtin_popcountll(word);
        for (int i = groups - 2; i >= 0; i--) {
            word = bits[i][pixel];
            first = word ? (size_t)i * GROUP_PAIRS + __builtin_ctzll(word) : first;
            below += __builtin_popcountll(word);
        }
        found->first[pixel] = (uint16_t)first;
        memcpy(found->evens + pixel, even + first, sizeof *found->evens);
        if (bare)
            continue;
        found->count[pixel] = (uint16_t)below;
        found->before[pixel] = odd[first - 1];
        memcpy(found->odds + pixel, odd + first, sizeof *found->odds);
    }
}

/* From LANES16 words of two costs each. */
INLINE u16v cost_of_each(const uint32_t *words, int which) {
    typedef uint32_t all __attribute__((vector_size(2 * VECTOR_BYTES)));
    all both;
    memcpy(&both, words, sizeof both);
    return __builtin_convertvector(both >> (which == IS_LITTLE_ENDIAN ? 16 : 0), u16v);
}

/* From indices in the tile's range to the map's values. */
INLINE u16v map_values(const sad_tile_state *tile, u16v best, u16v offset, i16v valid) {
    const uint16_t first = (uint16_t)(tile->params->min_disparity + tile->range.begin);
    return flip_sign(flip_sign((best + first) * STEREO_FIXED_SCALE + offset) & (u16v)valid);
}

INLINE u16v decide_bare(const sad_tile_state *tile, const finalists *found, int pixel,
                        uint16_t ceiling) {
    const u16v cost = load16(found->cost + pixel);
    const u16v is_even = (u16v)(cost_of_each(found->evens + pixel, 0) == cost);
    return map_values(tile, 2 * load16(found->first + pixel) + 1 + is_even, splat16(0),
                      cost <= ceiling);
}

INLINE u16v decide(const sad_tile_state *tile, const finalists *found, int pixel,
                   uint16_t ceiling) {
    const u16v cost = load16(found->cost + pixel), limit = load16(found->limit + pixel);
    const u16v first = load16(found->first + pixel);
    const u16v no_next = (u16v)(first == (uint16_t)(tile->pairs - 1));
    /* In the order of their disparities. The best is one of the middle three. */
    const u16v near[] = {
        load16(found->before + pixel) | (u16v)(first == 0), cost_of_each(found->evens + pixel, 0),
        cost_of_each(found->odds + pixel, 0), cost_of_each(found->evens + pixel, 1) | no_next,
        cost_of_each(found->odds + pixel, 1) | no_next};
    const u16v next_pair = min16(near[3], near[4]);
#define BY_BEST(first, second, third)                                                              \
    if_equal16(near[1], cost, first, if_equal16(near[2], cost, second, third))
    const u16v best = 2 * first + BY_BEST(splat16(0), splat16(1), splat16(2));
    const u16v below = BY_BEST(near[0], near[1], near[2]);
    const u16v above = BY_BEST(near[2], near[3], near[4]);
    const u16v rival = BY_BEST(next_pair, near[4], near[1]);
#undef BY_BEST
    i16v valid = cost <= ceiling;
    if (tile->params->uniqueness)
        valid &= (min16(near[1], min16(near[2], near[3])) == cost) & (rival >= limit) &
                 (load16(found->count + pixel) == 2 + (u16v)(next_pair >= limit));
    u16v offset = {0};
    if (tile->params->subpixel)
        offset = fit_subpixel(below, cost, above) & (u16v)(max16(below, above) <= ceiling);
    return map_values(tile, best, offset, valid);
}

INLINE void select_pixels(const sad_tile_state *tile, span columns, const u16v *lowest,
                          uint16_t ceiling, bool bare, int room, winners out) {
    const int count = columns.end - columns.begin;
    finalists found;
    find_limits(lowest, count, bare ? 0 : (uint16_t)tile->params->uniqueness, ceiling, &found);
    if (tile->groups == 1)
        find_finalists(tile, 1, columns, bare, &found);
    else
        find_finalists(tile, tile->groups, columns, bare, &found);
    for (int pixel = 0; pixel < count; pixel += LANES16) {
        const u16v values =
            bare ? decide_bare(tile, &found, pixel, ceiling) : decide(tile, &found, pixel, ceiling);
        store_within(out.disparity + pixel, &values, room - pixel, sizeof *out.disparity);
    }
    ROLLED_FOR (pixel, min_int(room, count))
        out.cost[pixel] = found.cost[pixel];
}

/* `lowest` has a vector for each pixel, with its lowest cost in some lane. Stores `room` pixels at
 * most. */
NOINLINE void select_batch(const sad_tile_state *tile, span columns, const u16v *lowest,
                           uint16_t ceiling, int room, winners out) {
    if (tile->params->uniqueness || tile->params->subpixel)
        select_pixels(tile, columns, lowest, ceiling, false, room, out);
    else
        select_pixels(tile, columns, lowest, ceiling, true, room, out);
}

#endif
