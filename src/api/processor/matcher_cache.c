#include "api/processor/matcher_cache.h"

#include <stdlib.h>

#include "api/autotune.h"
#include "api/geometry.h"
#include "api/matcher.h"
#include "core/error.h"
#include "opencl/backend.h"

enum {
    MAX_IDLE_MATCHERS = 31
};

/* The working memory that idle matchers may hold, unless there is a memory limit. */
#define IDLE_BYTES (UINT64_C(1) << 30)

static stereo_matcher_info describe(const cached_matcher *entry) {
    stereo_matcher_info info = {.size = sizeof info};
    stereo_matcher_describe(entry->matcher, &info);
    return info;
}

static void remove_entry(cached_matcher **link) {
    cached_matcher *entry = *link;
    *link = entry->next;
    (entry->lends_buffers ? matcher_retire : stereo_matcher_destroy)(entry->matcher);
    rig_release(entry->key.rig);
    free(entry);
}

static void evict(matcher_cache *self, uint64_t idle_bytes) {
    uint64_t held = 0;
    int count = 0;
    for (cached_matcher **link = &self->first; *link;) {
        const stereo_matcher_info info = describe(*link);
        held += info.host_bytes + info.device_bytes;
        if (++count > MAX_IDLE_MATCHERS || held >= idle_bytes)
            remove_entry(link);
        else
            link = &(*link)->next;
    }
}

/* An OpenCL context costs far more time and memory than a matcher, so a new matcher shares an
 * earlier one's. It also takes over what tuning or a fall-back chose for that one. */
static stereo_status join(const cached_matcher *earlier, stereo_config config,
                          const stereo_params *params, stereo_matcher **matcher) {
    const stereo_matcher_info info = describe(earlier);
    config.variant = info.variant;
    config.max_work_group =
        opencl_backend_gpu(earlier->matcher->backend)->device.info.max_work_group;
    return stereo_opencl_matcher_create(&config, params, stereo_opencl_queue(earlier->matcher),
                                        matcher, NULL);
}

static stereo_status create(matcher_cache *self, const stereo_config *config,
                            const stereo_params *params, stereo_matcher **matcher,
                            stereo_error *error) {
    if (self->tunes)
        autotune(config, params);
    self->tunes = false;
    evict(self, config->memory_limit ? 0 : IDLE_BYTES);
    if (self->first && stereo_opencl_queue(self->first->matcher)) {
        if (join(self->first, *config, params, matcher) == STEREO_OK)
            return STEREO_OK;
        evict(self, 0); /* it may need the whole device */
    }
    return stereo_matcher_create(config, params, matcher, error);
}

static matcher_key key_of(const stereo_config *config, const stereo_params *params) {
    return (matcher_key){config->width,
                         config->height,
                         params->min_disparity,
                         params->disparities,
                         max_int(params->match_scale, 1),
                         config->rig,
                         config->mask};
}

static bool keys_are_equal(const matcher_key *a, const matcher_key *b) {
    return a->width == b->width && a->height == b->height && a->min_disparity == b->min_disparity &&
           a->disparities == b->disparities && a->match_scale == b->match_scale &&
           a->rig == b->rig && a->mask == b->mask;
}

stereo_status matcher_cache_fetch(matcher_cache *self, const stereo_config *config,
                                  const stereo_params *params, cached_matcher **found,
                                  stereo_error *error) {
    const matcher_key key = key_of(config, params);
    cached_matcher **link = &self->first;
    while (*link && !keys_are_equal(&(*link)->key, &key))
        link = &(*link)->next;
    cached_matcher *entry = *link;
    if (entry) {
        *link = entry->next;
    } else {
        if (!(entry = calloc(1, sizeof *entry)))
            return out_of_memory(error);
        entry->key = key;
        const stereo_status status = create(self, config, params, &entry->matcher, error);
        if (status) {
            free(entry);
            return status;
        }
        rig_share(key.rig);
    }
    entry->next = self->first;
    *found = self->first = entry;
    return STEREO_OK;
}

bool matcher_cache_is_latest(const matcher_cache *self, const stereo_config *config,
                             const stereo_params *params) {
    const matcher_key key = key_of(config, params);
    return self->first && keys_are_equal(&self->first->key, &key);
}

void matcher_cache_keep_latest(matcher_cache *self) {
    while (self->first && self->first->next)
        remove_entry(&self->first->next);
}

void matcher_cache_free(matcher_cache *self) {
    while (self->first)
        remove_entry(&self->first);
}
