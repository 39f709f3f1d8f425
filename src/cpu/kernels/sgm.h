/* Semi-global matching: the costs, the four paths and their sum.
 *
 * A cell is a byte, and lanes are disparities. No path cost reaches BEYOND_RANGE, which is added
 * to the lanes that pad a pixel to whole vectors and stands in for the neighbours of the range's
 * ends, so nothing saturates. A path that starts from zeros has L = C, as it must at an edge.
 *
 * The vertical paths run on a batch of columns, whose minima are folded together. The horizontal
 * ones wait for each minimum, so they run against each other to fill the time. */
#ifndef STEREO_CPU_KERNELS_SGM_H
#define STEREO_CPU_KERNELS_SGM_H

#include "cpu/kernels/select.h"

enum {
    BEYOND_RANGE = 128,
    PLANES = CENSUS_BITS / PLANE_BITS
};

_Static_assert(CENSUS_BITS + STEREO_MAX_PENALTY < BEYOND_RANGE, "path costs must fit in 7 bits");

/* Calls a function whose last argument is the padded range. Its loops over a few vectors are much
 * faster when that is a constant. */
#define WITH_PADDED_RANGE(padded_range, function, ...)                                             \
    ((padded_range) == LANES8       ? function(__VA_ARGS__, LANES8)                                \
     : (padded_range) == 2 * LANES8 ? function(__VA_ARGS__, 2 * LANES8)                            \
     : (padded_range) == 4 * LANES8 ? function(__VA_ARGS__, 4 * LANES8)                            \
                                    : function(__VA_ARGS__, (padded_range)))

/* For the last vector of a pixel. */
INLINE u8v padding_cost(const sgm_job *job) {
    uint8_t lanes[2 * LANES8] = {0};
    memset(lanes + LANES8, BEYOND_RANGE, LANES8);
    return load8(lanes + job->padded_range - job->params->disparities);
}

INLINE void compute_costs(const sgm_job *job, span columns, int y, u8v padding, uint8_t *costs,
                          int padded_range) {
    const size_t left_stride = job->left.stride, stride = job->candidates.stride;
    const uint8_t *own = planes_of_row(job->left, y) + columns.begin;
    const uint8_t *others = planes_of_row(job->candidates, y) + job->size.width - 1 - columns.begin;
    for (int x = columns.begin; x < columns.end; x++, own++, others--, costs += padded_range) {
        u8v keys[PLANES];
        for (int plane = 0; plane < PLANES; plane++) {
            const int bit = plane * PLANE_BITS;
            keys[plane] =
                key_for_pattern(own[bit / 8 * left_stride] >> bit % 8 & ((1 << PLANE_BITS) - 1));
        }
        for (int i = 0; i < padded_range; i += LANES8) {
            u8v cost = i + LANES8 == padded_range ? padding : splat8(0);
            for (int plane = 0; plane < PLANES; plane++)
                cost += differing_bits(keys[plane], load8(others + plane * stride + i));
            store8(costs + i, cost);
        }
    }
}

/* Takes a path one pixel on, and adds it to `total` unless that is NULL. `after` may be `before`.
 * Returns each lane's lowest. */
INLINE u8v step(const uint8_t *before, u8v lowest_before, penalty change, const uint8_t *costs,
                uint8_t *after, uint8_t *total, int padded_range) {
    const u8v p1 = splat8(change.p1), p2 = splat8(change.p2), beyond = splat8(BEYOND_RANGE);
    u8v previous = beyond, current = load8(before), lowest = splat8(UINT8_MAX);
    for (int i = 0; i < padded_range; i += LANES8) {
        const u8v next = i + LANES8 < padded_range ? load8(before + i + LANES8) : beyond;
        const u8v slide = min8(lanes_before(previous, current), lanes_after(current, next)) + p1;
        const u8v cost = load8(costs + i) + min8(min8(current, slide) - lowest_before, p2);
        store8(after + i, cost);
        if (total)
            store8(total + i, load8(total + i) + cost);
        lowest = min8(lowest, cost);
        previous = current, current = next;
    }
    return lowest;
}

