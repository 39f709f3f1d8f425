#include "api/processor/map_counts.h"

#include <math.h>

#include "geometry/rig.h"

/* A value within half a pixel of an end of the range is at that end. */
static void count_fixed(const int16_t *row, int width, int lowest, int highest,
                        map_counts *counts) {
    const int low_end = lowest * STEREO_FIXED_SCALE + STEREO_FIXED_SCALE / 2;
    const int high_end = highest * STEREO_FIXED_SCALE - STEREO_FIXED_SCALE / 2;
    uint16_t valid = 0, low = 0, high = 0; /* a row fits, and vectors hold more of them */
    for (int x = 0; x < width; x++) {
        valid += row[x] != STEREO_FIXED_INVALID;
        low += row[x] < (int16_t)low_end;
        high += row[x] > (int16_t)high_end;
    }
    counts->valid += valid;
    counts->at_lowest += low - (width - valid);
    counts->at_highest += high;
}

static void count_floats(const float *row, int width, int lowest, int highest, map_counts *counts) {
    const float low_end = (float)lowest + 0.5f, high_end = (float)highest - 0.5f;
    int valid = 0, low = 0, high = 0;
    for (int x = 0; x < width; x++) {
        valid += row[x] != INFINITY;
        low += row[x] < low_end;
        high += row[x] > high_end;
    }
    counts->valid += valid;
    counts->at_lowest += low;
    counts->at_highest += high - (width - valid);
}

static int count_at_least(const uint8_t *row, int width, uint8_t least) {
    int count = 0;
    for (int x = 0; x < width; x++)
        count += row[x] >= least;
    return count;
}

static size_t scaled(size_t count, int height, int rows) {
    return (size_t)((uint64_t)count * height / rows);
}

map_counts count_map(const stereo_config *config, const stereo_params *params,
                     const stereo_frame *frame, int rows) {
    const int lowest = params->min_disparity, highest = lowest + params->disparities - 1;
    const stereo_config map = shape_of_results(config);
    map_counts counts = {0};
    rows = min_int(rows, map.height);
    for (int i = 0; i < rows; i++) {
        const size_t first = scaled(2 * i + 1, map.height, 2 * rows) * map.width;
        if (config->output == STEREO_OUTPUT_FIXED16)
            count_fixed((const int16_t *)frame->disparity + first, map.width, lowest, highest,
                        &counts);
        else
            count_floats((const float *)frame->disparity + first, map.width, lowest, highest,
                         &counts);
        if (frame->confidence)
            counts.measured +=
                count_at_least(frame->confidence + first, map.width, STEREO_CONFIDENCE_MEASURED);
        counts.unmasked +=
            frame->mask ? count_at_least(frame->mask + first, map.width, 1) : map.width;
    }
    return (map_counts){
        .pixels = (size_t)map.width * map.height,
        .unmasked = scaled(counts.unmasked, map.height, rows),
        .valid = scaled(counts.valid, map.height, rows),
        .measured = scaled(frame->confidence ? counts.measured : counts.valid, map.height, rows),
        .at_lowest = scaled(counts.at_lowest, map.height, rows),
        .at_highest = scaled(counts.at_highest, map.height, rows)};
}
