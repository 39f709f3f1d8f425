#include "io/maps/metrics.h"

#include <math.h>
#include <string.h>

bool is_wrong(stereo_criterion rule, float estimate, float truth) {
    static const float allowed[] = {[STEREO_BAD_HALF] = 0.5f,
                                    [STEREO_BAD_1] = 1,
                                    [STEREO_BAD_2] = 2,
                                    [STEREO_BAD_4] = 4,
                                    [STEREO_BAD_D1] = 3};
    float error = fabsf(estimate - truth);
    /* An outlier is also off by over 5%. */
    return error > allowed[rule] && (rule != STEREO_BAD_D1 || 20.0 * error > fabsf(truth));
}

error_counts count_errors(const stereo_image *estimate, const stereo_image *truth) {
    const float *estimates = estimate->pixels, *truths = truth->pixels;
    error_counts counts = {0};
    for (size_t i = 0, count = image_pixels(truth); i < count; i++) {
        const float found = estimates[i], expected = truths[i];
        if (isinf(expected))
            continue;
        if (isinf(found)) {
            counts.holes++;
            continue;
        }
        counts.valid++;
        for (stereo_criterion rule = 0; rule < STEREO_CRITERION_COUNT; rule++)
            counts.wrong[rule] += is_wrong(rule, found, expected);
        double error = fabs((double)found - expected);
        counts.errors += error;
        counts.squared_errors += error * error;
    }
    return counts;
}

/* By Kendall's rank correlation, which the huge depths of tiny disparities cannot sway. Each pixel
 * is compared with the one opposite it, through the centre. */
bool maps_are_opposed(const stereo_image *estimate, const stereo_image *truth) {
    enum {
        MIN_PAIRS = 100,
        DISCORDANT_PER_CONCORDANT = 4
    };
    const float *found = estimate->pixels, *expected = truth->pixels;
    size_t concordant = 0, discordant = 0;
    for (size_t i = 0, j = image_pixels(truth) - 1; i < j; i++, j--) {
        const double product = ((double)found[i] - found[j]) * ((double)expected[i] - expected[j]);
        concordant += isfinite(product) && product > 0;
        discordant += isfinite(product) && product < 0;
    }
    return discordant >= MIN_PAIRS && discordant > DISCORDANT_PER_CONCORDANT * concordant;
}

/* A gap takes the smaller of its neighbours, which is the background. */
static void fill_row(float *row, int width) {
    for (int start = 0, end; start < width; start = end + 1) {
        for (end = start; end < width && isinf(row[end]);)
            end++;
        float value =
            fminf(start > 0 ? row[start - 1] : INFINITY, end < width ? row[end] : INFINITY);
        for (int x = start; x < end; x++)
            row[x] = value;
    }
}

void fill_holes_as_kitti(stereo_image *map) {
    int first = map->height, last = -1; /* the rows that are not empty */
    for (int y = 0; y < map->height; y++) {
        fill_row(image_row(map, y), map->width);
        if (isinf(*(const float *)image_row(map, y)))
            continue;
        first = y < first ? y : first;
        last = y;
    }
    for (int y = 0; last >= 0 && y < map->height; y++)
        if (y < first || y > last)
            memcpy(image_row(map, y), image_row(map, y < first ? first : last),
                   image_row_bytes(map));
}
