/* Row alignment. Rectification is seldom perfect, and half a row of error already spoils matching.
 *
 * A grid of patches is matched over the disparities and a few rows up and down, and each patch
 * votes for the vertical offset that it found. A coarser grid of control points takes weighted
 * medians of the votes near each point. The right image is resampled by offsets interpolated
 * between the points. */
#include <limits.h>
#include <stdlib.h>

#include "core/align.h"
#include "reference/reference.h"

typedef struct vote {
    int offset, weight;
} vote;

typedef struct alignment {
    patch_grid patches;
    uint8_t *left_strip, *right_strip; /* vertical gradients under one row of patches */
    vote votes[MAX_PATCHES_ACROSS][MAX_PATCHES_ACROSS];
    int offsets[CONTROL_POINTS][CONTROL_POINTS];
    uint8_t *aligned;
} alignment;

/* The vertical Sobel gradient, clipped and raised as the prefilter does with the horizontal. */
static void fill_strip(extent size, grey_image image, int top, int rows, uint8_t *strip) {
    for (int y = top; y < top + rows; y++)
        for (int x = 0; x < size.width; x++) {
            int gradient = 0;
            for (int i = -1; i <= 1; i++)
                gradient += (i ? 1 : 2) * (clamped_pixel(size, image, x + i, y + 1) -
                                           clamped_pixel(size, image, x + i, y - 1));
            *strip++ = (uint8_t)clamp_int(gradient + ALIGN_GRADIENT_CAP, 0, 2 * ALIGN_GRADIENT_CAP);
        }
}

static int patch_cost(const uint8_t *left, const uint8_t *right, int width) {
    int cost = 0;
    for (int j = 0; j < PATCH_HEIGHT; j++, left += width, right += width)
        for (int i = 0; i < PATCH_WIDTH; i++)
            cost += abs(left[i] - right[i]);
    return cost;
}

/* Among equal costs the middle shift wins, and else the first. A sharp minimum weighs more. */
static vote vote_for(const int costs[PATCH_SHIFTS]) {
    int best = PATCH_SEARCH_ROWS;
    for (int shift = 0; shift < PATCH_SHIFTS; shift++)
        if (costs[shift] < costs[best])
            best = shift;
    if (best == 0 || best == PATCH_SHIFTS - 1)
        return (vote){0};
    const int before = costs[best - 1], cost = costs[best], after = costs[best + 1];
    const int slope = max_int(before, after) - cost;
    if (!slope)
        return (vote){0};
    const int sharpness = 32 * slope / (cost + slope + 64);
    return (vote){(best - PATCH_SEARCH_ROWS) * STEREO_FIXED_SCALE +
                      reference_subpixel(before, cost, after),
                  sharpness * sharpness * sharpness / 32};
}

/* The patch starts at column x, and must lie within both images. */
static vote match_patch(const reference *self, const alignment *found, int x) {
    const stereo_params *params = self->params;
    const int width = self->size.width;
    const int first = max_int(params->min_disparity, x + PATCH_WIDTH - width);
    const int last = min_int(params->min_disparity + params->disparities - 1, x);
    if (last - first < least_patch_span(width, params->disparities))
        return (vote){0};
    int costs[PATCH_SHIFTS];
    for (int shift = 0; shift < PATCH_SHIFTS; shift++) {
        const uint8_t *right = found->right_strip + (size_t)shift * width;
        costs[shift] = INT_MAX;
        for (int d = first; d <= last; d++)
            costs[shift] =
                min_int(costs[shift], patch_cost(found->left_strip + x, right + (x - d), width));
    }
    return vote_for(costs);
}

static void collect_votes(const reference *self, alignment *found) {
    const extent size = self->size;
    for (int row = 0; row < found->patches.rows; row++) {
        const int top = middle_of(row, found->patches.rows, size.height) - PATCH_HEIGHT / 2;
        fill_strip(size, self->left, top, PATCH_HEIGHT, found->left_strip);
        fill_strip(size, self->right, top - PATCH_SEARCH_ROWS, PATCH_STRIP_ROWS,
                   found->right_strip);
        for (int column = 0; column < found->patches.columns; column++) {
            const int x = middle_of(column, found->patches.columns, size.width) - PATCH_WIDTH / 2;
            found->votes[row][column] = match_patch(self, found, x);
        }
    }
}

