/* The two ends of the range are treated differently. False coarse matches come mostly from the
 * left edge, whose true partners are out of view, and so are negative. The near end therefore
 * follows even a few matches that are verified at full size, while the far end leaves 0 only for a
 * sizeable share of them. */
#include "features/range.h"

#include "core/integer.h"
#include "features/nearest.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    GRANULE = 16,
    DEFAULT_COUNT = 64,   /* the least to search when matches are sparse, */
    SPARSE_PERCENT = 2,   /* which is when fewer of the places tried have one */
    OUTLIERS = 3,         /* so many of the nearest matches need verifying, */
    OUTLIER_PERCENT = 2,  /* and this share besides */
    NEGATIVE_PERCENT = 3, /* this share of the matches is clear evidence */
    PATCH_WIDTH = 32,
    PATCH_HEIGHT = 8,
    PATCHES = 64
};

typedef struct interval {
    int low, high; /* both included */
} interval;

static int count_up_to(const coarse_matches *matches, int disparity) {
    int count = 0;
    for (int i = 0; i < matches->count; i++)
        count += matches->items[i].disparity <= disparity;
    return count;
}

/* The disparity that would stand at this index if the matches were sorted. */
static int disparity_at_rank(const coarse_matches *matches, int rank) {
    interval bounds = {-STEREO_DISPARITY_LIMIT, STEREO_DISPARITY_LIMIT};
    while (bounds.low < bounds.high) {
        const int middle = bounds.low + (bounds.high - bounds.low) / 2;
        if (count_up_to(matches, middle) > rank)
            bounds.high = middle;
        else
            bounds.low = middle + 1;
    }
    return bounds.low;
}

/* The variance of the difference between two patches, which ignores a change of brightness. */
static int64_t patch_cost(const grey_pair *pair, int x, int y, int disparity) {
    const int rows = min_int(pair->height - y, PATCH_HEIGHT);
    int sum = 0, squares = 0;
    for (int row = y; row < y + rows; row++) {
        const uint8_t *left = pair->left + (size_t)row * pair->left_stride + x;
        const uint8_t *right = pair->right + (size_t)row * pair->right_stride + x - disparity;
        for (int i = 0; i < PATCH_WIDTH; i++) {
            const int difference = left[i] - right[i];
            sum += difference;
            squares += difference * difference;
        }
    }
    return (int64_t)squares * rows * PATCH_WIDTH - (int64_t)sum * sum;
}

/* Says whether, at full size, a negative disparity fits far better than any other near 0. */
static bool is_negative_at_full_size(const grey_pair *pair, const coarse_match *match, int step) {
    const int x = clamp_int(match->x - PATCH_WIDTH / 2, step, pair->width - PATCH_WIDTH - 2 * step);
    int64_t negative = INT64_MAX, other = INT64_MAX;
    for (int disparity = -2 * step; disparity <= step; disparity++) {
        const int64_t cost = patch_cost(pair, x, match->y, disparity);
        int64_t *best = disparity < 0 ? &negative : &other;
        if (cost < *best)
            *best = cost;
    }
    return 2 * negative < other;
}

/* A coarse match at 0 or one step below may lie on either side of 0, so a sample of those is
 * looked at again. */
static int count_negative(const grey_pair *pair, const coarse_matches *matches) {
    const int step = matches->step;
    if (step == 1)
        return count_up_to(matches, -1);
    const int certain = count_up_to(matches, -2 * step);
    const int spacing = (count_up_to(matches, 0) - certain) / PATCHES + 1;
    int seen = 0, confirmed = 0;
    for (int i = 0; i < matches->count; i++) {
        const coarse_match *match = &matches->items[i];
        if (match->disparity <= 0 && match->disparity >= -step && seen++ % spacing == 0)
            confirmed += is_negative_at_full_size(pair, match, step);
    }
    return certain + confirmed * spacing;
}

static bool clearly_goes_negative(const grey_pair *pair, const coarse_matches *matches) {
    const int negative = count_negative(pair, matches);
    return negative * 100 >= matches->count * NEGATIVE_PERCENT && negative * 400 >= matches->tried;
}

/* What the matches span. A positive range starts at 0, where any distant background lies. */
static interval observed_range(const grey_pair *pair, coarse_matches *matches) {
    interval seen = {0, 0};
    if (matches->count <= OUTLIERS)
        return seen;
    const int outliers = OUTLIERS + matches->count * OUTLIER_PERCENT / 100;
    if (clearly_goes_negative(pair, matches))
        seen.low = clamp_int(disparity_at_rank(matches, matches->count / 200),
                             -STEREO_DISPARITY_LIMIT, -1);
    seen.high = max_int(disparity_at_rank(matches, matches->count - 1 - outliers), seen.low);
    seen.high = min_int(find_nearest(pair, matches, seen.low, seen.high), STEREO_DISPARITY_LIMIT);
    return seen;
}

/* Leaves room for what the coarse pass cannot see: thin things, and the nearest end of a floor. */
static interval add_margin(interval seen, int step, int width) {
    const int quarter = (seen.high - seen.low) / 4;
    const int headroom = max_int(quarter, width / 64);
    const int below = seen.high < 0 ? headroom : quarter;
    return (interval){seen.low < 0 ? seen.low - below - 2 * step : 0,
                      seen.high + headroom + 2 * step};
}

/* Rounds the count up, and trims a range that is too wide equally at both ends. */
static interval fit_limits(interval range) {
    const int wanted = range.high - range.low + 1;
    const int count = min_int(round_up(wanted, GRANULE), STEREO_MAX_DISPARITIES);
    const int trimmed = max_int(wanted - count, 0) / 2;
    const int low =
        clamp_int(range.low + trimmed, -STEREO_DISPARITY_LIMIT, STEREO_DISPARITY_LIMIT + 1 - count);
    return (interval){low, low + count - 1};
}

static interval choose_range(const grey_pair *pair, coarse_matches *matches) {
    interval range = add_margin(observed_range(pair, matches), matches->step, pair->width);
    if (matches->count * 100 < matches->tried * SPARSE_PERCENT) {
        const int fallback = clamp_int(pair->width / 8, DEFAULT_COUNT, STEREO_MAX_DISPARITIES);
        range.high = max_int(range.high, min_int(fallback, pair->width) - 1);
    }
    return fit_limits(range);
}

stereo_status estimate_range(const grey_pair *pair, int *min_disparity, int *disparities,
                             stereo_error *error) {
    coarse_matches matches;
    const stereo_status status = match_coarsely(pair, &matches, error);
    if (status != STEREO_OK)
        return status;
    const interval range = choose_range(pair, &matches);
    free(matches.items);
    *min_disparity = range.low;
    *disparities = range.high - range.low + 1;
    return STEREO_OK;
}
