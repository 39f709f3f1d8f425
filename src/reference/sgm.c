/* Hirschmüller's semi-global matching. The cost C(p, d) is the Hamming distance between the left
 * descriptor at p and the right one d columns to the left, clamped to the image.
 *
 * Four paths reach each pixel: from the left, the right, above and below. A path starts at the
 * image's edge with L = C. From there, with q the pixel before p and m the lowest of L(q, k),
 *
 *     L(p, d) = C(p, d) + min(L(q, d), L(q, d-1) + P1, L(q, d+1) + P1, m + P2) - m
 *
 * Winner-takes-all gets the sum S of the four.
 *
 * Three of the paths need only their latest row. The upward one would need a whole volume, which
 * a large image has no room for, so it is kept a strip at a time: see core/path_strips.h. */
#include <stdlib.h>
#include <string.h>

#include "core/path_strips.h"
#include "core/penalties.h"
#include "reference/reference.h"

/* Taller strips would save only a part of one path's work. */
#define AMPLE_STRIP_BYTES ((uint64_t)128 << 20)

/* A row of cells holds each pixel's disparities side by side. */
typedef struct sgm {
    penalty_table penalties;
    size_t row_cells;
    uint8_t *costs;      /* a row of C */
    uint8_t *down;       /* the latest row of that path */
    uint8_t *horizontal; /* a row of one such path */
    uint32_t *sums;      /* a row of S */
    path_strips strips;
    uint8_t *up;          /* a strip's rows of that path */
    uint8_t *checkpoints; /* its row under each strip but the last */
} sgm;

