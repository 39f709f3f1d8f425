/* A sample of the matched corners is refined to a fraction of a pixel. In a rectified pair each
 * lies on its epipolar line, which is its row, and has a positive disparity. */
#include "features/diagnosis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/integer.h"
#include "features/coarse.h"
#include "features/corners.h"
#include "features/patch.h"

enum {
    SAMPLE_SIZE = 64,
    FEWEST_MATCHES = 7, /* fewer say nothing */
    NEAR_OUTLIERS = 2,
    FAR_OUTLIER_PERCENT = 15, /* false matches are mostly negative */
    ROW_SPREAD_DIVISOR = 50,  /* true row offsets lie within the height over this of each other */
    MAX_MOVES = 4,
    /* Views of different things stay below these two by chance, */
    CHANCE_CORNERS = 12,
    CHANCE_COARSE_PERCENT = 5,
    FEWEST_CORNERS = 32 /* which says nothing if there were fewer corners than this to match */
};

#define MIN_CORRELATION 0.8f
#define STILL 0.5f /* pixels: a point that moves less has not moved */

typedef struct patch_search {
    patch wanted;
    int x, y; /* the best place in the right view so far */
} patch_search;

/* Hill climbing: moves in strides until the middle of the 3x3 correlations is the highest. */
static bool climb(patch_search *search, int stride, float around[9]) {
    for (int move = 0; move < MAX_MOVES; move++) {
        for (int i = 0; i < 9; i++)
            around[i] = correlate_patch(&search->wanted, search->x + (i % 3 - 1) * stride,
                                        search->y + (i / 3 - 1) * stride);
        int best = 4;
        for (int i = 0; i < 9; i++)
            best = around[i] > around[best] ? i : best;
        if (best == 4)
            return true;
        search->x += (best % 3 - 1) * stride;
        search->y += (best / 3 - 1) * stride;
    }
    return false;
}

/* Adds the offset of the peak of a quadratic fit to 3x3 values. An edge gives a ridge, and fails.
 */
static bool add_subpixel_offset(const float around[9], corner_match *match) {
    const float gx = (around[5] - around[3]) / 2, gy = (around[7] - around[1]) / 2;
    const float xx = 2 * around[4] - around[3] - around[5];
    const float yy = 2 * around[4] - around[1] - around[7];
    const float xy = (around[2] + around[6] - around[0] - around[8]) / 4;
    const float determinant = xx * yy - xy * xy;
    if (determinant <= (xx + yy) * (xx + yy) / 25)
        return false;
    match->dx += (yy * gx - xy * gy) / determinant;
    match->dy += (xx * gy - xy * gx) / determinant;
    return true;
}

bool refine_match(const grey_pair *pair, int step, corner_match *match) {
    patch_search search = {
        .wanted = {.pair = pair, .source = LEFT_VIEW, .spacing = max_int(step / 2, 1)},
        .x = match->x + (int)match->dx,
        .y = match->y + (int)match->dy};
    if (!take_patch(&search.wanted, match->x, match->y))
        return false;
    float around[9];
    for (int stride = search.wanted.spacing; stride > 1; stride /= 2)
        climb(&search, stride, around);
    if (!climb(&search, 1, around) || around[4] < MIN_CORRELATION)
        return false;
    match->dx = (float)(search.x - match->x);
    match->dy = (float)(search.y - match->y);
    return add_subpixel_offset(around, match);
}

static void refine_sample(const grey_pair *pair, corner_matches *matches) {
    const int all = matches->count, tried = min_int(all, SAMPLE_SIZE);
    matches->count = 0;
    for (int i = 0; i < tried; i++) {
        corner_match match = matches->items[i * all / tried];
        if (refine_match(pair, matches->step, &match))
            matches->items[matches->count++] = match;
    }
}

static bool moves_with(const corner_match *match, float dy, int height) {
    return fabsf(match->dy - dy) <= (float)max_int(height / ROW_SPREAD_DIVISOR, 3);
}

/* On a repeating pattern such as a chessboard, false matches support each other, but scatter over
 * many row offsets. Only the largest group of similar offsets stays. */
static void keep_main_group(corner_matches *matches, int height) {
    const int all = matches->count;
    int largest = 0;
    float offset = 0;
    for (int i = 0; i < all; i++) {
        int size = 0;
        for (int j = 0; j < all; j++)
            size += moves_with(&matches->items[j], matches->items[i].dy, height);
        offset = size > largest ? matches->items[i].dy : offset;
        largest = max_int(size, largest);
    }
    matches->count = 0;
    for (int i = 0; i < all; i++)
        if (moves_with(&matches->items[i], offset, height))
            matches->items[matches->count++] = matches->items[i];
}

