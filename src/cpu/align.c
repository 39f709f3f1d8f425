/* Row alignment. Rows of patches vote side by side, one thread settles the control points, and
 * slices resample the right view. */
#include <stdlib.h>

#include "cpu/pipeline.h"

enum {
    OFFSETS = 2 * MAX_OFFSET + 1
};

typedef struct vote {
    int bin, weight; /* the bin is MAX_OFFSET + the offset */
} vote;

typedef struct alignment {
    patch_grid patches;
    scratch strips; /* vertical gradients: PATCH_HEIGHT left rows, then PATCH_STRIP_ROWS right */
    vote votes[MAX_PATCHES_ACROSS][MAX_PATCHES_ACROSS];
    int offsets[CONTROL_POINTS][CONTROL_POINTS];
    uint8_t *aligned;
} alignment;

static void prepare(cpu_pipeline *self) {
    alignment *found = cpu_state(self);
    const size_t strip_bytes = (size_t)(PATCH_HEIGHT + PATCH_STRIP_ROWS) * self->size.width;
    found->patches = patch_grid_for(self->size.width, self->size.height);
    found->strips = cpu_take_scratch(self, strip_bytes + self->kernels->vector_bytes);
    found->aligned = arena_take(&self->memory, pixels_in(self->size), 1);
}

static void gradient_rows(const cpu_pipeline *self, grey_image image, span rows, uint8_t *out) {
    const int last = self->size.height - 1;
    for (int y = rows.begin; y < rows.end; y++, out += self->size.width)
        self->kernels->gradient_row(image.pixels + clamp_int(y - 1, 0, last) * image.stride,
                                    image.pixels + clamp_int(y + 1, 0, last) * image.stride,
                                    self->size.width, out);
}

static vote vote_for(const int *costs) {
    const int *best = costs + PATCH_SEARCH_ROWS;
    for (const int *cost = costs; cost < costs + PATCH_SHIFTS; cost++)
        best = *cost < *best ? cost : best;
    const int shift = (int)(best - costs);
    const int slope = shift % (PATCH_SHIFTS - 1) ? max_int(best[-1], best[1]) - *best : 0;
    if (!slope)
        return (vote){0};
    const int lean = (best[-1] - best[1]) * STEREO_FIXED_SCALE;
    const int sharpness = 32 * slope / (*best + slope + 64);
    return (vote){shift * STEREO_FIXED_SCALE + (lean + (lean < 0 ? -slope : slope)) / (2 * slope),
                  sharpness * sharpness * sharpness / 32};
}

static void vote_in_row(void *context, int row, int worker) {
    const cpu_pipeline *self = context;
    alignment *found = cpu_state(self);
    const int width = self->size.width, count = self->params->disparities;
    const int top = middle_of(row, found->patches.rows, self->size.height) - PATCH_HEIGHT / 2;
    const int bottom = top + PATCH_HEIGHT;
    uint8_t *left = scratch_of(found->strips, worker), *right = left + PATCH_HEIGHT * width;
    gradient_rows(self, self->left, (span){top, bottom}, left);
    gradient_rows(self, self->right, (span){top - PATCH_SEARCH_ROWS, bottom + PATCH_SEARCH_ROWS},
                  right);
    for (int column = 0; column < found->patches.columns; column++) {
        const int x = middle_of(column, found->patches.columns, width) - PATCH_WIDTH / 2;
        const int farthest = x - self->params->min_disparity;
        const int first = max_int(farthest - (count - 1), 0);
        const int places = min_int(farthest, width - PATCH_WIDTH) - first + 1;
        int costs[PATCH_SHIFTS] = {0}; /* equal costs cast no vote */
        for (int shift = 0; shift < PATCH_SHIFTS && places > least_patch_span(width, count);
             shift++)
            costs[shift] = self->kernels->lowest_patch_cost(left + x, right + shift * width + first,
                                                            places, width);
        found->votes[row][column] = vote_for(costs);
    }
}

