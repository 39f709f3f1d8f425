/* Seeded random cases for the property tests. */
#ifndef STEREO_TESTS_CASES_H
#define STEREO_TESTS_CASES_H

#include <stereo/stereo.h>

typedef struct rng {
    uint64_t state;
} rng;

/* A stream of its own for each number. STEREO_TEST_SEED picks other streams. */
rng rng_for(int stream);

/* Inclusive at both ends. */
int rng_between(rng *random, int low, int high);

/* `usual`, times STEREO_TEST_EFFORT for a longer run. */
int test_rounds(int usual);

typedef enum scenery {
    SCENERY_SURFACES,   /* textured patches at several disparities, with noise */
    SCENERY_NOISE,      /* unrelated views */
    SCENERY_TIES,       /* two grey levels in stripes, so that many costs are equal */
    SCENERY_EXTREME,    /* opposite views, for the highest costs */
    SCENERY_MISALIGNED, /* surfaces, with parts of the right view moved up or down */
    SCENERY_COUNT
} scenery;

/* Rows are padded, and each image ends with its last pixel, so that sanitizers see overruns. */
typedef struct test_pair {
    int width, height;
    size_t left_stride, right_stride;
    uint8_t *left, *right;
} test_pair;

/* Surfaces lie within the parameters' range. */
test_pair make_pair(rng *random, int width, int height, scenery kind, const stereo_params *params);

void free_pair(test_pair pair);

/* For a config that asks for a mask, and otherwise NULL: a block and scattered pixels of 0, in rows
 * of MASK_STRIDE(width) bytes. To be freed. */
uint8_t *make_mask(const stereo_config *config, test_pair pair);
#define MASK_STRIDE(width) ((size_t)(width) + 2)

stereo_params preset_params(stereo_method method, stereo_preset preset, int disparities);

/* SAD `standard` with another window and prefilter. */
stereo_params window_params(int window, int prefilter_cap, int disparities);

/* Any window and count up to `max_disparities`, with each stage on or off. */
stereo_params random_params(rng *random, int max_disparities);

/* Redraws the values that need no other kernel to be compiled. */
void vary_thresholds(rng *random, stereo_params *params);

/* Every parameter, for a failure's message. The next call overwrites the text. */
const char *describe_params(const stereo_params *params);

void vary_penalties(rng *random, stereo_params *params);

#endif
