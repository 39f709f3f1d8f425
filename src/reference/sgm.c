/* Semi-global matching. The cost C of disparity d at (x, y) is the number of bits in which the left
 * descriptor at x differs from the right one at x - d, clamped to the image.
 *
 * Four paths reach each pixel: from the left, the right, above and below. A path starts at the
 * image's edge with L = C. From there, with P the L of the pixel before and m the lowest of P,
 *
 *     L(d) = C(d) + min(P(d), P(d-1) + p1, P(d+1) + p1, m + p2) - m
 *
 * over every d of the range. Selection gets the sum of the four. core/path_strips.h explains the
 * strips, which do not change the result. */
#include "reference/sgm.h"

#include <stdlib.h>
#include <string.h>

#include "core/integer.h"

/* Taller strips would save only a part of one path's work. */
#define AMPLE_STRIP_BYTES ((uint64_t)128 << 20)

static size_t row_cells(const sgm_matcher *self) {
    return (size_t)self->size.width * self->params.disparities;
}

/* Compilers vectorise this, unlike their built-in. */
static uint8_t count_bits(uint32_t word) {
    word -= word >> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >> 2 & 0x33333333);
    word = (word + (word >> 4)) & 0x0f0f0f0f;
    word += word >> 8;
    return (uint8_t)(word + (word >> 16));
}

static void compute_costs(const sgm_matcher *self, int y) {
    const int width = self->size.width, count = self->params.disparities;
    const size_t row = (size_t)y * width;
    /* Reversed, so that a rising disparity reads forwards. */
    const int rightmost = width - 1 - self->params.min_disparity;
    for (int i = 0; i < width + count - 1; i++)
        self->candidates[i] = self->right[row + clamp_int(rightmost - i, 0, width - 1)];
    for (int x = 0; x < width; x++) {
        const uint32_t own = self->left[row + x], *candidates = self->candidates + (width - 1 - x);
        uint8_t *costs = self->costs + (size_t)x * count;
        for (int i = 0; i < count; i++)
            costs[i] = count_bits(own ^ candidates[i]);
    }
}

static uint8_t lesser(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

/* Takes a path from (x - dx, y - dy), where it had `before`, to (x, y). `after` may be `before`. */
static void step(const sgm_matcher *self, grey_image left, int x, int y, int dx, int dy,
                 const uint8_t *before, uint8_t *after) {
    const int count = self->params.disparities;
    const uint8_t *costs = self->costs + (size_t)x * count;
    if (!contains(self->size, x - dx, y - dy)) {
        memcpy(after, costs, count);
        return;
    }
    const penalty change =
        self->penalties.at_step[abs(pixel_at(left, x, y) - pixel_at(left, x - dx, y - dy))];

    /* Repeating the ends stands in for their missing neighbours. */
    uint8_t padded[STEREO_MAX_DISPARITIES + 2], lowest = UINT8_MAX;
    memcpy(padded + 1, before, count);
    padded[0] = before[0];
    padded[count + 1] = before[count - 1];
    for (int i = 0; i < count; i++)
        lowest = lesser(lowest, before[i]);
    for (int i = 0; i < count; i++) {
        const uint8_t slide = lesser(padded[i], padded[i + 2]) + change.p1;
        const uint8_t jump = lowest + change.p2;
        after[i] = costs[i] + lesser(padded[i + 1], lesser(slide, jump)) - lowest;
    }
}

static void step_vertically(const sgm_matcher *self, grey_image left, int y, int dy,
                            uint8_t *path) {
    for (int x = 0; x < self->size.width; x++, path += self->params.disparities)
        step(self, left, x, y, 0, dy, path, path);
}

static void add_horizontal_path(const sgm_matcher *self, grey_image left, int y, int dx) {
    const int count = self->params.disparities;
    uint8_t path[STEREO_MAX_DISPARITIES];
    for (int x = dx > 0 ? 0 : self->size.width - 1; contains(self->size, x, y); x += dx) {
        step(self, left, x, y, dx, 0, path, path);
        uint32_t *sums = self->sums + (size_t)x * count;
        for (int i = 0; i < count; i++)
            sums[i] += path[i];
    }
}

static void climb_to(const sgm_matcher *self, grey_image left, int y) {
    compute_costs(self, y);
    step_vertically(self, left, y, -1, self->up);
}

static void match_row(const sgm_matcher *self, grey_image left, int y, const uint8_t *up,
                      winners out) {
    compute_costs(self, y);
    step_vertically(self, left, y, +1, self->down);
    for (size_t i = 0, cells = row_cells(self); i < cells; i++)
        self->sums[i] = up[i] + self->down[i];
    add_horizontal_path(self, left, y, +1);
    add_horizontal_path(self, left, y, -1);
    for (int x = 0; x < self->size.width; x++)
        reference_select(self->size, &self->params,
                         self->sums + (size_t)x * self->params.disparities, x, y, out);
}

bool reference_sgm(const sgm_matcher *self, grey_image left, grey_image right, winners out,
                   progress watcher) {
    const int height = self->size.height, rows = self->strips.rows;
    const size_t cells = row_cells(self);
    const double visits = 3.0 * height - rows;
    int visited = 0;
    reference_census(self->size, left, self->gradients, self->left);
    reference_census(self->size, right, self->gradients, self->right);

    for (int y = height - 1; y >= rows; y--) {
        climb_to(self, left, y);
        if (y % rows == 0)
            memcpy(self->checkpoints + (y / rows - 1) * cells, self->up, cells);
        if (!progress_goes_on(watcher, ++visited / visits))
            return false;
    }
    for (int top = 0; top < height; top += rows) {
        const int end = min_int(top + rows, height);
        if (end < height)
            memcpy(self->up, self->checkpoints + top / rows * cells, cells);
        for (int y = end - 1; y >= top; y--, visited++) {
            climb_to(self, left, y);
            memcpy(self->strip + (y - top) * cells, self->up, cells);
        }
        for (int y = top; y < end; y++) {
            match_row(self, left, y, self->strip + (y - top) * cells, out);
            if (!progress_goes_on(watcher, ++visited / visits))
                return false;
        }
    }
    return true;
}

void reference_sgm_allocate(sgm_matcher *self, extent size, const stereo_params *params,
                            uint64_t limit, arena *memory) {
    *self = (sgm_matcher){.size = size, .params = *params, .penalties = penalties_for(params)};
    const uint64_t pixels = (uint64_t)size.width * size.height, cells = row_cells(self);
    self->gradients = arena_take(memory, pixels, 1);
    self->left = arena_take(memory, pixels, sizeof(uint32_t));
    self->right = arena_take(memory, pixels, sizeof(uint32_t));
    self->candidates = arena_take(memory, size.width + params->disparities, sizeof(uint32_t));
    self->costs = arena_take(memory, cells, 1);
    self->down = arena_take(memory, cells, 1);
    self->up = arena_take(memory, cells, 1);
    self->sums = arena_take(memory, cells, sizeof(uint32_t));

    const uint64_t left_over = limit ? limit - min_u64(limit, memory->bytes) : UINT64_MAX;
    const path_demand demand = {.height = size.height,
                                .max_rows = size.height,
                                .row_bytes = cells,
                                .checkpoint_bytes = cells};
    self->strips = plan_path_strips(demand, min_u64(left_over, AMPLE_STRIP_BYTES));
    self->strip = arena_take(memory, self->strips.rows * cells, 1);
    self->checkpoints = arena_take(memory, (self->strips.count - 1) * cells, 1);
}