static int nearness(int patch, int patches, int point) {
    const int place = middle_of(patch, patches, (CONTROL_POINTS - 1) * CONTROL_SPACING);
    return max_int(0, CONTROL_RADIUS - abs(place - point * CONTROL_SPACING));
}

/* The lowest offset that has at least half of the weight at or below it. */
static int median_vote(const alignment *found, int point_x, int point_y) {
    int weights[2 * MAX_OFFSET + 1] = {[MAX_OFFSET] = PRIOR_WEIGHT}, total = PRIOR_WEIGHT;
    for (int row = 0; row < found->patches.rows; row++)
        for (int column = 0; column < found->patches.columns; column++) {
            const vote cast = found->votes[row][column];
            const int weight = cast.weight * nearness(column, found->patches.columns, point_x) *
                               nearness(row, found->patches.rows, point_y);
            weights[MAX_OFFSET + cast.offset] += weight;
            total += weight;
        }
    int index = 0;
    for (int sum = weights[0]; 2 * sum < total;)
        sum += weights[++index];
    return index - MAX_OFFSET;
}

/* The result is `steps` times too large. */
static int blend(int first, int second, int step, int steps) {
    return first * (steps - step) + second * step;
}

/* Bilinear between the control points; halves round up. */
static int offset_at(const alignment *found, extent size, int x, int y) {
    const int span = (CONTROL_POINTS - 1) * CONTROL_STEPS;
    const int across = x * span / size.width, down = y * span / size.height;
    const int *above = found->offsets[down / CONTROL_STEPS] + across / CONTROL_STEPS;
    const int *below = found->offsets[down / CONTROL_STEPS + 1] + across / CONTROL_STEPS;
    const int scaled = blend(blend(above[0], above[1], across % CONTROL_STEPS, CONTROL_STEPS),
                             blend(below[0], below[1], across % CONTROL_STEPS, CONTROL_STEPS),
                             down % CONTROL_STEPS, CONTROL_STEPS);
    return (scaled + (1 << 11)) >> 12; /* over CONTROL_STEPS squared */
}

static uint8_t resample(const reference *self, int x, int y, int offset) {
    const int scale = STEREO_FIXED_SCALE;
    const int source = clamp_int(y * scale + offset, 0, (self->size.height - 1) * scale);
    const int above = pixel_at(self->right, x, source / scale);
    const int below = clamped_pixel(self->size, self->right, x, source / scale + 1);
    return (uint8_t)((blend(above, below, source % scale, scale) + scale / 2) / scale);
}

static void prepare(reference *self, void *state) {
    alignment *found = state;
    found->patches = patch_grid_for(self->size.width, self->size.height);
    found->left_strip = arena_take(&self->memory, PATCH_HEIGHT, self->size.width);
    found->right_strip = arena_take(&self->memory, PATCH_STRIP_ROWS, self->size.width);
    found->aligned = arena_take(&self->memory, pixels_in(self->size), 1);
}

static void run(reference *self, void *state) {
    alignment *found = state;
    collect_votes(self, found);
    for (int y = 0; y < CONTROL_POINTS; y++)
        for (int x = 0; x < CONTROL_POINTS; x++)
            found->offsets[y][x] = median_vote(found, x, y);
    uint8_t *out = found->aligned;
    for (int y = 0; y < self->size.height; y++)
        for (int x = 0; x < self->size.width; x++)
            *out++ = resample(self, x, y, offset_at(found, self->size, x, y));
    self->right = (grey_image){found->aligned, self->size.width};
}

const reference_stage REFERENCE_ALIGN = {run, sizeof(alignment), .prepare = prepare};
