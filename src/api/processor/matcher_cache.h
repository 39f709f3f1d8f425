/* A matcher serves one size, range and rig, and pairs may differ in all three, so this keeps the
 * matchers that were used last. One thread at a time may use it. */
#ifndef STEREO_API_PROCESSOR_MATCHER_CACHE_H
#define STEREO_API_PROCESSOR_MATCHER_CACHE_H

#include <stdbool.h>

#include <stereo/stereo.h>

typedef struct matcher_key {
    int width, height, min_disparity, disparities, match_scale;
    const stereo_rig *rig;
    int mask;
} matcher_key;

typedef struct cached_matcher {
    matcher_key key;
    stereo_matcher *matcher;
    bool lends_buffers; /* so it is retired in place of being destroyed, which its borrower does */
    struct cached_matcher *next;
} cached_matcher;

/* Starts zeroed. */
typedef struct matcher_cache {
    cached_matcher *first; /* the most recently used */
    bool tunes;            /* before it makes its first matcher */
} matcher_cache;

/* Finds or makes a matcher, which may cost others their place, so they must be idle. Between calls,
 * only what is in the key may differ. */
stereo_status matcher_cache_fetch(matcher_cache *self, const stereo_config *config,
                                  const stereo_params *params, cached_matcher **found,
                                  stereo_error *error);

/* Whether matcher_cache_fetch would give the matcher that it gave last. */
bool matcher_cache_is_latest(const matcher_cache *self, const stereo_config *config,
                             const stereo_params *params);

void matcher_cache_keep_latest(matcher_cache *self);

/* Waits for frames in flight. */
void matcher_cache_free(matcher_cache *self);

#endif
