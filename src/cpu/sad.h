/* What block matching's stage and its kernels share. kernels/sad_costs.h explains the method. */
#ifndef STEREO_CPU_SAD_H
#define STEREO_CPU_SAD_H

#include "core/planes.h"

typedef struct padded_image {
    uint8_t *pixels; /* pixel (0, 0); each row goes on for a window's radius at both ends */
    size_t stride;
} padded_image;

enum {
    SAD_BATCH = 64,  /* pixels that are selected together */
    SAD_GROUP = 128, /* disparities that are summed together */
    SAD_QUARTER = SAD_GROUP / 4,
    MAX_TILE_COLUMNS = 256,
    /* Matching reads this far beyond a padded image, for disparities that do not compete. */
    IMAGE_SLACK = MAX_TILE_COLUMNS + 256
};

/* The fewer bits the sums need, the faster they are. */
typedef enum sad_precision {
    SAD_BYTE_CHANGES, /* costs of 15 bits, and two columns' changes differ by a signed byte */
    SAD_15_BITS,
    SAD_16_BITS,
    SAD_32_BITS
} sad_precision;

typedef struct sad_job {
    extent size;
    const stereo_params *params;
    padded_image left, mirrored_right;
    sad_precision precision;
    winners out;
} sad_job;

static inline int sad_padded_range(int disparities, int vector_bytes) {
    return round_up(disparities, max_int(vector_bytes, SAD_QUARTER));
}

/* Of a group's running sums, a batch of its pairs' costs, and its ring. */
static inline size_t sad_group_bytes(int window) {
    return (size_t)SAD_GROUP * (2 + SAD_BATCH + 2 * window);
}

/* Of the groups and the costs. Selection reads half a group beyond those. */
static inline size_t sad_tile_bytes(const stereo_params *params, size_t cost_bytes) {
    return divide_up(params->disparities, SAD_GROUP) * sad_group_bytes(params->window) +
           cost_bytes + (SAD_GROUP / 2 + 1) * sizeof(uint16_t);
}

#endif
