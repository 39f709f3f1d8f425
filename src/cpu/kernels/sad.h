/* Block matching of one tile, from its top row down and a batch of pixels at a time. sad_costs.h
 * has the layout. */
#ifndef STEREO_CPU_KERNELS_SAD_H
#define STEREO_CPU_KERNELS_SAD_H

#include "cpu/kernels/sad_select.h"
#include "cpu/kernels/sad_wide.h"

INLINE void clear_costs(const sad_job *job, const sad_tile_state *tile, int x, int column) {
    const int pairs = tile->pairs;
    const span competing = competing_indices(job->params, job->size.width, x);
    const int first = competing.begin - tile->range.begin;
    const uint16_t count = (uint16_t)max_int(competing.end - competing.begin, 0);
    const uint16_t too_high = cost_ceiling(job->precision) + 1;
    for (int odd = 0; odd < 2; odd++) {
        const size_t at = (size_t)(2 * column + odd) * pairs;
        for (int p = 0; job->precision == SAD_32_BITS && p < pairs; p += LANES32) {
            const u32v index = 2 * (lane_numbers32() + p) + odd;
            store32((uint32_t *)tile->costs + at + p,
                    index | ((u32v)(index - first >= count) & NO_KEY));
        }
        for (int p = 0; job->precision != SAD_32_BITS && p < pairs; p += LANES16) {
            const u16v from_first = 2 * lane_numbers16() + (uint16_t)(2 * p + odd - first);
            store16((uint16_t *)tile->costs + at + p, (u16v)(from_first >= count) & too_high);
        }
    }
}

INLINE sad_tile_state tile_in(void *room, const sad_job *job, span range) {
    const int groups = divide_up(range.end - range.begin, SAD_GROUP);
    const size_t group_bytes = sad_group_bytes(job->params->window);
    return (sad_tile_state){.params = job->params,
                            .range = range,
                            .pairs = sad_padded_range(range.end - range.begin, VECTOR_BYTES) / 2,
                            .groups = groups,
                            .group_memory = room,
                            .group_bytes = group_bytes,
                            .costs = (char *)room + groups * group_bytes};
}

INLINE void clear_tile(const sad_job *job, const sad_tile_state *tile, span columns) {
    sad_group *last = group_at(tile, tile->groups - 1);
    memset(last->pair_costs, UINT8_MAX, sizeof last->pair_costs);
    for (int column = 0; column < round_up(columns.end - columns.begin, LANES16); column++)
        clear_costs(job, tile, columns.begin + column, column);
}

INLINE sad_row row_at(const sad_job *job, const sad_tile_state *tile, int x, int y) {
    const size_t row = clamp_int(y, 0, job->size.height - 1);
    const int partner = x - job->params->min_disparity - tile->range.begin;
    return (sad_row){job->left.pixels + row * job->left.stride + x,
                     job->mirrored_right.pixels + row * job->mirrored_right.stride +
                         (job->size.width - 1 - partner)};
}

/* What leaves a window that is still filling. */
INLINE sad_row blank_row(void) {
    enum {
        COLUMNS = MAX_TILE_COLUMNS + STEREO_MAX_WINDOW
    };
    static const uint8_t zeros[COLUMNS + STEREO_MAX_DISPARITIES];
    return (sad_row){zeros, zeros + COLUMNS};
}

/* Calls a function whose last argument is a group's vectors. As a constant, that keeps the group's
 * sums in registers. */
#define WITH_VECTORS_OF_GROUP(tile, index, function, ...)                                          \
    do {                                                                                           \
        const int quarters = (2 * (tile)->pairs - (index)*SAD_GROUP) / SAD_QUARTER;                \
        if (quarters == 1 && GROUP_VECTORS >= 4)                                                   \
            function(__VA_ARGS__, GROUP_VECTORS / 4);                                              \
        else if (quarters == 2)                                                                    \
            function(__VA_ARGS__, GROUP_VECTORS / 2);                                              \
        else if (quarters == 3 && GROUP_VECTORS >= 4)                                              \
            function(__VA_ARGS__, GROUP_VECTORS / 4 * 3);                                          \
        else                                                                                       \
            function(__VA_ARGS__, GROUP_VECTORS);                                                  \
    } while (0)

INLINE void slide_batch(const sad_tile_state *tile, span columns, sad_rows rows,
                        sad_precision precision, u16v *lowest) {
    for (int i = 0; i < tile->groups; i++, rows = rows_at(rows, 0, SAD_GROUP))
        WITH_VECTORS_OF_GROUP(tile, i, slide_group, tile, i, columns, rows, precision, lowest);
}