static int ascending(const void *first, const void *second) {
    const float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Repeating patterns give false matches far from the true ones, so the span starts from the
 * disparity next to 0 and ends at a wide gap. */
static void find_span(const float *sorted, int count, float gap, stereo_diagnosis *diagnosis) {
    int first = 0;
    while (first + 1 < count && fabsf(sorted[first + 1]) <= fabsf(sorted[first]))
        first++;
    int last = first;
    while (first > 0 && sorted[first] - sorted[first - 1] < gap)
        first--;
    while (last + 1 < count && sorted[last + 1] - sorted[last] < gap)
        last++;
    first += (last - first) * FAR_OUTLIER_PERCENT / 100;
    diagnosis->farthest = sorted[first];
    diagnosis->nearest = sorted[max_int(last - NEAR_OUTLIERS, first)];
}

/* The distance between rows counts, not the offset: a rolled camera's offsets cancel out. */
static void measure(const corner_matches *matches, int width, stereo_diagnosis *diagnosis) {
    const int count = matches->count;
    float distances[SAMPLE_SIZE], disparities[SAMPLE_SIZE];
    for (int i = 0; i < count; i++) {
        distances[i] = fabsf(matches->items[i].dy);
        disparities[i] = -matches->items[i].dx;
    }
    qsort(distances, (size_t)count, sizeof *distances, ascending);
    qsort(disparities, (size_t)count, sizeof *disparities, ascending);
    diagnosis->points = count;
    diagnosis->row_error = distances[count / 2];
    find_span(disparities, count, (float)width / 8, diagnosis);
}

float tolerated_row_distance(int width) {
    return fmaxf(0.8f, (float)width / 1600);
}

static stereo_finding classify_disparities(const corner_matches *matches) {
    int leftward = 0, rightward = 0;
    for (int i = 0; i < matches->count; i++) {
        leftward += matches->items[i].dx < -STILL;
        rightward += matches->items[i].dx > STILL;
    }
    if (leftward + rightward == 0)
        return STEREO_FINDING_IDENTICAL;
    const bool swapped = 3 * rightward > matches->count && rightward > 10 * leftward;
    return swapped ? STEREO_FINDING_SWAPPED : STEREO_FINDING_NONE;
}

static bool views_are_equal(const grey_pair *pair) {
    for (size_t y = 0; y < (size_t)pair->height; y++)
        if (memcmp(pair->left + y * pair->left_stride, pair->right + y * pair->right_stride,
                   (size_t)pair->width) != 0)
            return false;
    return true;
}

static stereo_finding classify(const grey_pair *pair, const corner_matches *matches,
                               bool aligns_rows, const stereo_diagnosis *diagnosis) {
    const bool measured = matches->count >= FEWEST_MATCHES;
    if (!measured && matches->one_blank)
        return STEREO_FINDING_NO_TEXTURE;
    if (views_are_equal(pair))
        return STEREO_FINDING_IDENTICAL;
    if (!measured)
        return STEREO_FINDING_NONE;
    const stereo_finding by_disparity = classify_disparities(matches);
    if (diagnosis->row_error <= tolerated_row_distance(pair->width))
        return by_disparity;
    /* Before rectification the columns may be shifted either way, so they say nothing. */
    const bool corrected = aligns_rows && rows_can_be_aligned(diagnosis);
    return corrected && by_disparity ? by_disparity : STEREO_FINDING_NOT_RECTIFIED;
}

/* A repeating pattern has no unique matches either, though its views agree. */
static bool corners_lack_partners(const corner_matches *matches) {
    return matches->count < CHANCE_CORNERS && matches->tried >= FEWEST_CORNERS &&
           3 * matches->repeated < matches->tried;
}

/* Corners also fail on noisy or fine texture, so block matching along the rows has the last word.
 */
static stereo_status confirm_no_match(const grey_pair *pair, stereo_diagnosis *diagnosis,
                                      stereo_error *error) {
    coarse_matches matches;
    if (match_coarsely(pair, &matches, NULL))
        return out_of_memory(error);
    free(matches.items);
    if (matches.count * 100 < matches.tried * CHANCE_COARSE_PERCENT)
        *diagnosis =
            (stereo_diagnosis){.size = sizeof *diagnosis, .finding = STEREO_FINDING_NO_MATCH};
    return STEREO_OK;
}

stereo_status diagnose_pair(const grey_pair *pair, bool aligns_rows, stereo_diagnosis *diagnosis,
                            stereo_error *error) {
    corner_matches matches;
    if (!match_corners(pair, &matches))
        return out_of_memory(error);
    const bool unmatched = corners_lack_partners(&matches);
    refine_sample(pair, &matches);
    keep_main_group(&matches, pair->height);
    *diagnosis = (stereo_diagnosis){.size = sizeof *diagnosis};
    if (matches.count >= FEWEST_MATCHES)
        measure(&matches, pair->width, diagnosis);
    diagnosis->finding = classify(pair, &matches, aligns_rows, diagnosis);
    return unmatched && !diagnosis->finding ? confirm_no_match(pair, diagnosis, error) : STEREO_OK;
}