static void find_nearness(int patches, int point, int *nearness) {
    for (int i = 0; i < patches; i++) {
        const int place = middle_of(i, patches, (CONTROL_POINTS - 1) * CONTROL_SPACING);
        nearness[i] =
            CONTROL_RADIUS - min_int(abs(place - point * CONTROL_SPACING), CONTROL_RADIUS);
    }
}

static int weighted_median_offset(const alignment *found, int point_x, int point_y) {
    int across[MAX_PATCHES_ACROSS], down[MAX_PATCHES_ACROSS];
    find_nearness(found->patches.columns, point_x, across);
    find_nearness(found->patches.rows, point_y, down);
    int cumulative[OFFSETS] = {[MAX_OFFSET] = PRIOR_WEIGHT};
    for (int row = 0; row < found->patches.rows; row++)
        for (int column = 0; down[row] && column < found->patches.columns; column++)
            cumulative[found->votes[row][column].bin] +=
                found->votes[row][column].weight * across[column] * down[row];
    for (int bin = 1; bin < OFFSETS; bin++)
        cumulative[bin] += cumulative[bin - 1];
    int offset = -MAX_OFFSET;
    for (int bin = 0; bin < OFFSETS; bin++)
        offset += 2 * cumulative[bin] < cumulative[OFFSETS - 1];
    return offset;
}

/* `steps` times the value that lies `step` of them from the first to the second. */
static int interpolate(int first, int second, int step, int steps) {
    return first * steps + (second - first) * step;
}

/* Pixels with the same x * steps / width share their offset, and so their two source rows. */
static void resample_row(const cpu_pipeline *self, const alignment *found, int y) {
    const int steps = (CONTROL_POINTS - 1) * CONTROL_STEPS, down = y * steps / self->size.height;
    const int scale = STEREO_FIXED_SCALE, width = self->size.width;
    int offsets[CONTROL_POINTS];
    for (int i = 0; i < CONTROL_POINTS; i++)
        offsets[i] = interpolate(found->offsets[down / CONTROL_STEPS][i],
                                 found->offsets[down / CONTROL_STEPS + 1][i], down % CONTROL_STEPS,
                                 CONTROL_STEPS);
    uint8_t *out = found->aligned + (size_t)y * width;
    for (int across = 0, x = 0; across < steps; across++) {
        const int *ends = offsets + across / CONTROL_STEPS;
        const int scaled = interpolate(ends[0], ends[1], across % CONTROL_STEPS, CONTROL_STEPS);
        const int source =
            clamp_int(y * scale + ((scaled + (1 << 11)) >> 12), 0, (self->size.height - 1) * scale);
        const uint8_t *above = self->right.pixels + source / scale * self->right.stride;
        const uint8_t *below = above + (source % scale ? self->right.stride : 0);
        for (const int end = divide_up((across + 1) * width, steps); x < end; x++)
            out[x] = (uint8_t)((interpolate(above[x], below[x], source % scale, scale) + 8) >> 4);
    }
}

static void resample_slice(void *context, span rows, int worker) {
    (void)worker;
    for (int y = rows.begin; y < rows.end; y++)
        resample_row(context, cpu_state(context), y);
}

static void run(cpu_pipeline *self) {
    alignment *found = cpu_state(self);
    pool_run(self->pool, found->patches.rows, vote_in_row, self);
    for (int i = 0; i < CONTROL_POINTS * CONTROL_POINTS; i++)
        found->offsets[i / CONTROL_POINTS][i % CONTROL_POINTS] =
            weighted_median_offset(found, i % CONTROL_POINTS, i / CONTROL_POINTS);
    cpu_each_slice(self, resample_slice);
    self->right = (grey_image){found->aligned, self->size.width};
}

const cpu_stage CPU_ALIGN = {run, sizeof(alignment), .prepare = prepare};