/* Without an instruction for it, this is several times faster than the compiler's built-in. */
static uint8_t hamming_distance(uint32_t a, uint32_t b) {
    uint32_t bits = a ^ b;
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (uint8_t)(((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

static void compute_costs(const reference *self, const sgm *paths, int y) {
    const int width = self->size.width, lowest = self->params->min_disparity;
    const int end = lowest + self->params->disparities;
    const uint32_t *left = self->descriptors[0] + (size_t)y * width;
    const uint32_t *right = self->descriptors[1] + (size_t)y * width;
    uint8_t *cost = paths->costs;
    for (int x = 0; x < width; x++)
        for (int d = lowest; d < end; d++)
            *cost++ = hamming_distance(left[x], right[clamp_int(x - d, 0, width - 1)]);
}

/* The recurrence. `after` may be `before`. */
static void extend_path(const uint8_t *cost, const uint8_t *before, penalty change, int count,
                        uint8_t *after) {
    /* Beyond both ends of the range, L is as good as infinite. */
    int16_t padded[STEREO_MAX_DISPARITIES + 2], *previous = padded + 1, lowest = UINT8_MAX;
    previous[-1] = previous[count] = UINT8_MAX;
    for (int d = 0; d < count; d++) {
        previous[d] = before[d];
        lowest = (int16_t)min_int(lowest, previous[d]);
    }
    for (int d = 0; d < count; d++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of previous[count] */
        const int16_t by_one = (int16_t)(min_int(previous[d - 1], previous[d + 1]) + change.p1);
        const int16_t by_more = (int16_t)(lowest + change.p2);
        after[d] = (uint8_t)(cost[d] + min_int(previous[d], min_int(by_one, by_more)) - lowest);
    }
}

/* Takes the path in direction (dx, dy) onto every pixel of row y, whose costs are computed.
 * `before` is its row y - dy, which for a horizontal path is `row` itself. */
static void extend_row(const reference *self, const sgm *paths, int y, int dx, int dy,
                       const uint8_t *before, uint8_t *row) {
    const int width = self->size.width, count = self->params->disparities;
    for (int i = 0; i < width; i++) {
        const int x = dx < 0 ? width - 1 - i : i;
        const size_t at = (size_t)x * count;
        if (!contains(self->size, x - dx, y - dy)) {
            memcpy(row + at, paths->costs + at, count);
            continue;
        }
        const int step = abs(pixel_at(self->left, x, y) - pixel_at(self->left, x - dx, y - dy));
        extend_path(paths->costs + at, before + (size_t)(x - dx) * count,
                    paths->penalties.at_step[step], count, row + at);
    }
}

static uint8_t *row_of(const sgm *paths, uint8_t *rows, int index) {
    return rows + index * paths->row_cells;
}

/* Computes a strip's rows of the upward path. */
static void climb_strip(const reference *self, const sgm *paths, int strip) {
    const int top = strip * paths->strips.rows;
    const uint8_t *below = row_of(paths, paths->checkpoints, strip);
    for (int y = min_int(top + paths->strips.rows, self->size.height) - 1; y >= top; y--) {
        compute_costs(self, paths, y);
        extend_row(self, paths, y, 0, -1, below, row_of(paths, paths->up, y - top));
        below = row_of(paths, paths->up, y - top);
    }
}

static void add_to_sums(const sgm *paths, const uint8_t *restrict path) {
    for (size_t i = 0, cells = paths->row_cells; i < cells; i++)
        paths->sums[i] += path[i];
}

static void match_row(const reference *self, const sgm *paths, int y) {
    compute_costs(self, paths, y);
    memset(paths->sums, 0, paths->row_cells * sizeof *paths->sums);
    add_to_sums(paths, row_of(paths, paths->up, y % paths->strips.rows));
    extend_row(self, paths, y, 0, +1, paths->down, paths->down);
    add_to_sums(paths, paths->down);
    for (int dx = -1; dx <= 1; dx += 2) {
        extend_row(self, paths, y, dx, 0, paths->horizontal, paths->horizontal);
        add_to_sums(paths, paths->horizontal);
    }
    for (int x = 0; x < self->size.width; x++)
        reference_select(self, paths->sums + (size_t)x * self->params->disparities, x, y);
}

static void run(reference *self, void *state) {
    const sgm *paths = state;
    const path_strips strips = paths->strips;
    const int height = self->size.height;
    const double sweep = 0.25 * (strips.count - 1) / strips.count; /* its share of the time */
    for (int strip = strips.count - 1; strip > 0; strip--) {
        if (!reference_goes_on(self, sweep * (strips.count - strip) / strips.count))
            return;
        climb_strip(self, paths, strip);
        memcpy(row_of(paths, paths->checkpoints, strip - 1), paths->up, paths->row_cells);
    }
    for (int y = 0; y < height && reference_goes_on(self, sweep + (1 - sweep) * y / height); y++) {
        if (y % strips.rows == 0)
            climb_strip(self, paths, y / strips.rows);
        match_row(self, paths, y);
    }
}

static void prepare(reference *self, void *state) {
    sgm *paths = state;
    arena *memory = &self->memory;
    const size_t cells = paths->row_cells = (size_t)self->size.width * self->params->disparities;
    paths->penalties = penalties_for(self->params);
    paths->costs = arena_take(memory, cells, 1);
    paths->down = arena_take(memory, cells, 1);
    paths->horizontal = arena_take(memory, cells, 1);
    paths->sums = arena_take(memory, cells, sizeof *paths->sums);

    const uint64_t limit = self->memory_limit ? self->memory_limit : UINT64_MAX;
    const path_demand demand = {.height = self->size.height,
                                .max_rows = self->size.height,
                                .row_bytes = cells,
                                .checkpoint_bytes = cells};
    paths->strips =
        plan_path_strips(demand, min_u64(limit - min_u64(limit, memory->bytes), AMPLE_STRIP_BYTES));
    paths->up = arena_take(memory, paths->strips.rows, cells);
    paths->checkpoints = arena_take(memory, paths->strips.count - 1, cells);
}

const reference_stage REFERENCE_SGM = {run, sizeof(sgm), .prepare_last = prepare};