INLINE penalty penalty_between(const sgm_job *job, int intensity, int other) {
    return job->penalties.at_step[abs(intensity - other)];
}

/* A vertical path, on a batch of columns. */
typedef struct column_path {
    span columns;
    const uint8_t *cells; /* at its latest row */
    uint16_t lowest[BATCH];
} column_path;

/* Each 16-bit lane becomes its lower byte. */
INLINE u16v lower_of_pairs(u8v bytes) {
    return (u16v)min8(bytes, (u8v)((u16v)bytes >> 8));
}

static column_path resume_path(span columns, const uint8_t *cells, int padded_range) {
    column_path path = {.columns = columns, .cells = cells};
    u16v lowest[BATCH] = {0};
    for (int p = 0; p < columns.end - columns.begin; p++, cells += padded_range) {
        u8v lanes = load8(cells);
        for (int i = LANES8; i < padded_range; i += LANES8)
            lanes = min8(lanes, load8(cells + i));
        lowest[p] = lower_of_pairs(lanes);
    }
    store16(path.lowest, lowest_of_each(lowest));
    return path;
}

static column_path start_path(span columns, uint8_t *cells, int padded_range) {
    memset(cells, 0, (size_t)(columns.end - columns.begin) * padded_range);
    return (column_path){.columns = columns, .cells = cells};
}

INLINE void step_columns(const sgm_job *job, column_path *path, int y, int dy, const uint8_t *costs,
                         uint8_t *after, uint8_t *total, int padded_range) {
    const int x = path->columns.begin, count = path->columns.end - x;
    const int y_before = clamp_int(y - dy, 0, job->size.height - 1);
    const uint8_t *here = job->image.pixels + y * job->image.stride + x;
    const uint8_t *there = job->image.pixels + y_before * job->image.stride + x;
    const uint8_t *before = path->cells;
    u16v lowest[BATCH];
    for (int p = 0, at = 0; p < count; p++, at += padded_range)
        lowest[p] = lower_of_pairs(step(before + at, splat8(path->lowest[p]),
                                        penalty_between(job, here[p], there[p]), costs + at,
                                        after + at, dy > 0 ? total + at : NULL, padded_range));
    for (int p = count; p < BATCH; p++)
        lowest[p] = splat16(0);
    store16(path->lowest, lowest_of_each(lowest));
    path->cells = after;
}

/* Rows lie too far apart for the processor to see them coming. */
INLINE void prefetch_row(const sgm_job *job, span columns, int y, int padded_range) {
    const uint8_t *own = planes_of_row(job->left, y) + columns.begin;
    const uint8_t *others = planes_of_row(job->candidates, y) + job->size.width - columns.end;
    __builtin_prefetch(job->image.pixels + y * job->image.stride + columns.begin);
    for (int plane = 0; plane < CENSUS_BYTES; plane++)
        __builtin_prefetch(own + plane * job->left.stride);
    for (int plane = 0; plane < PLANES; plane++, others += job->candidates.stride)
        for (int i = 0; i <= padded_range; i += CACHE_LINE)
            __builtin_prefetch(others + i);
}

INLINE void climb(const sgm_job *job, column_path *path, int y, uint8_t *costs, uint8_t *after,
                  int padded_range) {
    prefetch_row(job, path->columns, max_int(y - 2, 0), padded_range);
    compute_costs(job, path->columns, y, padding_cost(job), costs, padded_range);
    step_columns(job, path, y, -1, costs, after, NULL, padded_range);
}

/* Computes row y's costs, and takes the upward path there. */
NOINLINE void climb_to(const sgm_job *job, column_path *path, int y, uint8_t *costs,
                       uint8_t *after) {
    WITH_PADDED_RANGE(job->padded_range, climb, job, path, y, costs, after);
}

/* The columns' part of one of several rows of cells. */
INLINE uint8_t *cells_at(const sgm_job *job, uint8_t *rows, int row, span columns) {
    return rows + row * job->row_cells + (size_t)columns.begin * job->padded_range;
}