/* Each precision's loops, apart from the rest since they need every register. */
NOINLINE void slide_windows(const sad_tile_state *tile, span columns, const sad_rows *row_start,
                            sad_precision precision, u16v *lowest) {
    const sad_rows rows = rows_at(*row_start, columns.begin + tile->params->window - 1, 0);
    if (precision == SAD_BYTE_CHANGES)
        slide_batch(tile, columns, rows, SAD_BYTE_CHANGES, lowest);
    else if (precision == SAD_15_BITS)
        slide_batch(tile, columns, rows, SAD_15_BITS, lowest);
    else if (precision == SAD_16_BITS)
        slide_batch(tile, columns, rows, SAD_16_BITS, lowest);
    else
        slide_batch(tile, columns, rows, SAD_32_BITS, lowest);
}

NOINLINE void start_windows(const sad_tile_state *tile, sad_rows rows, sad_precision precision) {
    const int window = tile->params->window;
    for (int i = 0; i < tile->groups; i++, rows = rows_at(rows, 0, SAD_GROUP))
        if (precision == SAD_BYTE_CHANGES)
            WITH_VECTORS_OF_GROUP(tile, i, start_group, group_at(tile, i), window, rows,
                                  SAD_BYTE_CHANGES);
        else
            WITH_VECTORS_OF_GROUP(tile, i, start_group, group_at(tile, i), window, rows,
                                  SAD_15_BITS);
}

INLINE void prefetch_for_writing(void *first, size_t count) {
    for (size_t i = 0; i <= count; i += CACHE_LINE)
        __builtin_prefetch((char *)first + i, 1);
}

INLINE void select_columns(const sad_job *job, const sad_tile_state *tile, span batch,
                           const u16v *lowest, int room, winners out) {
    if (job->precision != SAD_32_BITS)
        select_batch(tile, batch, lowest, cost_ceiling(job->precision), room, out);
    else
        for (int pixel = 0; pixel < min_int(room, SAD_BATCH); pixel++)
            select_wide(tile, batch.begin + pixel, winners_at(out, pixel));
}

/* Moves the windows down to row y. They are empty a window's height above row `top`, and whole from
 * that row on. */
INLINE void match_row(const sad_job *job, const sad_tile_state *tile, span columns, int y,
                      int top) {
    const int radius = job->params->window / 2, x = columns.begin - radius;
    const sad_rows rows = {row_at(job, tile, x, y + radius),
                           y <= top ? blank_row() : row_at(job, tile, x, y - radius - 1)};
    const sad_row next = row_at(job, tile, x, y + radius + 1);
    const winners row =
        winners_at(job->out, (size_t)max_int(y, top) * job->size.width + columns.begin);
    prefetch_bytes(next.left, 1);
    prefetch_bytes(next.right, 2 * tile->pairs + CACHE_LINE);
    start_windows(tile, rows, job->precision);
    for (int column = 0; column < columns.end - columns.begin; column += SAD_BATCH) {
        const int room = columns.end - columns.begin - column;
        const span batch = {column, column + min_int(round_up(room, LANES16), SAD_BATCH)};
        const winners out = winners_at(row, column);
        prefetch_bytes(next.left + column + SAD_BATCH, SAD_BATCH);
        prefetch_bytes(next.right - column - SAD_BATCH, SAD_BATCH);
        prefetch_for_writing(out.disparity, SAD_BATCH * sizeof *out.disparity);
        prefetch_for_writing(out.cost, SAD_BATCH * sizeof *out.cost);
        u16v lowest[SAD_BATCH];
        slide_windows(tile, batch, &rows, job->precision, lowest);
        if (y >= top)
            select_columns(job, tile, batch, lowest, room, out);
    }
}

static void sad_tile(const sad_job *job, span columns, span rows, bool resumes, void *room) {
    const span range = {competing_indices(job->params, job->size.width, columns.begin).begin,
                        competing_indices(job->params, job->size.width, columns.end - 1).end};
    if (range.begin >= range.end) {
        for (int y = rows.begin; y < rows.end; y++)
            for (int x = columns.begin; x < columns.end; x++)
                job->out.disparity[(size_t)y * job->size.width + x] = STEREO_FIXED_INVALID;
        return;
    }
    const sad_tile_state tile = tile_in(room, job, range);
    if (!resumes)
        clear_tile(job, &tile, columns);
    for (int y = rows.begin - (resumes ? 0 : job->params->window - 1); y < rows.end; y++)
        match_row(job, &tile, columns, y, resumes ? -1 : rows.begin);
}

#endif
