/* From the sums of the paths to disparities, for one row of a tile.
 *
 * Cells are striped. The best and its rival are sought among totals that saturate at 255, so that
 * they stay bytes. That is exact while a rival of 255 would pass the uniqueness test. The few
 * pixels that cost more are done again from the two sums of two paths, as are everyone's neighbours
 * for the sub-pixel fit. Once a pixel is down to single numbers, lanes are pixels. */
#ifndef STEREO_CPU_KERNELS_SGM_SELECT_H
#define STEREO_CPU_KERNELS_SGM_SELECT_H

#include "cpu/kernels/select.h"
#include "cpu/kernels/stripes.h"

enum {
    MAX_TOTAL = 4 * (BEYOND_RANGE - 1),
    /* A margin that passes any uniqueness test, and whose hundredfold fits in 16 bits. */
    UNRIVALLED = MAX_TOTAL + 1
};

/* What selection knows of each pixel of the row. */
typedef struct row_picks {
    int count;
    uint16_t begin[SGM_TILE_WIDTH], end[SGM_TILE_WIDTH]; /* of the indices that compete */
    u8v lanes[SGM_TILE_WIDTH];                           /* the lowest totals */
    uint32_t lowest[SGM_TILE_WIDTH], lowest_lane[SGM_TILE_WIDTH], second[SGM_TILE_WIDTH];
    uint16_t best[SGM_TILE_WIDTH], cost[SGM_TILE_WIDTH], rival[SGM_TILE_WIDTH];
    uint16_t below[SGM_TILE_WIDTH], above[SGM_TILE_WIDTH]; /* the totals beside the best */
} row_picks;

/* Sets what is the same for all rows of the tile. False if every cell competes. */
static bool find_competitors(const sgm_job *job, span columns, row_picks *picks) {
    bool excludes = false;
    picks->count = length_of(columns);
    for (int x = 0; x < picks->count; x++) {
        const span range = competing_indices(job->params, job->size.width, columns.begin + x);
        picks->begin[x] = (uint16_t)range.begin;
        picks->end[x] = (uint16_t)max_int(range.begin, range.end);
        excludes |= length_of(range) < job->cells;
    }
    return excludes;
}

static void mark_excluded(const sgm_job *job, const row_picks *picks, uint8_t *restrict excluded) {
    const int cells = job->cells;
    for (int x = 0; x < picks->count; x++, excluded += cells) {
        const uint16_t begin = picks->begin[x], count = picks->end[x] - begin;
        for (int i = 0; i < cells; i++)
            excluded[i] = (uint16_t)(job->index_of[i] - begin) < count ? 0 : UINT8_MAX;
    }
}

INLINE uint16_t exact_total(const uint8_t *sums, size_t cells, size_t cell) {
    return (uint16_t)(sums[cell] + sums[cells + cell]);
}

/* A lower lane has the lower disparities, so the first lane with the lowest total wins a tie. */
INLINE void find_lowest_lanes(row_picks *picks) {
    for (int x = 0; x < picks->count; x += LANES32)
        store32(picks->lowest + x, (u32v)lowest_in_words(picks->lanes + x));
    for (int x = 0; x < picks->count; x += LANES32) {
        u8v numbers[LANES32];
#pragma GCC unroll 16
        for (int i = 0; i < LANES32; i++)
            numbers[i] =
                lane_numbers8() | (u8v)(picks->lanes[x + i] != (u8v)splat32(picks->lowest[x + i]));
        store32(picks->lowest_lane + x, (u32v)lowest_in_words(numbers) & UINT8_MAX);
    }
}

/* Also strikes the best and its neighbours out of the totals. */
INLINE void find_best(const sgm_job *job, const uint8_t *sums, uint8_t *totals, row_picks *picks,
                      int vectors) {
    const size_t cells = (size_t)vectors * LANES8, count = picks->count;
    for (size_t x = 0; x < count; x++, sums += 2 * cells, totals += cells) {
        const size_t lane = picks->lowest_lane[x];
        const uint8_t lowest = (uint8_t)picks->lowest[x];
        size_t later = 0; /* the vectors after the first that has it */
        EACH_VECTOR (i, vectors - 1) {
            later = totals[(vectors - 2 - i) * LANES8 + lane] == lowest ? (size_t)i + 1 : later;
            KEEP_SCALAR(later);
        }
        const size_t best = (lane + 1) * vectors - 1 - later;
        const size_t below = job->cell_of[best], above = job->cell_of[best + 2];
        picks->best[x] = (uint16_t)best;
        picks->below[x] = exact_total(sums, cells, below);
        picks->above[x] = exact_total(sums, cells, above);
        totals[job->cell_of[best + 1]] = totals[below] = totals[above] = UINT8_MAX;
    }
}

