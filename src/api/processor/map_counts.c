#include "api/processor/map_counts.h"

#include <math.h>

#include "geometry/rig.h"

/* A value within half a pixel of an end of the range is at that end. */
static void count_fixed(const int16_t *map, int lowest, int highest, map_counts *counts) {
    const int low_end = lowest * STEREO_FIXED_SCALE + STEREO_FIXED_SCALE / 2;
    const int high_end = highest * STEREO_FIXED_SCALE - STEREO_FIXED_SCALE / 2;
    for (size_t i = 0, pixels = counts->pixels; i < pixels; i++) {
        const int valid = map[i] != STEREO_FIXED_INVALID;
        counts->valid += (size_t)valid;
        counts->at_lowest += (size_t)(map[i] < low_end && valid);
        counts->at_highest += (size_t)(map[i] > high_end);
    }
}

static void count_floats(const float *map, int lowest, int highest, map_counts *counts) {
    const float low_end = (float)lowest + 0.5f, high_end = (float)highest - 0.5f;
    for (size_t i = 0, pixels = counts->pixels; i < pixels; i++) {
        const int valid = map[i] != INFINITY;
        counts->valid += (size_t)valid;
        counts->at_lowest += (size_t)(map[i] < low_end);
        counts->at_highest += (size_t)(map[i] > high_end && valid);
    }
}

static size_t count_measured(const uint8_t *confidence, size_t pixels) {
    size_t measured = 0;
    for (size_t i = 0; i < pixels; i++)
        measured += confidence[i] >= STEREO_CONFIDENCE_MEASURED;
    return measured;
}

map_counts count_map(const stereo_config *config, const stereo_params *params,
                     const stereo_frame *frame) {
    const int lowest = params->min_disparity, highest = lowest + params->disparities - 1;
    map_counts counts = {.pixels = pixels_in(shape_of_views(config).size)};
    if (config->output == STEREO_OUTPUT_FIXED16)
        count_fixed(frame->disparity, lowest, highest, &counts);
    else
        count_floats(frame->disparity, lowest, highest, &counts);
    counts.measured =
        frame->confidence ? count_measured(frame->confidence, counts.pixels) : counts.valid;
    return counts;
}
