/* Block matching of one tile.
 *
 * The tile keeps one row of window costs, [column][disparity], which stays in the first-level
 * cache as it slides down the image. Lanes are disparities; the right view is mirrored, so that a
 * rising disparity reads forwards. The row that enters the window and the row that leaves it are
 * interleaved, byte by byte: one distance and one subtract_pairs give a column's change. A running
 * sum over a ring of the last `window` changes gives a window's. */
#ifndef STEREO_CPU_KERNELS_SAD_H
#define STEREO_CPU_KERNELS_SAD_H

#include "cpu/kernels/select.h"

enum {
    PRESET_WINDOW = 9, /* gets a loop of its own, whose ring lives in registers */
    MAX_TILE_REACH = MAX_TILE_COLUMNS + 2 * STEREO_MAX_WINDOW + VECTOR_BYTES
};

/* Both rows' pixels under a tile's windows. */
typedef struct row_pairs {
    /* Each pair twice: 32 bits can be broadcast straight from memory. */
    uint32_t left[MAX_TILE_REACH];
    uint16_t right[MAX_TILE_REACH + STEREO_MAX_DISPARITIES];
} row_pairs;

INLINE uint16_t byte_pair(uint8_t even, uint8_t odd) {
    return IS_LITTLE_ENDIAN ? even | odd << 8 : even << 8 | odd;
}

INLINE const uint8_t *clamped_row(padded_image image, int y, int height) {
    return image.pixels + (size_t)clamp_int(y, 0, height - 1) * image.stride;
}

/* Gathers `count` columns from x, for the disparities `range`, as row y enters the window. While
 * the window still fills, zeros stand for the row that leaves. */
NOINLINE void gather_rows(const sad_job *job, int x, int count, span range, int y, bool filling,
                          row_pairs *restrict out) {
    const int height = job->size.height, gone = y - job->params->window;
    const uint8_t keep = filling ? 0 : UINT8_MAX;
    const uint8_t *entering = clamped_row(job->left, y, height) + x;
    const uint8_t *leaving = clamped_row(job->left, gone, height) + x;
    /* Whole vectors, to spare the loops a scalar tail. */
    for (int i = 0; i < round_up(count, LANES8); i++)
        out->left[i] = byte_pair(entering[i], leaving[i] & keep) * 0x10001u;

    const int first = job->size.width - (x + count) + job->params->min_disparity + range.begin;
    entering = clamped_row(job->mirrored_right, y, height) + first;
    leaving = clamped_row(job->mirrored_right, gone, height) + first;
    for (int i = 0; i < round_up(count + range.end - range.begin, LANES8); i++)
        out->right[i] = byte_pair(entering[i], leaving[i] & keep);
}

INLINE i16v column_change(const uint32_t *left, const uint16_t *right, int column) {
    return subtract_pairs(distance8((u8v)splat32(left[column]), load8(right - column)));
}

INLINE void add_signed_to_wide(uint32_t *costs, i16v change) {
    typedef int16_t half __attribute__((vector_size(VECTOR_BYTES / 2)));
    typedef int32_t whole __attribute__((vector_size(VECTOR_BYTES)));
    half halves[2];
    memcpy(halves, &change, sizeof halves);
    for (int i = 0; i < 2; i++, costs += LANES32)
        store32(costs, load32(costs) + (u32v) __builtin_convertvector(halves[i], whole));
}

/* Moves the windows of one vector of disparities down a row. `right` points at column 0's pairs. */
INLINE void slide_vector(const uint32_t *left, const uint16_t *right, int columns, int window,
                         bool wide, char *costs, size_t column_bytes) {
    i16v ring[STEREO_MAX_WINDOW], change = {0};
    ring[0] = change;
#pragma GCC unroll 9
    for (int i = 1; i < window; i++)
        change += ring[i] = column_change(left++, right--, 0);
    for (int x = 0; x < columns; x += window, left += window, right -= window) {
#pragma GCC unroll 9
        for (int i = 0; i < window; i++, costs += column_bytes) {
            const i16v entering = column_change(left, right, i);
            change += entering - ring[i];
            ring[i] = entering;
            if (wide)
                add_signed_to_wide((uint32_t *)costs, change);
            else
                store16((uint16_t *)costs, load16(costs) + (u16v)change);
        }
    }
}

NOINLINE void slide_down(const sad_job *job, const row_pairs *rows, int columns, span range,
                         char *costs, size_t column_bytes) {
    const int window = job->params->window;
    const uint16_t *right = rows->right + columns + window - 2;
    for (int i = range.begin; i < range.end; i += LANES16, right += LANES16) {
        if (job->wide)
            slide_vector(rows->left, right, columns, window, true, costs + 4 * i, column_bytes);
        else if (window == PRESET_WINDOW)
            slide_vector(rows->left, right, columns, PRESET_WINDOW, false, costs + 2 * i,
                         column_bytes);
        else
            slide_vector(rows->left, right, columns, window, false, costs + 2 * i, column_bytes);
    }
}

static void sad_tile(const sad_job *job, span columns, span rows, void *room) {
    const stereo_params *params = job->params;
    const int width = job->size.width, radius = params->window / 2;
    const int count = round_up(round_up(columns.end - columns.begin, BATCH), params->window);
    const int stride = round_up(params->disparities, LANES16);
    const size_t column_bytes = (size_t)stride * (job->wide ? 4 : 2);
    char *costs = (char *)room + VECTOR_BYTES;
    memset(room, 0, count * column_bytes + 2 * VECTOR_BYTES);

    /* Only the vectors in which some column has competitors. */
    span range = {competitors(columns.begin, width, params).begin,
                  competitors(columns.end - 1, width, params).end};
    const bool any = range.begin < range.end;
    range = (span){range.begin / LANES16 * LANES16, round_up(range.end, LANES16)};

    row_pairs pairs;
    for (int y = rows.begin - 2 * radius; y < rows.end; y++) {
        if (any) {
            gather_rows(job, columns.begin - radius, count + 2 * radius, range, y + radius,
                        y <= rows.begin, &pairs);
            slide_down(job, &pairs, count, range, costs, column_bytes);
        }
        if (y >= rows.begin)
            select_pixels(costs, stride, job->wide, columns, width, params,
                          winners_at(job->out, (size_t)y * width));
    }
}

#endif