INLINE void find_best_and_rivals(const sgm_job *job, const uint8_t *sums, u8v *totals,
                                 row_picks *picks, int vectors) {
    find_lowest_lanes(picks);
    find_best(job, sums, (uint8_t *)totals, picks, vectors);
    for (int x = 0; x < picks->count && job->params->uniqueness; x += LANES32) {
        u8v lanes[LANES32];
#pragma GCC unroll 16
        for (int i = 0; i < LANES32; i++)
            lanes[i] = lowest_lanes(totals + (x + i) * vectors, vectors);
        store32(picks->second + x, (u32v)lowest_in_words(lanes));
    }
}

/* Of the competitors that are not within 1 of `shunned`, the lowest key: total << 16 | index.
 * UINT32_MAX if there is none. */
INLINE uint32_t lowest_key(const sgm_job *job, const uint8_t *sums, span competing, int shunned) {
    const uint32_t count = length_of(competing);
    uint32_t lowest = UINT32_MAX;
    for (int i = 0; i < job->cells; i++) {
        const uint32_t index = job->index_of[i];
        const uint32_t is_out = (index - competing.begin >= count) | (index - shunned + 1 <= 2);
        const uint32_t key = (uint32_t)exact_total(sums, job->cells, i) << 16 | index | -is_out;
        lowest = key < lowest ? key : lowest;
    }
    return lowest;
}

NOINLINE void pick_exactly(const sgm_job *job, const uint8_t *sums, int x, row_picks *picks) {
    const span competing = {picks->begin[x], picks->end[x]};
    const uint16_t best = picks->best[x] = (uint16_t)lowest_key(job, sums, competing, -2);
    picks->below[x] = exact_total(sums, job->cells, job->cell_of[best]);
    picks->cost[x] = exact_total(sums, job->cells, job->cell_of[best + 1]);
    picks->above[x] = exact_total(sums, job->cells, job->cell_of[best + 2]);
    const int rival = (int)(lowest_key(job, sums, competing, best) >> 16);
    picks->rival[x] = (uint16_t)min_int(rival, picks->cost[x] + UNRIVALLED);
}

INLINE void mend_saturated(const sgm_job *job, const uint8_t *sums, row_picks *picks) {
    const int16_t most = (int16_t)((UINT8_MAX * 100 - 1) / (100 + job->params->uniqueness));
    int16_t highest = 0;
    ROLLED_FOR (x, SGM_TILE_WIDTH) {
        const int16_t cost = (int16_t)(picks->lowest[x] & UINT8_MAX);
        picks->cost[x] = cost;
        picks->rival[x] = picks->second[x] & UINT8_MAX;
        highest = (int16_t)(cost > highest ? cost : highest);
    }
    for (int x = 0; highest > most && x < picks->count; x++)
        if (picks->cost[x] > most && picks->begin[x] < picks->end[x])
            pick_exactly(job, sums + x * 2 * job->cells, x, picks);
}

/* Of LANES16 pixels. */
INLINE u16v disparities_from(const row_picks *picks, int x, const stereo_params *params) {
    const u16v begin = load16(picks->begin + x), end = load16(picks->end + x);
    const u16v best = load16(picks->best + x), cost = load16(picks->cost + x);
    u16v disparity = (best + (uint16_t)params->min_disparity) * STEREO_FIXED_SCALE;
    if (params->subpixel)
        disparity += fit_subpixel(load16(picks->below + x), cost, load16(picks->above + x)) &
                     (u16v)((best != begin) & (best + 1 != end));
    const u16v invalid = splat16(STEREO_FIXED_INVALID);
    if (params->uniqueness)
        disparity = if_at_most16((load16(picks->rival + x) - cost) * 100,
                                 cost * (uint16_t)params->uniqueness, invalid, disparity);
    return if_equal16(begin, end, invalid, disparity);
}

/* `sums` is the tile's kept row, and `out` points at its first pixel. */
NOINLINE void select_row(const sgm_job *job, const sgm_room *room, const uint8_t *sums,
                         row_picks *restrict picks, winners out) {
    WITH_VECTORS(job->vectors, find_best_and_rivals, job, sums, room->totals, picks);
    mend_saturated(job, sums, picks);
    const int count = picks->count;
    for (int x = 0; x < count; x += LANES16) {
        const u16v disparities = disparities_from(picks, x, job->params);
        store_within(out.disparity + x, &disparities, count - x, sizeof *out.disparity);
    }
    for (int x = 0; x < count; x++)
        out.cost[x] = picks->cost[x];
}

#endif
