#include "cli/map_checks.h"

#include <stdlib.h>

#define RAISE_TOP "raise --disparities or use --disparities auto"

/* The share of the valid pixels that an end of an ample range stays under in real scenes. Without
 * the filters, the mismatches of blank surfaces gather there. */
static double crowded_percent(const stereo_params *params) {
    return params->lr_tolerance >= 0 && params->speckle_size > 0 ? 1.5 : 12;
}

map_counts count_pixels(const disparity_map *map) {
    int low_end = map->lowest * STEREO_FIXED_SCALE + STEREO_FIXED_SCALE / 2;
    int high_end = map->highest * STEREO_FIXED_SCALE - STEREO_FIXED_SCALE / 2;
    map_counts counts = {0};
    for (size_t i = 0, count = disparity_pixels(map); i < count; i++) {
        int value = map->values[i], valid = value != STEREO_FIXED_INVALID;
        counts.valid += (size_t)valid;
        counts.at_lowest += (size_t)(valid & (value < low_end));
        counts.at_highest += (size_t)(value > high_end);
    }
    counts.valid_percent = 100.0 * (double)counts.valid / (double)disparity_pixels(map);
    return counts;
}

/* Corners show what lies beyond the range; the map shows only surfaces that cross its ends. */
void warn_of_short_range(const options *given, const stereo_params *params,
                         const map_counts *counts, const stereo_diagnosis *diagnosis) {
    if (diagnosis->finding != STEREO_FINDING_NONE)
        return; /* no range would mend that */
    int lowest = params->min_disparity, highest = lowest + params->disparities - 1;
    double percent = counts->valid ? 100.0 / (double)counts->valid : 0;
    double top = percent * (double)counts->at_highest, bottom = percent * (double)counts->at_lowest;
    bool chose_top = !range_is_estimated(given);
    bool chose_bottom = chose_top || given->min_disparity != UNSET;

    if (chose_top && diagnosis->points && diagnosis->nearest > (float)highest + 1)
        WARN("parts of the scene lie at disparity %.0f, beyond the top end of the range "
             "(%d); " RAISE_TOP,
             diagnosis->nearest, highest);
    else if (chose_top && top > crowded_percent(params))
        WARN("%.1f%% of the valid pixels sit at the top end of the range (%d), so near objects may "
             "lie beyond it; " RAISE_TOP,
             top, highest);

    if (chose_bottom && diagnosis->points && diagnosis->farthest < (float)lowest - 1)
        WARN("parts of the scene lie at disparity %.0f, beyond the bottom end of the range (%d); "
             "lower --min-disparity",
             diagnosis->farthest, lowest);
    /* Disparity 0 is where every distant background lies. */
    else if (chose_bottom && lowest != 0 && bottom > crowded_percent(params))
        WARN("%.1f%% of the valid pixels sit at the bottom end of the range (%d), so far objects "
             "may lie beyond it; lower --min-disparity",
             bottom, lowest);
}

map_difference compare_with_reference(const disparity_map *map, const disparity_map *reference) {
    map_difference difference = {0};
    for (size_t i = 0, count = disparity_pixels(reference); i < count; i++) {
        const bool same = map->values[i] == reference->values[i] &&
                          (!map->confidence || map->confidence[i] == reference->confidence[i]);
        if (same || difference.pixels++)
            continue;
        difference.x = (int)(i % (size_t)reference->width);
        difference.y = (int)(i / (size_t)reference->width);
        difference.found = map->values[i];
        difference.expected = reference->values[i];
    }
    return difference;
}

exit_status verify_map(const match_setup *setup, const image_pair *pair, const disparity_map *map,
                       map_difference *difference) {
    disparity_map reference;
    exit_status status = match_reference(setup, pair, &reference);
    if (status == EXIT_DONE)
        *difference = compare_with_reference(map, &reference);
    free(reference.values);
    return status;
}

typedef struct value_text {
    char text[16];
} value_text;

static value_text describe_value(int16_t value) {
    value_text described = {"invalid"};
    if (value != STEREO_FIXED_INVALID)
        snprintf(described.text, sizeof described.text, "%.8g", (double)value / STEREO_FIXED_SCALE);
    return described;
}

exit_status report_difference(const map_difference *difference) {
    if (!difference->pixels)
        return EXIT_DONE;
    char how[64] = "has another confidence";
    if (difference->found != difference->expected)
        snprintf(how, sizeof how, "is %s instead of %s", describe_value(difference->found).text,
                 describe_value(difference->expected).text);
    return STOP(EXIT_DIFFERENT,
                "%zu pixels differ from the reference; the first, at x %d, y %d, %s. "
                "This is a fault in stereo or the driver: try another --backend or --variant, "
                "and report it with the output of 'stereo devices'",
                difference->pixels, difference->x, difference->y, how);
}