static void sweep_columns(const sgm_job *job, span columns) {
    const int rows = job->strip_rows;
    /* Reuse the strip's buffers, which hold nothing yet. */
    uint8_t *costs = cells_at(job, job->costs, 0, columns);
    uint8_t *cells = cells_at(job, job->vertical, 0, columns);
    column_path up = start_path(columns, cells, job->padded_range);
    for (int y = job->size.height - 1; y >= rows; y--)
        climb_to(job, &up, y, costs,
                 y % rows ? cells : cells_at(job, job->checkpoints, y / rows - 1, columns));
}

static void aggregate_columns(const sgm_job *job, span columns, span strip) {
    const int padded_range = job->padded_range, rows = strip.end - strip.begin;
    const int number = strip.begin / job->strip_rows;
    column_path path =
        strip.end < job->size.height
            ? resume_path(columns, cells_at(job, job->checkpoints, number, columns), padded_range)
            : start_path(columns, cells_at(job, job->vertical, rows - 1, columns), padded_range);
    for (int row = rows - 1; row >= 0; row--)
        climb_to(job, &path, strip.begin + row, cells_at(job, job->costs, row, columns),
                 cells_at(job, job->vertical, row, columns));

    uint8_t *down = cells_at(job, job->down, 0, columns);
    path =
        number ? resume_path(columns, down, padded_range) : start_path(columns, down, padded_range);
    for (int row = 0; row < rows; row++)
        WITH_PADDED_RANGE(padded_range, step_columns, job, &path, strip.begin + row, +1,
                          cells_at(job, job->costs, row, columns), down,
                          cells_at(job, job->vertical, row, columns));
}

/* `rightward` follows a pixel of zeros, and `leftward` ends where another begins. */
INLINE void cross_row(const sgm_job *job, int y, const uint8_t *costs, uint8_t *rightward,
                      uint8_t *leftward, int padded_range) {
    const uint8_t *image = job->image.pixels + y * job->image.stride;
    const int last = job->size.width - 1;
    u8v lowest_rightward = {0}, lowest_leftward = {0};
    for (int x = 0; x <= last; x++) {
        const int before = max_int(x - 1, 0);
        const size_t out = (size_t)x * padded_range, back = (size_t)(last - x) * padded_range;
        lowest_rightward = lowest8(step(rightward + out - padded_range, lowest_rightward,
                                        penalty_between(job, image[x], image[before]), costs + out,
                                        rightward + out, NULL, padded_range));
        lowest_leftward = lowest8(step(leftward + back + padded_range, lowest_leftward,
                                       penalty_between(job, image[last - x], image[last - before]),
                                       costs + back, leftward + back, NULL, padded_range));
    }
}

INLINE void add_paths(const uint8_t *vertical, const uint8_t *rightward, const uint8_t *leftward,
                      int cells, uint16_t *restrict sums) {
    for (int i = 0; i < cells; i++)
        sums[i] = vertical[i] + (uint8_t)(rightward[i] + leftward[i]);
}

/* `room` holds the sums, the leftward path, a pixel of zeros and the rightward path. */
static void finish_row(const sgm_job *job, int y, void *room) {
    const int padded_range = job->padded_range, width = job->size.width;
    const size_t row = y % job->strip_rows * job->row_cells;
    const size_t sum_bytes = (size_t)(padded_range + 2) * VECTOR_BYTES;
    uint16_t *sums = (uint16_t *)room + LANES16;
    uint8_t *leftward = (uint8_t *)room + sum_bytes, *zeros = leftward + job->row_cells;
    uint8_t *rightward = zeros + padded_range;
    memset(room, 0, sum_bytes);
    memset(zeros, 0, padded_range);
    WITH_PADDED_RANGE(padded_range, cross_row, job, y, job->costs + row, rightward, leftward);

    for (int x = 0; x < width; x += BATCH) {
        const span columns = {x, min_int(x + BATCH, width)};
        const size_t at = (size_t)x * padded_range;
        add_paths(job->vertical + row + at, rightward + at, leftward + at,
                  (columns.end - x) * padded_range, sums);
        select_pixels(sums, padded_range, false, columns, width, job->params,
                      winners_at(job->out, (size_t)y * width));
    }
}

#endif
