/* Row alignment. Rectification is seldom perfect, and half a row of error already spoils matching.
 *
 * A grid of small windows, the probes, is matched over the disparities and a few rows up and down.
 * Each probe votes for the vertical offset that it found. A coarser grid of nodes takes weighted
 * medians of the votes near each node, and the right image is resampled by offsets interpolated
 * between the nodes. */
#include <limits.h>
#include <stdlib.h>

#include "reference/dense.h"

/* The middle of part `index`, when `length` is cut into `count` parts. */
static int middle_of(int index, int count, int length) {
    return length * (2 * index + 1) / (2 * count);
}

static void gradient_row(const uint8_t *above, const uint8_t *below, int width, uint8_t *out) {
    for (int x = 0; x < width; x++) {
        const int before = max_int(x - 1, 0), after = min_int(x + 1, width - 1);
        const int gradient = below[before] + 2 * below[x] + below[after] -
                             (above[before] + 2 * above[x] + above[after]);
        out[x] = (uint8_t)clamp_int(gradient + ALIGN_GRADIENT_CAP, 0, 2 * ALIGN_GRADIENT_CAP);
    }
}

static int window_cost(const uint8_t *left, const uint8_t *right, int width) {
    int cost = 0;
    for (int j = 0; j < PROBE_HEIGHT; j++, left += width, right += width)
        for (int i = 0; i < PROBE_WIDTH; i++)
            cost += abs(left[i] - right[i]);
    return cost;
}

static int lowest_cost(const uint8_t *probe, const uint8_t *places, int count, int width) {
    int lowest = INT_MAX;
    for (int i = 0; i < count; i++)
        lowest = min_int(lowest, window_cost(probe, places + i, width));
    return lowest;
}

const probe_loops REFERENCE_PROBING = {gradient_row, lowest_cost};

static void gradient_rows(const probe_loops *loops, extent size, grey_image image, int top,
                          int rows, uint8_t *out) {
    for (int y = top; y < top + rows; y++, out += size.width)
        loops->gradient_row(image.pixels + clamp_int(y - 1, 0, size.height - 1) * image.stride,
                            image.pixels + clamp_int(y + 1, 0, size.height - 1) * image.stride,
                            size.width, out);
}

/* Among equal costs the middle shift wins, and else the first. A sharp minimum weighs more. */
static probe_vote vote_for(const int costs[PROBE_SHIFTS]) {
    int best = PROBE_REACH;
    for (int shift = 0; shift < PROBE_SHIFTS; shift++)
        if (costs[shift] < costs[best])
            best = shift;
    if (best == 0 || best == PROBE_SHIFTS - 1)
        return (probe_vote){0};
    const int before = costs[best - 1], cost = costs[best], after = costs[best + 1];
    const int slope = max_int(before, after) - cost;
    if (!slope)
        return (probe_vote){0};
    const int sharpness = 32 * slope / (cost + slope + 64);
    const int offset =
        (best - PROBE_REACH) * STEREO_FIXED_SCALE + reference_subpixel(before, cost, after);
    return (probe_vote){(int16_t)offset, (int16_t)(sharpness * sharpness * sharpness / 32)};
}

