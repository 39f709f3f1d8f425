/* Counting the kinds of pixel in a finished map. */
#ifndef STEREO_API_PROCESSOR_MAP_COUNTS_H
#define STEREO_API_PROCESSOR_MAP_COUNTS_H

#include <stereo/stereo.h>

enum {
    ALL_ROWS = STEREO_MAX_SIDE
};

typedef struct map_counts {
    size_t pixels, unmasked, valid, measured;
    size_t at_lowest, at_highest; /* valid pixels at each end of the range */
} map_counts;

/* The frame's map and mask are packed. Without a confidence plane, every valid pixel counts as
 * measured. If it has more rows than `rows`, so many stand for the rest. */
map_counts count_map(const stereo_config *config, const stereo_params *params,
                     const stereo_frame *frame, int rows);

static inline double percent_of(size_t part, size_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

#endif
