/* Matchers that threads share, one frame at a time. A matcher serves one size and range, and the
 * pairs of a batch may differ in both, so the pool keeps those that were used last. */
#ifndef STEREO_CLI_MATCHER_POOL_H
#define STEREO_CLI_MATCHER_POOL_H

#include <pthread.h>

#include <stereo/stereo.h>

enum {
    POOL_CAPACITY = 32
};

/* All in which the frames of one pool may differ. */
typedef struct frame_kind {
    int width, height, input_bits, min_disparity, disparities;
} frame_kind;

typedef struct pooled_matcher {
    frame_kind kind;
    stereo_matcher *matcher;
    stereo_matcher_info info;
} pooled_matcher;

typedef struct matcher_pool {
    pthread_mutex_t lock;
    pooled_matcher kept[POOL_CAPACITY]; /* the most recently used first */
    int count;
    _Atomic int hopeless; /* no other frame would fare better */
} matcher_pool;

#define MATCHER_POOL_INITIALIZER                                                                   \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

stereo_status matcher_pool_match(matcher_pool *pool, const stereo_config *config,
                                 const stereo_params *params, const stereo_frame *frame,
                                 stereo_matcher_info *info, stereo_error *error);

void matcher_pool_empty(matcher_pool *pool);

#endif