void reference_align_vote(const probe_loops *loops, extent size, const stereo_params *params,
                          grey_image left, grey_image right, int probe_row, uint8_t *strips,
                          row_alignment *found) {
    const probe_grid probes = probe_grid_for(size.width, size.height);
    const int top = middle_of(probe_row, probes.rows, size.height) - PROBE_HEIGHT / 2;
    const int least_span = least_probe_span(size.width, params->disparities);
    uint8_t *right_strip = strips + (size_t)PROBE_HEIGHT * size.width;
    gradient_rows(loops, size, left, top, PROBE_HEIGHT, strips);
    gradient_rows(loops, size, right, top - PROBE_REACH, PROBE_STRIP_ROWS, right_strip);

    for (int column = 0; column < probes.columns; column++) {
        const int x = middle_of(column, probes.columns, size.width) - PROBE_WIDTH / 2;
        /* The window must lie within both images. */
        const int first = max_int(params->min_disparity, x + PROBE_WIDTH - size.width);
        const int last = min_int(params->min_disparity + params->disparities - 1, x);
        int costs[PROBE_SHIFTS] = {0}; /* equal costs cast no vote */
        for (int shift = 0; shift < PROBE_SHIFTS && last - first >= least_span; shift++) {
            const uint8_t *row = right_strip + (size_t)shift * size.width;
            costs[shift] =
                loops->lowest_cost(strips + x, row + (x - last), last - first + 1, size.width);
        }
        found->votes[probe_row][column] = vote_for(costs);
    }
}

static int nearness(int probe, int probes, int node) {
    const int place = middle_of(probe, probes, (ALIGN_NODES - 1) * NODE_SPACING);
    return max_int(0, NODE_RADIUS - abs(place - node * NODE_SPACING));
}

/* The lowest offset that has at least half of the weight at or below it. */
static int median_vote(const row_alignment *found, probe_grid probes, int node_x, int node_y) {
    int weights[2 * MAX_OFFSET + 1] = {[MAX_OFFSET] = PRIOR_WEIGHT}, total = PRIOR_WEIGHT;
    for (int row = 0; row < probes.rows; row++)
        for (int column = 0; column < probes.columns; column++) {
            const probe_vote vote = found->votes[row][column];
            const int weight = vote.weight * nearness(column, probes.columns, node_x) *
                               nearness(row, probes.rows, node_y);
            weights[MAX_OFFSET + vote.offset] += weight;
            total += weight;
        }
    int index = 0;
    for (int reached = weights[0]; 2 * reached < total;)
        reached += weights[++index];
    return index - MAX_OFFSET;
}

void reference_align_count(extent size, row_alignment *found) {
    const probe_grid probes = probe_grid_for(size.width, size.height);
    for (int y = 0; y < ALIGN_NODES; y++)
        for (int x = 0; x < ALIGN_NODES; x++)
            found->nodes[y][x] = median_vote(found, probes, x, y);
}

/* The result is `shares` times too large. */
static int blend(int first, int second, int share, int shares) {
    return first * (shares - share) + second * share;
}

void reference_align_row(extent size, const row_alignment *found, grey_image right, int y,
                         uint8_t *aligned) {
    const int span = (ALIGN_NODES - 1) * NODE_SHARES, down = y * span / size.height;
    int offsets[ALIGN_NODES];
    for (int i = 0; i < ALIGN_NODES; i++)
        offsets[i] =
            blend(found->nodes[down / NODE_SHARES][i], found->nodes[down / NODE_SHARES + 1][i],
                  down % NODE_SHARES, NODE_SHARES);

    /* Pixels with the same x * span / width share their offset. */
    for (int across = 0, x = 0; across < span; across++) {
        const int *nodes = offsets + across / NODE_SHARES;
        const int scaled = blend(nodes[0], nodes[1], across % NODE_SHARES, NODE_SHARES);
        const int offset = (scaled + (1 << 11)) >> 12; /* over NODE_SHARES squared; halves go up */
        const int source =
            clamp_int(y * STEREO_FIXED_SCALE + offset, 0, (size.height - 1) * STEREO_FIXED_SCALE);
        const int share = source % STEREO_FIXED_SCALE;
        const uint8_t *above = right.pixels + source / STEREO_FIXED_SCALE * right.stride;
        const uint8_t *below = above + (share ? right.stride : 0);
        for (const int end = divide_up((across + 1) * size.width, span); x < end; x++)
            aligned[x] = (uint8_t)((blend(above[x], below[x], share, STEREO_FIXED_SCALE) +
                                    STEREO_FIXED_SCALE / 2) /
                                   STEREO_FIXED_SCALE);
    }
}
