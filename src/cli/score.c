#include "cli/score.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_wrong(criterion rule, float estimate, float truth) {
    static const float allowed[] = {
        [BAD_HALF] = 0.5f, [BAD_1] = 1, [BAD_2] = 2, [BAD_4] = 4, [D1] = 3};
    float error = fabsf(estimate - truth);
    /* An outlier is also off by over 5%. */
    return error > allowed[rule] && (rule != D1 || 20.0 * error > fabsf(truth));
}

tally tally_errors(const float_map *estimate, const float_map *truth) {
    tally counts = {0};
    for (size_t i = 0, count = float_map_pixels(truth); i < count; i++) {
        float found = estimate->values[i], expected = truth->values[i];
        if (isinf(expected))
            continue;
        if (isinf(found)) {
            counts.holes++;
            continue;
        }
        counts.valid++;
        for (criterion rule = 0; rule < CRITERION_COUNT; rule++)
            counts.wrong[rule] += is_wrong(rule, found, expected);
        double error = fabs((double)found - expected);
        counts.errors += error;
        counts.squared_errors += error * error;
    }
    return counts;
}

bool enlarge_map(float_map *map, int factor) {
    float_map large = {map->width * factor, map->height * factor, NULL};
    large.values = calloc(float_map_pixels(&large), sizeof *large.values);
    if (!large.values)
        return false;
    for (int y = 0; y < large.height; y++)
        for (int x = 0; x < large.width; x++)
            float_map_row(&large, y)[x] =
                (float)factor * float_map_row(map, y / factor)[x / factor];
    free(map->values);
    *map = large;
    return true;
}

void clip_map(float_map *map, int highest) {
    for (size_t i = 0, count = float_map_pixels(map); i < count; i++)
        if (!isinf(map->values[i]))
            map->values[i] = fminf(fmaxf(map->values[i], 0), (float)highest);
}

void round_map(float_map *map) {
    for (size_t i = 0, count = float_map_pixels(map); i < count; i++)
        map->values[i] = roundf(map->values[i]);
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

void fill_holes_as_kitti(float_map *map) {
    int first = map->height, last = -1; /* the rows that are not empty */
    for (int y = 0; y < map->height; y++) {
        fill_row(float_map_row(map, y), map->width);
        if (isinf(*float_map_row(map, y)))
            continue;
        first = y < first ? y : first;
        last = y;
    }
    for (int y = 0; last >= 0 && y < map->height; y++)
        if (y < first || y > last)
            memcpy(float_map_row(map, y), float_map_row(map, y < first ? first : last),
                   (size_t)map->width * sizeof *map->values);
}
