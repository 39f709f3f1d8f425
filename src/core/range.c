#include "core/range.h"

#include "core/coarse.h"

#include <stdlib.h>

enum {
    GRANULE = 16,
    BLIND_COUNT = 64,     /* the least to search when the images say nothing */
    STRAYS = 3,           /* matches at the near end that are not believed */
    NEGATIVE_PERCENT = 3, /* this share of the matches is clear evidence */
    PATCH_WIDTH = 32,
    PATCH_HEIGHT = 8,
    PATCHES = 64
};

typedef struct interval {
    int low, high;
} interval;

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static int round_up(int count) {
    return (count + GRANULE - 1) / GRANULE * GRANULE;
}

static int by_disparity(const void *a, const void *b) {
    return ((const coarse_match *)a)->disparity - ((const coarse_match *)b)->disparity;
}

stereo_status estimate_range(const uint8_t *left, size_t left_stride, const uint8_t *right,
                             size_t right_stride, int width, int height, int *min_disparity,
                             int *disparities, stereo_error *error) {
    const grey_pair pair = {left, right, left_stride, right_stride, width, height};
    coarse_matches matches;
    const stereo_status status = match_coarsely(&pair, &matches, error);
    if (status != STEREO_OK)
        return status;
    interval range = {0, BLIND_COUNT - 1};
    if (matches.count > 4 * STRAYS) {
        qsort(matches.items, (size_t)matches.count, sizeof *matches.items, by_disparity);
        const int high = matches.items[matches.count - 1 - STRAYS].disparity;
        const int low = matches.items[matches.count * NEGATIVE_PERCENT / 100].disparity;
        range.high = clamp(high + high / 4 + 2 * matches.step, 0, STEREO_DISPARITY_LIMIT);
        if (low < 0)
            range.low = clamp(low + low / 4 - 2 * matches.step, -STEREO_DISPARITY_LIMIT, 0);
    }
    free(matches.items);
    *min_disparity = range.low;
    *disparities = clamp(round_up(range.high - range.low + 1), GRANULE, STEREO_MAX_DISPARITIES);
    return STEREO_OK;
}
