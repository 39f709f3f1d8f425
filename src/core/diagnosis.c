/* A sample of the matched corners is located to a fraction of a pixel. In a sound pair they keep
 * their row and move left. */
#include "core/diagnosis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/corners.h"
#include "core/error.h"
#include "core/integer.h"

enum {
    SAMPLE_SIZE = 64,
    FEWEST_MATCHES = 10, /* fewer say nothing */
    PATCH_SIDE = 16,     /* in samples, which span about eight pixels of the shrunken image */
    PATCH_SAMPLES = PATCH_SIDE * PATCH_SIDE,
    MAX_MOVES = 4
};

#define MIN_CORRELATION 0.8f
#define STILL 0.5f /* pixels: a point that moves less has not moved */

typedef struct patch {
    uint8_t samples[PATCH_SAMPLES];
} patch;

typedef struct patch_search {
    const grey_pair *pair;
    int spacing; /* of the samples */
    patch wanted;
    int x, y; /* the best place in the right view so far */
} patch_search;

static bool take_patch(const patch_search *search, const uint8_t *image, size_t stride, int x,
                       int y, patch *taken) {
    const int spacing = search->spacing, reach = PATCH_SIDE / 2 * spacing;
    if (x < reach || y < reach || x + reach > search->pair->width ||
        y + reach > search->pair->height)
        return false;
    for (int j = 0; j < PATCH_SIDE; j++) {
        const uint8_t *row = image + (size_t)(y - reach + j * spacing) * stride + x - reach;
        for (int i = 0; i < PATCH_SIDE; i++)
            taken->samples[j * PATCH_SIDE + i] = row[i * spacing];
    }
    return true;
}

/* From -1 to 1, with the patch at this offset from the best place. */
static float correlation_at(const patch_search *search, int dx, int dy) {
    patch found;
    if (!take_patch(search, search->pair->right, search->pair->right_stride, search->x + dx,
                    search->y + dy, &found))
        return -1;
    int a = 0, b = 0, aa = 0, ab = 0, bb = 0;
    for (int i = 0; i < PATCH_SAMPLES; i++) {
        const int first = search->wanted.samples[i], second = found.samples[i];
        a += first;
        b += second;
        aa += first * first;
        ab += first * second;
        bb += second * second;
    }
    const double n = PATCH_SAMPLES;
    return (float)((n * ab - (double)a * b) /
                   sqrt((n * aa - (double)a * a) * (n * bb - (double)b * b) + 1));
}

/* Climbs in strides until the middle of `around` is the highest. */
static bool climb(patch_search *search, int stride, float around[9]) {
    for (int move = 0; move < MAX_MOVES; move++) {
        for (int i = 0; i < 9; i++)
            around[i] = correlation_at(search, (i % 3 - 1) * stride, (i / 3 - 1) * stride);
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

/* Adds the way to the top of the quadratic through 3x3 values. A ridge, as on an edge, has none. */
static bool add_fraction(const float around[9], corner_match *match) {
    const float gx = (around[5] - around[3]) / 2, gy = (around[7] - around[1]) / 2;
    const float xx = 2 * around[4] - around[3] - around[5],
                yy = 2 * around[4] - around[1] - around[7];
    const float xy = (around[2] + around[6] - around[0] - around[8]) / 4;
    const float determinant = xx * yy - xy * xy;
    if (determinant <= (xx + yy) * (xx + yy) / 25)
        return false;
    match->dx += (yy * gx - xy * gy) / determinant;
    match->dy += (xx * gy - xy * gx) / determinant;
    return true;
}

static bool refine(const grey_pair *pair, int step, corner_match *match) {
    patch_search search = {.pair = pair,
                           .spacing = max_int(step / 2, 1),
                           .x = match->x + (int)match->dx,
                           .y = match->y + (int)match->dy};
    if (!take_patch(&search, pair->left, pair->left_stride, match->x, match->y, &search.wanted))
        return false;
    float around[9];
    for (int stride = search.spacing; stride > 1; stride /= 2)
        climb(&search, stride, around);
    if (!climb(&search, 1, around) || around[4] < MIN_CORRELATION)
        return false;
    match->dx = (float)(search.x - match->x);
    match->dy = (float)(search.y - match->y);
    return add_fraction(around, match);
}

static void refine_sample(const grey_pair *pair, corner_matches *matches) {
    const int all = matches->count, tried = min_int(all, SAMPLE_SIZE);
    matches->count = 0;
    for (int i = 0; i < tried; i++) {
        corner_match match = matches->items[i * all / tried];
        if (refine(pair, matches->step, &match))
            matches->items[matches->count++] = match;
    }
}

static int by_row_distance(const void *first, const void *second) {
    const float a = fabsf(((const corner_match *)first)->dy);
    const float b = fabsf(((const corner_match *)second)->dy);
    return (a > b) - (a < b);
}

/* The distance counts, not the mean offset: a rolled camera's offsets cancel out. */
static float median_row_distance(corner_matches *matches) {
    qsort(matches->items, (size_t)matches->count, sizeof *matches->items, by_row_distance);
    return fabsf(matches->items[matches->count / 2].dy);
}

/* Well-rectified pairs are off by up to half a pixel, and large ones by more. */
static float tolerated_row_distance(int width) {
    return fmaxf(0.8f, (float)width / 1600);
}

static stereo_finding judge_columns(const corner_matches *matches) {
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

static stereo_finding judge(const grey_pair *pair, const corner_matches *matches, float row_error) {
    const bool measured = matches->count >= FEWEST_MATCHES;
    if (!measured && matches->one_blank)
        return STEREO_FINDING_NO_TEXTURE;
    if (views_are_equal(pair))
        return STEREO_FINDING_IDENTICAL;
    if (!measured)
        return STEREO_FINDING_NONE;
    /* Before rectification the columns may be shifted either way, so they say nothing. */
    if (row_error > tolerated_row_distance(pair->width))
        return STEREO_FINDING_NOT_RECTIFIED;
    return judge_columns(matches);
}

stereo_status diagnose_pair(const grey_pair *pair, stereo_diagnosis *diagnosis,
                            stereo_error *error) {
    corner_matches matches;
    if (!match_corners(pair, &matches))
        return FAIL(error, STEREO_ERROR_MEMORY,
                    "out of memory while diagnosing the pair; free some");
    refine_sample(pair, &matches);
    diagnosis->points = matches.count >= FEWEST_MATCHES ? matches.count : 0;
    diagnosis->row_error = diagnosis->points ? median_row_distance(&matches) : 0;
    diagnosis->finding = judge(pair, &matches, diagnosis->row_error);
    return STEREO_OK;
}
